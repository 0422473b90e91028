"""The cardboard compass, in every thickness of card."""

import math
from itertools import pairwise
from random import Random

import pytest

from polar_race.errors import PolarRaceError
from polar_race.sheets import card_layers as size
from polar_race.sheets.card_layers import Piece, stack_of
from polar_race.virtual.build import Build
from polar_race.virtual.field import Field
from polar_race.virtual.spinner import Spinner

STACKS = [stack_of(twentieths / 20) for twentieths in range(6, 61)]


def top(stack, piece):
    return stack.bottom(piece) + stack.count(piece) * stack.thickness


def test_the_sensor_has_room_the_pin_has_a_grip_and_the_hub_is_free_but_captive():
    for stack in STACKS:
        assert top(stack, Piece.BASE) == pytest.approx(-size.SENSOR_DEPTH)
        assert stack.bottom(Piece.DECK) > 2
        assert top(stack, Piece.DECK) - stack.bottom(Piece.DECK) > 2.19
        assert stack.bottom(Piece.SOLID) - stack.bottom(Piece.FLANGE) > 3.99
        gaps = stack.bottom(Piece.FLANGE) - top(stack, Piece.DECK), stack.bottom(Piece.DIAL) - top(stack, Piece.FLANGE)
        assert min(gaps) > 0.69
        assert max(gaps) < stack.bottom(Piece.SOLID) - stack.bottom(Piece.FLANGE) - 2, "lifted, it stays on its pin"
        assert stack.bottom(Piece.ARROW) - top(stack, Piece.DIAL) >= 2
        assert top(stack, Piece.SLOTTED) - stack.bottom(Piece.SLOTTED) > size.MAGNET - 0.01
    assert all(a + 3 < b for a, b in pairwise([size.NECK, size.DIAL_HOLE, 30, size.FLANGE, size.WELL]))
    assert size.FLANGE > 31.7 + 2


def test_the_field_is_strong_enough_and_never_saturates_the_chip():
    for stack in STACKS:
        assert 14.4 < stack.magnet_height <= 19
        build = Build(height=stack.magnet_height)
        spinner = Spinner(build, Random(1))
        field = Field(build, spinner, Random(1))
        for spinner.angle in map(math.radians, range(0, 360, 30)):
            assert 200 < max(map(abs, field.measure())) < 1600


def test_its_friction_is_within_the_range_of_builds_that_the_reader_is_measured_on():
    tail = size.ARROW / math.sqrt(3)
    for stack in STACKS:
        discs = sum(map(stack.count, (Piece.PIERCED, Piece.SOLID, Piece.SLOTTED)))
        parts = [  # area, and the square of the radius of gyration
            (size.ARROW * size.ARROW_WIDTH / 2, size.ARROW**2 / 6),
            (tail * size.ARROW_WIDTH, tail**2 / 3),
            (math.pi * size.FLANGE**2 / 4, size.FLANGE**2 / 8),
            (discs * math.pi * size.NECK**2 / 4, size.NECK**2 / 8),
            (270 / stack.thickness, 1),  # as much card as weighs what the magnet does
        ]
        gyration = sum(area * square for area, square in parts) / sum(area for area, _ in parts)
        assert all(4 < coefficient * 9810 * size.PIN / 3 / gyration < 15 for coefficient in (0.3, 0.5))


@pytest.mark.parametrize("card", [0, 0.2, 3.5, math.nan, math.inf])
def test_card_that_cannot_make_one_is_refused(card):
    with pytest.raises(PolarRaceError, match=r"0\.3 to 3 mm"):
        stack_of(card)
