"""Tries a board by playing it many times."""

from collections.abc import Iterable
from random import Random
from statistics import median
from typing import NamedTuple

from polar_race.rules.analysis import Survey, possible_trap
from polar_race.rules.board import Board

MOST_EVENTS = 50_000  # in one game: some 20,000 rolls, or days at a table
_MOST_UNFINISHED = 5


class Figures(NamedTuple):
    """What `board check --json` prints. Medians are None if no game ended."""

    games: int
    unfinished: int
    sure_to_end: bool
    rolls_median: float | None
    rolls_most: int | None
    spins_median: float | None
    wins: list[float]
    rare_spaces: list[int]


def try_board(board: Board, players: int, rounds: Iterable[object], seed: int | None) -> Figures:
    """One game for each of `rounds`, through which the caller can follow its progress."""
    survey = Survey(board, players, Random(seed).random)
    for _ in rounds:
        survey.play(MOST_EVENTS)
        if survey.unfinished >= _MOST_UNFINISHED:
            break
    ended = len(survey.rolls)
    return Figures(
        games=survey.games,
        unfinished=survey.unfinished,
        sure_to_end=possible_trap(board) is None,
        rolls_median=median(survey.rolls) if ended else None,
        rolls_most=max(survey.rolls, default=None),
        spins_median=median(survey.spins) if ended else None,
        wins=[wins / (ended or 1) for wins in survey.wins],
        rare_spaces=survey.rare_spaces(),
    )
