"""All that the lights and the buzzer need to know. Any frame follows from a scene and the time alone,
so a new input or an undo simply replaces the animation that was playing."""

from typing import Literal, NamedTuple

from polar_race.lights.beats import Beat, beats
from polar_race.rules.board import Board
from polar_race.rules.game import Game

Ask = Literal["roll", "spin", "wind-roll"]
Mode = Literal["play", "setup", "menu", "north", "flicks", "marks", "knock"]
CueName = Literal["yes", "no", "undo", "spin", "spin-again", "fault", "find", "knock"]


class Cue(NamedTuple):
    """A short signal that is no move of the game."""

    name: CueName
    at: float
    seat: int = 0


class Needle(NamedTuple):
    degrees: float
    fast: bool  # too fast for a lamp or an eye to follow


class Scene(NamedTuple):
    board: Board
    game: Game | None = None
    since: float = 0.0  # when the game reached this moment
    animated: bool = False  # by an input, rather than by undo or a restart
    ask: Ask | None = None
    mode: Mode = "play"
    step: int = 0  # flicks counted, or marks taken
    switches: tuple[bool, ...] = ()  # of the menu's six choices, those that are on
    cue: Cue | None = None
    brightness: int = 100  # percent
    speed: float = 1.0
    mute: bool = False

    @property
    def timeline(self) -> tuple[Beat, ...]:
        return beats(self.game) if self.game and self.animated else ()

    @property
    def settles_at(self) -> float:
        timeline = self.timeline
        return self.since + (timeline[-1].end / self.speed if timeline else 0.0)
