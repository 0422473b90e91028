"""Which release this is, and from which commit."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path

import polar_race

STAMP = Path(polar_race.__file__).parent / "commit.txt"  # the installer writes it


@cache
def version() -> str:
    from importlib.metadata import version as installed

    return installed("polar-race")


@cache
def commit() -> str | None:
    with suppress(OSError):
        return _short(STAMP.read_text("utf-8", "replace"))
    return commit_of(STAMP.parents[2])


def version_line() -> str:
    return f"{version()} ({commit()})" if commit() else version()


def commit_of(project: Path) -> str | None:
    """Of a clone. Raspberry Pi OS Lite has no git to ask."""
    with suppress(OSError, ValueError):
        own = shared = project / ".git"
        if own.is_file():  # a work tree
            own = shared = project / own.read_text().removeprefix("gitdir:").strip()
        if (own / "commondir").exists():
            shared = own / (own / "commondir").read_text().strip()
        head = (own / "HEAD").read_text().removeprefix("ref:").strip()
        if not head.startswith("refs/"):
            return _short(head)
        if (shared / head).exists():
            return _short((shared / head).read_text())
        packed = (shared / "packed-refs").read_text().splitlines()
        return next((_short(line) for line in packed if line.endswith(f" {head}")), None)
    return None


def _short(text: str) -> str | None:
    found = re.match("[0-9a-f]{7}", text)
    return found and found[0]
