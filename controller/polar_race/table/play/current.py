"""The game in progress. Each change is in the journal before it is made here."""

from collections.abc import Callable
from contextlib import suppress

from polar_race.errors import NotNow, NotStored
from polar_race.files.folder import DataFolder
from polar_race.files.journal.database import Damaged
from polar_race.files.journal.games import Journal, Kind, Sitting
from polar_race.files.journal.versions import Versions
from polar_race.files.stored import Notice, Notify
from polar_race.rules.game import Game
from polar_race.rules.state import Input


class Session:
    def __init__(self, folder: DataFolder, notify: Notify) -> None:
        self.journal = Journal(folder.journal)
        self.sitting: Sitting | None = None
        self._notify = notify
        self._versions = Versions(folder.versions)
        self._damaged = False  # the journal's file is yet to be set aside
        self._unsaved = False  # there is no journal yet, or the new one lacks this game
        latest, found = None, folder.journal.exists()
        if found:
            try:
                latest = self.journal.latest()  # first, since damage to older games leaves this one whole
                self.journal.check()
            except Damaged:
                self._damaged = True
                notify(Notice("damaged-journal", folder.journal.name))  # its name until it is set aside
        self.version, self.sitting = latest or (0, None)
        if self._damaged or latest is None:
            self.version = max(self._versions.first_unused(self._damaged), self.version)
        if self._damaged or not found:
            with suppress(NotStored):  # each input tries again
                self._begin_journal()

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
                self._damaged = True
        self._begin_journal()
        return write()

    def _begin_journal(self) -> None:
        self._unsaved = True
        if self._damaged and self.journal.path.exists():
            self._notify(Notice("damaged-journal", self.journal.set_aside().name))
        self._damaged = False
        self.journal.close()
        self.journal.create()
        if self.sitting:
            self._versions.reserve(self.version)
            self.sitting = self.sitting._replace(id=self.journal.begin(self.version, self.sitting))
        self._unsaved = False
