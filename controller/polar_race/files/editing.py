"""Changes a board file's text, and keeps its comments and its layout."""

import tomllib
from difflib import SequenceMatcher
from typing import Annotated, Any, Literal

import msgspec

from polar_race import schema
from polar_race.art.hazards import pictures_name
from polar_race.errors import PolarRaceError
from polar_race.files.disk import comments_in
from polar_race.rules.board import FORMAT, Board, Label, Space, Words

_EFFECTS = ("move", "skip", "again", "winds", "rose")


class Rename(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag="rename"):
    """Gives the board one name, for both languages."""

    name: Annotated[str, msgspec.Meta(pattern=r"\S", max_length=500)]


class SetSpace(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag="set_space"):
    """All that the form for one space has."""

    number: int
    effect: Literal["plain", "story", "ahead", "back", "skip", "again", "rose"]
    steps: Annotated[int, msgspec.Meta(ge=1)] = 1  # spaces, or missed turns
    name: Label = ""
    text: Label = ""
    ru: Words = Words()
    picture: Label = "none"


Edit = Rename | SetSpace


def parse_edit(body: bytes) -> Edit:
    edit: Edit = schema.convert_tagged(schema.parse_json(body), Edit)
    return edit


def edited(text: str, board: Board, edit: Edit) -> str:
    """`board` is what `text` holds. The caller checks the result."""
    import tomlkit

    try:
        document: Any = tomlkit.parse(text if text.endswith("\n") else f"{text}\n")
        if isinstance(edit, Rename):
            _set(document, {"name": edit.name.strip(), "ru": None})
        else:
            _set_space(document, board, edit)
        changed = tomlkit.dumps(document)
        return _with_lost_comments(text, changed)
    except (tomlkit.exceptions.TOMLKitError, tomllib.TOMLDecodeError, RecursionError):
        raise PolarRaceError("this file is laid out in a way that the editor cannot change: download it") from None


def _set_space(document: Any, board: Board, edit: SetSpace) -> None:
    import tomlkit

    spaces = document.get("space")
    place = next((place for place, each in enumerate(spaces or ()) if each["number"] == edit.number), None)
    if edit.effect == "plain":
        if place is not None:
            del spaces[place]
        return
    keys = _keys_for(board, edit)
    if keys["picture"] or edit.effect == "story":
        _set(document, {"format": FORMAT})
    if place is not None:
        _set(spaces[place], keys)
        return
    inline = isinstance(spaces, tomlkit.items.Array)
    _set(table := tomlkit.inline_table() if inline else tomlkit.table(), {"number": edit.number} | keys)
    if spaces is None:
        document["space"] = spaces = tomlkit.aot()
    if not inline:
        table.trivia.indent = "\n"
    document["space"].append(table)


def _keys_for(board: Board, edit: SetSpace) -> dict[str, object]:
    """None takes a key out."""
    before, name = board.effects.get(edit.number), edit.name.strip()
    ru = {key: value.strip() for key, value in msgspec.structs.asdict(edit.ru).items() if value.strip()}
    keys: dict[str, object] = dict.fromkeys(_EFFECTS)
    if edit.effect != "rose":
        effects = {"ahead": ("move", edit.steps), "back": ("move", -edit.steps), "skip": ("skip", edit.steps)}
        keys.update([effects.get(edit.effect, ("again", edit.effect == "again" or None))])
    elif before and before.winds:
        keys = {}  # its winds stay as they were written
    else:
        keys |= {"rose": True} if board.rings else {"winds": _along_the_spiral(board, edit.number)}
    goes_without_saying = edit.effect == "rose" or edit.picture == pictures_name(Space(0, name=name))
    picture = None if goes_without_saying else edit.picture
    return keys | {"name": name or None, "text": edit.text.strip() or None, "ru": ru or None, "picture": picture}


def _along_the_spiral(board: Board, number: int) -> dict[str, int]:
    steps = {"N": 4, "NE": 3, "E": 1, "SE": -2, "S": -4, "SW": -3, "W": -1, "NW": 2}
    return {wind: min(max(number + step, 0), board.pole) for wind, step in steps.items()}


def _set(table: Any, keys: dict[str, object]) -> None:
    """A value that is right already is left as it was written."""
    import tomlkit

    for key, value in keys.items():
        if value is None:
            table.pop(key, None)
        elif key not in table or table[key] != value:
            if isinstance(value, dict):
                inline = tomlkit.inline_table()
                inline.update(value)
                table.pop(key, None)
                table[key] = inline
            else:
                table[key] = value


def _with_lost_comments(before: str, after: str) -> str:
    """tomlkit drops a comment with the key or the space that it stood by. This puts it back at that place."""
    old, new, kept = before.split("\n"), after.split("\n"), set(comments_in(after).values())
    lost = {line: comment for line, comment in comments_in(before).items() if comment not in kept}
    if not lost:
        return after
    lines = []
    for _, old_start, old_end, start, end in SequenceMatcher(None, old, new).get_opcodes():
        lines += [*new[start:end], *(comment for line, comment in lost.items() if old_start <= line < old_end)]
    in_place = "\n".join(lines)
    is_sound = set(lost.values()) <= set(comments_in(in_place).values())  # unless that place is inside a text now
    return in_place if is_sound else "\n".join([after, *lost.values(), ""])
