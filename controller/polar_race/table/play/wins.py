"""The family's tally of wins."""

from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from functools import partial

from msgspec.structs import replace

from polar_race.errors import PolarRaceError
from polar_race.files.journal.games import PastGame
from polar_race.rules.names import as_seen, needs_its_colour
from polar_race.table.jobs import Jobs
from polar_race.table.part import Part, Request
from polar_race.table.play.current import CurrentGame
from polar_race.table.view import View, Wins

_GAMES_A_JOB = 200
_MOST_SHOWN = 8
_Who = tuple[str, str]  # a name as it is seen, and a colour if that is needed


class Winners(Part):
    """Only the last game can change. So each earlier one is counted once, in a job, when a game has ended."""

    def __init__(self, current: CurrentGame, jobs: Jobs) -> None:
        self._current, self._jobs = current, jobs
        self._wins, self._names = Counter[_Who](), dict[_Who, str]()
        self._counted, self._counting = 0, False  # the id of the last game that has been

    def tick(self, now: float, view: View) -> Iterable[Request]:
        stored = self._current.stored
        if stored and not self._counting and stored.game.state.winner is not None:
            if self._counted >= stored.id:  # this is a new journal
                self._wins, self._counted = Counter(), 0
            if (most := min(stored.id - 1 - self._counted, _GAMES_A_JOB)) > 0:
                read, self._counting = partial(self._current.journal.past_games, self._counted + most + 1, most), True
                self._jobs.start(read, partial(self._count, self._counted + most))
        return ()

    def show(self, view: View) -> View:
        stored = self._current.stored
        if stored is None or (winner := stored.game.state.winner) is None or self._counted != stored.id - 1:
            return view
        players, colours = stored.game.players, stored.game.colours
        here = {_who(players, colours, seat): name for seat, name in enumerate(players)}
        wins, names = self._wins + Counter([_who(players, colours, winner)]), self._names | here
        shown = sorted(wins, key=lambda who: (who not in here, -wins[who]))[:_MOST_SHOWN]  # never without the winner
        lines = (Wins(names[who], who[1], wins[who]) for who in shown)
        return replace(view, wins=tuple(sorted(lines, key=lambda line: -line.games)))

    def _count(self, up_to: int, read: Future[list[PastGame]]) -> None:
        before, self._counted, self._counting = self._counted, up_to, False
        for game in [] if isinstance(read.exception(), PolarRaceError) else read.result():
            if game.winner is not None and game.id > before:
                who = _who(game.players, game.colours, game.winner)
                self._wins[who] += 1
                self._names[who] = game.players[game.winner]


def _who(players: Sequence[str], colours: Sequence[str], seat: int) -> _Who:
    return as_seen(players[seat]), colours[seat] if needs_its_colour(players, seat) else ""
