"""The "point it north" correction, for a magnet that has slipped round or been glued back.

If north is about where the calibration's marks put it, the magnet has probably not turned, and eight marks know better
than one. The zero then moves half way, and the error grows just enough to cover both cases.

Where magnet and sensor are both off centre, turning the magnet also changes the curve, by ten degrees and more.
That does not show in the field's outline. So the correction first widens the calibration's error by as much as
the build could be off, and the next spins then fit the curve afresh, as a calibration's flicks do.
"""

import math
from collections.abc import Iterable

from msgspec.structs import replace

from polar_race.compass.calibration import Calibration, Marked
from polar_race.compass.drift import Placing
from polar_race.compass.failures import CalibrationFailed
from polar_race.compass.motion import Movement
from polar_race.compass.samples import Vector

_TRUSTED = 0.5  # degrees of error in a fresh curve; with more, wait for another spin
_UNTURNED = 5.0  # degrees
_COVERS = 0.55  # degrees of error that widen the refusal band by enough for one degree of doubt


def pointed(calibration: Calibration, placing: Placing, field: Vector, error: float) -> Calibration:
    marked = calibration.marked or Marked(calibration.zero, calibration.zero_error, calibration.curve_error)
    if calibration.north and not calibration.marked:  # stored in format 1, with its error already widened
        marked = replace(marked, zero_error=180)
    return zeroed(replace(calibration, north=field, north_error=error, marked=marked), placing)


def zeroed(calibration: Calibration, placing: Placing) -> Calibration:
    """Each spin shows better where the curve lay when the arrow pointed north."""
    if calibration.north is None:
        return calibration
    curve, marked = calibration.curve, calibration.marked
    zero = math.degrees(curve.locate(placing.relative(calibration.north))[0]) % 360
    if marked is None:
        return replace(calibration, zero=zero)
    turn = math.remainder(zero - marked.zero, 360)
    second = math.hypot(*(value for waves in (curve.cosines, curve.sines) for wave in waves[1:2] for value in wave))
    warp = min(math.degrees(3 * second / curve.radius), 90) * min(abs(turn) / 60, 1)
    anew = replace(
        calibration, zero=zero, zero_error=calibration.north_error, curve_error=max(marked.curve_error, warp)
    )
    error = min(math.hypot(marked.zero_error, _COVERS * turn / 2), 360)
    kept = replace(calibration, zero=(marked.zero + turn / 2) % 360, zero_error=error, curve_error=marked.curve_error)
    return kept if abs(turn) <= _UNTURNED and kept.error < anew.error else anew


def after_spin(calibration: Calibration, placing: Placing) -> Calibration:
    """Its `north` is None if the curve needs no fresh fit."""
    calibration, marked = zeroed(calibration, placing), calibration.marked
    return replace(calibration, north=None) if marked and calibration.curve_error == marked.curve_error else calibration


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
    fresh = replace(fresh, zero_error=calibration.north_error, marked=None, first_tag=calibration.tag)
    return replace(zeroed(fresh, Placing(shape.curve.centre)), north=None)
