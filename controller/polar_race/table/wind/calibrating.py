"""A live calibration, from its first flick to its verdict."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from polar_race.compass.calibration import Calibration
from polar_race.compass.failures import CalibrationFailed, Cause
from polar_race.compass.guide import FLICKS, Guide
from polar_race.compass.samples import Sample, Vector
from polar_race.errors import NotNow
from polar_race.rules.winds import DIRECTIONS

TIME_LIMIT = 600.0  # seconds
_TIME_TO_FLICK = 2.0  # a "now" before this is a double press, which must not cost a good calibration its trust
_MOST_FLICKS = 6


class Progress(NamedTuple):
    flicks: int
    flicks_wanted: int
    next_mark: str | None  # None during the flicks
    outline: tuple[Vector, ...]
    taken: tuple[Vector, ...]


class Attempt(Guide):
    """Any of these methods can raise `CalibrationFailed`, which ends the attempt."""

    def __init__(self, began: float, marks: Sequence[str] = DIRECTIONS, flicks: int = FLICKS) -> None:
        super().__init__(marks, flicks)
        self.began = began

    def progress(self) -> Progress:
        outline = self.outline[: len(self.outline) // 12 * 12]  # so that the page is redrawn less often
        return Progress(self.flicks, self.flicks_wanted, self.next_mark, tuple(outline), tuple(self.taken))

    def review(self) -> None:
        """Go on to the marks once there are flicks enough. Feeble ones earn a request for another."""
        if not self.marking and self.flicks >= self.flicks_wanted:
            try:
                self._end_flicks()
            except CalibrationFailed as failure:
                if failure.cause != Cause.FEW_TURNS or self.flicks >= _MOST_FLICKS:
                    raise
                self.flicks_wanted += 1

    def confirm(self, now: float) -> Calibration | None:
        """The person says "now": the flicks are done, or the arrow is on its mark."""
        if not self.marking:
            if now - self.began < _TIME_TO_FLICK:
                raise NotNow("flick the arrow first")
            self._end_flicks()
            return None
        self.mark(now)
        return None if self.next_mark else self._fit()

    def conduct(
        self,
        readings: Iterable[tuple[float, Sample | None]],
        ready: Callable[["Attempt"], bool],
        complain: Callable[[str], None],
    ) -> Calibration:
        """Run to the end with no table, asking `ready` after each reading whether the person says "now"."""
        heard_at = self.began
        for now, sample in readings:
            if sample:
                heard_at = now
                self.feed(sample)
            if now - heard_at > 2:
                raise CalibrationFailed(Cause.NO_SENSOR)
            if now - self.began > TIME_LIMIT:
                break
            self.review()
            try:
                if ready(self) and (calibration := self.confirm(now)):
                    return calibration
            except NotNow as error:
                complain(str(error))
        raise NotNow("the calibration was left unfinished for ten minutes; nothing has changed")

    def _end_flicks(self) -> None:
        """Try the fit now, so that nobody sets eight marks on a compass that cannot pass."""
        try:
            self._fit()
        except CalibrationFailed as failure:
            if failure.cause != Cause.MARKS_MISSING:
                raise
        self.marking = True

    def _fit(self) -> Calibration:
        from polar_race.compass.fitting import calibrate  # numpy

        return calibrate(self.samples)
