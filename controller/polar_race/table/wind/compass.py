"""The one owner of the reader and the stored calibration. It keeps the two in step, and minds the trust."""

import math
from collections.abc import Iterable
from concurrent.futures import Future
from functools import partial

from polar_race.compass.calibration import Calibration
from polar_race.compass.decisions import Decision, Fault
from polar_race.compass.failures import Cause
from polar_race.compass.health import Trouble, magnet_went
from polar_race.compass.learning import Homework, Learnt
from polar_race.compass.reader import Reader, Refit
from polar_race.compass.samples import Sample
from polar_race.compass.trust import Event, Trust
from polar_race.compass.tuneup import Advice, Flaw
from polar_race.errors import NotNow
from polar_race.files.calibrations import CalibrationStore
from polar_race.table.jobs import Jobs
from polar_race.table.wind.recorder import Recorder

_GAP = 0.25  # seconds with no sample


class Compass:
    """It reads even a calibration that is not trusted, so that something always watches the magnet."""

    def __init__(self, store: CalibrationStore, jobs: Jobs) -> None:
        self.store, self.recorder = store, Recorder()
        self.decisions: list[Decision] = []  # for the caller to take
        self.doubted_at = -math.inf  # when north was last lost
        self.gap_at = self._heard = -math.inf  # when we last looked away, and when the last sample came
        self.last_advice: tuple[Advice, ...] | None = None  # by the last long spin alone
        self.reader: Reader | None = None
        self._flaws_seen: set[Flaw] = set()  # since the calibration
        self._jobs = jobs
        if store.calibration and not store.shut_file:
            self._read_with(store.calibration)

    @property
    def trusted(self) -> bool:
        return self.reader is not None and self.store.trust in (Trust.SURE, Trust.UNCHECKED)

    @property
    def magnet_off(self) -> bool:
        return self.reader is not None and self.reader.fault is Trouble.NO_MAGNET

    @property
    def mended(self) -> tuple[Flaw, ...]:
        left = self._flaws() if self._flaws_seen else set()
        return tuple(flaw for flaw in Flaw if flaw in self._flaws_seen - left)

    def calibrated_reader(self) -> Reader:
        if self.reader is None or self.store.failed:
            raise NotNow("the compass must be calibrated first")
        return self.reader

    def take(self, sample: Sample) -> None:
        gap, self._heard = sample.t - self._heard > _GAP, sample.t
        if gap:
            self.note(Event.GAP)
        self.recorder.add(sample, self.reader)
        if reader := self.reader:
            found = reader.take(sample)
            if isinstance(found, Refit):
                self._jobs.start(found.fit, partial(self._refitted, reader, found))
            elif found:
                self._decided(reader, found)

    def lose_sensor(self, now: float) -> None:
        if self.reader and (fault := self.reader.lose_sensor(now)):
            self._decided(self.reader, fault)

    def note(self, event: Event) -> None:
        self.store.note(event)
        if event is Event.GAP:
            self.gap_at = self._heard
        elif event in (Event.LOST_NORTH, Event.MISFIT, Event.CALIBRATED):
            self.doubted_at, self.last_advice = self._heard, None
        if self.reader:
            self.reader.needs_north = not self.trusted

    def failed(self, cause: Cause, stored_fits: bool) -> None:
        self.store.note_failure(cause, stored_fits)
        if self.store.failed:
            self.note(Event.MISFIT)

    def adopt(self, calibration: Calibration, since: Iterable[Sample]) -> None:
        """`since` holds the samples that came after those from which it was fitted."""
        self.store.adopt(calibration)
        self._read_with(calibration)
        self.note(Event.CALIBRATED)
        if magnet_went(calibration.curve, since):
            self.note(Event.LOST_NORTH)

    def correct(self, calibration: Calibration, event: Event) -> None:
        """Another north or east. If the disk refuses it, nothing changes."""
        reader = self.calibrated_reader()
        self.store.write(calibration)
        reader.correct(calibration)
        self.recorder.cut()
        self.note(event)

    def _flaws(self) -> set[Flaw]:
        return set(self.store.calibration.flaws) if self.store.calibration else set()

    def _read_with(self, calibration: Calibration) -> None:
        self.reader, self._flaws_seen = Reader(calibration), set()
        self.reader.needs_north = not self.trusted
        self.recorder.cut()

    def _refitted(self, reader: Reader, held: Refit, fresh: Future[Calibration | None]) -> None:
        if reader is self.reader and self.trusted and (decision := reader.refitted(held, fresh.result())):
            self._decided(reader, decision)

    def _decided(self, reader: Reader, decision: Decision) -> None:
        self.decisions.append(decision)
        self.recorder.decided(decision)
        if isinstance(decision, Fault):
            self.note(Event.LOST_NORTH if decision.why is Trouble.NO_MAGNET else Event.GAP)
        elif self.trusted:
            self.store.refine(reader.calibration)
        if homework := reader.homework():
            self._jobs.start(homework.do, partial(self._learnt, reader, homework))

    def _learnt(self, reader: Reader, homework: Homework, outcome: Future[Learnt | None]) -> None:
        if (learnt := outcome.result()) and reader is self.reader and self.trusted:
            self._flaws_seen |= self._flaws()
            reader.learnt(homework, learnt)
            self.store.refine(reader.calibration)
            self.last_advice = self.last_advice if learnt.advice is None else learnt.advice
