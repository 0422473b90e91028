"""What a picture is made of. x runs to the right, and y downward."""

from typing import NamedTuple

INK, DEEP, WIND, RED, BRASS, CREAM, WHITE = "#22303a", "#17323f", "#145c66", "#b3362a", "#f0c368", "#fcf7e6", "#ffffff"


class Shape(NamedTuple):
    """One SVG path."""

    path: str
    fill: str | None = None
    ink: str | None = INK
    width: float = 0.55


Picture = tuple[Shape, ...]


def dot(x: float, y: float, radius: float) -> str:
    across = 2 * radius
    return f"M{x - radius:g} {y:g}a{radius:g} {radius:g} 0 1 0 {across:g} 0a{radius:g} {radius:g} 0 1 0 {-across:g} 0z"
