"""Which of compass and die gives the wind, and why."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from polar_race.compass.decisions import Decision
from polar_race.compass.geometry import sector_at
from polar_race.compass.health import PATIENCE
from polar_race.compass.reader import Reader
from polar_race.compass.samples import Sample
from polar_race.errors import NotNow, NotStored
from polar_race.files.calibrations import CalibrationStore
from polar_race.files.settings import Preferences
from polar_race.lights.scene import Needle, Task
from polar_race.rules.game import Game

REFUSALS_BEFORE_DIE = 3
_FOLLOWABLE = 1.5  # turns a second


class WindStatus(NamedTuple):
    reason: str | None  # why the die gives the wind; None while the compass does
    detail: str | None = None  # the sensor's problem, or the cause of a failed calibration
    refusal: str | None = None  # of the last spin for the wind that is awaited
    refusals: int = 0  # in a row

    @property
    def source(self) -> str:
        return "die" if self.reason else "compass"

    @property
    def takes_die(self) -> bool:
        return self.reason is not None or self.refusals >= REFUSALS_BEFORE_DIE

    def ask(self, game: Game | None) -> Task | None:
        """What the player who must act is asked to do."""
        if game is None or game.state.prompt is None:
            return None
        if not game.state.awaits_wind:
            return "roll"
        return "wind-roll" if self.takes_die else "spin"


class WindKeeper:
    def __init__(self, store: CalibrationStore) -> None:
        self.store = store
        self._reader: Reader | None = None
        self._heard_at = -math.inf
        self.reload()

    def reload(self) -> None:
        """Follow the store, after a calibration has passed or failed."""
        calibration = self.store.usable
        if calibration is None:
            self._reader = None
            return
        if self._reader is None or self._reader.calibration is not calibration:
            self._reader = Reader(calibration)
        self._reader.needs_north = self.store.trust.needs_north

    def listen(self, samples: Iterable[Sample], now: float, preferences: Preferences) -> Iterator[Decision]:
        reader = self._reader
        if reader:
            reader.gentle, reader.touch_check = preferences.gentle, preferences.touch_check
        for sample in samples:
            self._heard_at = sample.t
            if reader and (decision := reader.feed(sample)):
                self._store_what_changed(reader)
                yield decision
        if reader and (decision := reader.silence(now)):
            yield decision

    def _store_what_changed(self, reader: Reader) -> None:
        with suppress(NotStored):
            if reader.needs_north and not self.store.trust.needs_north:
                self.store.doubt_north()
            elif not reader.needs_north and reader.calibration is not self.store.calibration:
                self.store.adopt(reader.calibration)  # a spin has settled its north

    def hears_sensor(self, now: float) -> bool:
        return now - self._heard_at < PATIENCE

    def reason(self, now: float) -> str | None:
        if not self.hears_sensor(now):
            return "unplugged"
        if self.store.shut_file:
            return "not-allowed"
        if self._reader is None:
            return "calibration-failed" if self.store.trust.failed else "no-calibration"
        return self._reader.fault or ("needs-north" if self._reader.needs_north else None)

    def needle(self) -> Needle | None:
        degrees = self._reader.needle() if self._reader else None
        if self._reader is None or degrees is None:
            return None
        return Needle(degrees, sector_at(degrees), self._reader.turns_a_second > _FOLLOWABLE)

    def point_north(self) -> None:
        if self._reader is None:
            raise NotNow("the compass must be calibrated first")
        corrected = self._reader.pointed_north()
        self.store.adopt(corrected)
        self._reader.calibration, self._reader.needs_north = corrected, False
