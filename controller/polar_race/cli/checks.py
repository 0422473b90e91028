"""The doctor's checks. Each says what it found, or raises an error that says which wire or command mends it."""

import math
import os
import shlex
import shutil
import tempfile
from collections.abc import Callable
from contextlib import closing
from itertools import takewhile
from statistics import pstdev

from polar_race.cli.hardware import Hardware
from polar_race.compass.calibration import parse_calibration
from polar_race.compass.failures import CAUSES
from polar_race.compass.geometry import minus
from polar_race.compass.health import field_trouble
from polar_race.compass.samples import Cleaner, Sample, median_field, saturated
from polar_race.devices import lis3mdl
from polar_race.devices.panel import BUTTON_PINS, Panel
from polar_race.devices.pico import Pico
from polar_race.errors import NotAllowed, PolarRaceError
from polar_race.files import stored
from polar_race.files.boards import load_board
from polar_race.files.calibrations import Trust
from polar_race.files.disk import exists, writing
from polar_race.files.folder import DataFolder
from polar_race.files.permissions import is_shut, is_shut_to_group
from polar_race.files.settings import Settings
from polar_race.table.database import Damaged
from polar_race.table.journal import Journal
from polar_race.table.loops import FRAME_PERIOD, readings
from polar_race.text import status
from polar_race.text.catalog import language
from polar_race_firmware import protocol
from polar_race_web import network

_LEAST_ROOM = 10_000_000  # bytes: some hundreds of games
_WEAKEST, _STRONGEST, _NOISIEST = 150, 1550, 2.0  # µT


class Skipped(Exception):
    """There is nothing to check: the part is switched off, or one that it needs has failed."""


