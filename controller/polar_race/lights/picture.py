"""A frame as the players see it: spaces and lamps, before it is wired to pixels."""

import math

from polar_race.lights.palette import AMBER, DARK, RED, WHITE, WIND, Colour, dim, mix, swell
from polar_race.rules.board import Board

_FAINT = 0.07


class Picture:
    """A colour for each space and lamp, whatever the wiring."""

    def __init__(self, board: Board) -> None:
        """The empty board."""
        self.board = board
        self.seats = [DARK] * 6
        self.winds = [DARK] * 8
        self.spaces = [DARK] * (board.pole - board.vortex)
        self.spaces += [dim(RED, 1.5 * _FAINT)] * board.vortex + [dim(WHITE, _FAINT)]
        for space in board.space:
            self.spaces[space.number] = dim(WIND if space.winds else AMBER, _FAINT)

    def tint(self, space: int, colour: Colour, share: float) -> None:
        if 0 <= space <= self.board.pole:
            self.spaces[space] = mix(self.spaces[space], colour, share)

    def ripple(self, radius: float, colour: Colour) -> None:
        """A soft ring of light round the Pole. The rim is at radius 1."""
        for space, point in enumerate(self.board.points):
            self.tint(space, colour, swell((math.hypot(*point) - radius) / 0.6 + 0.5))

    def sweep(self, turns: float, colour: Colour) -> None:
        """A soft beam from the Pole, like a lighthouse's."""
        for space, (x, y) in enumerate(self.board.points):
            self.tint(space, colour, swell(4 * ((math.atan2(x, y) / math.tau - turns) % 1)))
