"""Finds a board or a layout by its built-in name or its path."""

from pathlib import Path

from polar_race.errors import PolarRaceError
from polar_race.files.disk import exists
from polar_race.files.lines import toml_file
from polar_race.rules.board import Board, parse_board

DEFAULT_BOARD = "arctic"
DATA = Path(__file__).parent.parent / "data"


def built_in(kind: str) -> dict[str, Path]:
    return {path.stem: path for path in sorted((DATA / f"{kind}s").glob("*.toml"))}


def locate(kind: str, name: str, relative_to: Path = Path()) -> Path:
    choices = built_in(kind)
    if not name.strip():
        raise PolarRaceError(f"the {kind}'s name is empty: give a built-in {kind} ({', '.join(choices)}) or a file")
    path = choices.get(name, relative_to / name)
    if exists(path):
        return path
    raise PolarRaceError(f"{path}: no such file, nor a built-in {kind} ({', '.join(choices)})")


def load_board(name: str, relative_to: Path = Path()) -> Board:
    with toml_file(locate("board", name, relative_to)) as keys:
        return parse_board(keys)
