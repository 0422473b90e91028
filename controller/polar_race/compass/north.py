"""The "point it north" correction, for a magnet that has slipped round or been glued back.

Where magnet and sensor are both off centre, turning the magnet also changes the curve, by ten degrees and more.
That does not show in the field's outline. So the correction first widens the calibration's error by as much as
the build could be off, and the next spins then fit the curve afresh, as a calibration's flicks do.
"""

import math
from collections.abc import Iterable

from msgspec.structs import replace

from polar_race.compass.calibration import HAND_ERROR, Calibration
from polar_race.compass.drift import Placing
from polar_race.compass.failures import CalibrationFailed
from polar_race.compass.motion import Movement
from polar_race.compass.samples import Vector

_TRUSTED = 0.5  # degrees of error in a fresh curve; with more, wait for another spin


def pointed(calibration: Calibration, placing: Placing, field: Vector) -> Calibration:
    curve = calibration.curve
    second = math.hypot(*(value for waves in (curve.cosines, curve.sines) for wave in waves[1:2] for value in wave))
    error = min(max(calibration.curve_error, math.degrees(3 * second / curve.radius)), 90)
    return zeroed(replace(calibration, north=field, zero_error=HAND_ERROR, curve_error=error), placing)


def zeroed(calibration: Calibration, placing: Placing) -> Calibration:
    """Each spin shows better where the curve lay when the arrow pointed north."""
    if calibration.north is None:
        return calibration
    angle, _ = calibration.curve.locate(placing.relative(calibration.north))
    return replace(calibration, zero=math.degrees(angle) % 360)


def refitted(calibration: Calibration, spins: Iterable[Movement]) -> Calibration | None:
    from polar_race.compass.fitting.flicks import coasts_of  # numpy
    from polar_race.compass.fitting.shape import fit_shape

    try:
        shape = fit_shape(coasts_of(spins, calibration.curve))
    except CalibrationFailed:
        return None
    if not shape.error < _TRUSTED:
        return None
    fresh = replace(calibration, curve=shape.curve, lags=shape.lags, wobble=shape.wobble, curve_error=shape.error)
    return replace(zeroed(fresh, Placing(shape.curve.centre)), north=None)
