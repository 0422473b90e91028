"""Checks the lights, the buttons and the network."""

from typing import NamedTuple

from polar_race.devices.network import why_out_of_reach
from polar_race.devices.panel import BUTTON_PINS
from polar_race.lights.layout import Layout
from polar_race.rules.board import Board
from polar_race.workshop.checks.findings import SKIPPED, Finding, Found
from polar_race_firmware import protocol


class LightsSnapshot(NamedTuple):
    """The lights, after they have been sent frames for a while."""

    connected: bool
    problem: str | None
    answers: bool  # a Pico does, and a WLED or Adalight box does not


class ButtonsSnapshot(NamedTuple):
    """The buttons, with nobody touching them."""

    problem: str | None
    held: tuple[int, ...] = ()


class NetworkSnapshot(NamedTuple):
    """Where the table would serve."""

    host: str
    address: str
    problem: str | None
    for_phones: bool  # a virtual table need not be reachable


def check_lights(seen: LightsSnapshot | None) -> Finding:
    if seen is None:
        return SKIPPED
    if not seen.connected:
        return Finding(
            Found.NO_LIGHTS, f'{seen.problem or "they do not answer"}. With no lights, set lights.driver = "none"'
        )
    if seen.answers:
        return Finding(Found.OK, f"the port opens, and the Pico has firmware version {protocol.VERSION}")
    return Finding(Found.OK, "frames go out; such a box does not answer, so check it with --pixels")


def check_layout(layout: Layout | None, board: Board | str) -> Finding:
    """In place of the board, it takes the reason why that cannot be read."""
    if isinstance(board, str):
        return Finding(Found.BAD_BOARD, board)
    if layout is None:
        return SKIPPED
    if misfit := layout.misfit(board):
        return Finding(Found.MISFIT, f"{misfit}; change table.board or lights.layout in the settings")
    return Finding(Found.OK, f"{layout.pixels} pixels, which fit {board.name}")


def check_buttons(seen: ButtonsSnapshot) -> Finding:
    if seen.problem:
        return Finding(Found.NO_PINS, seen.problem)
    if seen.held:
        return Finding(
            Found.STUCK_BUTTON, f"{button_name(seen.held[0])} is stuck down: check its wire for a short to ground"
        )
    return Finding(Found.OK, "the pins open, and no button is stuck; try each with --buttons")


def check_network(seen: NetworkSnapshot) -> Finding:
    if seen.problem:
        return Finding(Found.CANNOT_SERVE, seen.problem)
    if seen.for_phones and (why := why_out_of_reach(seen.host, seen.address)):
        return Finding(Found.OUT_OF_REACH, why)
    return Finding(Found.OK, seen.address)


def button_name(button: int) -> str:
    return f"{f'button {button}' if button else 'undo'} (GPIO{BUTTON_PINS[button]})"
