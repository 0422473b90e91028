"""A phone asks to join, and someone at the table lets it in. One at a time, so that a press admits only one."""

import math
from typing import Literal, NamedTuple

from polar_race.errors import NotNow

_WAIT = 30.0  # seconds, as are the next
_COLLECT = 4.0  # for which an admitted ticket can be swapped for the key
_PEACE = 20.0  # after a knock that was not admitted, so that a watcher cannot tie up the buttons


class Door(NamedTuple):
    ticket: str = ""
    state: Literal["shut", "knocking", "admitted", "refused"] = "shut"
    until: float = -math.inf

    def at(self, now: float) -> "Door":
        if now < self.until or self.state == "shut":
            return self
        return self.answered(False, now) if self.state == "knocking" else Door()

    def knocked(self, ticket: str, now: float) -> "Door":
        if self.state != "shut":
            raise NotNow("another phone has just asked; try again in a moment")
        return Door(ticket, "knocking", now + _WAIT)

    def answered(self, admit: bool, now: float) -> "Door":
        if self.state != "knocking":
            return self
        return Door(self.ticket, "admitted", now + _COLLECT) if admit else Door(self.ticket, "refused", now + _PEACE)
