"""How other threads reach the runner. They only ever add to it."""

import threading
from collections import deque
from concurrent.futures import Future
from typing import TypeVar

from polar_race.compass.samples import Sample
from polar_race.errors import NotNow
from polar_race.files.stored import Notice
from polar_race.table.commands import Command
from polar_race.table.controls.presses import Edge
from polar_race.table.view import LightsStatus, View

T = TypeVar("T")


class Inbox:
    def __init__(self) -> None:
        self.samples: deque[Sample] = deque(maxlen=4000)  # 20 s: longer than a Pi takes over a fit
        self.edges: deque[Edge] = deque(maxlen=4000)
        self.notices: deque[Notice] = deque(maxlen=20)
        self.commands: deque[tuple[Command, Future[View]]] = deque()
        self.sensor_problem: str | None = None
        self.watchful = True  # the arrow is moving, or a spin is awaited
        self.lights = LightsStatus()
        self._stirred = threading.Event()
        self._closed = False

    def submit(self, command: Command) -> Future[View]:
        """The future gives the view after the command, once that is safe on disk."""
        done: Future[View] = Future()
        self.commands.append((command, done))
        self._stirred.set()
        if self._closed:
            self.close()
        return done

    def edge(self, edge: Edge) -> None:
        self.edges.append(edge)
        self._stirred.set()

    def wait(self, seconds: float) -> None:
        self._stirred.wait(seconds)
        self._stirred.clear()

    def close(self) -> None:
        self._closed = True
        self._stirred.set()
        for _, done in drain(self.commands):
            done.set_exception(NotNow("the table is stopping"))


def drain(queue: deque[T]) -> list[T]:
    taken = []
    try:
        while queue:
            taken.append(queue.popleft())
    except IndexError:  # another thread took the last one
        pass
    return taken
