"""Whether a stored calibration still fits, judging by the samples of an attempt that failed."""

import math
from collections.abc import Sequence

from polar_race.compass.calibration import Calibration
from polar_race.compass.decisions import Fault
from polar_race.compass.geometry import middle_of, minus
from polar_race.compass.reader import Reader
from polar_race.compass.samples import Sample

_OFF_MARK = 12.0  # degrees


def agrees(calibration: Calibration | None, samples: Sequence[Sample]) -> bool:
    if calibration is None or len(samples) < 20 or any(isinstance(d, Fault) for d in Reader(calibration).read(samples)):
        return False
    curve = calibration.curve
    allowed = 3 * calibration.wobble + 0.1 * curve.radius

    def fits(sample: Sample) -> bool:
        angle, miss = curve.locate(minus(sample.field, curve.centre))
        off = math.degrees(angle) - calibration.zero - middle_of(sample.mark or "N")
        return miss < allowed and not (sample.mark and abs(math.remainder(off, 360)) > _OFF_MARK)

    groups = (samples, [sample for sample in samples if sample.mark])
    checked = [group[:: len(group) // 300 + 1] for group in groups]
    return all(sum(map(fits, group)) >= 0.95 * len(group) for group in checked)
