"""Lets a person say whether the last wind is where the arrow points."""

import math
from itertools import islice

from msgspec.structs import replace

from polar_race.compass.geometry import direction_at
from polar_race.compass.trust import Event, Trust
from polar_race.errors import NotNow
from polar_race.rules.game import Game
from polar_race.table import commands as do
from polar_race.table.part import Handlers, Part, Request
from polar_race.table.play.current import CurrentGame
from polar_race.table.view import LastWind, View
from polar_race.table.wind.compass import Compass

_LATER = 2  # inputs that may follow a wind which can still be taken back. A handed seat rolls within a second.


class WindCheck(Part):
    """Play never waits for it."""

    def __init__(self, compass: Compass, current: CurrentGame) -> None:
        self._compass, self._current = compass, current
        self._read: tuple[Game | None, float] = None, -math.inf  # the game after the last wind, and the gap before it

    def handlers(self) -> Handlers:
        return {do.RightWind: self._confirm, do.WrongWind: self._dispute}

    def obeyed(self, request: Request, now: float) -> None:
        if isinstance(request.command, do.Blow):
            self._read = self._current.game, self._compass.gap_at

    def show(self, view: View) -> View:
        return replace(view, last_wind=self._last_wind())

    def _last_wind(self) -> LastWind | None:
        game = self._current.game
        for later, moment in enumerate(islice(game.backward(), _LATER + 1) if game else ()):
            if isinstance(moment.given, str):
                return LastWind(moment.given, later, self._asks(moment))
        return None

    def _asks(self, moment: Game) -> bool:
        """Only while the arrow is still there, and we have been watching it since."""
        (read, gap_at), compass = self._read, self._compass
        if compass.store.trust is not Trust.UNCHECKED or moment is not read or gap_at != compass.gap_at:
            return False
        degrees = compass.reader.needle() if compass.reader and not compass.reader.moving else None
        return degrees is not None and direction_at(degrees) == moment.given

    def _confirm(self, command: do.RightWind, now: float) -> None:
        if (last := self._last_wind()) and last.asks:
            self._compass.note(Event.CONFIRMED)

    def _dispute(self, command: do.WrongWind, now: float) -> None:
        if (last := self._last_wind()) is None:
            raise NotNow("there is nothing to take back")
        self._compass.note(Event.LOST_NORTH)
        for _ in range(last.later + 1):
            self._current.undo()
