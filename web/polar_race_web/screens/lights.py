"""What the page that sets up the lights shows: the choice of driver, the firmware and the wizard."""

from collections.abc import Mapping
from typing import NamedTuple

from polar_race.files.settings import LightsSettings
from polar_race.lights.layout import ListLayout, MatrixLayout, RingLayout
from polar_race.lights.placement import circles, place
from polar_race.lights.survey.script import Answer, Question
from polar_race.rules.board import Board
from polar_race.rules.winds import DIRECTIONS
from polar_race.table import commands
from polar_race.table.commands import ActivityKind, Command
from polar_race.text import status, terms
from polar_race_web import drawing
from polar_race_web.screens.common import Button, Line, Screen

_LAMP_RADIUS = 13.5
_CORNER_RADIUS = 26


class Spot(NamedTuple):
    """A place in the wizard's picture that can be tapped."""

    number: int
    x: float
    y: float
    radius: float
    text: str
    label: str  # for a screen reader
    command: Command
    style: str = ""


class Picture(NamedTuple):
    """The places from which a question's answer is picked."""

    view_box: str
    label: str
    caption: str
    spots: list[Spot]
    board: Board | None = None  # whose chart lies under the spots
    outline: tuple[float, float] | None = None  # or the width and the height of a matrix that does


class Asking(NamedTuple):
    """One question of the wizard. It is answered in its picture, if it has one, or with a button."""

    heading: str
    buttons: list[Button]
    picture: Picture | None = None
    warning: str = ""


class ProofPixel(NamedTuple):
    """A pixel in the picture of what the board should look like at the wizard's end."""

    x: float
    y: float
    radius: float
    colour: str


