"""Tries a board for a phone, a slice at a time."""

from concurrent.futures import Future
from functools import partial
from random import Random

from msgspec.structs import replace

from polar_race.errors import Missing
from polar_race.files.own_boards import NO_SUCH_BOARD
from polar_race.rules.trials import Trial
from polar_race.table import chores
from polar_race.table.jobs import Jobs
from polar_race.table.part import Handlers, Part
from polar_race.table.play.boards import Boards
from polar_race.table.view import Tried, View

GAMES = 2000
_SLICES = 20  # each new view is drawn for every open page, so there are not many


class Trying(Part):
    """One trial at a time. A new one takes the place of the last."""

    def __init__(self, boards: Boards, long_jobs: Jobs) -> None:
        self._boards, self._jobs = boards, long_jobs
        self._tried: Tried | None = None
        self._trial: Trial | None = None

    def handlers(self) -> Handlers:
        return {chores.TryBoard: self._begin}

    def show(self, view: View) -> View:
        """What was found of a board says nothing once it has been changed."""
        tried = self._tried
        return replace(view, tried=tried if tried and view.boards.get(tried.name) is tried.board else None)

    def _begin(self, command: chores.TryBoard, now: float) -> None:
        if (board := self._boards.offered.get(command.board)) is None:
            raise Missing(NO_SUCH_BOARD)
        wanted = Tried(command.board, board, command.players)
        if self._tried is None or self._tried.board is not board or self._tried.players != command.players:
            self._tried, self._trial = wanted, Trial(board, command.players, Random(1).random)
            self._go_on(self._trial)

    def _go_on(self, trial: Trial) -> None:
        # It stops in mid-slice if another has begun.
        rounds = (game for game in range(GAMES // _SLICES) if trial is self._trial)
        self._jobs.start(partial(trial.play, rounds), partial(self._played, trial))

    def _played(self, trial: Trial, result: Future[None]) -> None:
        result.result()
        if trial is not self._trial or self._tried is None:
            return
        if trial.given_up or trial.games >= GAMES:
            self._tried = self._tried._replace(share=1.0, figures=trial.figures())
        else:
            self._tried = self._tried._replace(share=trial.games / GAMES)
            self._go_on(trial)
