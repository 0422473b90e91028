"""What the web layer is given."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from flask import request

from polar_race.files.key import Key
from polar_race.lights.layout import Layout
from polar_race.table.runner import Table
from polar_race.text.catalog import LANGUAGES, Language, language


class Simulator(Protocol):
    layout: Layout

    def snapshot(self) -> dict[str, Any]: ...

    def act(self, data: object) -> None: ...


class Context(NamedTuple):
    table: Table
    key: Key
    simulator: Simulator | None
    address: Callable[[], str]  # asked each time, since a Pi can get its network after the table has started
    host: str = ""  # as the user gave it


def readers_language() -> Language:
    chosen = request.cookies.get("language")
    return language(chosen if chosen in LANGUAGES else request.accept_languages.best_match(LANGUAGES, "en"))
