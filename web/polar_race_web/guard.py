"""Anyone may watch. Acting takes the key, and no other site may borrow a phone that has it."""

import ipaddress
import socket
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request

from polar_race.files.key import Key
from polar_race_web.context import Context, readers_language

_COOKIE = "polar-race-key"
YEAR = 365 * 24 * 3600
_HOME_SUFFIXES = (".local", ".localhost", ".lan", ".home.arpa", ".internal")  # no other site can own these
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def guard(app: Flask, context: Context) -> None:
    own_names = {context.host.lower(), socket.gethostname().lower()}

    @app.before_request
    def check() -> None:
        host, origin = request.headers.get("Host", "").lower(), request.headers.get("Origin")
        # A site can point its own name at this table, and would then count as the same origin.
        if not _is_ours(host, own_names):
            abort(403, "this table does not answer to that host name; use its numeric address")
        if origin is not None and origin.lower() != f"http://{host}":
            abort(403, "another site cannot act on this table")
        if request.method == "POST" and not _has_bearer(context.key):
            if not has_joined(context.key):
                _ = readers_language()
                abort(401, _("This needs the table's key. Join the table first."))
            if origin is None and request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
                abort(403, "another site cannot act on this table")

    @app.after_request
    def harden(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response


def has_joined(key: Key) -> bool:
    return key.opens(request.cookies.get(_COOKIE, ""))


def admit(response: Response, key: Key) -> Response:
    # Lax, because a Strict cookie is left out when a camera app opens the link.
    response.set_cookie(_COOKIE, key.value, max_age=YEAR, httponly=True, samesite="Lax")
    return response


def _has_bearer(key: Key) -> bool:
    scheme, _, offered = request.headers.get("Authorization", "").partition(" ")
    return scheme.lower() == "bearer" and key.opens(offered.strip())


def _is_ours(host: str, own_names: set[str]) -> bool:
    try:
        name = (urlsplit(f"//{host}").hostname or "").removesuffix(".")
        return "." not in name or name in own_names or name.endswith(_HOME_SUFFIXES) or bool(ipaddress.ip_address(name))
    except ValueError:
        return False
