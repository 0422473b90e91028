"""What the web layer is given."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from flask import request

from polar_race.lights.layout import Layout
from polar_race.text.catalog import LANGUAGES, Language, language
from polar_race.workshop.wiring import Table


class Simulator(Protocol):
    """The virtual table's hardware."""

    layout: Layout

    def snapshot(self) -> dict[str, Any]: ...

    def act(self, data: object) -> None: ...


class Context(NamedTuple):
    """The table, and where it is served."""

    table: Table
    simulator: Simulator | None
    address: Callable[[], str]  # asked each time, since a Pi can get its network after the table has started
    names: tuple[str, ...] = ()  # more host names to answer to


def readers_language() -> Language:
    chosen = request.cookies.get("language")
    return language(chosen if chosen in LANGUAGES else request.accept_languages.best_match(LANGUAGES, "en"))
