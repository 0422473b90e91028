"""How far the calibration can be trusted, as one state machine.

The field cannot show that the magnet has turned on the arrow. So a doubt is never ended by samples that look right,
only by a person who shows where the arrow points.
"""

from enum import Enum, auto


class Trust(Enum):
    """The compass gives the wind in the first two, and the die in the others."""

    SURE = auto()
    UNCHECKED = auto()  # nobody was watching for a while. The page asks whether the wind is right.
    NO_NORTH = auto()  # the curve may hold, but not the angle at which the magnet sits
    FAILED = auto()  # a calibration has shown that the compass is no longer the one that is stored


class Event(Enum):
    """What changes it."""

    GAP = auto()  # the table was off or stood still, or the sensor was out of order
    LOST_NORTH = auto()  # the magnet was seen to go, or a person says that a wind was wrong
    MISFIT = auto()  # a calibration failed, and its samples disagree with the stored one
    CONFIRMED = auto()  # a person says that a wind was right
    NORTH = auto()
    CALIBRATED = auto()


_SURE, _UNCHECKED, _NO_NORTH, _FAILED = Trust

# fmt: off
_NEXT = {
    # From:            sure        unchecked   no north   failed
    Event.GAP:        (_UNCHECKED, _UNCHECKED, _NO_NORTH, _FAILED),
    Event.LOST_NORTH: (_NO_NORTH,  _NO_NORTH,  _NO_NORTH, _FAILED),
    Event.MISFIT:     (_FAILED,    _FAILED,    _FAILED,   _FAILED),
    Event.CONFIRMED:  (_SURE,      _SURE,      _NO_NORTH, _FAILED),
    Event.NORTH:      (_SURE,      _SURE,      _SURE,     _FAILED),
    Event.CALIBRATED: (_SURE,      _SURE,      _SURE,     _SURE),
}
# fmt: on


def after(trust: Trust, event: Event) -> Trust:
    return _NEXT[event][list(Trust).index(trust)]
