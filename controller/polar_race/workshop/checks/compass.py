"""Checks the compass, from the bus up to the calibration."""

import math
from statistics import pstdev
from typing import NamedTuple

from polar_race.compass.calibration import Calibration
from polar_race.compass.failures import CAUSES, Cause
from polar_race.compass.geometry import minus
from polar_race.compass.health import field_trouble
from polar_race.compass.samples import ONLY_A_MAGNET, WEAKEST, Cleaner, Sample, median_field, saturated
from polar_race.devices import lis3mdl
from polar_race.errors import NotAllowed, PolarRaceError
from polar_race.files.calibrations import Doubts
from polar_race.text import status
from polar_race.text.catalog import language
from polar_race.workshop.checks.findings import SKIPPED, Finding, Found

_SEEMS_NO_MAGNET, _STRONGEST, _NOISIEST = 150, 1550, 2.0  # µT
_FEWEST_SAMPLES = 20


class CompassSnapshot(NamedTuple):
    """What the sensor gave with the arrow at rest, and what is stored of the compass."""

    problem: str | None  # the driver's
    raw: tuple[Sample, ...] = ()
    seconds: float = 0.0  # that those took
    calibration: Calibration | None = None
    doubts: Doubts = Doubts()
    unreadable: PolarRaceError | None = None  # the calibration's file, or the trust's
    magnet: float | None = None  # µT, the radius of the loop that the field ran round in a flick

    @property
    def has_bus(self) -> bool:
        return self.problem not in (lis3mdl.NO_BUS, lis3mdl.NO_DRIVER)

    @property
    def samples(self) -> list[Sample]:
        """Those that say something of the field."""
        if self.problem or not self.raw:
            return []
        if saturated(median_field(self.raw)):
            return list(self.raw)
        clean = list(filter(None, map(Cleaner().feed, self.raw)))
        return clean if len(clean) >= _FEWEST_SAMPLES else []


def check_bus(seen: CompassSnapshot) -> Finding:
    return Finding(Found.OK, "the bus opens") if seen.has_bus else Finding(Found.NO_BUS, seen.problem or "")


def check_sensor(seen: CompassSnapshot) -> Finding:
    if not seen.has_bus:
        return SKIPPED
    if seen.problem:
        return Finding(Found.NO_SENSOR, seen.problem)
    if not seen.raw:
        return Finding(Found.SLOW_SENSOR, "it answers too slowly: shorten the SDA and SCL wires")
    if saturated(median_field(seen.raw)):
        return Finding(Found.OK, "an LIS3MDL, at the end of its range")
    if not (samples := seen.samples):
        return _because(Found.FROZEN, Cause.FROZEN)
    return Finding(Found.OK, f"an LIS3MDL, giving {len(samples) / seen.seconds:.0f} samples a second")


def needs_a_flick(seen: CompassSnapshot) -> bool:
    """The Earth and the chip's own offset can cancel a weak magnet's field, or pass for one. A flick tells."""
    return _at_rest(seen).code is Found.OK and _strength(seen) <= ONLY_A_MAGNET and not _fits_calibration(seen)


def check_field(seen: CompassSnapshot) -> Finding:
    resting = _at_rest(seen)
    if not needs_a_flick(seen):
        return resting
    if seen.magnet is None and _strength(seen) < _SEEMS_NO_MAGNET:
        return Finding(
            Found.NO_MAGNET,
            f"only {_strength(seen):.0f} µT, and no flick was seen. If you did flick the arrow, no magnet is near. "
            f"{CAUSES[Cause.NO_MAGNET][1]}",
        )
    if seen.magnet is None:
        return Finding(Found.OK, f"{resting.says}. No flick was seen, so this may not be the magnet's field")
    if seen.magnet < WEAKEST:
        return _because(Found.WEAK, Cause.WEAK)
    return Finding(Found.OK, f"{resting.says}; the magnet gives {seen.magnet:.0f} µT as it turns")


def check_calibration(seen: CompassSnapshot) -> Finding:
    remedy = "; run `polar-race compass calibrate`"
    if isinstance(seen.unreadable, NotAllowed):
        return Finding(Found.SHUT_FILE, str(seen.unreadable))
    if seen.unreadable or seen.calibration is None:
        return Finding(Found.NO_CALIBRATION, f"{seen.unreadable or 'there is none'}{remedy}")
    if seen.doubts.failed:
        return Finding(Found.DOUBTED_CALIBRATION, f"the last attempt failed{remedy}")
    if seen.doubts.needs_north:
        return Finding(Found.DOUBTED_CALIBRATION, f"the magnet has been off, so north is unknown{remedy}")
    if seen.samples and not _fits_calibration(seen):
        return Finding(Found.DOUBTED_CALIBRATION, f"the field is no longer what it was{remedy}")
    return Finding(Found.OK, status.quality(language("en"), seen.calibration))


def _at_rest(seen: CompassSnapshot) -> Finding:
    if not (samples := seen.samples):
        return SKIPPED
    noise = [pstdev(axis) for axis in zip(*(sample.field for sample in samples), strict=True)]
    if _strength(seen) > _STRONGEST:  # as the arrow turns, all of it can fall on one axis
        return _because(Found.SATURATED, Cause.SATURATED)
    if min(noise) == 0:
        return _because(Found.STUCK_AXIS, Cause.STUCK_AXIS)
    if max(noise) > _NOISIEST:
        remedy = "let the arrow rest, and keep the compass 15 cm from the LED wires"
        return Finding(Found.NOISY, f"noise of {max(noise):.1f} µT: {remedy}")
    return Finding(Found.OK, f"{_strength(seen):.0f} µT, with noise of {max(noise):.2f} µT")


def _strength(seen: CompassSnapshot) -> float:
    return math.hypot(*median_field(seen.samples))


def _fits_calibration(seen: CompassSnapshot) -> bool:
    if seen.calibration is None:
        return False
    curve = seen.calibration.curve
    relative = minus(median_field(seen.samples), curve.centre)
    return field_trouble(curve, relative, curve.flatten(relative)) is None


def _because(code: Found, cause: Cause) -> Finding:
    return Finding(code, status.failure(language("en"), cause))
