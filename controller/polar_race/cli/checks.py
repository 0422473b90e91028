"""The doctor's checks. Each says what it found, or raises an error that says which wire or command mends it."""

import math
import os
import shlex
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import takewhile
from statistics import pstdev

from polar_race.cli.hardware import Hardware
from polar_race.compass.calibration import parse_calibration
from polar_race.compass.failures import CAUSES
from polar_race.compass.geometry import minus
from polar_race.compass.guide import FlickCounter
from polar_race.compass.health import field_trouble
from polar_race.compass.samples import ONLY_A_MAGNET, WEAKEST, Cleaner, Sample, median_field, saturated
from polar_race.devices import lis3mdl
from polar_race.devices.panel import BUTTON_PINS, Panel
from polar_race.devices.pico import TIME_TO_CONNECT, Pico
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
_SEEMS_NO_MAGNET, _STRONGEST, _NOISIEST = 150, 1550, 2.0  # µT
_TIME_TO_FLICK = 15.0  # seconds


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
        tell: Callable[[str], None],
    ) -> None:
        self._folder, self._settings, self._devices = folder, settings, devices
        self._clock, self._sleep, self._tell = clock, sleep, tell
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
        sensor = self._devices.sensor
        if sensor.problem in (lis3mdl.NO_BUS, lis3mdl.NO_DRIVER):
            raise Skipped
        raw = list(self._listen(1.5))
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
        if max(noise) > _NOISIEST:
            raise PolarRaceError(
                f"noise of {max(noise):.1f} µT: let the arrow rest, and keep the compass 15 cm from the LED wires"
            )
        found = f"{strength:.0f} µT, with noise of {max(noise):.2f} µT"
        # The Earth and the chip's own offset can cancel a weak magnet's field, or pass for one. A flick tells.
        if strength > ONLY_A_MAGNET or self._fits_calibration():
            return found
        magnet = self._field_of_a_flick()
        if magnet is None and strength < _SEEMS_NO_MAGNET:
            raise PolarRaceError(
                f"only {strength:.0f} µT, and no flick was seen. If you did flick the arrow, no magnet is near. "
                f"{CAUSES['no-magnet'][1]}"
            )
        if magnet is None:
            return f"{found}. No flick was seen, so this may not be the magnet's field"
        if magnet < WEAKEST:
            raise _because("weak")
        return f"{found}; the magnet gives {magnet:.0f} µT as it turns"

    def _field_of_a_flick(self) -> float | None:
        """The radius of the loop that the field runs round, or None if it does not."""
        self._tell("Flick the arrow now, to show the magnet.")
        if self._devices.rig:
            self._devices.rig.compass.flick()
        counter = FlickCounter()
        return counter.diameter / 2 if any(map(counter.feed, self._listen(_TIME_TO_FLICK))) else None

    def _listen(self, seconds: float) -> Iterator[Sample]:
        until, source = self._clock() + seconds, readings(self._devices.sensor, self._clock, self._sleep)
        return (sample for _, sample in takewhile(lambda reading: reading[0] < until, source) if sample)

    def _fits_calibration(self) -> bool:
        try:
            curve = stored.read(self._folder.calibration, parse_calibration).curve
        except PolarRaceError:
            return False
        relative = minus(median_field(self._samples), curve.centre)
        return field_trouble(curve, relative, curve.flatten(relative)) is None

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
            if self._samples and not self._fits_calibration():
                raise PolarRaceError("the field is no longer what it was")
        except NotAllowed:
            raise
        except PolarRaceError as error:
            raise PolarRaceError(f"{error}; run `polar-race compass calibrate`") from None
        return status.quality(_, calibration)

    def _lights(self) -> str:
        lights, until = self._devices.lights, self._clock() + TIME_TO_CONNECT + 0.5
        if lights is None:
            raise Skipped
        least = self._clock() + 0.5  # a refusal takes a moment to come back
        while self._clock() < (least if lights.connected else until):
            lights.show(bytes(3 * self._devices.layout.pixels), self._clock())
            self._sleep(FRAME_PERIOD)
        if not lights.connected:
            raise PolarRaceError(
                f'{lights.problem or "they do not answer"}. With no lights, set lights.driver = "none"'
            )
        if isinstance(lights, Pico):
            return f"the port opens, and the Pico has firmware version {protocol.VERSION}"
        return "frames go out; such a box does not answer, so check it with --pixels"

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
        if not self._folder.virtual and (why := network.why_out_of_reach(host, address)):
            raise PolarRaceError(why)
        return address


def button_name(button: int) -> str:
    return f"{f'button {button}' if button else 'undo'} (GPIO{BUTTON_PINS[button]})"


def _because(cause: str) -> PolarRaceError:
    return PolarRaceError(status.failure(language("en"), cause))
