"""What the runner needs of each part of the table."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from enum import Enum, auto
from typing import Any, NamedTuple

from polar_race.errors import PolarRaceError
from polar_race.table.commands import Command
from polar_race.table.view import View

LONGEST_REST = 0.15  # seconds between the runner's steps

# Given the command and the time. One that starts a job may return a future: its sender is answered when that is done.
Handlers = Mapping[type[Command], Callable[[Any, float], Future[None] | None]]


class Sender(Enum):
    """Where a command comes from."""

    SCRIPT = auto()
    PHONE = auto()
    BUTTONS = auto()
    TABLE = auto()  # itself: for a spin, a handed seat or a time limit


class Request(NamedTuple):
    """A command on its way to the part that handles it."""

    command: Command
    sender: Sender
    pressed_at: float | None = None  # when its button went down
    answer: Future[View] | None = None  # for a sender that waits


class Part:
    """One job of the table. All methods run on the runner's thread, and do nothing unless a part overrides them."""

    def handlers(self) -> Handlers:
        """The commands that this part carries out. A handler refuses one by raising `PolarRaceError`."""
        return {}

    def tick(self, now: float, view: View) -> Iterable[Request]:
        """Take in what has arrived. Each request that this yields is carried out before it goes on."""
        return ()

    def vet(self, request: Request) -> None:
        """Before any part's command: raise `NotNow` to refuse it."""

    def obeyed(self, request: Request, now: float) -> None:
        """After any part's command has been carried out."""

    def refused(self, request: Request, error: PolarRaceError) -> None:
        """After any part's command has been refused."""

    def show(self, view: View) -> View:
        """The view, with this part's share filled in."""
        return view

    def period(self) -> float:
        """The seconds until it needs its next tick."""
        return LONGEST_REST
