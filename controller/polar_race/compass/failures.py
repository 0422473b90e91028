"""Why a calibration can fail, and what mends it."""

from enum import StrEnum

from polar_race.errors import PolarRaceError


class Cause(StrEnum):
    """Why a calibration failed."""

    NO_SENSOR = "no-sensor"
    FROZEN = "frozen"
    STUCK_AXIS = "stuck-axis"
    SATURATED = "saturated"
    NO_MAGNET = "no-magnet"
    MAGNET_OFF = "magnet-off"
    UPRIGHT = "upright"
    WEAK = "weak"
    FEW_TURNS = "few-turns"
    UNSTEADY = "unsteady"
    MARKS_MISSING = "marks-missing"
    MARKS_ORDER = "marks-order"
    ANTICLOCKWISE = "anticlockwise"
    NOT_SAVED = "not-saved"
    LEFT = "left-unfinished"


# What is wrong, and what mends it.
CAUSES = {
    Cause.NO_SENSOR: (
        "No readings came from the sensor",
        "Check its four wires (3V3, GND, SDA, SCL) and that I²C is switched on.",
    ),
    Cause.FROZEN: (
        "The sensor's readings are frozen",
        "Check its 3V3 and GND wires, then switch the table off and on.",
    ),
    Cause.STUCK_AXIS: (
        "One axis of the sensor is stuck",
        "Take any other magnet away, check that the arrow's lies on its side about 15 mm above the sensor, "
        "and switch the table off and on. If it stays stuck, replace the sensor.",
    ),
    Cause.SATURATED: (
        "The sensor is saturated: the field is too strong",
        "Raise the magnet a few millimetres, or use a smaller one.",
    ),
    Cause.NO_MAGNET: (
        "No magnet was found: the field does not change as the arrow turns",
        "Fix the magnet at the arrow's hub, about 15 mm above the sensor.",
    ),
    Cause.MAGNET_OFF: (
        "The magnet came off on the way",
        "Make sure that it is sealed in, and leave the arrow on its pin until the last mark.",
    ),
    Cause.UPRIGHT: ("The magnet stands upright", "Lay it on its side, so that its flat faces look along the arrow."),
    Cause.WEAK: (
        "The magnet's field is too weak",
        "Bring the magnet closer to the sensor, to about 15 mm, or use a larger one.",
    ),
    Cause.FEW_TURNS: (
        "The arrow coasted too few turns",
        "Flick it hard two or three times, and let it stop by itself each time.",
    ),
    Cause.UNSTEADY: (
        "The field does not repeat from turn to turn",
        "Fix the sensor and the magnet firmly, tighten the pivot, and keep phones and steel away.",
    ),
    Cause.MARKS_MISSING: (
        "Marks are missing",
        "Hold the arrow on each of the eight directions in turn, clockwise from N.",
    ),
    Cause.MARKS_ORDER: (
        "The marks are out of order or out of place",
        "Hold the arrow still on the middle of each direction in turn, clockwise from N.",
    ),
    Cause.ANTICLOCKWISE: ("The marks go anticlockwise", "Go clockwise as seen from above: N, NE, E and so on."),
    Cause.NOT_SAVED: ("The last calibration could not be saved", "Make room on the disk, and calibrate again."),
    Cause.LEFT: ("It was left unfinished for ten minutes", "Nothing has changed."),
}


class CalibrationFailed(PolarRaceError):
    """Its message gives the cause and the remedy."""

    def __init__(self, cause: Cause, detail: str = "") -> None:
        what, remedy = CAUSES[cause]
        super().__init__(f"calibration failed. {what}{f' ({detail})' if detail else ''}. {remedy}")
        self.cause = cause
