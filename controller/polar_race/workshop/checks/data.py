"""Checks the data folder: its permissions, its room and its journal."""

import shlex
from pathlib import Path
from typing import NamedTuple

from polar_race.errors import NotAllowed, PolarRaceError
from polar_race.files.journal.database import Damaged
from polar_race.workshop.checks.findings import Finding, Found

_LEAST_ROOM = 10_000_000  # bytes: some hundreds of games


class DataSnapshot(NamedTuple):
    """The state of a table's own folder."""

    folder: Path
    free: int  # bytes
    shut_to_us: Path | None = None
    shut_to_group: Path | None = None  # the service reaches the files through their group
    unwritable: PolarRaceError | None = None
    journal: PolarRaceError | None = None


def check_data(seen: DataSnapshot) -> Finding:
    if path := seen.shut_to_us or seen.shut_to_group:
        whom = "you" if seen.shut_to_us else "the others in its folder's group, such as the service"
        here, parent = shlex.quote(str(path)), shlex.quote(str(path.parent))
        remedy = f"run `sudo chgrp --reference={parent} {here} && sudo chmod ug+rwX {here}`"
        return Finding(Found.SHUT_FILE, f"the permissions of {path} shut out {whom}: {remedy}")
    if error := seen.unwritable:
        remedy = "be in that group, and log in again" if isinstance(error, NotAllowed) else "free some room"
        return Finding(Found.UNWRITABLE, f"{error}; {remedy}")
    if seen.free < _LEAST_ROOM:
        return Finding(Found.LITTLE_ROOM, f"only {seen.free:,} bytes are free; `sudo apt clean` makes some room")
    if error := seen.journal:
        remedy = "; `polar-race play` sets it aside and begins a new one" if isinstance(error, Damaged) else ""
        return Finding(Found.DAMAGED_JOURNAL, f"{error}{remedy}")
    return Finding(Found.OK, f"{seen.folder}, with {seen.free // 1_000_000:,} MB free")
