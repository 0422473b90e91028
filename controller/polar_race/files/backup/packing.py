"""Makes a backup, while the table plays on."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import IO

import msgspec

from polar_race.errors import TooLarge
from polar_race.files import disk
from polar_race.files.backup.contents import FORMAT, MANIFEST, MOST_BOARDS, SMALL_FILES, Manifest, is_board_name
from polar_race.files.folder import DataFolder
from polar_race.files.journal.database import Database

_FITS_IN_MEMORY = 16_000_000  # bytes of journal


def scratch_for(folder: DataFolder) -> Path:
    """The service's temporary files are in memory. That works with a full or read-only card, but has little room."""
    large = disk.exists(folder.journal) and folder.journal.stat().st_size > _FITS_IN_MEMORY
    return folder.scratch() if large else Path(tempfile.gettempdir())


def pack(folder: DataFolder, journal: Database, into: IO[bytes]) -> None:
    scratch = scratch_for(folder)
    with disk.writing(scratch), zipfile.ZipFile(into, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        if disk.exists(journal.path):
            with tempfile.TemporaryDirectory(dir=scratch) as name, closing(Database(Path(name, "journal"))) as copy:
                journal.copy_to(copy.path)
                copy.check()  # or the backup would be refused on the day that it is needed
                archive.write(copy.path, _entry(folder, journal.path))
        for path in _small_files(folder):
            with disk.reading(path) as file, archive.open(_entry(folder, path), "w") as entry:
                shutil.copyfileobj(file, entry)
        files = {entry.filename: entry.CRC for entry in archive.infolist()}
        manifest = Manifest(FORMAT, "virtual" if folder.virtual else "table", files)
        archive.writestr(MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))


def _small_files(folder: DataFolder) -> Iterator[Path]:
    yield from filter(disk.exists, (folder.own / name for name in SMALL_FILES))
    boards = [path for path in sorted(folder.boards.glob("*.toml")) if path.is_file() and is_board_name(path.name)]
    if len(boards) > MOST_BOARDS:
        raise TooLarge(f"{folder.boards}: a backup holds up to {MOST_BOARDS} boards, and there are {len(boards)}")
    yield from (path for path in boards if path.stat().st_size <= disk.MAX_FILE_BYTES)  # a larger file is no board


def _entry(folder: DataFolder, path: Path) -> str:
    return path.relative_to(folder.root).as_posix()
