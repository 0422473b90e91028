"""The family's own board files: writing one, deleting one, and bringing one back."""

import hashlib
import re
from itertools import chain, count
from pathlib import Path

from polar_race.errors import N_, Missing, NotNow, PolarRaceError
from polar_race.files import disk
from polar_race.files.backup.contents import is_board_name

MOST_BOARDS = 100
MOST_DELETED = 20  # that can be brought back
_NEW_NAME = re.compile(r"\w[\w .()-]{0,59}\.toml")
_NOT_ON_WINDOWS = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)\..*")
NO_SUCH_BOARD = N_("there is no such board")


def stamp_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]


class OwnBoards:
    """Any thread may read. Only the runner changes them."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._bin = folder, folder / "deleted"

    def names(self) -> list[str]:
        return sorted(path.name for path in self._folder.glob("*.toml"))

    def path(self, name: str) -> Path:
        if not is_board_name(name):
            raise PolarRaceError("a board's file name ends in .toml, and has no slash or colon")
        return self._folder / name

    def read(self, name: str) -> bytes | None:
        if not disk.exists(path := self.path(name)):
            return None
        with disk.reading(path) as file:
            return file.read(disk.MAX_FILE_BYTES + 1)

    def write(self, name: str, data: bytes) -> None:
        if not disk.exists(path := self.path(name)):
            if not _NEW_NAME.fullmatch(name) or _NOT_ON_WINDOWS.fullmatch(name):
                raise PolarRaceError("a board's file name has up to 60 letters, digits, spaces and any of _ - . ( )")
            self._must_have_room()
        disk.replace(path, data)

    def free_name(self, title: str) -> str:
        """A file name made from it, that no board has."""
        stem = "-".join(re.findall(r"\w+", title.casefold()))[:40] or "board"
        names = chain([f"{stem}.toml"], (f"{stem}-{number}.toml" for number in count(2)))
        return next(name for name in names if not (_NOT_ON_WINDOWS.fullmatch(name) or disk.exists(self._folder / name)))

    def deleted(self) -> dict[int, str]:
        """The name of each by its number, the latest first."""
        found = (re.fullmatch(r"([0-9]+)-(.*)", path.name) for path in self._bin.glob("*.toml"))
        return dict(sorted(((int(each[1]), each[2]) for each in found if each), reverse=True))

    def delete(self, name: str) -> None:
        deleted = self.deleted()
        self._move(self.path(name), self._bin / f"{max(deleted, default=0) + 1}-{name}")
        disk.remove(*(self._bin / f"{number}-{old}" for number, old in list(deleted.items())[MOST_DELETED - 1 :]))

    def bring_back(self, number: int) -> None:
        """Under another name, if its own has been taken since."""
        if (name := self.deleted().get(number)) is None:
            raise Missing(NO_SUCH_BOARD)
        self._must_have_room()
        free = self.free_name(name.removesuffix(".toml")) if disk.exists(self._folder / name) else name
        self._move(self._bin / f"{number}-{name}", self._folder / free)

    def _must_have_room(self) -> None:
        if len(self.names()) >= MOST_BOARDS:
            raise NotNow("the table holds up to 100 boards, so delete one first")

    def _move(self, source: Path, target: Path) -> None:
        with disk.writing(source):
            disk.make_folder(target.parent)
            source.rename(target)
            for folder in (target.parent, source.parent):
                disk.sync_folder(folder)
