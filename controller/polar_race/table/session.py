"""The game in progress. Each change is in the journal before it is made here."""

from collections.abc import Callable

from polar_race.errors import NotNow
from polar_race.files.folder import DataFolder
from polar_race.files.stored import Notice, Notify
from polar_race.rules.game import Game
from polar_race.rules.state import Input
from polar_race.table.database import Damaged
from polar_race.table.journal import Journal, Kind, Sitting
from polar_race.table.versions import Versions


class Session:
    def __init__(self, folder: DataFolder, notify: Notify) -> None:
        self.journal = Journal(folder.journal)
        self.sitting: Sitting | None = None
        self._notify = notify
        self._versions = Versions(folder.versions)
        self._unsaved = False  # the journal was set aside in mid-game, and the new one lacks this game
        latest, lost = None, False
        if folder.journal.exists():
            try:
                self.journal.check()
                latest = self.journal.latest()
            except Damaged:
                lost = True
                self._set_journal_aside()
        if not folder.journal.exists():
            self.journal.create()
        self.version, self.sitting = latest or (self._versions.first_unused(lost), None)

    @property
    def game(self) -> Game | None:
        return self.sitting.game if self.sitting else None

    def current(self) -> Sitting:
        if self.sitting is None:
            raise NotNow("no game has been started")
        return self.sitting

    def start(self, sitting: Sitting) -> None:
        def write() -> None:
            self._versions.reserve(self.version + 1)
            self.sitting = sitting._replace(id=self.journal.begin(self.version + 1, sitting))
            self.version += 1

        self._store(write)

    def play(self, given: Input) -> None:
        self._step("input", self.current().game.play(given))

    def undo(self) -> None:
        previous = self.current().game.previous
        if previous is None:
            raise NotNow("there is nothing to take back")
        self._step("undo", previous)

    def hand_over(self, seats: frozenset[int]) -> None:
        self._store(lambda: self.journal.hand_over(self.current().id, seats))
        self.sitting = self.current()._replace(handed=seats)

    def _step(self, kind: Kind, game: Game) -> None:
        def write() -> None:
            self._versions.reserve(self.version + 1)
            self.journal.append(self.version + 1, self.current().id, kind, game)

        self._store(write)
        self.version, self.sitting = self.version + 1, self.current()._replace(game=game)

    def _store(self, write: Callable[[], None]) -> None:
        """If the journal has gone bad under us, the game in memory is still whole: it moves to a new one."""
        if not self._unsaved and self.journal.path.exists():
            try:
                return write()
            except Damaged:
                self._set_journal_aside()
        self._unsaved = True
        self.journal.close()
        self.journal.create()
        if self.sitting:
            self.sitting = self.sitting._replace(id=self.journal.begin(self.version, self.sitting))
        self._unsaved = False
        return write()

    def _set_journal_aside(self) -> None:
        self._notify(Notice("damaged-journal", self.journal.set_aside().name))
