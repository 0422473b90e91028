"""What can be said about a board before anyone plays on it."""

from polar_race.rules.board import Board


def possible_trap(board: Board) -> int | None:
    """A space from which balloons might never get on, or None if every game is sure to end.

    In an endless game some highest space is rolled from again and again. Each such roll either gets
    further, or pushes a balloon along a walk of calm spaces, so those walks would have to fill up and stay
    full. If they reach the Vortex, or cover six spaces, five other balloons cannot do that.
    """
    first_red = board.pole - board.vortex
    for start in range(first_red):
        covered: set[int] = set()
        for stride in range(1, 7):
            number = start + stride
            while _calm(board, number) and len(covered) < 6:
                covered.add(number)
                number += stride
        if len(covered) < 6 and max(covered, default=0) < first_red:
            return start
    return None


def _calm(board: Board, number: int) -> bool:
    space = board.effects.get(number)
    return space is None or space.skip is not None
