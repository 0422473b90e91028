"""One input's events as a timeline. The lights, the buzzer and the page all play the same one."""

from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from polar_race.rules import events as ev
from polar_race.rules.game import Game

SECONDS = {
    "roll": 0.35,
    "start": 1.0,
    "tie": 1.0,
    "hop": 0.17,
    "hazard": 0.9,
    "rose": 0.4,
    "gust": 1.2,
    "push": 0.6,
    "blocked": 0.9,
    "missed": 1.2,
    "crush": 1.8,
    "win": 4.0,
}


class Beat(NamedTuple):
    kind: str
    start: float  # seconds after the input, at normal speed
    seat: int
    positions: tuple[int, ...]
    out: tuple[int, ...]

    @property
    def end(self) -> float:
        return self.start + SECONDS[self.kind]


@lru_cache(maxsize=2)
def beats(game: Game) -> tuple[Beat, ...]:
    before = (game.previous or game).state
    positions, out = list(before.positions), list(before.out)
    timeline: list[Beat] = []

    def add(kind: str, seat: int) -> None:
        timeline.append(Beat(kind, timeline[-1].end if timeline else 0.0, seat, tuple(positions), tuple(out)))

    for event in game.events:
        match event:
            case ev.Moved(seat, start, end, cause):
                way = 1 if end > start else -1
                for space in [end] if cause == "wind" else range(start + way, end + way, way):
                    positions[seat] = space
                    add("hop", seat)
            case ev.Faced(seat, space):
                add("rose" if game.board.effects[space].winds else "hazard", seat)
            case ev.Tied(seats):
                add("tie", seats[0])
            case ev.Rested():
                pass
            case _:
                add(_KINDS[type(event)], event.seat)
                if isinstance(event, ev.Crushed):
                    out.append(event.seat)
    return tuple(timeline)


def beat_at(timeline: tuple[Beat, ...], seconds: float) -> Beat | None:
    if not timeline or seconds >= timeline[-1].end:
        return None
    return timeline[max(bisect_right(timeline, seconds, key=lambda beat: beat.start) - 1, 0)]


_KINDS: dict[type, str] = {
    ev.Rolled: "roll",
    ev.Started: "start",
    ev.Blown: "gust",
    ev.Pushed: "push",
    ev.Stayed: "blocked",
    ev.Missed: "missed",
    ev.Crushed: "crush",
    ev.Won: "win",
}
