"""Makes the PDFs. It loads the library for them only when it is used."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from polar_race.devices.network import join_link
from polar_race.errors import PolarRaceError
from polar_race.lights.layout import Layout
from polar_race.rules.board import Board
from polar_race.text import terms
from polar_race.text.catalog import Language

PARTS = ("board", "compass", "rules", "join")


class Printer(NamedTuple):
    """All that the sheets of one table have in common."""

    language: Language
    paper: str  # a4 or letter
    font: Path | None  # None takes one that is found on this computer
    board: Board
    layout: Layout
    address_and_key: Callable[[], tuple[str, str]]  # asked only for the join card

    def pdf(self, part: str) -> bytes:
        try:
            from polar_race.sheets import board, cards, compass, paper
        except ImportError:
            raise PolarRaceError(
                "printing needs the `print` extra: run `pip install '.[print]'` in the project"
            ) from None

        _ = self.language
        titles = {"compass": _("Wind Compass"), "rules": _("Rules"), "join": _("Join the table")}
        title = titles.get(part) or terms.board_name(_, self.board)
        sheets = paper.Paper(_, title, self.paper, paper.load_font(self.font))
        if part == "board":
            board.draw_board(sheets, _, self.board, self.layout)
        elif part == "compass":
            compass.draw_compass(sheets, _)
        elif part == "rules":
            cards.draw_rules(sheets, _, self.board)
        else:
            address, key = self.address_and_key()
            cards.draw_join(sheets, _, address, join_link(address, key))
        return sheets.pdf()
