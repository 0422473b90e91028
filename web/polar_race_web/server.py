"""Serves the app with waitress, on threads of its own."""

import json
import logging
import socket
import sys
import threading
from collections.abc import Iterator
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


@contextmanager
def serving(app: Flask, listener: socket.socket) -> Iterator[None]:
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
        yield
    finally:
        server.task_dispatcher.shutdown(timeout=0.5)
        server.trigger.pull_trigger(end_the_loop)
        thread.join(0.3)
        wasyncore.close_all(still_open)
