"""Copies the firmware to a Pico, through MicroPython's own mpremote."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import polar_race_firmware
from polar_race.devices import pico
from polar_race.errors import PolarRaceError

MPREMOTE = [sys.executable, "-m", "mpremote"]
_MAIN = "from polar_race_firmware.main import run\n\nrun()\n"
_REBOOT = 2.0  # seconds in which a Pico leaves the bus and comes back
_BLANK = (
    f"{pico.NO_PICO}. A blank Pico needs MicroPython first: hold BOOTSEL as you plug it in, "
    "and copy the .uf2 file from micropython.org onto the drive that appears"
)


def install(named_port: str, sleep: Callable[[float], None]) -> None:
    def port() -> str:
        """Its name can change at every reset."""
        for _ in range(5):
            if found := named_port or pico.find_port():
                return found
            sleep(0.5)
        raise PolarRaceError(_BLANK)

    with tempfile.TemporaryDirectory() as staging:
        package = Path(staging, polar_race_firmware.__name__)
        shutil.copytree(polar_race_firmware.__path__[0], package, ignore=shutil.ignore_patterns("__pycache__"))
        Path(staging, "main.py").write_text(_MAIN)
        # A running firmware has armed its watchdog, which would strike in mid-copy. Only a reset disarms it.
        _mpremote(port(), staging, "reset")
        sleep(_REBOOT)
        _mpremote(port(), staging, "cp", "-r", package.name, ":", "+", "cp", "main.py", ":main.py", "+", "reset")


def _mpremote(port: str, folder: str, *words: str) -> None:
    try:
        done = subprocess.run(
            [*MPREMOTE, "connect", port, *words],
            cwd=folder,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=60,
        )
    except subprocess.TimeoutExpired:
        raise PolarRaceError(f"{port}: the Pico does not answer; replug it and try again") from None
    if done.returncode:
        said = (done.stdout + done.stderr).strip().splitlines() or ["no message"]
        raise PolarRaceError(f"{port}: mpremote failed ({said[-1]}); replug the Pico and try again")
