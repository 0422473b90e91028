"""Turns parsed JSON or TOML into typed structs, with errors that name the key in plain words."""

import difflib
import json
import re
from collections.abc import Iterable
from typing import Any, TypeVar

import msgspec
import msgspec.inspect

from polar_race.errors import NewerFormat, PolarRaceError

T = TypeVar("T")

_KINDS = {
    "int": "a whole number",
    "float": "a decimal number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "a set of keys and values",
    "null": "nothing",
}


def parse_json(text: str | bytes) -> object:
    if not text.strip():
        raise PolarRaceError("is empty, where JSON was expected")
    try:
        parsed: object = json.loads(text)
    except json.JSONDecodeError as error:
        raise PolarRaceError(f"line {error.lineno}, column {error.colno}: not JSON ({error.msg})") from None
    except RecursionError:
        raise PolarRaceError("the JSON is nested too deeply") from None
    except ValueError:
        raise PolarRaceError("not JSON (bytes that are not text, or a number far too long)") from None
    return parsed


def convert(data: object, kind: type[T]) -> T:
    try:
        converted: T = msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        raise PolarRaceError(_explain(str(error), kind)) from None
    except UnicodeError:
        raise PolarRaceError("a key or value holds a broken character") from None
    return converted


def convert_tagged(data: object, union: Any) -> Any:
    """To whichever struct of a union the key `type` names."""
    return convert(data, union)


def check_format(data: object, newest: int) -> None:
    """Look at the version first: a newer file's unknown keys are no spelling mistakes."""
    found = data.get("format") if isinstance(data, dict) else None
    if type(found) is int and found > newest:
        raise NewerFormat(f"format: {found} is newer than this polar-race reads ({newest}); upgrade it")
    if type(found) is int and found < 1:
        raise PolarRaceError(f"format: there is no format {found}; write {newest}")


def suggestion(word: str, choices: Iterable[str]) -> str:
    by_lower_case = {choice.lower(): choice for choice in choices}
    close = difflib.get_close_matches(word.lower(), by_lower_case, n=1)
    return f'; did you mean "{by_lower_case[close[0]]}"?' if close else ""


def _explain(message: str, kind: Any) -> str:
    cause, _, path = message.partition(" - at `$")
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", cause, re.DOTALL):
        key = unknown[1][:60]
        cause = f'unknown key "{key}"' + _hint(key, path, kind)
    elif missing := re.fullmatch(r"Object missing required field `(.*)`", cause):
        cause = f'the key "{missing[1]}" is missing'
    elif invalid := re.fullmatch(r"Invalid (?:enum )?value '(.*)'", cause, re.DOTALL):
        choices = _choices(_type_at(path.removesuffix(".type`"), kind))
        cause = f'"{invalid[1][:60]}" is none of {", ".join(choices)}' + suggestion(invalid[1][:60], choices)
    else:
        cause = re.sub(r"`([a-z]+)(?: \| null)?`", lambda m: _KINDS.get(m[1], m[1]), cause[:200])
        cause = cause[0].lower() + cause[1:]
    path = path.strip("`.")
    return f"{path}: {cause}" if path else cause


def _hint(key: str, path: str, kind: Any) -> str:
    """Among the keys that are allowed at that place, or one level further in."""
    fields = _fields(_type_at(path, kind))
    if homes := [f'"{name}"' for name, inner in fields.items() if key in _fields(inner)]:
        return f"; it belongs under {' or '.join(homes)}"
    return suggestion(key, fields.keys() - {key})


def _type_at(path: str, kind: Any) -> msgspec.inspect.Type:
    info = msgspec.inspect.type_info(kind)
    for step in re.findall(r"[a-z_]+", path):
        info = _fields(info).get(step, msgspec.inspect.AnyType())
    return info


def _choices(info: msgspec.inspect.Type) -> list[str]:
    """The values of a literal, or the `type` of each struct in a union."""
    if isinstance(info, msgspec.inspect.UnionType):
        return [choice for member in info.types for choice in _choices(member)]
    if isinstance(info, msgspec.inspect.StructType):
        return [str(info.tag)]
    return [str(value) for value in info.values] if isinstance(info, msgspec.inspect.LiteralType) else []


def _fields(info: msgspec.inspect.Type) -> dict[str, msgspec.inspect.Type]:
    if isinstance(info, msgspec.inspect.StructType):
        return {field.encode_name: field.type for field in info.fields}
    if isinstance(info, msgspec.inspect.UnionType):
        return {key: inner for member in info.types for key, inner in _fields(member).items()}
    return _fields(info.item_type) if isinstance(info, msgspec.inspect.CollectionType) else {}
