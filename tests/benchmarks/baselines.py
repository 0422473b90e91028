"""The two usual ways to read such a spinner, for comparison. Each calls any whole turn a spin."""

import cmath
import math
from itertools import groupby

import numpy as np

from polar_race.compass.decisions import Wind
from polar_race.compass.geometry import direction_at, middle_of
from polar_race.compass.motion import Tracker
from polar_race.compass.samples import median_field


def raw_atan2(_calibration):
    return lambda field: math.atan2(field[1], field[0])


def ellipse_fit(calibration):
    x, y, _ = np.array([sample.field for sample in calibration]).T
    a, b, c, d, e = np.linalg.lstsq(np.column_stack([x * x, x * y, y * y, x, y]), np.ones_like(x))[0]
    form = np.array([[a, b / 2], [b / 2, c]])
    cx, cy = np.linalg.solve(-2 * form, [d, e]).tolist()
    sizes, axes = np.linalg.eigh(form)
    (p, q), (r, s) = (axes @ np.diag(np.sqrt(abs(sizes))) @ axes.T).tolist()
    return lambda f: math.atan2(r * (f[0] - cx) + s * (f[1] - cy), p * (f[0] - cx) + q * (f[1] - cy))


def read(method, calibration, samples):
    phase = method(calibration)
    marks = [
        (math.radians(middle_of(mark)), phase(median_field(list(rows))))
        for mark, rows in groupby(calibration, lambda sample: sample.mark)
        if mark
    ]
    norths = {way: sum(cmath.rect(1, way * seen - true) for true, seen in marks) for way in (1, -1)}
    way = max(norths, key=lambda way: abs(norths[way]))
    tracker = Tracker()
    for sample in samples:
        movement = tracker.feed(sample, phase(sample.field))
        if movement and max(step.travel for step in movement.steps) >= math.tau:
            angle = math.degrees(way * phase(median_field(movement.rest)) - cmath.phase(norths[way])) % 360
            yield Wind(sample.t, direction_at(angle), angle, movement.began)
