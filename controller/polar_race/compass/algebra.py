"""Least squares by hand, so that reading a spin never loads numpy."""

from collections.abc import Sequence
from operator import mul

Rows = list[list[float]]  # equations: the factor of each unknown, and last the sum that they should give


def normal_equations(rows: Sequence[Sequence[float]]) -> Rows:
    """One equation for each unknown. Their solution is the best fit to all of these."""
    columns = list(zip(*rows, strict=True))
    return [[sum(map(mul, first, second)) for second in columns] for first in columns[:-1]]


def expect(rows: Rows, index: int, value: float, spread: float) -> None:
    """Add to normal equations what was known beforehand of one unknown."""
    rows[index][index] += spread**-2
    rows[index][-1] += value * spread**-2


def without_first(rows: Rows) -> Rows:
    """Normal equations for the other unknowns, whatever the first may be."""
    (pivot, *first), *others = rows
    return [[value - row[0] / pivot * other for value, other in zip(row[1:], first, strict=True)] for row in others]


def solve(rows: Rows) -> list[float]:
    """Of normal equations, which need no pivoting."""
    if not rows:
        return []
    others = solve(without_first(rows))
    pivot, *factors, total = rows[0]
    return [(total - sum(map(mul, factors, others))) / pivot, *others]
