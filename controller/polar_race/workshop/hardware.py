"""Chooses between the real devices and the simulated ones. Only the bus, the port and the pins differ."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

from polar_race.devices import lis3mdl
from polar_race.devices.adalight import Adalight
from polar_race.devices.link import open_named
from polar_race.devices.pico import Pico, open_pico
from polar_race.devices.wled import Wled
from polar_race.files.folder import DataFolder
from polar_race.files.settings import LightsSettings, load_layout
from polar_race.lights.layout import Layout
from polar_race.table.lighting import Output
from polar_race.table.ports import Lights

if TYPE_CHECKING:
    from polar_race.virtual.rig import Rig


class Hardware(NamedTuple):
    """A table's devices. None of them is opened until it is used."""

    sensor: lis3mdl.Magnetometer
    output: Output
    pin_factory: Any  # None for the Pi's own pins
    rig: "Rig | None"

    @property
    def lights(self) -> Lights | None:
        return self.output.lights

    @property
    def layout(self) -> Layout:
        return self.output.layout


def connect(
    folder: DataFolder,
    settings: LightsSettings,
    clock: Callable[[], float],
    sleep: Callable[[float], None],
    rng: Random | None = None,
) -> Hardware:
    if not folder.virtual:
        return Hardware(lis3mdl.Magnetometer(lis3mdl.pi_bus), output_for(settings, None), None, None)
    from polar_race.virtual.rig import Rig

    rig = Rig(folder, load_layout(settings), clock, sleep, rng or Random())
    return Hardware(lis3mdl.Magnetometer(lambda: rig.compass.bus), output_for(settings, rig), rig.pins.factory, rig)


def output_for(settings: LightsSettings, rig: "Rig | None") -> Output:
    layout = load_layout(settings)
    lights: Lights | None = None
    if rig or settings.driver == "pico":
        lights = Pico(rig.pico.open if rig else partial(open_pico, settings.port), layout.pixels, layout.colour_order)
    elif settings.driver == "adalight":
        lights = Adalight(partial(open_named, settings.port, settings.baud), layout.pixels, settings.baud)
    elif settings.driver == "wled":
        lights = Wled(settings.host, settings.udp_port)
    return Output(lights, layout, settings.milliamps)
