"""What every page shows: the source of the wind, the notices, and whatever has taken the table over."""

from typing import ClassVar, NamedTuple

from polar_race.compass.fairness import Fairness
from polar_race.compass.reasons import DieReason
from polar_race.compass.trust import Letter
from polar_race.table import commands
from polar_race.table.commands import ActivityKind, Command
from polar_race.table.view import JoinRequest, TrialStage, View
from polar_race.text import activities, health, north, status
from polar_race.text.catalog import Language


class Button(NamedTuple):
    """A button that sends a command to the table."""

    id: str
    label: str
    command: Command
    style: str = ""  # CSS classes


class Line(NamedTuple):
    """A paragraph or a heading."""

    text: str
    style: str = ""  # CSS classes
    button: Button | None = None  # beside it
    for_watchers: str = ""  # in its place on a phone that has not joined, if the text asks for a tap


class Screen:
    """A page that shows nothing of the table but what all pages do. It is the base of the other screens."""

    name: ClassVar[str] = "other"
    needs_key: ClassVar[bool] = False  # whether only a phone that has joined is sent its parts
    leads: ClassVar[ActivityKind | None] = None  # an activity for which this screen has its own words and buttons

    def __init__(self, _: Language, view: View, virtual: bool) -> None:
        self._ = _
        self._view = view
        self.virtual = virtual  # whether the table's hardware is simulated

    @property
    def version(self) -> int:
        return self._view.version

    @property
    def wind_source(self) -> Line:
        """The line that says whether the compass or the die gives the wind. It offers the check of north, if due."""
        _ = self._
        view = self._view
        wind = view.compass.wind
        if wind.reason is DieReason.NEEDS_NORTH:
            if self._asks_for_north:
                return Line(_("The compass gives the wind once it has been shown north."))
            style = "die" if view.north.in_doubt or north.is_setback(view.north) else ""
            button = self._letter_button(view.north.asks, "small main")
            return Line(north.request(_, view.north), style, button, status.wind_source(_, wind.reason))
        words = status.wind_source(_, wind.reason)
        if wind.reason is None and view.compass.tally.fairness is Fairness.BIASED:
            words += " · " + _("it may be biased")
        return Line(words, wind.source)

    @property
    def notices(self) -> list[str]:
        return [status.notice(self._, notice) for notice in self._view.notices]

    @property
    def can_dismiss(self) -> bool:
        """Whether any notice can be dismissed. One about something that is not saved yet cannot."""
        return self._view.notices != self._view.unsaved

    @property
    def join_request(self) -> JoinRequest | None:
        return self._view.joining.request

    @property
    def activity(self) -> Line | None:
        """The banner that says which activity has the table."""
        _ = self._
        kind = self._view.activity
        if kind is None or kind is self.leads:
            return None
        stop = Button("stop-activity", _("Stop"), commands.StopActivity(kind))
        return Line(activities.has_the_table(_, kind), button=stop)

    @property
    def hotspot_trial(self) -> Line | None:
        """The banner for a trial of the hotspot. It stays on a page that has lost the table, and says why."""
        _ = self._
        stage = self._view.wifi.trial if self._view.wifi else None
        if stage is None:
            return None
        if stage is TrialStage.ENDING:
            return Line(_("The table is going back to its usual network. Join that one, and open the page there."))
        end = Button("end-trial", _("End the trial"), commands.EndHotspotTrial())
        if stage is TrialStage.REACHED:
            return Line(_("The hotspot works. The table goes back to its usual network in a few minutes."), button=end)
        text = _("The table is trying its hotspot, and is off your Wi-Fi for up to five minutes. The game goes on.")
        return Line(text, button=end)

    @property
    def failed_parts(self) -> list[str]:
        """The names of the parts that have failed a check of health."""
        return [self._(health.PARTS[check.part]) for check in self._view.health if check.finding.status == "fail"]

    @property
    def simulates_lights(self) -> bool:
        """Whether the simulated lights are in use, rather than real ones or none."""
        return self._view.lights.simulated and self._view.lights.driver != "none"

    @property
    def simulated_parts(self) -> str:
        """Which parts of a virtual table are simulated. It is empty on a real one."""
        _ = self._
        lights = self._view.lights
        if not self.virtual:
            return ""
        if lights.simulated or lights.driver == "none":
            return _("Simulated parts, under the real drivers and firmware.")
        return _(
            "The lights are real, and this is what they are sent. "
            "The compass, the buttons and the buzzer are simulated."
        )

    @property
    def _asks_for_north(self) -> bool:
        """Whether the screen has a check of north of its own in view."""
        return False

    def _letter_button(self, letter: Letter | None, style: str) -> Button:
        """Returns the button which says that the arrow is on N, or on E."""
        _ = self._
        label = _("It is on {direction}", direction=_(letter or "N"))
        if letter == "E":
            return Button("show-east", label, commands.East(), style)
        return Button("show-north", label, commands.North(), style)
