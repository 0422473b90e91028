"""The one owner of the wind. It holds the reader, the calibration under way and the stored one."""

import math
from collections.abc import Iterable
from concurrent.futures import Future
from functools import partial
from typing import Literal

from polar_race.compass.calibration import Calibration
from polar_race.compass.decisions import Decision, Fault, Refused, Why, Wind
from polar_race.compass.failures import Cause
from polar_race.compass.geometry import sector_at
from polar_race.compass.guide import FlickCounter
from polar_race.compass.reader import Reader, Refit
from polar_race.compass.reasons import Reason
from polar_race.compass.samples import Sample
from polar_race.errors import NotNow
from polar_race.files.calibrations import CalibrationStore
from polar_race.files.journal.games import Journal
from polar_race.files.preferences import PreferenceStore
from polar_race.lights.scene import CueName, Needle
from polar_race.table import commands as do
from polar_race.table.cues import Cues
from polar_race.table.inbox import Inbox, drain
from polar_race.table.jobs import Jobs
from polar_race.table.part import LONGEST_REST, Handlers, Part, Request
from polar_race.table.view import Feed, View
from polar_race.table.wind.calibrating import CalibrationRun, Failure, Fit
from polar_race.table.wind.hearing import Hearing
from polar_race.table.wind.spins import SpinLog
from polar_race.table.wind.status import WindStatus

_FOLLOWABLE = 1.5  # turns a second
_FLICKS_PERIOD = 0.018  # seconds: a quarter of the samples is plenty to notice a flick by


