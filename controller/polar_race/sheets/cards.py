"""The rules card and the join card."""

import segno

from polar_race.art.hazards import picture_of
from polar_race.art.shapes import INK, WIND
from polar_race.art.signs import ROSE
from polar_race.rules.board import Board
from polar_race.sheets.paper import MARGIN, Paper
from polar_race.text import terms
from polar_race.text.catalog import Language
from polar_race.text.rules import RULES


def draw_rules(paper: Paper, _: Language, board: Board) -> None:
    """The rules, and on further sheets every Hazard and Wind Rose of the board."""
    left, width = MARGIN + 8, paper.width - 2 * MARGIN - 16
    with paper.sheet():
        paper.text((paper.width / 2, MARGIN + 12), _("Polar Race"), 13)
        y = MARGIN + 26.0
        for heading, text in RULES:
            y = paper.paragraph((left, y), _(heading), 5.6, width, WIND)
            y = paper.paragraph((left, y), _(text), 4.3, width) + 4
    entries = [
        (ROSE if space.winds else picture_of(space), terms.explain_space(_, board, number))
        for number, space in sorted(board.effects.items())
    ]
    left, width = left + 8, width - 8
    while entries:
        with paper.sheet():
            paper.text((paper.width / 2, MARGIN + 6), terms.board_name(_, board), 8, within=width)
            y = MARGIN + 15.0
            while entries and y + 4.4 * len(paper.wrapped(entries[0][1], 3.2, width)) < paper.bottom:
                picture, words = entries.pop(0)
                paper.picture(picture, (left - 7, y + 3.6), 0.45)
                y = max(paper.paragraph((left, y), words, 3.2, width) + 1.6, y + 10)


def draw_join(paper: Paper, _: Language, address: str, link: str) -> None:
    middle, rows = paper.width / 2, list(segno.make(link, micro=False).matrix)
    with paper.sheet():
        paper.box(middle - 62, MARGIN + 10, 124, 165, None)
        paper.text((middle, MARGIN + 27), _("Polar Race"), 11, within=110)
        paper.text((middle, MARGIN + 41), _("Join the table’s Wi-Fi, then scan to play."), 4.6, within=110)
        with paper.moved((middle - 40, MARGIN + 56), 80 / len(rows)):
            for y, row in enumerate(rows):
                for x in (x for x, dark in enumerate(row) if dark):
                    paper.box(x, y, 1.02, 1.02, INK, None)
        paper.text((middle, MARGIN + 152), _("To watch, open"), 4.2)
        paper.text((middle, MARGIN + 161), address, 6, WIND, within=110)
