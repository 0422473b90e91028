"""The compass's part of the table: calibrating it between readings, and keeping its spins."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from polar_race.compass.decisions import Decision, Refused, Wind
from polar_race.compass.failures import CalibrationFailed, Cause
from polar_race.compass.fairness import Tally
from polar_race.compass.samples import Sample
from polar_race.errors import NotNow, NotStored, PolarRaceError
from polar_race.files.calibrations import CalibrationStore
from polar_race.files.journal.games import Journal
from polar_race.files.settings import Preferences
from polar_race.lights.scene import CueName
from polar_race.table.wind.calibrating import TIME_LIMIT, Attempt
from polar_race.table.wind.status import WindKeeper


class Compass(WindKeeper):
    def __init__(self, store: CalibrationStore, journal: Journal, cue: Callable[[CueName], None]) -> None:
        super().__init__(store)
        self.attempt: Attempt | None = None
        self.verdict: str | None = None
        self._journal, self._cue = journal, cue
        self._tally, self._tallied = self._stored_tally(), store.tag

    @property
    def tally(self) -> Tally:
        if self._tallied != self.store.tag:
            self._tally, self._tallied = Tally(), self.store.tag
        return self._tally

    def decide(self, samples: Sequence[Sample], now: float, preferences: Preferences) -> list[Decision]:
        decisions = list(self.listen(samples, now, preferences))
        if (attempt := self.attempt) is None:
            return decisions
        flicks = attempt.flicks
        for sample in samples:
            attempt.feed(sample)
        if attempt.flicks > flicks:
            self._cue("yes")
        with self._judging(attempt):
            if not self.hears_sensor(now):
                raise CalibrationFailed(Cause.NO_SENSOR)
            attempt.review()
        if now - attempt.began > TIME_LIMIT:
            self.attempt = None
        return []

    def keep(self, spin: Wind | Refused) -> None:
        """A spin that cannot be stored is only missing from the fairness report."""
        with suppress(PolarRaceError):
            outcome = spin.direction if isinstance(spin, Wind) else spin.why
            tally = self.tally
            self._journal.add_spin(self.store.tag, outcome, spin.angle)
            self._tally = tally if spin.angle is None else tally.plus(spin.angle)

    def start_calibrating(self, now: float) -> None:
        if not self.hears_sensor(now):
            raise NotNow("no readings are coming from the sensor")
        self.attempt, self.verdict = Attempt(now), None

    def confirm(self, now: float) -> None:
        if (attempt := self.attempt) is None:
            raise NotNow("no calibration is under way")
        with self._judging(attempt):
            calibration = attempt.confirm(now)
            self._cue("yes")
            if calibration:
                self.attempt = None
                self.store.adopt(calibration)
                self.reload()
                self.verdict = "passed"

    @contextmanager
    def _judging(self, attempt: Attempt) -> Iterator[None]:
        try:
            yield
        except CalibrationFailed as failure:
            self.attempt, self.verdict = None, failure.cause
            with suppress(NotStored):
                self.store.note_failure(failure.cause, attempt.samples)
            self.reload()
            self._cue("fault")

    def _stored_tally(self) -> Tally:
        try:
            return self._journal.tally(self.store.tag)
        except PolarRaceError:
            return Tally()
