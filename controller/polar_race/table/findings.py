"""What a check can find."""

from enum import StrEnum, auto
from typing import NamedTuple


class Found(StrEnum):
    """All but the first two are failures."""

    OK = auto()
    SKIPPED = auto()  # the part is switched off, or one that it needs has failed
    SHUT_FILE = auto()
    UNWRITABLE = auto()
    LITTLE_ROOM = auto()
    DAMAGED_JOURNAL = auto()
    NO_BUS = auto()
    NO_SENSOR = auto()
    SLOW_SENSOR = auto()
    FROZEN = auto()
    SATURATED = auto()
    STUCK_AXIS = auto()
    NOISY = auto()
    NO_MAGNET = auto()
    WEAK = auto()
    NO_CALIBRATION = auto()
    DOUBTED_CALIBRATION = auto()
    NO_LIGHTS = auto()
    BAD_BOARD = auto()
    MISFIT = auto()
    NO_PINS = auto()
    STUCK_BUTTON = auto()
    CANNOT_SERVE = auto()
    OUT_OF_REACH = auto()


class Finding(NamedTuple):
    """A check's answer. For a failure, it says which wire or command mends it."""

    code: Found
    says: str = ""

    @property
    def failed(self) -> bool:
        return self.code not in (Found.OK, Found.SKIPPED)


SKIPPED = Finding(Found.SKIPPED)
