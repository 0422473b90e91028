"""Why a calibration can fail, and what mends it."""

from polar_race.errors import PolarRaceError

CAUSES = {
    "no-sensor": (
        "No readings came from the sensor",
        "Check its four wires (3V3, GND, SDA, SCL) and that I²C is switched on.",
    ),
    "frozen": ("The sensor's readings are frozen", "Check its 3V3 and GND wires, then switch the table off and on."),
    "stuck-axis": (
        "One axis of the sensor is stuck",
        "Take any other magnet away, check that the arrow's lies on its side about 15 mm above the sensor, "
        "and switch the table off and on. If it stays stuck, replace the sensor.",
    ),
    "saturated": (
        "The sensor is saturated: the field is too strong",
        "Raise the magnet a few millimetres, or use a smaller one.",
    ),
    "no-magnet": (
        "No magnet was found: the field does not change as the arrow turns",
        "Fix the magnet at the arrow's hub, about 15 mm above the sensor.",
    ),
    "upright": ("The magnet stands upright", "Lay it on its side, so that its flat faces look along the arrow."),
    "weak": (
        "The magnet's field is too weak",
        "Bring the magnet closer to the sensor, to about 15 mm, or use a larger one.",
    ),
    "few-turns": (
        "The arrow coasted too few turns",
        "Flick it hard two or three times, and let it stop by itself each time.",
    ),
    "unsteady": (
        "The field does not repeat from turn to turn",
        "Fix the sensor and the magnet firmly, tighten the pivot, and keep phones and steel away.",
    ),
    "marks-missing": ("Marks are missing", "Hold the arrow on each of the eight directions in turn, clockwise from N."),
    "marks-order": (
        "The marks are out of order or out of place",
        "Hold the arrow still on the middle of each direction in turn, clockwise from N.",
    ),
    "anticlockwise": ("The marks go anticlockwise", "Go clockwise as seen from above: N, NE, E and so on."),
}


class CalibrationFailed(PolarRaceError):
    def __init__(self, cause: str, detail: str = "") -> None:
        what, remedy = CAUSES[cause]
        super().__init__(f"calibration failed. {what}{f' ({detail})' if detail else ''}. {remedy}")
        self.cause = cause
