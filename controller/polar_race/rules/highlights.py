"""What there is to tell of a finished game."""

from collections import Counter
from typing import Literal, NamedTuple

from polar_race.rules import events as ev
from polar_race.rules.game import Game

Feat = Literal["survived", "pushed", "flew", "was-pushed", "hazards", "winds"]
_WORTH_TELLING: dict[Feat, int] = {"survived": 3, "pushed": 2, "flew": 9, "was-pushed": 3, "hazards": 3, "winds": 4}


class Highlight(NamedTuple):
    """Nobody did more of this."""

    feat: Feat
    seat: int
    times: int  # for "flew", spaces ahead from one roll or spin


def places(game: Game) -> list[int]:
    """The seats, from the winner to the first that was crushed."""
    return [] if game.state.winner is None else [game.state.winner, *reversed(game.state.out)]


def highlights(game: Game, most: int = 3) -> list[Highlight]:
    """Of as many different players as there can be."""
    counts = {feat: Counter[int]() for feat in _WORTH_TELLING}
    for moment in game.backward():
        for event in moment.events:
            match event:
                case ev.Stayed(seat, "vortex"):
                    counts["survived"][seat] += 1
                case ev.Pushed(seat, by):
                    counts["pushed"][by] += 1
                    counts["was-pushed"][seat] += 1
                case ev.Faced(seat, space) if not ((faced := game.board.effects[space]).winds or faced.only_a_story):
                    counts["hazards"][seat] += 1
                case ev.Blown(seat):
                    counts["winds"][seat] += 1
        for seat, before in enumerate((moment.previous or moment).state.positions):
            counts["flew"][seat] = max(counts["flew"][seat], moment.state.positions[seat] - before)
    found = [Highlight(feat, *count.most_common(1)[0]) for feat, count in counts.items() if count]
    found = [each for each in found if each.times >= _WORTH_TELLING[each.feat]]
    earlier_ones = [[other.seat for other in found[:place]].count(each.seat) for place, each in enumerate(found)]
    return [each for _, each in sorted(zip(earlier_ones, found, strict=True), key=lambda pair: pair[0])][:most]