class Checks:
    def __init__(
        self,
        folder: DataFolder,
        settings: Settings,
        devices: Hardware,
        clock: Callable[[], float],
        sleep: Callable[[float], None],
    ) -> None:
        self._folder, self._settings, self._devices = folder, settings, devices
        self._clock, self._sleep = clock, sleep
        self._samples: list[Sample] = []

    def in_order(self) -> dict[str, Callable[[], str]]:
        return {
            "Data folder": self._data,
            "I²C": self._bus,
            "Sensor": self._sensor,
            "Field": self._field,
            "Calibration": self._calibration,
            "Lights": self._lights,
            "Layout": self._layout,
            "Buttons": self._buttons,
            "Network": self._network,
        }

    def _data(self) -> str:
        own = self._folder.own
        self._permissions()
        try:
            with writing(own), tempfile.TemporaryFile(dir=own) as probe:
                probe.write(b"probe")
                probe.flush()
                os.fsync(probe.fileno())
        except PolarRaceError as error:
            remedy = "be in that group, and log in again" if isinstance(error, NotAllowed) else "free some room"
            raise PolarRaceError(f"{error}; {remedy}") from None
        if (free := shutil.disk_usage(own).free) < _LEAST_ROOM:
            raise PolarRaceError(f"only {free:,} bytes are free; `sudo apt clean` makes some room")
        if self._folder.journal.exists():
            try:
                with closing(Journal(self._folder.journal)) as journal:
                    journal.check()
            except Damaged as error:
                raise PolarRaceError(f"{error}; `polar-race play` sets it aside and begins a new one") from None
        return f"{own}, with {free // 1_000_000:,} MB free"

    def _permissions(self) -> None:
        """For the service too: it reaches the files through their group, and may not be who runs this."""
        folder = self._folder
        journal = Journal(folder.journal)
        small_files = (*folder.own.glob("*.json"), *folder.boards.glob("*.toml"))
        for path in filter(exists, (folder.own, folder.boards, journal.path, journal.rollback, *small_files)):
            # The small files are replaced whole, which takes only the folder's permission.
            in_place = path in (journal.path, journal.rollback)
            if is_shut(path, os.O_RDWR if in_place else os.O_RDONLY):
                whom = "you"
            elif is_shut_to_group(path, writing=in_place or path == folder.own):
                whom = "the others in its folder's group, such as the service"
            else:
                continue
            here, parent = shlex.quote(str(path)), shlex.quote(str(path.parent))
            raise PolarRaceError(
                f"the permissions of {path} shut out {whom}: "
                f"run `sudo chgrp --reference={parent} {here} && sudo chmod ug+rwX {here}`"
            )

    def _bus(self) -> str:
        sensor = self._devices.sensor
        sensor.read(self._clock())
        if sensor.problem in (lis3mdl.NO_BUS, lis3mdl.NO_DRIVER):
            raise PolarRaceError(sensor.problem)
        return "the bus opens"

    def _sensor(self) -> str:
        sensor, until = self._devices.sensor, self._clock() + 1.5
        if sensor.problem in (lis3mdl.NO_BUS, lis3mdl.NO_DRIVER):
            raise Skipped
        second = takewhile(lambda reading: reading[0] < until, readings(sensor, self._clock, self._sleep))
        raw = [sample for _, sample in second if sample]
        if sensor.problem or not raw:
            raise PolarRaceError(sensor.problem or "it answers too slowly: shorten the SDA and SCL wires")
        if saturated(median_field(raw)):
            self._samples = raw
            return "an LIS3MDL, at the end of its range"
        samples = list(filter(None, map(Cleaner().feed, raw)))
        if len(samples) < 20:
            raise _because("frozen")
        self._samples = samples
        return f"an LIS3MDL, giving {len(samples) / 1.5:.0f} samples a second"

    def _field(self) -> str:
        if not self._samples:
            raise Skipped
        field = median_field(self._samples)
        noise = [pstdev(axis) for axis in zip(*(sample.field for sample in self._samples), strict=True)]
        strength = math.hypot(*field)
        if strength > _STRONGEST:  # as the arrow turns, all of it can fall on one axis
            raise _because("saturated")
        if min(noise) == 0:
            raise _because("stuck-axis")
        if strength < _WEAKEST:
            raise PolarRaceError(f"only {strength:.0f} µT, so no magnet is near. {CAUSES['no-magnet'][1]}")
        if max(noise) > _NOISIEST:
            raise PolarRaceError(
                f"noise of {max(noise):.1f} µT: let the arrow rest, and keep the compass 15 cm from the LED wires"
            )
        return f"{strength:.0f} µT, with noise of {max(noise):.2f} µT"

    def _calibration(self) -> str:
        folder, _ = self._folder, language("en")
        try:
            if not exists(folder.calibration):
                raise PolarRaceError("there is none")
            calibration = stored.read(folder.calibration, parse_calibration)
            trust = stored.read(folder.trust, stored.parser(Trust)) if folder.trust.exists() else Trust()
            if trust.failed:
                raise PolarRaceError("the last attempt failed")
            if trust.needs_north:
                raise PolarRaceError("the magnet has been off, so north is unknown")
            if self._samples:
                relative = minus(median_field(self._samples), calibration.curve.centre)
                if field_trouble(calibration.curve, relative, calibration.curve.flatten(relative)):
                    raise PolarRaceError("the field is no longer what it was")
        except NotAllowed:
            raise
        except PolarRaceError as error:
            raise PolarRaceError(f"{error}; run `polar-race compass calibrate`") from None
        return status.quality(_, calibration)

    def _lights(self) -> str:
        lights, until = self._devices.lights, self._clock() + 2
        if lights is None:
            raise Skipped
        while not lights.connected and self._clock() < until:
            lights.show(bytes(3 * self._devices.layout.pixels), self._clock())
            self._sleep(FRAME_PERIOD)
        if not lights.connected:
            raise PolarRaceError(f'{lights.problem}. With no lights, set lights.driver = "none"')
        if isinstance(lights, Pico):
            return f"the port opens, and the Pico has firmware version {protocol.VERSION}"
        return "the port opens; an Adalight box does not answer, so check it with --pixels"

    def _layout(self) -> str:
        board = load_board(self._settings.table.board)
        if self._devices.lights is None:
            raise Skipped
        if misfit := self._devices.layout.misfit(board):
            raise PolarRaceError(f"{misfit}; change table.board or lights.layout in the settings")
        return f"{self._devices.layout.pixels} pixels, which fit {board.name}"

    def _buttons(self) -> str:
        with closing(Panel(lambda *_: None, self._devices.pin_factory)) as panel:
            for button in panel.held():
                raise PolarRaceError(f"{button_name(button)} is stuck down: check its wire for a short to ground")
        return "the pins open, and no button is stuck; try each with --buttons"

    def _network(self) -> str:
        table = self._settings.table
        host = table.host or network.default_host(not self._folder.virtual)
        network.listen(host, table.port).close()
        address = network.address(host, table.port)
        if not self._folder.virtual and network.is_loopback(address):
            raise PolarRaceError("phones cannot reach the table: join a Wi-Fi network with `sudo nmtui`")
        return address


def button_name(button: int) -> str:
    return f"{f'button {button}' if button else 'undo'} (GPIO{BUTTON_PINS[button]})"


def _because(cause: str) -> PolarRaceError:
    return PolarRaceError(status.failure(language("en"), cause))
