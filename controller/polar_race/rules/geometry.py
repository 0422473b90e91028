"""Where the spaces lie: in rings if the board names them, otherwise along a spiral.

The race starts at the bottom and winds inward anticlockwise. Facing the Pole, that is eastward.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

Point = tuple[float, float]  # x to the right and y downward; the Pole is at (0, 0) and the rim at radius 1


def ring_points(rings: Sequence[int]) -> list[Point]:
    steps = max(len(rings) - 1, 1)
    return [
        _point(1 - ring / steps, math.tau * place / size) for ring, size in enumerate(rings) for place in range(size)
    ]


def spiral_points(pole: int) -> list[Point]:
    """Evenly spaced points on a spiral whose turns lie one step apart."""
    angle = math.tau  # the spiral starts one step out from the Pole
    outward = []
    for _ in range(pole):
        outward.append(angle)
        angle += math.tau / math.hypot(1, angle + math.pi / angle)
    rim = outward[-1]
    return [_point(angle / rim, rim - angle) for angle in reversed(outward)] + [(0.0, 0.0)]


def ring_winds(rings: Sequence[int], space: int) -> dict[str, int]:
    """A space's neighbours as drawn. South of the rim there is none, so that wind names the space itself."""
    starts = [sum(rings[:ring]) for ring in range(len(rings))]
    ring = max(ring for ring, start in enumerate(starts) if start <= space)

    def neighbour(inward: int, eastward: int) -> int:
        """The nearest space of that ring: of all, or of those to the east or to the west."""
        other = min(max(ring + inward, 0), len(rings) - 1)
        level = Fraction((space - starts[ring]) * rings[other], rings[ring])
        place = {0: math.floor(level + Fraction(1, 2)), 1: math.floor(level) + 1, -1: math.ceil(level) - 1}[eastward]
        return starts[other] + place % rings[other]

    return {
        "N": neighbour(1, 0),
        "NE": neighbour(1, 1),
        "E": neighbour(0, 1),
        "SE": neighbour(-1, 1),
        "S": neighbour(-1, 0),
        "SW": neighbour(-1, -1),
        "W": neighbour(0, -1),
        "NW": neighbour(1, -1),
    }


def closest(points: Sequence[Point]) -> float:
    return min(math.dist(a, b) for index, a in enumerate(points) for b in points[:index])


def onward(points: Sequence[Point], least: float) -> list[tuple[Point, float]]:
    """The middle of each step that is at least this long, and its heading in degrees from the right."""
    steps = [(a, b) for a, b in pairwise(points) if math.dist(a, b) >= least]
    return [(((a + c) / 2, (b + d) / 2), math.degrees(math.atan2(d - b, c - a))) for (a, b), (c, d) in steps]


def polar(degrees: float, radius: float) -> Point:
    """Clockwise from the top, as on a dial."""
    return _point(radius, math.pi - math.radians(degrees))


def _point(radius: float, angle: float) -> Point:
    return radius * math.sin(angle), radius * math.cos(angle)
