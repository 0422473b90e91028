"""The notices that the page shows until someone dismisses them, or their cause ends."""

from msgspec.structs import replace

from polar_race.errors import NotStored, PolarRaceError
from polar_race.files.notices import Notice, notice_of
from polar_race.table import commands as do
from polar_race.table.part import Handlers, Part, Request
from polar_race.table.view import View

_MOST = 30


class Notices(Part):
    """Other threads reach it through `Inbox.call`."""

    def __init__(self) -> None:
        self._notices: list[Notice] = []
        self._refusal: Notice | None = None  # of a command that the disk did not take

    def add(self, notice: Notice) -> None:
        if notice not in self._notices:
            self._notices.append(notice)

    def withdraw(self, notice: Notice | None) -> None:
        self._notices = [other for other in self._notices if other != notice]

    def handlers(self) -> Handlers:
        return {do.Dismiss: lambda *_: self._notices.clear()}

    def obeyed(self, request: Request, now: float) -> None:
        if isinstance(request.command, do.Stored):
            self.withdraw(self._refusal)
            self._refusal = None

    def refused(self, request: Request, error: PolarRaceError) -> None:
        if isinstance(error, NotStored) and (notice := notice_of(error)) not in self._notices:
            self.withdraw(self._refusal)
            self._refusal = notice
            self.add(notice)

    def show(self, view: View) -> View:
        return replace(view, notices=tuple(self._notices[:_MOST]))
