"""`polar-race print`"""

from pathlib import Path

import click

from polar_race.cli import options
from polar_race.cli.join import address_and_key
from polar_race.cli.terminal import complain, say
from polar_race.devices.network import join_link
from polar_race.errors import PolarRaceError
from polar_race.files import disk
from polar_race.files.boards import load_board
from polar_race.files.settings import load_layout
from polar_race.text import terms
from polar_race.text.catalog import language

_PARTS = ("board", "compass", "rules", "join")


@click.command("print")
@click.argument("parts", nargs=-1, type=click.Choice(_PARTS))
@click.option("--board", "name", metavar="BOARD", help="A built-in board's name, or a board file.")
@click.option("--paper", "size", type=click.Choice(["a4", "letter"]), default="a4", show_default=True)
@click.option("--out", type=options.PATH, default=".", metavar="DIR", help="The folder for the PDFs.")
@click.option("--font", type=options.PATH, metavar="FILE.ttf", help="Instead of one found on this computer.")
@options.in_language
@options.at_a_table
def command(
    place: options.Place, parts: tuple[str, ...], name: str | None, size: str, out: Path, font: Path | None, code: str
) -> None:
    """Make PDFs of the board, the compass, the rules and the join card, or of those that you name."""
    try:
        from polar_race.sheets import board, cards, compass, paper
    except ImportError:
        raise PolarRaceError("printing needs the `print` extra: run `pip install '.[print]'` in the project") from None

    _, font_name = language(code), paper.load_font(font)
    chosen, layout = load_board(name or place.settings.table.board), load_layout(place.settings.lights)
    if not parts:
        parts = _PARTS if disk.exists(place.folder.key) else _PARTS[:-1]
        if "join" not in parts:
            say("There is no join card until the table has been started once.", err=True)
    titles = {"compass": _("Wind Compass"), "rules": _("Rules"), "join": _("Join the table")}
    for part in parts:
        sheets = paper.Paper(_, titles.get(part) or terms.board_name(_, chosen), size, font_name)
        if part == "board":
            if misfit := layout.misfit(chosen):
                complain(f"warning: the spaces get no LED holes, since {misfit}")
            board.draw_board(sheets, _, chosen, layout)
        elif part == "compass":
            compass.draw_compass(sheets, _)
        elif part == "rules":
            cards.draw_rules(sheets, _, chosen)
        else:
            address, key = address_and_key(place)
            cards.draw_join(sheets, _, address, join_link(address, key.value))
        disk.replace(out / f"{part}.pdf", sheets.pdf())
        say(f"Saved as {out / f'{part}.pdf'}")
