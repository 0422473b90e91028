"""Turns each flick into one wind, or one reason why not."""

import cmath
import math
from collections import deque
from collections.abc import Iterable, Iterator

from polar_race.compass import coast, north
from polar_race.compass.calibration import Calibration, refusal_band
from polar_race.compass.decisions import Decision, Fault, Recovered, Refused, Wind
from polar_race.compass.drift import Placing, refit
from polar_race.compass.geometry import direction_at, from_nearest_line
from polar_race.compass.health import Health, Trouble, field_trouble
from polar_race.compass.motion import SETTLE, STILL, Movement, Tracker
from polar_race.compass.samples import Cleaner, Sample, Vector, median_field
from polar_race.errors import NotNow

_NOTICED = math.radians(60)  # less is a knock, or a finger lining up, and gets no answer
_FULL_TURN = math.radians(350)  # short of 360 by what the measure of travel can miss
_HALF_TURN = math.radians(190)
_PATH_STEP = 0.01  # seconds: closer samples tell no more about friction


class Reader:
    def __init__(self, calibration: Calibration) -> None:
        self.calibration = calibration
        self.gentle = False  # half a turn will do
        self.touch_check = True
        self.needs_north = False  # the magnet has been off, so the zero is unknown and no wind is called
        self._health = Health()
        self._since_north: deque[Movement] = deque(maxlen=6)
        self._latest: Vector | None = None
        self._placing = Placing(calibration.curve.centre)
        self._start_afresh()

    @property
    def fault(self) -> Trouble | None:
        return self._health.fault

    @property
    def turns_a_second(self) -> float:
        return self._tracker.speed / math.tau

    def needle(self) -> float | None:
        """Where the arrow seems to point now, in degrees."""
        return None if self._latest is None else self._locate(self._latest)[0]

    def feed(self, sample: Sample) -> Decision | None:
        curve, health, before = self.calibration.curve, self._health, self._health.fault
        health.silence(sample.t)
        if health.fault == before:
            relative = self._placing.relative(sample.field)
            flat = curve.flatten(relative)
            trouble = field_trouble(curve, relative, flat)
            health.feed(sample, trouble)
        else:
            health.feed(sample, None)
        if health.fault != before:
            return self._health_changed(sample.t)
        if health.fault or trouble or not (clean := self._cleaner.feed(sample)):
            return None
        self._latest = clean.field
        movement = self._tracker.feed(clean, cmath.phase(curve.flatten(self._placing.relative(clean.field))))
        return self._judge(movement, sample.t) if movement else None

    def silence(self, now: float) -> Decision | None:
        """Tell the reader that time has passed, even if no sample has come."""
        before = self._health.fault
        self._health.silence(now)
        return self._health_changed(now) if self._health.fault != before else None

    def read(self, samples: Iterable[Sample]) -> Iterator[Decision]:
        return filter(None, map(self.feed, samples))

    def pointed_north(self) -> Calibration:
        """The calibration with its zero where the arrow now rests. One mark is less sure than eight."""
        rest = self._tracker.rest()
        if self.fault or not rest:
            raise NotNow("the arrow must be at rest, and the sensor working")
        self._since_north.clear()
        return north.pointed(self.calibration, self._placing, median_field(rest))

    def _start_afresh(self) -> None:
        calibration = self.calibration
        still = max(STILL, 6 * calibration.noise / calibration.curve.radius)
        # On a very free pivot the arrow creeps. Wait long enough for any creep to show.
        settle = max(SETTLE, calibration.friction.seconds_to_coast(3 * still))
        self._cleaner, self._tracker = Cleaner(), Tracker(settle, still)
        self._latest = None

    def _health_changed(self, t: float) -> Decision:
        self._start_afresh()
        if self.fault is None:
            return Recovered(t)
        self.needs_north |= self.fault == "no-magnet"
        return Fault(t, self.fault)

    def _locate(self, field: Vector) -> tuple[float, float]:
        angle, miss = self.calibration.curve.locate(self._placing.relative(field))
        return (math.degrees(angle) - self.calibration.zero) % 360, miss

    def _judge(self, movement: Movement, t: float) -> Decision | None:
        travel = max(step.travel for step in movement.steps)
        enough = _HALF_TURN if self.gentle else _FULL_TURN
        if travel < _NOTICED:
            return None
        if travel < enough * 0.9:
            return None if self.needs_north else Refused(t, "weak", movement.began)
        if self.calibration.north and not self.needs_north:
            self._since_north.append(movement)
            if fresh := north.refitted(self.calibration, self._since_north):
                self.calibration, self._placing = fresh, Placing(fresh.curve.centre)
                self._since_north.clear()
        placing, wobble = refit(self.calibration, self._placing, movement.steps)
        if self._plausible(placing, wobble):
            self._placing = placing
            self.calibration = north.zeroed(self.calibration, placing)
        else:
            wobble = math.inf
        if self.needs_north:
            return None
        path = self._path(movement)
        if max(to_go for _, to_go in path) < enough:
            return Refused(t, "weak", movement.began)
        if self.touch_check and not coast.is_free(path, self.calibration.friction):
            return Refused(t, "touched", movement.began)
        degrees, miss = self._locate(median_field(movement.rest))
        if from_nearest_line(degrees) < refusal_band(self._error(wobble, miss)):
            return Refused(t, "line", movement.began, degrees)
        return Wind(t, direction_at(degrees), degrees, movement.began)

    def _plausible(self, placing: Placing, wobble: float) -> bool:
        return 0.7 < placing.scale < 1.4 and wobble < 0.2 * self.calibration.curve.radius

    def _error(self, wobble: float, miss: float) -> float:
        """This reading's own error. A field that fits worse than it did in the calibration has been
        changed by something other than play, and may be off along the curve by as much as across it."""
        calibration = self.calibration
        usual = calibration.wobble + calibration.noise
        unexplained = max(0.0, wobble - 2 * usual, miss - 3 * usual)
        return math.hypot(calibration.error, math.degrees(unexplained / calibration.curve.radius))

    def _path(self, movement: Movement) -> coast.Path:
        """The movement's last turns, with the tracker's rough angles made exact."""
        curve, placing = self.calibration.curve, self._placing
        end, _ = curve.nearest(placing.relative(median_field(movement.rest)))
        path: list[tuple[float, float]] = []
        for sample, rough, _ in movement.steps:
            if path and path[-1][0] - sample.t < _PATH_STEP:
                continue
            angle, _ = curve.nearest(placing.relative(sample.field), steps=2)
            travel = rough + math.remainder((end - angle) * movement.way - rough, math.tau)
            path.append((sample.t, travel))
            if travel > coast.JUDGED + math.pi:
                break
        return path
