"""Lets the service and the login user share one data folder, through the folder's group."""

import os
import stat
from contextlib import suppress
from pathlib import Path


def share(path: Path, mode: int = 0o777) -> None:
    """Whatever the umask, give a new file or folder its folder's group, and as much of its rights as `mode` has."""
    with suppress(OSError):  # some disks, such as a USB stick's, have no permissions
        if folder := _shared_folder(path.parent):
            inherited = stat.S_IRWXG & mode | (stat.S_ISGID if path.is_dir() else 0)
            os.chown(path, -1, folder.st_gid)
            path.chmod(stat.S_IMODE(path.stat().st_mode) | folder.st_mode & inherited)


def is_shut(path: Path, flags: int = os.O_RDONLY) -> bool:
    """Whether this user may not open it. A file that is not there is not shut, unless its folder is."""
    try:
        os.close(os.open(path, flags))
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def is_shut_to_group(path: Path, writing: bool) -> bool:
    """Whether its folder is shared with a group, and the others in that group cannot use it."""
    folder = _shared_folder(path.parent)
    if folder is None:
        return False
    own, needed = path.stat(), 0o4 | 0o2 * writing | 0o1 * path.is_dir()
    given = own.st_mode >> 3 if own.st_gid == folder.st_gid else own.st_mode
    return given & needed != needed


def _shared_folder(path: Path) -> os.stat_result | None:
    """One that its group may write to. /tmp is open to all, but its sticky bit says that each file is private."""
    folder = path.stat()
    return folder if os.name == "posix" and folder.st_mode & (stat.S_IWGRP | stat.S_ISVTX) == stat.S_IWGRP else None
