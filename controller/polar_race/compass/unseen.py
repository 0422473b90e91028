"""A spin that ended while we were paused. The arrow still shows the wind, if it can only have coasted there."""

import math

from polar_race.compass.coast import ANY_DAY
from polar_race.compass.friction import Friction
from polar_race.compass.motion import Movement

_UNSEEN = math.radians(100)  # with more than this seen after the pause, the coast can be judged as usual
_LEAST_SEEN = math.radians(270)  # of the dial, from which to refit the curve's centre
_TIMED = 0.1  # seconds over which the speed before the pause is taken
_LEFT_ALONE = 1.5  # seconds after its stop for which we trust that nobody has moved the arrow


def ended_unseen(movement: Movement, friction: Friction, enough: float, now: float) -> Movement | None:
    """The movement with only the travel that was seen, if it was fast enough, and came to rest when it should."""
    end = movement.since_pause()
    if end is None or (after := max(abs(step.travel) for step in end.steps)) > _UNSEEN:
        return None
    before = movement.steps[len(end.steps) :]
    steady = [step for step in before if before[0].sample.t - step.sample.t >= _TIMED]
    if not steady or any(step.sample.after_pause for step in before):
        return None
    last = before[0]
    speed = abs(steady[0].travel - last.travel) / (last.sample.t - steady[0].sample.t)
    seconds, travel = friction.coast_from(speed)
    seen = max(abs(step.travel - last.travel) for step in steady)
    in_time = seconds / ANY_DAY <= now - last.sample.t <= seconds + _LEFT_ALONE
    if not in_time or seen < _LEAST_SEEN or seen + travel < enough:
        return None
    steps = [step._replace(travel=after + abs(step.travel - last.travel)) for step in steady]
    return movement._replace(steps=[*end.steps, *steps])
