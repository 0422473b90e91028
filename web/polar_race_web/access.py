"""Each route says who may use it, and how large a body it takes. `guard` refuses one that does not."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, NamedTuple, TypeVar

from flask import Flask
from werkzeug.exceptions import HTTPException

SMALL_BODY = 16_384  # bytes

F = TypeVar("F", bound=Callable[..., Any])


class Who(Enum):
    """Who may use a route."""

    ANYONE = auto()
    JOINED = auto()  # a phone with the cookie, or a script with the key


class Access(NamedTuple):
    """What a route has declared."""

    who: Who
    body: int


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


def too_large(limit: int) -> str:
    return f"the request is over the limit of {limit:,} bytes"
