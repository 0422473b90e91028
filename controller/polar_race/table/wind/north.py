"""Setting north, swapping east and west, and taking either back."""

import math
from typing import NamedTuple

from msgspec.structs import replace

from polar_race.compass.calibration import HAND_ERROR, PEG_ERROR, Calibration, mirrored
from polar_race.compass.failures import Cause
from polar_race.compass.geometry import direction_at
from polar_race.compass.trust import Event
from polar_race.errors import NotNow, NotStored
from polar_race.lights.scene import CueName
from polar_race.table import commands as do
from polar_race.table.cues import Cues
from polar_race.table.part import Handlers, Part, Request
from polar_race.table.view import Correction, View
from polar_race.table.wind.compass import Compass

_LARGE = 10.0  # degrees


class _Before(NamedTuple):
    calibration: Calibration
    trusted: bool


class Correcting(Part):
    """The last correction can be taken back until a wind has been played with it, or north is lost again."""

    def __init__(self, compass: Compass, cues: Cues) -> None:
        self._compass, self._cues = compass, cues
        self._last: Correction | None = None
        self._before: _Before | None = None
        self._doubted_at = -math.inf

    def handlers(self) -> Handlers:
        return {do.North: self._set_north, do.Mirror: self._mirror, do.UndoNorth: self._take_back}

    def obeyed(self, request: Request, now: float) -> None:
        if isinstance(request.command, do.Blow | do.Calibrate):
            self._last = None

    def show(self, view: View) -> View:
        return replace(view, correction=self._standing)

    @property
    def _standing(self) -> Correction | None:
        return self._last if self._doubted_at == self._compass.doubted_at else None

    def _set_north(self, command: do.North, now: float) -> None:
        reader = self._compass.calibrated_reader()
        turn = math.remainder(reader.resting_at(), 360)
        if command.turn is not None and abs(math.remainder(turn - command.turn, 360)) > _LARGE:
            self._compass.note(Event.GAP)  # either the person or the table is wrong
            self._remember(Correction("asks", round(turn), command.peg), None)
            return
        again = self._before if self._standing and abs(turn) < 1 else None  # so a double tap can still be taken back
        before = _Before(reader.calibration, self._compass.trusted)
        try:
            self._compass.correct(reader.pointed_north(PEG_ERROR if command.peg else HAND_ERROR), Event.NORTH)
        except NotStored:
            if abs(turn) > HAND_ERROR:
                self._compass.note(Event.LOST_NORTH)
            raise
        if not again:
            self._remember(Correction("north", round(turn), needed=not before.trusted), before)
        self._cues.give(CueName.YES)

    def _mirror(self, command: do.Mirror, now: float) -> None:
        reader = self._compass.calibrated_reader()
        if not self._compass.trusted or direction_at(reader.resting_at()) != "W":
            raise NotNow("set north, and point the arrow at E. Swap them only if the needle then points at W")
        before = _Before(reader.calibration, trusted=True)
        self._swap(mirrored(reader.calibration))
        self._remember(Correction("mirrored"), before)
        self._cues.give(CueName.YES)

    def _take_back(self, command: do.UndoNorth, now: float) -> None:
        last, before, compass = self._standing, self._before, self._compass
        if last is None or last.kind == "undone":
            raise NotNow("there is nothing to take back")
        self._last = None
        if before and last.kind == "mirrored":
            self._swap(before.calibration)
        elif before:
            # The doubt is stored first, so that neither a full disk nor a power cut leaves a wrong north trusted.
            compass.note(Event.LOST_NORTH)
            compass.store.save()
            compass.correct(before.calibration, Event.NORTH if before.trusted else Event.LOST_NORTH)
            compass.note(Event.GAP)
        if before:
            self._remember(Correction("undone"), None)
        self._cues.give(CueName.UNDO)

    def _swap(self, calibration: Calibration) -> None:
        try:
            self._compass.correct(calibration, Event.GAP)
        except NotStored:  # a person has said that the one in force is mirrored
            self._compass.failed(Cause.ANTICLOCKWISE, stored_fits=False)
            raise

    def _remember(self, last: Correction, before: _Before | None) -> None:
        self._last, self._before, self._doubted_at = last, before, self._compass.doubted_at
