"""Each route says who may use it, and how large a body it takes. `guard` refuses one that does not."""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import Any, NamedTuple, TypeVar

from flask import Flask
from werkzeug.exceptions import HTTPException

from polar_race.errors import N_

SMALL_BODY = 16_384  # bytes
NEEDS_KEY = N_("This needs the table's key. Join the table first.")
KNOWS = "knows"  # among the app's extensions: whether a request with these headers has the key

F = TypeVar("F", bound=Callable[..., Any])


class Who(Enum):
    """Who may use a route."""

    ANYONE = auto()
    JOINED = auto()  # a phone with the cookie, or a script with the key


class Access(NamedTuple):
    """What a route has declared."""

    who: Who
    body: int


class Refusal(NamedTuple):
    """What the server answers once a body is over so many bytes."""

    over: int
    status: int
    message: str


def allow(who: Who, body: int = SMALL_BODY) -> Callable[[F], F]:
    def declare(route: F) -> F:
        vars(route)["access"] = Access(who, body)
        return route

    return declare


def access_to(app: Flask, endpoint: str) -> Access | None:
    return getattr(app.view_functions[endpoint], "access", None)


def largest_body(app: Flask, method: str, path: str) -> int:
    """For the server, which asks before it reads the body."""
    try:
        endpoint, _ = app.url_map.bind("").match(path, method)
    except HTTPException:
        return SMALL_BODY
    access = access_to(app, endpoint)
    return access.body if access else SMALL_BODY


def refusal(app: Flask, method: str, path: str, headers: Mapping[str, str]) -> Refusal:
    """Only a sender with the key may fill the table's memory with a large body."""
    limit = largest_body(app, method, path)
    if limit > SMALL_BODY and not app.extensions[KNOWS](headers):
        return Refusal(SMALL_BODY, 401, NEEDS_KEY)
    return Refusal(limit, 413, too_large(limit))


def too_large(limit: int) -> str:
    return f"the request is over the limit of {limit:,} bytes"
