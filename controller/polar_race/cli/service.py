"""Tells systemd that the table is ready, and then that it is still alive. Without systemd it does nothing."""

import faulthandler
import os
import socket
from collections.abc import Callable, Mapping
from contextlib import suppress

_LOOK_EVERY = 1.0  # seconds
_FIRST_PASSED = 3  # file descriptor


def tell(message: str) -> None:
    if name := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.sendto(message.encode(), "\0" + name[1:] if name.startswith("@") else name)


def passed_socket() -> socket.socket | None:
    """Port 80 of the hotspot's address. systemd opens it, so the service needs no privilege."""
    if os.environ.get("LISTEN_PID") != str(os.getpid()) or os.environ.get("LISTEN_FDS") != "1":
        return None
    os.set_inheritable(_FIRST_PASSED, False)
    return socket.socket(fileno=_FIRST_PASSED)


class Watchdog:
    """Speaks up only when every thread has come round again. So if one hangs, systemd restarts the table."""

    def __init__(self, rounds: Callable[[], Mapping[str, int]]) -> None:
        """`rounds` counts, for each thread, how often it has come round."""
        self._rounds = rounds
        self._seen: Mapping[str, int] = {}
        if "WATCHDOG_USEC" in os.environ:
            faulthandler.enable()  # systemd ends us with SIGABRT, and the log then shows where each thread stood

    def step(self) -> float:
        """Returns the seconds after which it should run again."""
        rounds = self._rounds()
        if all(count > self._seen.get(name, 0) for name, count in rounds.items()):
            tell("WATCHDOG=1" if self._seen else "READY=1")
            self._seen = rounds
        return _LOOK_EVERY if self._seen else 0.05
