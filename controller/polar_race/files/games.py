"""Reads game files."""

from pathlib import Path
from typing import Any

import msgspec

from polar_race import schema
from polar_race.errors import about
from polar_race.files.boards import load_board
from polar_race.files.disk import reading, whole_text
from polar_race.rules.board import parse_board
from polar_race.rules.game import FORMAT, Game, new_game, replay, under_rules


class _GameFile(msgspec.Struct, forbid_unknown_fields=True):
    format: int
    board: str | dict[str, Any]
    players: list[str]
    inputs: list[Any]  # the engine judges these
    rules: int = 1
    colours: list[str] | None = None


def load_game(path: Path) -> Game:
    """The game as it stands after the file's last input."""
    with reading(path) as file:
        data = schema.parse_json(whole_text(file))
        schema.check_format(data, FORMAT)
        stored = schema.convert(data, _GameFile)
        with about("board"):
            if isinstance(stored.board, str):
                board = load_board(stored.board, relative_to=path.parent)
            else:
                board = parse_board(stored.board)
        return replay(under_rules(new_game(board, stored.players, stored.colours), stored.rules), stored.inputs)
