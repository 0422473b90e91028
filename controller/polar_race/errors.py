"""The one kind of error that users are meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager


class PolarRaceError(Exception):
    """The input or the rig is at fault. The message names the cause, and is shown with no traceback."""


class NotNow(PolarRaceError):
    """A well-formed request that is not possible at this moment. Nothing has changed."""


class Changed(NotNow):
    """A file is no longer as its sender saw it."""


class Missing(PolarRaceError):
    """There is no such thing."""


class NewerFormat(PolarRaceError):
    """A file from a later release. It is not damaged, and must be left as it is."""


class TooLarge(PolarRaceError):
    """An input is over one of the limits."""


class InUse(PolarRaceError):
    """A table is running on that data folder."""


class NotStored(PolarRaceError):
    """The disk refused a write. Nothing has changed."""


class NotAllowed(NotStored):
    """A file's permissions shut this user out. It is neither missing nor damaged, and must be left as it is."""

    def __init__(self, message: str, file_name: str) -> None:
        super().__init__(f"{message} (Permission denied); `ls -l` shows its owner and group")
        self.file_name = file_name


@contextmanager
def about(place: object) -> Iterator[None]:
    """Put a file's name, or a key, in front of the message of any error raised within."""
    try:
        yield
    except PolarRaceError as error:
        error.args = (f"{place}: {error}",)
        raise


def N_(message: str) -> str:
    """Marks a message that the page translates later, when it knows the reader's language."""
    return message
