"""`polar-race doctor`"""

from collections import deque
from contextlib import ExitStack, closing

import click

from polar_race.cli import live, options
from polar_race.cli.terminal import say
from polar_race.devices.panel import BUTTON_PINS, Panel
from polar_race.errors import PolarRaceError
from polar_race.rules.winds import DIRECTIONS
from polar_race.table.controls.presses import Debouncer, Edge
from polar_race.table.inbox import drain
from polar_race.table.lighting import FRAME_PERIOD
from polar_race.workshop import hardware
from polar_race.workshop.checks.findings import Found
from polar_race.workshop.checks.probing import Probe
from polar_race.workshop.checks.table import button_name

_WAIT_FOR_BUTTONS = 30.0  # seconds
_LEVEL = 60  # of 255: enough to see, and little current


@click.command("doctor")
@click.option("--pixels", is_flag=True, help="Light the pixels one by one, in the order of the race.")
@click.option("--buttons", is_flag=True, help="Name each button as it is pressed, with a beep.")
@options.at_a_table
def command(place: options.Place, pixels: bool, buttons: bool) -> None:
    """Check each part of the table, and say what mends one that fails."""
    folder = place.folder
    with folder.locked(), ExitStack() as stack:
        devices = hardware.connect(folder, place.settings.lights, live.clock, live.sleep)
        if devices.lights:
            stack.callback(devices.lights.close)
        if folder.virtual:
            say("These are the virtual table's simulated parts.")
        failed = []
        probe = Probe(folder, place.settings, devices, live.clock, live.sleep)
        for name, finding in probe.examine(lambda: say("Flick the arrow now, to show the magnet.")):
            if finding.code is Found.SKIPPED:
                say(f"skipped {name}")
            else:
                say(f"{'FAILED ' if finding.failed else 'ok     '} {name}: {finding.says}")
            if finding.failed:
                failed.append(name)
        if pixels and "Lights" not in failed:
            _walk_pixels(devices)
        if buttons and "Buttons" not in failed:
            _echo_buttons(devices)
    if failed:
        raise PolarRaceError(f"these checks failed: {', '.join(failed)}")


def _walk_pixels(devices: hardware.Hardware) -> None:
    lights, layout = devices.lights, devices.layout
    if lights is None:
        raise PolarRaceError('--pixels: lights.driver is "none" in the settings')

    def light(pixel: int, colour: tuple[int, int, int], seconds: float) -> None:
        channels, until = bytearray(3 * layout.pixels), live.clock() + seconds
        channels[3 * pixel : 3 * pixel + 3] = (_LEVEL * on for on in colour)
        while live.clock() < until:
            lights.show(bytes(channels), live.clock())
            live.sleep(FRAME_PERIOD)

    spaces, seats, winds = layout.wiring
    light(spaces[0], (0, 0, 0), 2)  # an Adalight box may still be booting
    for name, colour in (("red", (1, 0, 0)), ("green", (0, 1, 0)), ("blue", (0, 0, 1))):
        say(f"The launch field should be {name}. If not, set lights.colour_order.")
        light(spaces[0], colour, 1.5)
    names = [f"space {number}" for number in range(len(spaces))]
    names += [f"seat lamp {seat + 1}" for seat in range(len(seats))]
    names += [f"wind lamp {direction}" for direction in DIRECTIONS[: len(winds)]]
    for pixel, name in zip(spaces + seats + winds, names, strict=True):
        say(f"pixel {pixel}: {name}")
        light(pixel, (1, 1, 1), 0.4)


def _echo_buttons(devices: hardware.Hardware) -> None:
    edges, debouncer, unseen = deque[Edge](), Debouncer(), list(BUTTON_PINS)
    say("Press each of the seven buttons.")
    with closing(
        Panel(lambda button, down: edges.append(Edge(live.clock(), button, down)), devices.pin_factory)
    ) as panel:
        until = live.clock() + _WAIT_FOR_BUTTONS
        while unseen and live.clock() < until:
            live.sleep(0.01)
            for button, kind, _ in debouncer.feed(drain(edges), live.clock()):
                if kind == "down":
                    say(button_name(button))
                    unseen = [other for other in unseen if other != button]
                    panel.sound(440 + 55 * button)
                    live.sleep(0.1)
                    panel.sound(0)
    if unseen:
        raise PolarRaceError(f"no press came from {', '.join(map(button_name, unseen))}: check those wires, and ground")
