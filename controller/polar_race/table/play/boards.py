"""Keeps set-up's boards in step with their files."""

from collections.abc import Iterable
from concurrent.futures import Future

from polar_race.files.shelf import Shelf
from polar_race.rules.board import Board
from polar_race.table.jobs import Jobs
from polar_race.table.notices import Notices
from polar_race.table.part import Part, Request
from polar_race.table.view import View

_LOOK_EVERY = 2.0  # seconds


class Boards(Part):
    """A game has its own copy of its board, so none of this touches the one in progress."""

    def __init__(self, shelf: Shelf, jobs: Jobs, notices: Notices, now: float) -> None:
        self.offered = shelf.boards
        self._shelf, self._jobs, self._notices = shelf, jobs, notices
        self._looked_at, self._looking = now, False
        for problem in shelf.problems:
            notices.add(problem)

    @property
    def own(self) -> Board:
        return next(iter(self.offered.values()))

    @property
    def own_problem(self) -> str | None:
        """Why its file cannot be read now. `own` is then as it was before."""
        return next(iter(self._shelf.files.values())).problem

    def tick(self, now: float, view: View) -> Iterable[Request]:
        if not self._looking and now - self._looked_at >= _LOOK_EVERY:
            self._looked_at, self._looking = now, True
            self._jobs.start(self._shelf.reread, self._take)
        return ()

    def show(self, view: View) -> View:
        return view._replace(boards=self.offered)

    def _take(self, result: Future[Shelf]) -> None:
        self._looking = False
        before, self._shelf = self._shelf.problems, result.result()
        self.offered, after = self._shelf.boards, self._shelf.problems
        for mended in set(before) - set(after):
            self._notices.withdraw(mended)
        for problem in after:
            if problem not in before:  # or one that was dismissed would come back
                self._notices.add(problem)
