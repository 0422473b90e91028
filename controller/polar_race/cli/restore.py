"""`polar-race restore`"""

import json
from contextlib import closing
from pathlib import Path

import click

from polar_race.cli import options
from polar_race.cli.asking import RunningTable
from polar_race.cli.terminal import say
from polar_race.errors import InUse
from polar_race.files import disk
from polar_race.files.backup.restoring import Restore, Restored
from polar_race.files.settings import files_named


@click.command("restore")
@click.argument("path", metavar="FILE", type=options.PATH)
@options.at_a_table
def command(place: options.Place, path: Path) -> None:
    """Put a backup in place of the table's data, which is set aside. The table may be running."""
    folder = place.folder
    with disk.reading(path) as file:
        try:
            with folder.locked(), closing(Restore(folder)) as restore:
                restore.check(file)
                restored = restore.apply(files_named(place.settings))
        except InUse as in_use:
            with RunningTable(folder, in_use).ask("/api/restore", file) as answer:
                restored = Restored(**json.load(answer))
    say(f"Restored. Games: {restored.games:,}. What was there before is in {folder.root / restored.kept_in}")
    if not restored.hardware:
        say("One table is virtual and the other real, so this one keeps its own calibration and lights.")
