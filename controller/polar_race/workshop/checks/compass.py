"""Checks the compass, from the bus up to the calibration."""

import math
from collections.abc import Callable, Iterator
from itertools import takewhile
from statistics import pstdev

from polar_race.compass.calibration import parse_calibration
from polar_race.compass.failures import CAUSES, Cause
from polar_race.compass.geometry import minus
from polar_race.compass.guide import FlickCounter
from polar_race.compass.health import field_trouble
from polar_race.compass.samples import ONLY_A_MAGNET, WEAKEST, Cleaner, Sample, median_field, saturated
from polar_race.devices import lis3mdl
from polar_race.errors import NotAllowed, PolarRaceError
from polar_race.files import stored
from polar_race.files.calibrations import Trust, with_doubts
from polar_race.files.disk import exists
from polar_race.files.folder import DataFolder
from polar_race.table.wind.hearing import readings
from polar_race.text import status
from polar_race.text.catalog import language
from polar_race.workshop.checks import Skipped
from polar_race.workshop.hardware import Hardware

_SEEMS_NO_MAGNET, _STRONGEST, _NOISIEST = 150, 1550, 2.0  # µT
_TIME_TO_FLICK = 15.0  # seconds


class CompassChecks:
    """Run them in order: each uses what the one before has found."""

    def __init__(
        self,
        folder: DataFolder,
        devices: Hardware,
        clock: Callable[[], float],
        sleep: Callable[[float], None],
        tell: Callable[[str], None],
    ) -> None:
        self._folder, self._devices = folder, devices
        self._clock, self._sleep, self._tell = clock, sleep, tell
        self._samples: list[Sample] = []

    def bus(self) -> str:
        sensor = self._devices.sensor
        sensor.read(self._clock())
        if sensor.problem in (lis3mdl.NO_BUS, lis3mdl.NO_DRIVER):
            raise PolarRaceError(sensor.problem)
        return "the bus opens"

    def sensor(self) -> str:
        sensor = self._devices.sensor
        if sensor.problem in (lis3mdl.NO_BUS, lis3mdl.NO_DRIVER):
            raise Skipped
        raw = list(self._listen(1.5))
        if sensor.problem or not raw:
            raise PolarRaceError(sensor.problem or "it answers too slowly: shorten the SDA and SCL wires")
        if saturated(median_field(raw)):
            self._samples = raw
            return "an LIS3MDL, at the end of its range"
        samples = list(filter(None, map(Cleaner().feed, raw)))
        if len(samples) < 20:
            raise _because(Cause.FROZEN)
        self._samples = samples
        return f"an LIS3MDL, giving {len(samples) / 1.5:.0f} samples a second"

    def field(self) -> str:
        if not self._samples:
            raise Skipped
        field = median_field(self._samples)
        noise = [pstdev(axis) for axis in zip(*(sample.field for sample in self._samples), strict=True)]
        strength = math.hypot(*field)
        if strength > _STRONGEST:  # as the arrow turns, all of it can fall on one axis
            raise _because(Cause.SATURATED)
        if min(noise) == 0:
            raise _because(Cause.STUCK_AXIS)
        if max(noise) > _NOISIEST:
            raise PolarRaceError(
                f"noise of {max(noise):.1f} µT: let the arrow rest, and keep the compass 15 cm from the LED wires"
            )
        found = f"{strength:.0f} µT, with noise of {max(noise):.2f} µT"
        # The Earth and the chip's own offset can cancel a weak magnet's field, or pass for one. A flick tells.
        if strength > ONLY_A_MAGNET or self._fits_calibration():
            return found
        magnet = self._field_of_a_flick()
        if magnet is None and strength < _SEEMS_NO_MAGNET:
            raise PolarRaceError(
                f"only {strength:.0f} µT, and no flick was seen. If you did flick the arrow, no magnet is near. "
                f"{CAUSES[Cause.NO_MAGNET][1]}"
            )
        if magnet is None:
            return f"{found}. No flick was seen, so this may not be the magnet's field"
        if magnet < WEAKEST:
            raise _because(Cause.WEAK)
        return f"{found}; the magnet gives {magnet:.0f} µT as it turns"

    def calibration(self) -> str:
        folder, _ = self._folder, language("en")
        try:
            if not exists(folder.calibration):
                raise PolarRaceError("there is none")
            calibration = stored.read(folder.calibration, parse_calibration)
            trust = stored.read(folder.trust, stored.parser(Trust)) if folder.trust.exists() else Trust()
            trust = with_doubts(trust, folder)
            if trust.failed:
                raise PolarRaceError("the last attempt failed")
            if trust.needs_north:
                raise PolarRaceError("the magnet has been off, so north is unknown")
            if self._samples and not self._fits_calibration():
                raise PolarRaceError("the field is no longer what it was")
        except NotAllowed:
            raise
        except PolarRaceError as error:
            raise PolarRaceError(f"{error}; run `polar-race compass calibrate`") from None
        return status.quality(_, calibration)

    def _field_of_a_flick(self) -> float | None:
        """The radius of the loop that the field runs round, or None if it does not."""
        self._tell("Flick the arrow now, to show the magnet.")
        if self._devices.rig:
            self._devices.rig.compass.flick()
        counter = FlickCounter()
        return counter.diameter / 2 if any(map(counter.feed, self._listen(_TIME_TO_FLICK))) else None

    def _listen(self, seconds: float) -> Iterator[Sample]:
        until, source = self._clock() + seconds, readings(self._devices.sensor, self._clock, self._sleep)
        return (sample for _, sample, _ in takewhile(lambda reading: reading.t < until, source) if sample)

    def _fits_calibration(self) -> bool:
        try:
            curve = stored.read(self._folder.calibration, parse_calibration).curve
        except PolarRaceError:
            return False
        relative = minus(median_field(self._samples), curve.centre)
        return field_trouble(curve, relative, curve.flatten(relative)) is None


def _because(cause: Cause) -> PolarRaceError:
    return PolarRaceError(status.failure(language("en"), cause))
