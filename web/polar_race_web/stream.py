"""Server-sent events. Each open stream holds one of the server's threads, so they are counted."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import Any, TypeVar

import msgspec

from polar_race.table.view import View
from polar_race.text.catalog import Language
from polar_race_web.context import Context
from polar_race_web.rendering import live_parts
from polar_race_web.state import encoded_state

T = TypeVar("T")

MAX_STREAMS = 56
_LIFETIME = 1800.0  # seconds; a browser reconnects by itself
_HEARTBEAT = 1.0
_TICK, _FAST_TICK = 0.1, 0.04  # how often the needle, and the virtual table's pixels, are looked at


class Streams:
    def __init__(self, context: Context, clock: Callable[[], float] = time.monotonic) -> None:
        self.free = threading.Semaphore(MAX_STREAMS)
        self._context, self._clock = context, clock
        self._lock = threading.Lock()
        self._made: dict[Hashable, tuple[object, Any]] = {}

    def parts(self, view: View, screen: str, _: Language) -> dict[str, str]:
        virtual = self._context.simulator is not None
        return self._once((screen, _.code), view, lambda: live_parts(screen, _, view, virtual))

    def events(self, screen: str | None, _: Language, hardware: bool, gone: Callable[[], bool]) -> Iterator[bytes]:
        """A page names its screen, and is also sent those parts of it that have changed."""
        feed, simulator = self._context.table.feed, self._context.simulator if hardware else None
        sent: dict[str, bytes] = {}
        shown: dict[str, str] = {}
        seen, began = None, self._clock()
        spoke_at = began
        while not feed.closed and not gone() and self._clock() - began < _LIFETIME:
            view = feed.wait(seen, _FAST_TICK if simulator else _TICK)
            latest = {"needle": msgspec.json.encode(feed.needle and round(feed.needle.degrees) % 360)}
            if view is not seen:
                seen = view
                latest = {"": self._once("state", view, partial(encoded_state, view))} | latest
                if screen:
                    parts = self.parts(view, screen, _)
                    changed = {name: html for name, html in parts.items() if shown.get(name) != html}
                    latest["page"], shown = (msgspec.json.encode({"version": view.version, "parts": changed}), parts)
                    sent.pop("page", None)
            if simulator:
                tick = int(self._clock() / _FAST_TICK)
                latest["virtual"] = self._once("virtual", tick, lambda: msgspec.json.encode(simulator.snapshot()))
            chunk = b"".join(_message(name, data) for name, data in latest.items() if sent.get(name) != data)
            sent |= latest
            if chunk or self._clock() - spoke_at >= _HEARTBEAT:
                spoke_at = self._clock()
                yield chunk or _message("beat", b"1")

    def _once(self, name: Hashable, source: object, make: Callable[[], T]) -> T:
        """All streams share one rendering of each view."""
        with self._lock:
            kept = self._made.get(name)
            if kept is None or kept[0] != source:
                kept = self._made[name] = (source, make())
            made: T = kept[1]
            return made


def _message(name: str, data: bytes) -> bytes:
    return (f"event: {name}\n".encode() if name else b"") + b"data: " + data + b"\n\n"
