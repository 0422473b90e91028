"""Checks the data folder: its permissions, its room and its journal."""

import os
import shlex
import shutil
import tempfile
from contextlib import closing

from polar_race.errors import NotAllowed, PolarRaceError
from polar_race.files.disk import exists, writing
from polar_race.files.folder import DataFolder
from polar_race.files.journal.database import Damaged, Database
from polar_race.files.permissions import is_shut, is_shut_to_group

_LEAST_ROOM = 10_000_000  # bytes: some hundreds of games


def check_data(folder: DataFolder) -> str:
    own = folder.own
    _check_permissions(folder)
    try:
        with writing(own), tempfile.TemporaryFile(dir=own) as probe:
            probe.write(b"probe")
            probe.flush()
            os.fsync(probe.fileno())
    except PolarRaceError as error:
        remedy = "be in that group, and log in again" if isinstance(error, NotAllowed) else "free some room"
        raise PolarRaceError(f"{error}; {remedy}") from None
    if (free := shutil.disk_usage(own).free) < _LEAST_ROOM:
        raise PolarRaceError(f"only {free:,} bytes are free; `sudo apt clean` makes some room")
    if folder.journal.exists():
        try:
            with closing(Database(folder.journal)) as journal:
                journal.check()
        except Damaged as error:
            raise PolarRaceError(f"{error}; `polar-race play` sets it aside and begins a new one") from None
    return f"{own}, with {free // 1_000_000:,} MB free"


def _check_permissions(folder: DataFolder) -> None:
    """For the service too: it reaches the files through their group, and may not be who runs this."""
    journal = Database(folder.journal)
    small_files = (*folder.own.glob("*.json"), *folder.boards.glob("*.toml"))
    for path in filter(exists, (folder.own, folder.boards, journal.path, journal.rollback, *small_files)):
        # The small files are replaced whole, which takes only the folder's permission.
        in_place = path in (journal.path, journal.rollback)
        if is_shut(path, os.O_RDWR if in_place else os.O_RDONLY):
            whom = "you"
        elif is_shut_to_group(path, writing=in_place or path == folder.own):
            whom = "the others in its folder's group, such as the service"
        else:
            continue
        here, parent = shlex.quote(str(path)), shlex.quote(str(path.parent))
        raise PolarRaceError(
            f"the permissions of {path} shut out {whom}: "
            f"run `sudo chgrp --reference={parent} {here} && sudo chmod ug+rwX {here}`"
        )
