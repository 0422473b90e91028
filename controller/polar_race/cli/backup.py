"""`polar-race backup`"""

import shutil
from contextlib import closing
from pathlib import Path

import click

from polar_race.cli import options
from polar_race.cli.asking import RunningTable
from polar_race.cli.terminal import say
from polar_race.errors import InUse, PolarRaceError
from polar_race.files import disk
from polar_race.files.backup.packing import pack
from polar_race.files.journal.database import Database


@click.command("backup")
@click.argument("path", metavar="FILE", type=options.PATH)
@options.at_a_table
def command(place: options.Place, path: Path) -> None:
    """Save all that the table stores in one zip. The table may be running."""
    folder = place.folder
    if not disk.exists(folder.root):
        raise PolarRaceError(f"{folder.root}: there is no such data folder")
    with disk.replacing(path, 0o600) as file:  # it holds the key
        try:
            with folder.locked(), closing(Database(folder.journal)) as journal:
                pack(folder, journal, file)
        except InUse as in_use:
            with RunningTable(folder, in_use).ask("/api/backup") as answer:
                size = answer.length
                with disk.writing(path):
                    shutil.copyfileobj(answer, file)
            if answer.length:
                raise PolarRaceError(f"the table stopped with {answer.length:,} of {size:,} bytes to go") from None
    say(f"Saved as {path}")
