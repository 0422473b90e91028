"""Swaps folders of the data folder for new ones, so that a power cut leaves all of the old or all of the new.

The new ones are made in a draft. Renaming the draft is the one step that decides. Whoever locks the data folder next
finishes what is left: the old folders move into the draft, which then gets a name of its own.
"""

import shutil
from itertools import chain, count
from pathlib import Path

from polar_race.files.disk import make_folder, sync_folder, writing

_DRAFT, _DECIDED, _NEW = ".restore-draft", ".restore", "new"


def begin(root: Path) -> Path:
    """An empty folder. Each folder that is put into it will replace the one of that name."""
    abandon(root)
    with writing(root):
        make_folder(new := root / _DRAFT / _NEW)
    return new


def abandon(root: Path) -> None:
    shutil.rmtree(root / _DRAFT, ignore_errors=True)


def decide(root: Path) -> None:
    with writing(root):
        _move(root / _DRAFT, root / _DECIDED)


def finish(root: Path) -> Path | None:
    """Returns the folder that now holds the old ones, if there was anything to do."""
    decided, new = root / _DECIDED, root / _DECIDED / _NEW
    with writing(root):
        if not decided.exists():
            return None
        if new.exists():
            for folder in sorted(new.iterdir()):
                if (root / folder.name).exists() or (root / folder.name).is_symlink():
                    _move(root / folder.name, _unused(decided / folder.name))
                _move(folder, root / folder.name)
            new.rmdir()
        aside = next(path for n in count(1) if not (path := root / f"before-restore-{n}").exists())
        _move(decided, aside)
    return aside


def _unused(path: Path) -> Path:
    """Something that knows nothing of this may have made the folder anew, after a power cut."""
    others = (path.with_name(f"{path.name}-{n}") for n in count(2))
    return next(each for each in chain([path], others) if not each.exists())


def _move(source: Path, target: Path) -> None:
    source.rename(target)
    for folder in dict.fromkeys((target.parent, source.parent)):
        sync_folder(folder)
