"""Serves the app with waitress, on threads of its own."""

import json
import logging
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import ErrorTask

from polar_race_web.app import TOO_LARGE
from polar_race_web.stream import MAX_STREAMS

_SPARE_THREADS = 8  # which streams can never take, so that players are never locked out


class _JsonError(ErrorTask):
    """Waitress refuses some requests itself, and would do so in plain text."""

    def execute(self) -> None:
        error: Any = self.request.error  # type: ignore[attr-defined]
        body = json.dumps({"error": TOO_LARGE if error.code == 413 else error.reason}).encode()
        self.status, self.content_length = f"{error.code} {error.reason}", len(body)
        self.response_headers = [("Content-Type", "application/json"), ("Connection", "close")]
        self.close_on_finish = True
        self.write(body)


class _Channel(HTTPChannel):
    error_task_class = _JsonError


class _Errand:
    """Takes the way of a request, through the server's loop to a worker. It arrives only if neither has hung."""

    def __init__(self, server: Any) -> None:
        self._server = server
        self._sent = self._arrived = 0

    def arrivals(self) -> int:
        if self._sent == self._arrived:
            self._sent += 1
            self._server.trigger.pull_trigger(lambda: self._server.add_task(self))
        return self._arrived

    def service(self) -> None:
        self._arrived += 1

    def cancel(self) -> None:
        pass


@contextmanager
def serving(app: Flask, listener: socket.socket) -> Iterator[Callable[[], int]]:
    """Gives a function whose count keeps growing from call to call, as long as the server can answer."""
    logging.getLogger("waitress").setLevel(logging.ERROR)  # it warns whenever a request has to queue
    sockets: dict[int, Any] = {}
    server: Any = create_server(
        app,
        map=sockets,
        sockets=[listener],
        threads=MAX_STREAMS + _SPARE_THREADS,
        connection_limit=400,
        channel_timeout=30,
        channel_request_lookahead=1,  # so that a stream learns when its phone has gone
        asyncore_use_poll=sys.platform != "win32",
        max_request_body_size=4_000_000,
        max_request_header_size=32_768,
        outbuf_high_watermark=262_144,
        ident="polar-race",
    )
    server.channel_class = _Channel
    still_open: dict[int, Any] = {}

    def end_the_loop() -> None:
        """It closes nothing: a stream that ends can wake the loop early, while we have yet to write to its pipe."""
        still_open.update(sockets)
        sockets.clear()

    thread = threading.Thread(target=server.run, name="http", daemon=True)
    thread.start()
    try:
        yield _Errand(server).arrivals
    finally:
        server.task_dispatcher.shutdown(timeout=0.5)
        server.trigger.pull_trigger(end_the_loop)
        thread.join(0.3)
        wasyncore.close_all(still_open)