class WindCompass(Part):
    """It finds `spins` and `flicks`, and leaves it to `Controls` to say what they mean."""

    def __init__(
        self,
        store: CalibrationStore,
        preferences: PreferenceStore,
        journal: Journal,
        inbox: Inbox,
        feed: Feed,
        jobs: Jobs,
        cues: Cues,
    ) -> None:
        self.spins: list[Wind | Refused] = []
        self.flicks: list[float] = []  # when each began. These need no calibration.
        self.run: CalibrationRun | None = None
        self._store, self._preferences = store, preferences
        self._inbox, self._feed, self._jobs, self._cues = inbox, feed, jobs, cues
        self._hearing, self._flicks, self._log = Hearing(), FlickCounter(), SpinLog(journal, store)
        self._flicks_due = -math.inf
        self._reader: Reader | None = None
        self._fitted: Future[None] | None = None  # is done when the run's latest fit is
        self._calibrated: Cause | Literal["passed"] | None = None
        self._refusal: Why | None = None
        self._refusals = 0
        self._follow_store()

    @property
    def status(self) -> WindStatus:
        reason = self._reason()
        details = {Reason.UNPLUGGED: self._inbox.sensor_problem, Reason.CALIBRATION_FAILED: self._store.trust.failed}
        return WindStatus(reason, details.get(reason) if reason else None, self._refusal, self._refusals)

    def refuse(self, why: Why) -> None:
        """A spin for the wind that is awaited. Those that tell nothing of the player's flick are not counted."""
        self._refusal = why
        self._refusals += why not in (Why.EARLY, Why.MISSED)
        self._cues.give(CueName.SPIN_AGAIN)

    def handlers(self) -> Handlers:
        return {
            do.North: self._point_north,
            do.Calibrate: self._start_run,
            do.Mark: self._confirm,
            do.StopCalibrating: self._stop_run,
        }

    def tick(self, now: float, view: View) -> Iterable[Request]:
        if reader := self._reader:
            reader.gentle, reader.touch_check = self._preferences.current.gentle, self._preferences.current.touch_check
        for poll in drain(self._inbox.polls):
            if sample := self._hearing.take(poll):
                self._take_sample(sample)
            else:
                self._check_hearing(poll.t)
        self._hearing.wait(now)
        self._check_hearing(now)
        if run := self.run:
            self._start_fit(run, run.review(sensor_lost=False))
            self.run = None if run.expired(now) else run
        self._feed.needle = self._needle()
        return ()

    def obeyed(self, request: Request, now: float) -> None:
        # From a phone, the arrow is turned to north before the table is told why. That was no weak spin.
        if isinstance(request.command, do.Move | do.North):
            self._refusal, self._refusals = None, 0

    def show(self, view: View) -> View:
        status = self.status
        return view._replace(
            wind=status,
            calibration=self._store.calibration,
            calibrating=self.run.progress() if self.run else None,
            calibrated=self._calibrated,
            tally=self._log.tally,
            scene=view.scene._replace(task=status.task(view.game)),
        )

    def period(self) -> float:
        return 0.03 if self._inbox.watchful else LONGEST_REST

    def _reason(self) -> Reason | None:
        reader = self._reader
        if self.run:
            return Reason.CALIBRATING
        if not self._hearing.hears:
            return Reason.UNPLUGGED
        if self._store.shut_file:
            return Reason.NOT_ALLOWED
        if reader is None:
            return Reason.CALIBRATION_FAILED if self._store.trust.failed else Reason.NO_CALIBRATION
        if reader.fault:
            return Reason(reader.fault)
        if reader.needs_north:
            return Reason.NEEDS_NORTH
        return Reason.CHOSEN if self._preferences.current.wind_by_die else None

    def _needle(self) -> Needle | None:
        if self._reader is None or (degrees := self._reader.needle()) is None:
            return None
        return Needle(degrees, sector_at(degrees), self._reader.turns_a_second > _FOLLOWABLE)

    # Reading

    def _take_sample(self, sample: Sample) -> None:
        if sample.t >= self._flicks_due:
            self._flicks_due = sample.t + _FLICKS_PERIOD
            if self._flicks.feed(sample):
                self.flicks.append(self._flicks.began)
        if self.run and self.run.guide.feed(sample):
            self._cues.give(CueName.YES)
        if reader := self._reader:  # even during a calibration, since the magnet can fall then too
            found = reader.take(sample)
            if isinstance(found, Refit):
                self._jobs.start(found.fit, partial(self._refitted, reader, found))
            elif found:
                self._take_decision(reader, found)

    def _refitted(self, reader: Reader, held: Refit, fresh: Future[Calibration | None]) -> None:
        if reader is self._reader and (decision := reader.refitted(held, fresh.result())):
            self._take_decision(reader, decision)

    def _check_hearing(self, now: float) -> None:
        if self._hearing.lost:
            if self._reader and (fault := self._reader.lose_sensor(now)):
                self._take_decision(self._reader, fault)
            if self.run:
                self._start_fit(self.run, self.run.review(sensor_lost=True))

    def _take_decision(self, reader: Reader, decision: Decision) -> None:
        if reader.needs_north:
            self._store.doubt_north()
        else:
            self._store.refine(reader.calibration)
        if self.run:
            return
        if isinstance(decision, Fault):
            self._cues.give(CueName.FAULT)
        elif isinstance(decision, Wind | Refused):
            self.spins.append(decision)
            self._log.add(decision)

    def _follow_store(self) -> None:
        """After a calibration has passed or failed."""
        calibration = self._store.usable
        if calibration is None:
            self._reader = None
            return
        if self._reader is None or self._reader.calibration.curve is not calibration.curve:
            self._reader = Reader(calibration)
        self._reader.needs_north = self._store.trust.needs_north

    # Commands

    def _point_north(self, command: do.North, now: float) -> None:
        if self._reader is None:
            raise NotNow("the compass must be calibrated first")
        corrected = self._reader.pointed_north()
        self._store.adopt_if_saved(corrected)
        self._reader.calibration, self._reader.needs_north = corrected, False
        self._cues.give(CueName.YES)

    def _start_run(self, command: do.Calibrate, now: float) -> None:
        if not self._hearing.hears:
            raise NotNow("no readings are coming from the sensor")
        self.run, self._calibrated = CalibrationRun(now, self._store.calibration), None
        self._cues.give(CueName.YES)

    def _stop_run(self, command: do.StopCalibrating, now: float) -> None:
        self.run = self._calibrated = None

    def _confirm(self, command: do.Mark, now: float) -> Future[None] | None:
        if (run := self.run) is None:
            raise NotNow("no calibration is under way")
        self._start_fit(run, run.confirm(now))
        if run.checking:
            return self._fitted
        self._cues.give(CueName.YES)
        return None

    def _start_fit(self, run: CalibrationRun, fit: Fit | None) -> None:
        if fit:
            self._fitted = Future()
            self._jobs.start(fit.run, partial(self._take_fit, run, self._fitted))

    def _take_fit(
        self, run: CalibrationRun, fitted: Future[None], outcome: Future[Calibration | Failure | Cause]
    ) -> None:
        fitted.set_result(None)
        if run is not self.run:  # it was stopped, or begun again
            return
        self.run = None  # so that an error in the fit ends it too
        result = run.take(outcome.result())
        if result is None:
            self.run = run
        elif isinstance(result, Failure):
            self._store.note_failure(result.error.cause, result.stored_fits)
            self._calibrated = result.error.cause
        else:
            self._store.adopt(result)
            self._calibrated = "passed"
        self._follow_store()
        self._cues.give(CueName.FAULT if isinstance(result, Failure) else CueName.YES)
