"""A board, and what makes one valid."""

from functools import cached_property
from typing import Annotated, Any

import msgspec

from polar_race import schema
from polar_race.errors import PolarRaceError, about
from polar_race.rules.geometry import Point, ring_points, ring_winds, spiral_points
from polar_race.rules.winds import DIRECTIONS

FORMAT = 2  # it has pictures, and spaces with only a story
LAUNCH_FIELD = 0
MAX_POLE = 500

Label = Annotated[str, msgspec.Meta(max_length=500)]


class Words(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A name and a line of story, in another language."""

    name: Label = ""
    text: Label = ""


class Space(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A Hazard, a Wind Rose or a story. Plain spaces are not listed."""

    number: int
    move: int | None = None
    skip: int | None = None
    again: bool = False
    winds: dict[str, int] | None = None
    rose: bool = False  # asks for winds from the rings; a parsed board has them spelt out instead
    name: Label = ""
    text: Label = ""
    ru: Words | None = None
    picture: Label = ""

    @property
    def only_a_story(self) -> bool:
        """It changes nothing in the race."""
        return self.move is None and self.skip is None and self.winds is None and not (self.again or self.rose)


class Board(msgspec.Struct, frozen=True, dict=True, forbid_unknown_fields=True, omit_defaults=True):
    """Spaces 0 to `pole`, of which the `vortex` before the Pole are the Vortex."""

    format: int
    name: Label
    pole: int
    vortex: int
    rings: tuple[int, ...] = ()
    ru: Words | None = None
    space: tuple[Space, ...] = ()

    @cached_property
    def effects(self) -> dict[int, Space]:
        return {space.number: space for space in self.space}

    @cached_property
    def points(self) -> list[Point]:
        return ring_points(self.rings) if self.rings else spiral_points(self.pole)

    def in_vortex(self, number: int) -> bool:
        return self.pole - self.vortex <= number < self.pole

    def to_object(self) -> dict[str, Any]:
        """The keys of a board file, with every wind spelt out so that the game never depends on geometry."""
        keys: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        return keys


def stored_board(data: object) -> Board:
    """The board of a stored game. It passed the checks of its day, and need not pass today's.

    So put a new check in `parse_board`, and never in the types above.
    """
    schema.check_format(data, FORMAT)
    return schema.convert(data, Board)


def parse_board(data: object) -> Board:
    board = stored_board(data)
    if not 1 <= board.vortex <= 6:
        raise PolarRaceError(f"vortex: must be 1 to 6, not {board.vortex}")
    if not board.vortex < board.pole <= MAX_POLE:
        raise PolarRaceError(f"pole: must be {board.vortex + 1} to {MAX_POLE}, not {board.pole}")
    if board.rings and (min(board.rings) < 1 or board.rings[-1] != 1 or sum(board.rings) != board.pole + 1):
        raise PolarRaceError(f"rings: must add up to {board.pole + 1} spaces and end in 1, the Pole")
    spaces: dict[int, Space] = {}
    for space in board.space:
        with about(f"space {space.number}"):
            if space.number in spaces:
                raise PolarRaceError("is listed twice")
            _check_place(board, space.number)
            _check_effect(board, space)
        if space.rose:
            space = msgspec.structs.replace(space, rose=False, winds=ring_winds(board.rings, space.number))
        spaces[space.number] = space
    # So that an earlier release knows a stored game for a newer one, and leaves it alone.
    needed = 2 if any(space.picture or space.only_a_story for space in spaces.values()) else 1
    return msgspec.structs.replace(board, format=max(board.format, needed), space=tuple(spaces.values()))


def _check_place(board: Board, number: int) -> None:
    last = board.pole - board.vortex - 1
    if not 1 <= number <= last:
        raise PolarRaceError(f"number: effects lie between the launch field and the Vortex, on spaces 1 to {last}")


def _check_effect(board: Board, space: Space) -> None:
    present = {
        "move": space.move is not None,
        "skip": space.skip is not None,
        "again": space.again,
        "winds": space.winds is not None,
        "rose": space.rose,
    }
    effects = [key for key, given in present.items() if given]
    if len(effects) > 1 or not (effects or space.text.strip() or (space.ru and space.ru.text.strip())):
        found = " and ".join(effects) or "none. For a space with only a story, give its text"
        raise PolarRaceError(f"needs exactly one of {', '.join(present)}, but has {found}")
    if space.move == 0:
        raise PolarRaceError("move: must not be 0")
    if space.move is not None and abs(space.move) >= 2**31:
        raise PolarRaceError("move: is too large")
    if space.skip is not None and not 1 <= space.skip <= 3:
        raise PolarRaceError(f"skip: must be 1 to 3, not {space.skip}")
    if space.rose and not board.rings:
        raise PolarRaceError("rose: needs the board's rings; give those, or list the winds")
    if space.winds is not None:
        _check_winds(board, space.winds)


def _check_winds(board: Board, winds: dict[str, int]) -> None:
    for direction, target in winds.items():
        if direction not in DIRECTIONS:
            hint = schema.suggestion(direction, DIRECTIONS)
            raise PolarRaceError(f'winds: unknown direction "{direction[:20]}"{hint}')
        if not 0 <= target <= board.pole:
            raise PolarRaceError(f"winds.{direction}: must be 0 to {board.pole}, not {target}")
    if missing := [direction for direction in DIRECTIONS if direction not in winds]:
        raise PolarRaceError(f"winds: no space is named for {', '.join(missing)}")
