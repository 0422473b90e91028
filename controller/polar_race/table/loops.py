"""The work that repeats beside the runner. Each step returns the seconds until it should run again."""

import math
from collections.abc import Callable, Iterator

from polar_race.compass.samples import Sample
from polar_race.lights.frames import draw, frame
from polar_race.lights.layout import Layout
from polar_race.lights.sounds import tone
from polar_race.table.inbox import Inbox
from polar_race.table.ports import Buzzer, Lights, Sensor
from polar_race.table.view import Feed, LightsStatus

# Faster than the chip's 155 a second, so that a reading's age varies quickly and averages out in a fit.
SAMPLE_PERIOD = 1 / 200
IDLE_PERIOD = 1 / 25
FRAME_PERIOD = 1 / 30
_STIRRED = 6.0  # µT
_SLOWEST_READ = 0.02  # seconds. After a longer one, nobody knows when the sample was taken.


def take_sample(sensor: Sensor, clock: Callable[[], float], now: float) -> Sample | None:
    field = sensor.read(now)
    return Sample(now, field) if field is not None and clock() - now <= _SLOWEST_READ else None


def readings(
    sensor: Sensor, clock: Callable[[], float], sleep: Callable[[float], None]
) -> Iterator[tuple[float, Sample | None]]:
    """For a command that has the sensor to itself: the time, and a sample if there was one, without end."""
    while True:
        now = clock()
        yield now, take_sample(sensor, clock, now)
        sleep(max(now + SAMPLE_PERIOD - clock(), 0))


class Sampler:
    """Polls slowly while nothing depends on the arrow and it lies still, which is most of a game."""

    def __init__(self, sensor: Sensor, feed: Feed, inbox: Inbox, clock: Callable[[], float]) -> None:
        self._sensor, self._feed, self._inbox, self._clock = sensor, feed, inbox, clock
        self._resting_field, self._moved_at = (0.0, 0.0, 0.0), -math.inf

    def step(self, now: float) -> float:
        inbox, view = self._inbox, self._feed.view
        if taken := take_sample(self._sensor, self._clock, now):
            inbox.samples.append(taken)
            if math.dist(taken.field, self._resting_field) > _STIRRED:
                self._resting_field, self._moved_at = taken.field, now
        inbox.sensor_problem = self._sensor.problem
        awaited = view.calibrating is not None or (view.game is not None and view.game.state.awaits_wind)
        inbox.watchful = awaited or now - self._moved_at < 1.5
        return SAMPLE_PERIOD if inbox.watchful else IDLE_PERIOD


def light(lights: Lights, layout: Layout, milliamps: int, feed: Feed, inbox: Inbox, now: float) -> float:
    scene = feed.view.scene
    try:
        lights.show(frame(draw(scene, feed.needle, now), layout, scene.brightness, milliamps), now)
    except Exception:
        inbox.lights = LightsStatus()
        raise
    inbox.lights = LightsStatus(lights.connected, lights.problem or layout.misfit(scene.board))
    return FRAME_PERIOD


def sound(buzzer: Buzzer, feed: Feed, now: float) -> float:
    scene = feed.view.scene
    buzzer.sound(tone(scene, now))
    quiet_from = max(scene.settles_at, scene.cue.at if scene.cue else 0) + 1.5
    return 0.02 if now < quiet_from else 1.0
