"""The names of the parts that are checked."""

from polar_race.errors import N_

PARTS = {
    "disk": N_("Data folder"),
    "bus": N_("I²C"),
    "sensor": N_("Sensor"),
    "field": N_("Field"),
    "calibration": N_("Calibration"),
    "lights": N_("Lights"),
    "layout": N_("Layout"),
    "buttons": N_("Buttons"),
    "network": N_("Network"),
    "power": N_("Power"),
    "settings": N_("Settings"),
}
STATUSES = {"ok": N_("All right"), "warn": N_("Take a look"), "fail": N_("Failed")}
