"""Whether the spinner favours some winds. This only ever advises."""

import math
from enum import StrEnum
from typing import NamedTuple

from polar_race.compass.geometry import sector_at
from polar_race.rules.winds import DIRECTIONS

FEWEST_SPINS = 40
# Half of the 1% that we allow, since with few spins the chi-squared law is only approximate.
_SUSPICIOUS = 0.005


class Fairness(StrEnum):
    """What the spins so far say of the compass."""

    TOO_FEW = "too-few"
    FAIR = "fair"
    BIASED = "biased"


class Tally(NamedTuple):
    """Honest spins by the sector in which they stopped, those too near a line included."""

    counts: tuple[int, ...] = (0,) * 8

    def plus(self, degrees: float, spins: int = 1) -> "Tally":
        sector = sector_at(degrees)
        return Tally(tuple(count + spins * (index == sector) for index, count in enumerate(self.counts)))

    @property
    def spins(self) -> int:
        return sum(self.counts)

    @property
    def favourite(self) -> str:
        return DIRECTIONS[self.counts.index(max(self.counts))]

    @property
    def chance(self) -> float:
        """How often a fair spinner would look at least this uneven: chi-squared, with 7 degrees of freedom."""
        expected = self.spins / 8
        x = sum((count - expected) ** 2 for count in self.counts) / expected if expected else 0.0
        tail = math.sqrt(2 * x / math.pi) * math.exp(-x / 2) * (1 + x / 3 + x * x / 15)
        return math.erfc(math.sqrt(x / 2)) + tail

    @property
    def fairness(self) -> Fairness:
        if self.spins < FEWEST_SPINS:
            return Fairness.TOO_FEW
        return Fairness.BIASED if self.chance < _SUSPICIOUS else Fairness.FAIR
