"""Makes a calibration from flicks and marks. It needs numpy, so import it only when there is one to fit."""

from collections.abc import Sequence

import numpy as np

from polar_race.compass.calibration import FORMAT, Calibration
from polar_race.compass.failures import CalibrationFailed, Cause
from polar_race.compass.fitting.flicks import find_coasts
from polar_race.compass.fitting.marks import orient
from polar_race.compass.fitting.shape import fit_shape
from polar_race.compass.fitting.signal import check_signal, noise_of
from polar_race.compass.samples import Cleaner, Sample

_MOST_WOBBLE = 0.15  # of the curve's radius
_MOST_CURVE_ERROR = 3.0  # degrees


def calibrate(samples: Sequence[Sample]) -> Calibration:
    """Raises `CalibrationFailed`, which names the cause and the remedy."""
    clean = list(filter(None, map(Cleaner().feed, samples)))
    ellipse = check_signal(samples, clean)
    noise = noise_of(np.array([sample.field for sample in clean]))
    shape = fit_shape(find_coasts(clean, ellipse, noise))
    if not (shape.wobble < _MOST_WOBBLE * shape.curve.radius and shape.error < _MOST_CURVE_ERROR):
        raise CalibrationFailed(Cause.UNSTEADY)
    curve, zero, zero_error = orient(shape.curve, [sample for sample in samples if sample.mark])
    return Calibration(FORMAT, curve, shape.lags, zero, shape.friction, noise, shape.wobble, zero_error, shape.error)
