"""The board at true size, tiled over as many sheets as it takes."""

import math
from itertools import pairwise, product

from polar_race.lights.layout import Layout
from polar_race.rules.board import LAUNCH_FIELD, Board, Space
from polar_race.rules.geometry import Point, closest, polar
from polar_race.rules.winds import DIRECTIONS
from polar_race.sheets.paper import BRASS, CREAM, INK, MARGIN, RED, WIND, Paper
from polar_race.text import terms
from polar_race.text.catalog import Language

OVERLAP = 10.0  # mm
# The board is drawn as if 400 mm across, and then scaled to the layout's size.
_HALF, _SPACE, _HOLE = 200.0, 16.0, 6.0


def draw_board(paper: Paper, _: Language, board: Board, layout: Layout) -> None:
    rooms = (paper.width - 2 * MARGIN, paper.bottom - MARGIN)
    columns, rows = (math.ceil((layout.size - OVERLAP) / (room - OVERLAP)) for room in rooms)
    across, down = ((layout.size - OVERLAP) / count for count in (columns, rows))
    for row, column in product(range(rows), range(columns)):
        label = _("Row {row}, column {column}", row=row + 1, column=column + 1)
        with paper.sheet(label if rows * columns > 1 else ""), paper.moved((MARGIN, MARGIN)):
            window = paper.canvas.beginPath()
            window.rect(0, 0, across + OVERLAP, down + OVERLAP)
            paper.canvas.clipPath(window, stroke=0)
            with paper.moved(
                (layout.size / 2 - column * across, layout.size / 2 - row * down), layout.size / 2 / _HALF
            ):
                _chart(paper, _, board, layout)
            # The crosses of neighbouring sheets lie on top of each other. Cut the upper one along the dashes.
            for x in [OVERLAP / 2] * (column > 0) + [across + OVERLAP / 2] * (column < columns - 1):
                _seam(paper, [(x, share * (down + OVERLAP)) for share in (0, 0.1, 0.9, 1)], cut=x < OVERLAP)
            for y in [OVERLAP / 2] * (row > 0) + [down + OVERLAP / 2] * (row < rows - 1):
                _seam(paper, [(share * (across + OVERLAP), y) for share in (0, 0.1, 0.9, 1)], cut=y < OVERLAP)


def _seam(paper: Paper, points: list[Point], cut: bool) -> None:
    if cut:
        paper.line(points, 0.15, dashed=True)
    for point in points[1:-1]:
        paper.cross(point, 3.5)
        paper.circle(point, 1.5, None, width=0.15)


def _chart(paper: Paper, _: Language, board: Board, layout: Layout) -> None:
    paper.box(-_HALF, -_HALF, 2 * _HALF, 2 * _HALF, None)
    paper.circle((0, 0), 197, "#e6f0ec", width=0.8)
    for degrees in range(0, 180, 15):
        paper.line([polar(degrees, -197), polar(degrees, 197)], 0.15, "#9db3b0")
    paper.text((-192, -187), _("Polar Race"), 10, align=0, within=105)
    paper.text((-192, -174), terms.board_name(_, board), 6, align=0, within=85)

    places = {pixel: (x * _HALF, y * _HALF) for pixel, (x, y) in layout.places.items()}
    pixels = layout.space_pixels(board)
    points = [places[pixel] for pixel in pixels] or [(x * 170, y * 170) for x, y in board.points]
    scale = min(1, closest(points) / 32.5)
    paper.line(points, 2.5 * scale, "#d8bd98")
    for number, point in enumerate(points):
        with paper.moved(point, scale):
            _space(paper, _, board, number)
    for rose in (space for space in board.space if space.winds):
        with paper.moved(points[rose.number], scale):
            _arrows(paper, _, rose, points)
    for pixel in pixels + layout.wiring.seats + layout.wiring.winds:
        paper.circle(places[pixel], _HOLE, "#ffffff", width=0.2)
        paper.cross(places[pixel], 1.2)
        paper.text((places[pixel][0], places[pixel][1] + 3.2), str(pixel), 2.8, "#777777")
    _lamp_labels(paper, _, layout, places)


def _space(paper: Paper, _: Language, board: Board, number: int) -> None:
    space, ink = board.effects.get(number), INK
    if number in (LAUNCH_FIELD, board.pole):
        fill, ink, caption = "#17323f", "#ffffff", _("Pole") if number else _("Launch")
    elif board.in_vortex(number):
        fill, ink, caption = RED, "#ffffff", _("Vortex")
    elif space and not space.winds:
        fill, caption = BRASS, _sign(_, space)
    else:
        fill, caption = "#bfe3dc" if space else CREAM, ""
    paper.circle((0, 0), _SPACE, fill, width=0.5)
    if not (space and space.winds):
        paper.text((0, -10.5), str(number), 6, ink)
    paper.text((0, 9.5), caption, 5.5 if space and space.move else 3.6, ink, within=21)
    if space and not space.winds:
        paper.text((0, _SPACE + 2.8), terms.space_words(_, space).name, 3.2, within=36)


def _sign(_: Language, space: Space) -> str:
    if space.move:
        return f"{space.move:+}".replace("-", "−")
    return terms.effect(_, space).removesuffix(".")


def _arrows(paper: Paper, _: Language, rose: Space, points: list[Point]) -> None:
    x, y = points[rose.number]
    headings = []
    for target, directions in terms.winds_by_target(rose).items():
        if target != rose.number:
            headings.append(degrees := math.degrees(math.atan2(points[target][0] - x, y - points[target][1])) % 360)
            with paper.moved(degrees=degrees):
                paper.shape([(0, -21), (2.4, -15.5), (-2.4, -15.5)], WIND, None)
            for line, direction in enumerate(directions):
                across, down = polar(degrees, 11.2)
                paper.text((across, down + 3 * (line - (len(directions) - 1) / 2)), _(direction), 3.2)
    # The letters fill the Rose, so its number stands outside, in the widest gap between the arrows.
    headings = sorted(headings) or [0]
    start, end = max(pairwise([*headings, headings[0] + 360]), key=lambda gap: gap[1] - gap[0])
    paper.text(polar((start + end) / 2, 20), str(rose.number), 4.5)


def _lamp_labels(paper: Paper, _: Language, layout: Layout, places: dict[int, Point]) -> None:
    seats, winds = layout.wiring.seats, layout.wiring.winds
    for seat, pixel in enumerate(seats):
        x, y = places[pixel]
        paper.text((x, y + 9.5), _("Seat {n}", n=seat + 1), 3.4, within=18)
    for wind, pixel in enumerate(winds):
        (x, y), (dx, dy) = places[pixel], polar(45 * wind, -11 if layout.outer_ring else 10.5)
        paper.text((x + dx, y + dy), _(DIRECTIONS[wind]), 4, WIND)
