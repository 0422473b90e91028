"""Learns how an arrow slows from its last few coasts. It is too slow for the runner, so a table makes it a job."""

import math
from collections import deque
from collections.abc import Sequence
from operator import mul
from statistics import median
from typing import NamedTuple

from polar_race.compass.algebra import Rows, expect, normal_equations, solve, without_first
from polar_race.compass.course import Course
from polar_race.compass.friction import PLACES, Friction
from polar_race.compass.study import OWN, SMOOTH, equations, friction_of, misfit
from polar_race.compass.tuneup import Advice, advise

_FEWEST_TURNS = 1.4  # a hand's stroke slows down over half as many
_TELLS = 2.5  # turns, from which one coast is enough for advice
_FLICK_TO_FLICK = 0.12  # how much friction differs, as a share of it
_RIPPLE = 0.04  # and round a sound dial
_FITS = 2.0  # the largest misfit of a coast that nothing touched
_KEPT, _FADES = 6, 0.7  # lessons, and the weight of each as a share of the next one's


class Lesson(NamedTuple):
    """What one coast says."""

    equations: Rows  # normal ones, for the sizes alone
    friction: Friction  # by this coast alone
    turns: float


def lesson_of(course: Course, honest: bool, usual: Friction) -> Lesson | None:
    """None unless friction alone explains it.

    The end is left out, and more of it if a finger may have been there. What is left can teach no cheat: a rub shows
    on every turn, and a finger only on the last.
    """
    stretch = course.stretch(0.1) if honest else course.stretch(0.3, math.pi / 2)
    if len(stretch) < 12 or (turns := (stretch[-1][1] - stretch[0][1]) / math.tau) < _FEWEST_TURNS:
        return None
    rows = equations(course, stretch)
    normal = normal_equations(rows)
    own = _fit(normal, usual)
    if misfit(rows, own) > _FITS or own[OWN] <= 0:
        return None
    friction = _tidied(own[OWN:])
    for _ in range(OWN):
        normal = without_first(normal)
    return Lesson(_for_any_flick(normal, friction), friction, turns)


class Learner:
    """Remembers the last few lessons. Only one thread may use it."""

    def __init__(self, friction: Friction) -> None:
        self._friction = friction
        self._surprised = False  # by the last lesson, which counts only once there is another
        self._lessons = deque([_as_lesson(friction)], maxlen=_KEPT)

    def take(self, course: Course, honest: bool) -> tuple[Friction, Lesson] | None:
        if (lesson := lesson_of(course, honest, self._friction)) is None:
            return None
        self._lessons.append(lesson)
        surprises = lesson.friction.unlike(self._friction)
        changed = surprises and self._surprised and not lesson.friction.unlike(self._lessons[-2].friction)
        if changed:  # two coasts agree against all before them
            self._lessons = deque(list(self._lessons)[-2:], maxlen=_KEPT)
        self._surprised = surprises and not self._surprised
        if not self._surprised:
            self._friction = learn(self._lessons, self._friction)
        return self._friction, lesson


class Learnt(NamedTuple):
    """The outcome of `Homework`."""

    friction: Friction
    advice: tuple[Advice, ...] | None  # by this spin alone, if it was long enough to say


class Homework(NamedTuple):
    """One spin to learn from. `do` may run on another thread."""

    learner: Learner
    course: Course
    honest: bool
    wobble: float  # as a share of the curve's radius

    def do(self) -> Learnt | None:
        if (taken := self.learner.take(self.course, self.honest)) is None:
            return None
        friction, lesson = taken
        return Learnt(friction, advise(lesson.friction, self.wobble) if self.honest and lesson.turns > _TELLS else None)


def learn(lessons: Sequence[Lesson], usual: Friction, fades: float = _FADES) -> Friction:
    """The latest lesson is the last."""
    weights = [fades**age for age in reversed(range(len(lessons)))]
    rows = zip(*(lesson.equations for lesson in lessons), strict=True)
    return _tidied(_fit([[sum(map(mul, weights, cell)) for cell in zip(*row, strict=True)] for row in rows], usual))


def _as_lesson(known: Friction) -> Lesson:
    """What is known from before, to stand in wherever the first coasts say little."""
    sizes = [known.dry, known.viscous, known.air, *known.pull, *known.rub]
    spreads = [0.15 * known.dry, 0.1, 0.003, *[0.1 * known.dry] * 2, *(0.3 * (known.dry + rub) for rub in known.rub)]
    rows = [[0.0] * (len(sizes) + 1) for _ in sizes]
    for index, (size, spread) in enumerate(zip(sizes, spreads, strict=True)):
        expect(rows, index, size, spread)
    return Lesson(rows, known, 0)


def _fit(normal: Rows, usual: Friction) -> list[float]:
    """The sizes are the last unknowns.

    Coasts that all go one way cannot tell a pull from friction that rises and falls smoothly round the dial. So each
    round lets friction differ only where the round before found more of it, which leaves rubs and nothing else.
    """
    first, scale = len(normal) - SMOOTH - PLACES, usual.typical
    smooth = [(usual.dry, scale), (usual.viscous, 0.3), (usual.air, 0.01)]
    tilt = 0.2 * (scale - usual.mean_dry + usual.dry)
    pull, spreads = tilt, [4 * scale] * PLACES
    for _ in range(4):
        rows = [row.copy() for row in normal]
        expected = [*smooth, *((value, pull) for value in usual.pull), *((0.0, spread) for spread in spreads)]
        for index, (value, spread) in enumerate(expected, first):
            expect(rows, index, value, spread)
        fitted = solve(rows)
        sizes = fitted[first:]
        rub, level = sizes[SMOOTH:], median(sizes[SMOOTH:])
        near = [(rub[n - 1] + 2 * rub[n] + rub[(n + 1) % PLACES]) / 4 - level for n in range(PLACES)]
        spreads = [math.hypot(_RIPPLE * scale, 1.5 * max(extra, 0)) for extra in near]
        pull = math.hypot(tilt, math.dist(sizes[3:SMOOTH], usual.pull))
        for index in (1, 2):  # neither can speed the arrow up
            smooth[index] = (0.0, 1e-5) if sizes[index] < 0 else smooth[index]
    return fitted


def _for_any_flick(normal: Rows, own: Friction) -> Rows:
    """Allow for this flick's friction having been a little more or less than usual.

    The share by which it was, dry and then viscous, is one more unknown, which is added and at once eliminated.
    """
    for sizes in ([own.dry, 0, 0, 0, 0, *own.rub], [0, own.viscous, 0, 0, 0, *[0] * PLACES]):
        shares = [sum(map(mul, row, sizes)) for row in normal]
        total = sum(size * row[-1] for size, row in zip(sizes, normal, strict=True))
        first = [sum(map(mul, shares, sizes)) + _FLICK_TO_FLICK**-2, *shares, total]
        normal = without_first([first, *([share, *row] for share, row in zip(shares, normal, strict=True))])
    return normal


def _tidied(sizes: list[float]) -> Friction:
    dry, viscous, air, north, east, *rub = sizes
    dry = max(dry, 0.02)
    tidy = (dry, max(viscous, 0), max(air, 0), north, east, *(max(extra, -dry / 2) for extra in rub))
    return friction_of([round(size, 4) for size in tidy])
