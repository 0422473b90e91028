"""A snapshot of the table, and the feed through which other threads get the latest."""

import threading
from typing import NamedTuple

from polar_race.compass.calibration import Calibration
from polar_race.compass.fairness import Tally
from polar_race.files.journal.games import Sitting
from polar_race.files.settings import Preferences
from polar_race.files.stored import Notice
from polar_race.lights.scene import Needle, Scene
from polar_race.rules.game import Game
from polar_race.table.door import Door
from polar_race.table.wind.calibrating import Progress
from polar_race.table.wind.status import WindStatus


class LightsStatus(NamedTuple):
    connected: bool = False
    problem: str | None = None


class View(NamedTuple):
    version: int
    sitting: Sitting | None
    wind: WindStatus
    calibration: Calibration | None
    calibrating: Progress | None
    verdict: str | None  # of the last calibration here: "passed", or the cause of its failure
    tally: Tally
    preferences: Preferences
    lights: LightsStatus
    notices: tuple[Notice, ...]
    door: Door
    scene: Scene

    @property
    def game(self) -> Game | None:
        return self.sitting.game if self.sitting else None


class Feed:
    def __init__(self, view: View) -> None:
        self.view = view
        self.needle: Needle | None = None  # changes too often to be part of a view
        self.closed = False
        self._changed = threading.Condition()

    def publish(self, view: View) -> None:
        if view != self.view:
            with self._changed:
                self.view = view
                self._changed.notify_all()

    def wait(self, seen: View | None, seconds: float) -> View:
        """The latest view, as soon as it is not `seen`, the time is up or the feed is closed."""
        with self._changed:
            self._changed.wait_for(lambda: self.view is not seen or self.closed, seconds)
            return self.view

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._changed.notify_all()
