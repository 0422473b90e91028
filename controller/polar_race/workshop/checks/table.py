"""All of the checks in their order, and those of the lights, the buttons and the network."""

from collections.abc import Callable
from contextlib import closing
from functools import partial

from polar_race.devices import network
from polar_race.devices.panel import BUTTON_PINS, Panel
from polar_race.devices.pico import TIME_TO_CONNECT, Pico
from polar_race.errors import PolarRaceError
from polar_race.files.boards import load_board
from polar_race.files.folder import DataFolder
from polar_race.files.settings import Settings
from polar_race.table.lighting import FRAME_PERIOD
from polar_race.workshop.checks import Skipped
from polar_race.workshop.checks.compass import CompassChecks
from polar_race.workshop.checks.data import check_data
from polar_race.workshop.hardware import Hardware
from polar_race_firmware import protocol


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
        self._clock, self._sleep = clock, sleep
        self._compass = CompassChecks(folder, devices, clock, sleep, tell)

    def in_order(self) -> dict[str, Callable[[], str]]:
        return {
            "Data folder": partial(check_data, self._folder),
            "I²C": self._compass.bus,
            "Sensor": self._compass.sensor,
            "Field": self._compass.field,
            "Calibration": self._compass.calibration,
            "Lights": self._lights,
            "Layout": self._layout,
            "Buttons": self._buttons,
            "Network": self._network,
        }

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
