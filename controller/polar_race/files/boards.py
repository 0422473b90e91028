"""Finds a board by its built-in name or its path."""

import tomllib
from pathlib import Path

from polar_race.errors import PolarRaceError
from polar_race.files.disk import reading, whole_text
from polar_race.rules.board import Board, parse_board

DEFAULT_BOARD = "arctic"
_BUILT_IN = Path(__file__).parent.parent / "data" / "boards"


def load_board(name: str, relative_to: Path = Path()) -> Board:
    built_in = {path.stem: path for path in _BUILT_IN.glob("*.toml")}
    path = built_in.get(name, relative_to / name)
    try:
        found = path.exists()
    except OSError:  # such as a name too long for the file system
        found = False
    if not found:
        raise PolarRaceError(f"{path}: no such file, nor a built-in board ({', '.join(sorted(built_in))})")
    with reading(path) as file:
        try:
            data = tomllib.loads(whole_text(file))
        except ValueError as error:
            raise PolarRaceError(f"not TOML: {error}") from None
        except RecursionError:
            raise PolarRaceError("is nested too deeply") from None
        return parse_board(data)