class LightsScreen(Screen):
    """The set-up of the lights."""

    name = "lights"
    needs_key = True
    leads = ActivityKind.LIGHTS_WIZARD

    # The wizard

    @property
    def is_asking(self) -> bool:
        return self._view.survey.layout is not None

    @property
    def asked(self) -> int:
        """The number that an answer must carry."""
        return self._view.survey.asked

    @property
    def has_answers(self) -> bool:
        return self._view.survey.answers > 0

    @property
    def question(self) -> Asking | None:
        survey = self._view.survey
        if survey.question is None or survey.layout is None:
            return None
        if survey.question.about == "colour":
            asking = self._about_colour(survey.question)
        elif isinstance(survey.layout, MatrixLayout):
            asking = self._about_corners(survey.layout)
        elif isinstance(survey.layout, ListLayout):
            asking = self._about_the_string(survey.question, survey.board or self._view.scene.board)
        elif survey.question.about == "ring":
            asking = self._about_rings(survey.layout)
        else:
            asking = self._about_lamps(survey.question, survey.layout)
        return asking._replace(heading=f"{survey.answers + 1}. {asking.heading}")

    @property
    def proof(self) -> list[ProofPixel]:
        survey = self._view.survey
        if survey.layout is None:
            return []
        colours = dict(survey.pattern or ())
        points = place(survey.layout, survey.board or self._view.scene.board).points
        return [
            ProofPixel(round(100 * x, 1), round(100 * y, 1), round(100 * radius, 1), colours.get(pixel, "dark"))
            for pixel, (x, y, radius) in zip(points, circles(tuple(points.values())), strict=True)
        ]

    @property
    def proof_words(self) -> str:
        _ = self._
        match self._view.survey.layout:
            case MatrixLayout():
                return _("The far edge is red, the left edge is green, and the near right corner is blue.")
            case ListLayout():
                return _("From the launch field to the Pole, the spaces are red, green and blue in turn.")
        return (
            _("Each ring starts with red and green, and ends with blue.")
            + " "
            + _("The rest glow faintly, and none is dark.")
        )

    @property
    def box_sets_colours(self) -> bool:
        """Whether the order of the colours is a setting of the lights' own controller."""
        return self._view.lights.driver in ("wled", "adalight")

    @property
    def is_set_up(self) -> bool:
        return self._view.lights.connected and self._view.survey.ended == "kept"

    @property
    def wizard_note(self) -> Line | None:
        """What became of the wizard's last run."""
        _ = self._
        if not self._view.lights.connected or self._view.survey.ended is None:
            return None
        if self.is_set_up:
            layout = self._view.lights.layout
            skipped = ", ".join(map(str, layout.skip)) if isinstance(layout, RingLayout) else ""
            words = _("Pixels left out of the string, counted from 0: {pixels}.", pixels=skipped)
            return Line(words) if skipped else None
        if self._is_paused:
            return Line(_("The questions are paused, and your answers are kept."), "strong")
        return Line(_("The questions were stopped, and nothing has changed."), "strong")

    # The connection

    @property
    def is_installing(self) -> bool:
        return self._view.lights.firmware == "installing"

    @property
    def connection(self) -> list[Line]:
        _ = self._
        lights = self._view.lights
        if lights.driver == "none" and not lights.connected:
            return [Line(status.sentence(_("this table has no lights")), "step-done")]
        lines = []
        report = [status.sentence(_(message)) for message in lights.firmware_report]
        if lights.firmware == "installed":
            lines.append(Line(" ".join((_("The firmware is on the Pico."), *report)), "passed"))
        elif lights.firmware == "failed":
            lines.append(Line(" ".join((_("The firmware was not installed."), *report)), "notice"))
        if not lights.connected:
            why = status.sentence(_(lights.problem)) if lights.problem else ""
            if not (why and any(why in line.text for line in lines)):  # the firmware's report may have said it
                lines.append(Line(" ".join((_("The lights are not connected."), why)), "notice"))
            if self._is_paused:
                lines.append(Line(_("The questions are paused, and your answers are kept."), "strong"))
        elif not self.is_set_up and not self._is_paused:
            if self._view.lights.config and not self._view.lights.config.set_up:
                kind = self.layouts[""]
                lines.append(Line(_("Are your lights “{kind}”? If not, choose them below first.", kind=kind), "strong"))
            lines.append(Line(self._introduction))
        return lines

    @property
    def _introduction(self) -> str:
        _ = self._
        match self._view.lights.layout:
            case MatrixLayout():
                return _("The table lights some pixels, and you say what you see. A few answers tell it how they run.")
            case ListLayout():
                return _(
                    "Push one pixel under each space of your board, in any order. "
                    "The table then lights them one by one, and you tap where each is."
                )
        return _(
            "The table lights some pixels, and you say what you see. A dozen answers or so tell it how they are wired."
        )

    @property
    def wizard_buttons(self) -> list[Button]:
        _ = self._
        begin = commands.BeginSurvey()
        if not self._view.lights.connected:
            return []
        if self._is_paused:
            forget = Button("discard-survey", _("Forget the answers"), commands.DiscardSurvey())
            return [Button("begin-survey", _("Go on"), begin, "main"), forget]
        if self._offers_mapping:
            return []
        if self.is_set_up:
            return [Button("begin-survey", _("Ask me again"), begin)]
        return [Button("begin-survey", _("Begin"), begin, "main")]

    @property
    def firmware_button(self) -> Button | None:
        _ = self._
        if self._view.lights.simulated or self._view.lights.driver != "pico":
            return None
        style = "" if self._view.lights.connected else "main"
        return Button("firmware", _("Install the firmware"), commands.InstallFirmware(), style)

    # The form

    @property
    def settings(self) -> LightsSettings:
        return self._view.lights.settings

    @property
    def can_reset(self) -> bool:
        return self._view.lights.chosen.changes_anything

    @property
    def layouts(self) -> dict[str, str]:
        """The choice of layouts, by their values in the form. That of the settings file has the value ""."""
        _ = self._
        built_in = {
            "reference": _("A string of 100, in rings"),
            "disc": _("A disc of 93"),
            "panel": _("A panel of 16 × 16"),
            "string": _("A string under your own board"),
        }
        of_the_file = self._view.lights.file_layout
        choices = {"" if name == of_the_file else name: label for name, label in built_in.items()}
        choices.setdefault("", _("The layout in the settings file"))
        return choices

    @property
    def form_values(self) -> dict[str, object]:
        """The values in force, for the script to put into the form."""
        lights = self._view.lights
        chosen = lights.chosen
        return {
            "driver": "simulated" if self.simulates_lights else lights.driver,
            "port": self.settings.port,
            "host": self.settings.host,
            "layout": chosen.layout if chosen.layout and chosen.layout != lights.file_layout else "",
            "busy": self.is_asking,
            "mapping": self._offers_mapping,
        }

    @property
    def drivers(self) -> dict[str, str]:
        """The choice of drivers, by their values in the form."""
        _ = self._
        simulated = {"simulated": _("The simulated lights")} if self.virtual else {}
        real = {
            "pico": _("A Pico on USB"),
            "wled": _("A WLED box on Wi-Fi"),
            "adalight": _("A WLED or Adalight box on USB"),
        }
        return simulated | (real if self.can_be_real else {}) | {"none": _("No lights")}

    @property
    def can_be_real(self) -> bool:
        return self._view.lights.can_be_real

    @property
    def limit(self) -> str:
        """What the limit on the current is, and what would change it."""
        _ = self._
        lights = self._view.lights
        if lights.config and not lights.config.set_up and isinstance(lights.layout, RingLayout):
            return _(
                "The current is limited to {milliamps} mA until you have said what the lights are.",
                milliamps=lights.milliamps,
            )
        return _(
            "The current is limited to {milliamps} mA. Only the settings file can change that.",
            milliamps=lights.milliamps,
        )

    @property
    def boards(self) -> Mapping[str, Board]:
        """The boards under which a string can be mapped."""
        return self._view.boards.offered

    @property
    def likeliest_board(self) -> str:
        """The board for which the string has been mapped, or else the last one that the family has made."""
        layout = self._view.lights.layout
        if isinstance(layout, ListLayout) and layout.at:
            for key, board in self.boards.items():
                if len(board.points) == len(layout.at) and place(layout, board).frame:
                    return key
        drawn = [key for key, board in self.boards.items() if board.at]
        return drawn[-1] if drawn else self._view.play.last_board or ""

    @property
    def string_length(self) -> int:
        layout = self._view.lights.layout
        return layout.pixels if layout else 0

    @property
    def _offers_mapping(self) -> bool:
        lights = self._view.lights
        return isinstance(lights.layout, ListLayout) and lights.connected and not (self.is_asking or self._is_paused)

    @property
    def _is_paused(self) -> bool:
        return self._view.survey.ended == "paused" and self.has_answers

    def _answer(self, answer: Answer, label: str, style: str = "") -> Button:
        return Button(f"saw-{answer}", label, commands.AnswerSurvey(self.asked, answer), style)

    def _spot(self, number: int, x: float, y: float, radius: float, text: str, label: str) -> Spot:
        return Spot(number, round(x, 1), round(y, 1), radius, text, label, commands.AnswerSurvey(self.asked, number))

    def _about_colour(self, question: Question) -> Asking:
        _ = self._
        buttons = [
            self._answer("R", _("Red"), "swatch red"),
            self._answer("G", _("Green"), "swatch green"),
            self._answer("B", _("Blue"), "swatch blue"),
        ]
        if question.colour_order == "RGBW":
            buttons.append(self._answer("W", _("White"), "swatch white"))
        elif question.lit == 0:
            buttons.append(self._answer("mixed", _("Several colours")))
        return Asking(_("Which colour are the pixels?"), buttons)

    def _about_corners(self, layout: MatrixLayout) -> Asking:
        _ = self._
        width, height = (max(200 * side / max(layout.matrix), 5 * _CORNER_RADIUS) for side in layout.matrix)
        x = width / 2 - _CORNER_RADIUS - 4
        y = height / 2 - _CORNER_RADIUS - 4
        spots = [
            self._spot(0, -x, -y, _CORNER_RADIUS, "", _("Far left")),
            self._spot(1, x, -y, _CORNER_RADIUS, "", _("Far right")),
            self._spot(2, -x, y, _CORNER_RADIUS, "", _("Near left")),
            self._spot(3, x, y, _CORNER_RADIUS, "", _("Near right")),
        ]
        view_box = f"{-width / 2 - 2} {-height / 2 - 2} {width + 4} {height + 4}"
        caption = _("Lay the panel as it will lie in play. The bottom of this picture is the edge nearest to you.")
        picture = Picture(view_box, _("The panel"), caption, spots, outline=(width, height))
        return Asking(_("Tap the corner that is nearest to the lit pixel"), [], picture)

    def _about_the_string(self, question: Question, board: Board) -> Asking:
        _ = self._
        points, scale = drawing.chart(board)
        spots = []
        for space, (x, y) in enumerate(points):
            style = "latest" if space == question.run_from else "mapped" if space in question.mapped else ""
            spots.append(self._spot(space, x, y, 10.5 * scale, str(space), str(space))._replace(style=style))
        caption = _("Spaces with their pixel: {n} of {all}", n=len(question.mapped), all=len(points))
        picture = Picture("-108 -108 216 216", _("Board"), caption, spots, board)
        if question.about == "run":
            return Asking(_("Tap the last space of that run"), [], picture)
        buttons = [self._answer("nothing", _("No space is lit"))]
        if question.run_from is not None:
            buttons.append(self._answer("run", _("It follows the track from {space}", space=question.run_from)))
        failed = _("That run ends somewhere else, so only its last pixel was kept. Try a shorter run.")
        return Asking(_("Tap the space that is lit"), buttons, picture, failed if question.run_failed else "")

    def _about_rings(self, layout: RingLayout) -> Asking:
        _ = self._
        points = list(layout.spots.values())[: sum(layout.all_rings)]
        radius = drawing.spot_radius(points)
        spots = []
        for number, (x, y) in enumerate(points):
            space = number - layout.outer_ring
            text = str(space) if space >= 0 else ""
            spots.append(self._spot(number, 100 * x, 100 * y, radius, text, text or _("Outer ring, {n}", n=number + 1)))
        reach = 103 if layout.outer_ring else 100 * layout.rim + 11
        caption = _("Sit with the launch field, 0, nearest to you.")
        picture = Picture(f"{-reach} {-reach} {2 * reach} {2 * reach}", _("Board"), caption, spots)
        return Asking(_("Tap the space that is lit"), [self._answer("nothing", _("No space is lit"))], picture)

    def _about_lamps(self, question: Question, layout: RingLayout) -> Asking:
        _ = self._
        spots: list[Spot] = []
        first = sum(layout.all_rings)
        for seat in range(len(layout.seat_lamps)):
            row, column = divmod(seat, 3)
            label = _("Seat {n}", n=seat + 1)
            spots.append(self._spot(first + seat, 29 * column - 90, 34 * row - 17, _LAMP_RADIUS, str(seat + 1), label))
        for index, direction in enumerate(DIRECTIONS[: len(layout.wind_lamps)]):
            x, y = drawing.polar(45 * index, 38)
            label = terms.wind_name(_, direction)
            spots.append(self._spot(first + len(spots), 50 + x, y, _LAMP_RADIUS, _(direction), label))
        not_built = _("I have no seat lamps") if question.about == "seats" else _("I have no wind lamps")
        buttons = [self._answer("nothing", _("No lamp is lit")), self._answer("not-built", not_built)]
        caption = _("The lamps in the two near corners")
        return Asking(_("Tap the lamp that is lit"), buttons, Picture("-105 -58 210 116", caption, caption, spots))
