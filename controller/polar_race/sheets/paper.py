"""A PDF that is drawn on in millimetres, from the top left corner, with a ruler on every sheet."""

import io
import math
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from polar_race.errors import PolarRaceError
from polar_race.rules.geometry import Point
from polar_race.text.catalog import Language

SIZES = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
MARGIN, FOOTER = 10.0, 14.0
INK, WIND, RED, BRASS, CREAM = "#22303a", "#145c66", "#b3362a", "#f0c368", "#fcf7e6"

_POINTS_A_MM = 72 / 25.4
# PDF's own fonts have no Cyrillic. These do, and one comes with nearly every system.
_FONTS = ("DejaVuSerif.ttf", "LiberationSerif-Regular.ttf", "Georgia.ttf", "georgia.ttf", "DejaVuSans.ttf")
_FONT_FOLDERS = ("/usr/share/fonts", "/System/Library/Fonts", os.path.expandvars("$WINDIR/Fonts"))


def load_font(path: Path | None) -> str:
    found = (path for name in _FONTS for folder in _FONT_FOLDERS for path in Path(folder).rglob(name))
    if (path := path or next(found, None)) is None:
        raise PolarRaceError("no font was found: run `sudo apt install fonts-dejavu-core`, or give one with --font")
    try:
        pdfmetrics.registerFont(TTFont(path.name, str(path)))
    except Exception:  # the parser fails in many ways
        raise PolarRaceError(f"{path}: cannot be read as a TrueType font") from None
    return path.name


class Paper:
    """One PDF, of as many sheets as are drawn."""

    def __init__(self, _: Language, title: str, size: str, font: str) -> None:
        self.width, self.height = SIZES[size]
        self._words, self._title, self._font = _, title, font
        self._file = io.BytesIO()
        self.canvas = Canvas(self._file, (self.width * _POINTS_A_MM, self.height * _POINTS_A_MM))
        self.canvas.setTitle(title)

    @property
    def bottom(self) -> float:
        return self.height - MARGIN - FOOTER

    @contextmanager
    def sheet(self, label: str = "") -> Iterator[None]:
        self.canvas.transform(_POINTS_A_MM, 0, 0, -_POINTS_A_MM, 0, self.height * _POINTS_A_MM)
        with self.moved():
            yield
        _, y = self._words, self.height - MARGIN - 4
        self.line([(MARGIN, y), (MARGIN + 100, y)], 0.2)
        for mm in range(101):
            self.line([(MARGIN + mm, y), (MARGIN + mm, y - (1 if mm % 5 else 2 if mm % 10 else 3.5))], 0.15)
        self.text((MARGIN, y + 3), _("This ruler must measure 100 mm. Print at actual size."), 2.6, align=0)
        self.text((self.width - MARGIN, y - 2), self._title, 3, align=1, within=80)
        self.text((self.width - MARGIN, y + 3), label, 2.6, align=1, within=80)
        self.canvas.showPage()

    @contextmanager
    def moved(self, to: Point = (0, 0), scale: float = 1, degrees: float = 0) -> Iterator[None]:
        self.canvas.saveState()
        self.canvas.translate(*to)
        self.canvas.scale(scale, scale)
        self.canvas.rotate(degrees)
        yield
        self.canvas.restoreState()

    def line(self, points: Sequence[Point], width: float, ink: str = INK, dashed: bool = False) -> None:
        with self.moved():
            if dashed:
                self.canvas.setDash(2, 1.5)
            self._path(points, None, ink, width, closed=False)

    def shape(self, points: Sequence[Point], fill: str | None, ink: str | None = INK, width: float = 0.3) -> None:
        self._path(points, fill, ink, width, closed=True)

    def box(self, x: float, y: float, width: float, height: float, fill: str | None, ink: str | None = INK) -> None:
        self.shape([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], fill, ink)

    def circle(self, at: Point, radius: float, fill: str | None, ink: str | None = INK, width: float = 0.3) -> None:
        self._pen(fill, ink, width)
        self.canvas.circle(*at, radius, stroke=int(bool(ink)), fill=int(bool(fill)))

    def cross(self, at: Point, size: float) -> None:
        for dx, dy in ((size, 0), (0, size)):
            self.line([(at[0] - dx, at[1] - dy), (at[0] + dx, at[1] + dy)], 0.15)

    def text(
        self, at: Point, text: str, size: float, ink: str = INK, align: float = 0.5, within: float = math.inf
    ) -> None:
        """Centred on `at` in height. `align` is the share of its width that lies left of `at`."""
        text = "".join(letter if letter.isprintable() else " " for letter in text)
        width = pdfmetrics.stringWidth(text, self._font, size)
        with self.moved(at, min(1, within / (width or 1))):
            self.canvas.scale(1, -1)
            self.canvas.setFillColor(ink)
            self.canvas.setFont(self._font, size)
            self.canvas.drawString(-align * width, -0.36 * size, text)

    def wrapped(self, text: str, size: float, width: float) -> list[str]:
        lines: list[str] = simpleSplit(" ".join(text.split()), self._font, size, width)
        return lines

    def paragraph(self, at: Point, text: str, size: float, width: float, ink: str = INK) -> float:
        """Returns the height at which the next can start."""
        x, y = at
        for line in self.wrapped(text, size, width):
            self.text((x, y + size / 2), line, size, ink, align=0, within=width)
            y += 1.35 * size
        return y

    def pdf(self) -> bytes:
        self.canvas.save()
        return self._file.getvalue()

    def _pen(self, fill: str | None, ink: str | None, width: float) -> None:
        self.canvas.setFillColor(fill or INK)
        self.canvas.setStrokeColor(ink or INK)
        self.canvas.setLineWidth(width)
        self.canvas.setLineJoin(1)

    def _path(self, points: Sequence[Point], fill: str | None, ink: str | None, width: float, closed: bool) -> None:
        self._pen(fill, ink, width)
        path = self.canvas.beginPath()
        path.moveTo(*points[0])
        for point in points[1:]:
            path.lineTo(*point)
        if closed:
            path.close()
        self.canvas.drawPath(path, stroke=int(bool(ink)), fill=int(bool(fill)))
