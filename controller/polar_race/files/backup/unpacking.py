"""Unpacks a backup into an empty folder, and checks all of it."""

import io
import os
import shutil
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from polar_race import schema
from polar_race.errors import N_, NewerFormat, NotStored, PolarRaceError, TooLarge
from polar_race.files import disk, stored
from polar_race.files.backup import contents
from polar_race.files.backup.contents import JOURNAL, MANIFEST, SECRETS, SMALL_FILES, Manifest
from polar_race.files.folder import DataFolder
from polar_race.files.journal.games import Journal
from polar_race.files.journal.steps import OldRules
from polar_race.files.permissions import share

_SPARE_ROOM = 5_000_000  # bytes
_CUT = N_("The file is cut short or damaged. Download the backup again.")
_FOREIGN = N_("This is not a backup of a Polar Race table.")
_NEWER = N_("This backup is from a newer release. Update the table first.")
_OUTSIDE = N_("An entry of this file points outside the data folder.")
_UNKNOWN = N_("This file holds something that is no part of a backup.")
_CHANGED = N_("This backup has been changed since it was made.")
_DAMAGED = N_("A file in this backup is damaged.")
_TOO_LARGE = N_("This file is too large for a backup.")
NO_ROOM = N_("The table has too little room for this backup.")


class BadBackup(PolarRaceError):
    """The page translates its `cause`."""

    def __init__(self, cause: str, detail: str = "") -> None:
        super().__init__(f"{cause} ({detail})" if detail else cause)
        self.cause, self.detail = cause, detail


class LargeBackup(BadBackup, TooLarge):
    """It is over a limit, or over the room that is free."""


class _SmallReads(io.BufferedReader):
    """zipfile reads a zip's whole list of entries at once, and a long one would fill a Pi's memory."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > disk.MAX_FILE_BYTES:
            raise LargeBackup(_TOO_LARGE, "too many entries")
        return super().read(size)


def unpack(file: IO[bytes], into: DataFolder) -> bool:
    """Returns whether the backup is of a virtual table. Nothing is written before every name and size has passed."""
    with _opened(file) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        for entry in archive.infolist():
            _check_place(entry)
        manifest = _manifest(archive)
        entries.remove(archive.getinfo(MANIFEST))
        targets = {_target(entry, manifest, into): entry for entry in entries}
        if sum(path.parent == into.boards for path in targets) > contents.MOST_BOARDS:
            raise LargeBackup(_TOO_LARGE, f"over {contents.MOST_BOARDS} boards")
        if (size := sum(entry.file_size for entry in entries)) + _SPARE_ROOM > shutil.disk_usage(into.root).free:
            raise LargeBackup(NO_ROOM, f"{size // 1_000_000 + 1:,} MB")
        for folder in (into.own, into.boards):
            with disk.writing(folder):
                disk.make_folder(folder)
        for path, entry in targets.items():
            _write(archive, entry, path)
    _check_files(into)
    if len(targets) != len(entries) or {entry.filename: entry.CRC for entry in entries} != manifest.files:
        raise BadBackup(_CHANGED)
    for folder in (into.own, into.boards):
        with disk.writing(folder):
            disk.sync_folder(folder)
    return manifest.table == "virtual"


@contextmanager
def _opened(file: IO[bytes]) -> Iterator[zipfile.ZipFile]:
    file.seek(0)
    begins_as_a_zip, reader = file.read(2) == b"PK", _SmallReads(file)  # type: ignore[arg-type]
    try:
        with zipfile.ZipFile(reader) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OSError, OverflowError, NotImplementedError):
        raise BadBackup(_CUT if begins_as_a_zip else _FOREIGN) from None
    finally:
        reader.detach()


def _check_place(entry: zipfile.ZipInfo) -> None:
    name = entry.orig_filename.replace("\\", "/")
    leaves = name.startswith("/") or ":" in name or ".." in PurePosixPath(name).parts
    if leaves or stat.S_ISLNK(entry.external_attr >> 16):
        raise BadBackup(_OUTSIDE, name[:80])
    # The other kinds of compression can swell without bound before their size is looked at.
    if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadBackup(_FOREIGN, "encrypted, or packed in another way")
    limit = contents.LARGEST_JOURNAL if name.endswith(f"/{JOURNAL}") else disk.MAX_FILE_BYTES
    if entry.file_size > limit:
        raise LargeBackup(_TOO_LARGE, f"{name[:80]} is over {limit:,} bytes")


def _manifest(archive: zipfile.ZipFile) -> Manifest:
    if MANIFEST not in archive.namelist():
        raise BadBackup(_FOREIGN, f"no {MANIFEST}")
    with archive.open(MANIFEST) as entry:
        text = entry.read(disk.MAX_FILE_BYTES)
    with _as_cause(_FOREIGN, MANIFEST):
        return stored.parser(Manifest, contents.FORMAT)(schema.parse_json(text))


def _target(entry: zipfile.ZipInfo, manifest: Manifest, into: DataFolder) -> Path:
    folder, _, name = entry.filename.partition("/")
    if folder == manifest.table and name in (JOURNAL, *SMALL_FILES):
        return into.own / name
    if folder == into.boards.name and contents.is_board_name(name):
        return into.boards / name
    raise BadBackup(_UNKNOWN, entry.filename[:80])


def _write(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, path: Path) -> None:
    mode = 0o640 if path.name in SECRETS else 0o666
    with (
        archive.open(entry) as source,
        disk.writing(path),
        open(path, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file,
    ):
        share(file.fileno(), path.parent, mode)
        shutil.copyfileobj(source, file)
        file.flush()
        os.fsync(file.fileno())


def _check_files(folder: DataFolder) -> None:
    """Boards are taken as they are: one with a mistake must not hold up the games, and the table will name it."""
    for name, parse in SMALL_FILES.items():
        if parse and (folder.own / name).exists():
            with _as_cause(_DAMAGED, name):
                stored.read(folder.own / name, parse)
    if folder.journal.exists():
        with _as_cause(_DAMAGED, JOURNAL), closing(Journal(folder.journal)) as journal:
            journal.database.check_tables()
            journal.database.check()
            journal.latest()


@contextmanager
def _as_cause(cause: str, name: str) -> Iterator[None]:
    try:
        yield
    except OldRules:
        pass  # that game stays in the record, as at a start
    except NotStored:
        raise
    except PolarRaceError as error:
        raise BadBackup(_NEWER if isinstance(error, NewerFormat) else cause, name) from None
