"""A calibration at the table, led from a phone or from the buttons."""

from collections.abc import Iterable
from concurrent.futures import Future
from functools import partial

from msgspec.structs import replace

from polar_race.compass.calibration import Calibration, mirrored, same_hand
from polar_race.compass.failures import Cause
from polar_race.compass.health import magnet_went
from polar_race.compass.samples import Sample
from polar_race.compass.trust import Event
from polar_race.errors import NotNow
from polar_race.lights.scene import CueName
from polar_race.table import commands as do
from polar_race.table.cues import Cues
from polar_race.table.jobs import Jobs
from polar_race.table.part import Handlers, Part, Request
from polar_race.table.view import Ending, View
from polar_race.table.wind.calibrating import CalibrationRun, Failure, Fit
from polar_race.table.wind.compass import Compass
from polar_race.table.wind.hearing import Hearing


class Wizard(Part):
    """Holds the run, and then how it ended."""

    def __init__(self, compass: Compass, hearing: Hearing, jobs: Jobs, cues: Cues) -> None:
        self.run: CalibrationRun | None = None
        self._compass, self._hearing, self._jobs, self._cues = compass, hearing, jobs, cues
        self._fitted: Future[None] | None = None  # is done when the run's latest fit is
        self._ending = Ending()
        self._swapped: tuple[Calibration, float] | None = None  # one that waits for an answer, and since when

    def handlers(self) -> Handlers:
        return {
            do.Calibrate: self._start,
            do.Mark: self._confirm,
            do.StopCalibrating: self._stop,
            do.MarksWent: self._answer,
        }

    def feed(self, sample: Sample) -> None:
        if self.run and self.run.guide.feed(sample):
            self._cues.give(CueName.YES)

    def tick(self, now: float, view: View) -> Iterable[Request]:
        if run := self.run:
            self._start_fit(run, run.review(now, self._hearing.lost))
            if run.expired(now):
                self.run, self._ending = None, Ending(Cause.LEFT)
                self._cues.give(CueName.NO)
        return ()

    def obeyed(self, request: Request, now: float) -> None:
        if isinstance(request.command, do.North | do.WrongWind):
            self.forget()

    def forget(self) -> None:
        """Something has happened that the last verdict must not hide."""
        self._ending = self._ending if self._swapped else Ending()

    def show(self, view: View) -> View:
        return replace(view, calibrating=self.run.progress() if self.run else None, ending=self._ending)

    def _start(self, command: do.Calibrate, now: float) -> None:
        if not self._hearing.hears:
            raise NotNow("no readings are coming from the sensor")
        self.run, self._ending, self._swapped = CalibrationRun(now, self._compass.store.calibration), Ending(), None
        self._cues.give(CueName.YES)

    def _stop(self, command: do.StopCalibrating, now: float) -> None:
        if self.run:
            self._cues.give(CueName.UNDO)
        self.run, self._ending, self._swapped = None, Ending(stopped=self.run is not None or self._ending.stopped), None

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
            self._jobs.start(fit.run, partial(self._take_fit, run, fit, self._fitted))

    def _take_fit(
        self, run: CalibrationRun, fit: Fit, fitted: Future[None], outcome: Future[Calibration | Failure | Cause]
    ) -> None:
        fitted.set_result(None)
        if run is not self.run:  # it was stopped, or begun again
            return
        self.run = None  # so that an error in the fit ends it too
        result = run.take(outcome.result())
        if result is None:
            self.run = run
            if not fit.idle:
                self._cues.give(CueName.YES)
        elif isinstance(result, Failure):
            self._fail(result.error.cause, result.stored_fits)
        elif fit.stored and not same_hand(fit.stored, result):
            self._fail(Cause.ANTICLOCKWISE, stored_fits=False)
            if not magnet_went(result.curve, run.guide.samples[len(fit.samples) :]):
                self._swapped, self._ending = (result, self._compass.doubted_at), self._ending._replace(asks=True)
        else:
            self._pass(result, run.guide.samples[len(fit.samples) :])

    def _fail(self, cause: Cause, stored_fits: bool) -> None:
        self._compass.failed(cause, stored_fits)
        self._ending = Ending(cause)
        self._cues.give(CueName.FAULT)

    def _pass(self, calibration: Calibration, since: Iterable[Sample]) -> None:
        self._compass.adopt(calibration, since)
        self._ending = Ending("passed")
        self._cues.give(CueName.YES)

    def _answer(self, command: do.MarksWent, now: float) -> None:
        if self._swapped is None:
            raise NotNow("no calibration is under way")
        (calibration, asked_at), self._swapped = self._swapped, None
        # The stored calibration may not fit this compass, and then it cannot have watched the magnet meanwhile.
        watched = self._compass.doubted_at == asked_at and not self._compass.magnet_off
        self._pass(calibration if command.clockwise else mirrored(calibration), ())
        self._compass.note(Event.GAP if watched else Event.LOST_NORTH)
