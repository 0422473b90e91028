"""The stored calibration, and beside it the reasons not to trust it."""

from contextlib import suppress

import msgspec
from msgspec.structs import replace

from polar_race.compass.calibration import Calibration, parse_calibration
from polar_race.compass.failures import Cause
from polar_race.compass.trust import Event, Trust, after
from polar_race.errors import NotStored
from polar_race.files import disk, stored
from polar_race.files.folder import DataFolder
from polar_race.files.notices import Code, Notify
from polar_race.files.permissions import is_shut


class Doubts(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """trust.json: what speaks against the stored calibration. With its defaults, nothing does."""

    format: int = 1
    failed: str | None = None  # the cause of the last attempt's failure, if it cast doubt on the stored one
    needs_north: bool = False

    @property
    def trust(self) -> Trust:
        """Never `SURE`, since nobody has watched the magnet while the table was off."""
        return Trust.FAILED if self.failed else Trust.NO_NORTH if self.needs_north else Trust.UNCHECKED


def with_markers(doubts: Doubts, folder: DataFolder) -> Doubts:
    """Adds what a full disk kept out of trust.json."""
    failed = Cause.NOT_SAVED if folder.doubt_calibration.exists() else None
    return Doubts(failed=doubts.failed or failed, needs_north=doubts.needs_north or folder.doubt_north.exists())


class CalibrationStore:
    """A change takes effect at once. It is `unsaved` until `save` succeeds, which can be tried any number of times."""

    def __init__(self, folder: DataFolder, notify: Notify) -> None:
        self._folder = folder
        self.calibration = stored.load(folder.calibration, parse_calibration, notify, Code.DAMAGED_CALIBRATION)
        self.shut_file = next(filter(is_shut, (folder.calibration, folder.trust)), None)
        was_there = folder.trust.exists()
        on_disk = stored.load(folder.trust, stored.parser(Doubts), notify, Code.DAMAGED_TRUST)
        self._saved_calibration, self._saved_doubts = self.calibration, on_disk or Doubts()
        doubts = with_markers(self._saved_doubts, folder)
        self.trust, self.failed = doubts.trust, doubts.failed
        self._doubts_left = folder.doubt_north.exists() or folder.doubt_calibration.exists()
        self._outdated = False  # the calibration on disk is for a compass that may since have been rebuilt
        self._changed = self._failing = False
        if was_there and on_disk is None and not self.shut_file:  # it may have said that the magnet was off
            self.note(Event.LOST_NORTH)

    @property
    def tag(self) -> str:
        return self.calibration.tag if self.calibration else ""

    @property
    def unsaved(self) -> bool:
        saved = self._saved_doubts
        return self._changed or self._doubts_left or (self._doubts.trust, self.failed) != (saved.trust, saved.failed)

    @property
    def _doubts(self) -> Doubts:
        return Doubts(failed=self.failed, needs_north=self.trust is Trust.NO_NORTH)

    def note(self, event: Event) -> None:
        self.trust = after(self.trust, event)
        if self._failing:  # the plug may be pulled before the next try
            self._leave_doubts()

    def note_failure(self, cause: Cause, stored_fits: bool) -> None:
        """An attempt that agrees with the stored calibration casts no doubt on it, but does not end one either."""
        if not stored_fits or self.failed:
            self.failed = cause
            self.note(Event.MISFIT)

    def adopt(self, calibration: Calibration) -> None:
        """A new calibration, which ends every doubt."""
        self.calibration, self.failed, self.shut_file = calibration, None, None
        self._changed = self._outdated = calibration is not self._saved_calibration
        self.note(Event.CALIBRATED)

    def write(self, calibration: Calibration) -> None:
        """Puts it in force only if the disk takes it. The trust stays as it is."""
        stored.save(self._folder.calibration, calibration)
        self.calibration = self._saved_calibration = calibration
        self._changed = self._outdated = False

    def refine(self, calibration: Calibration) -> None:
        """A closer fit of the same compass. If it is lost, the one on disk still gives right winds.

        Friction is learnt from every spin, and is worth a write only when it has changed much.
        """
        self.calibration, saved = calibration, self._saved_calibration
        if saved and not self._changed:
            reshaped = replace(calibration, friction=saved.friction) != saved
            self._changed = reshaped or calibration.flaws != saved.flaws or calibration.friction.unlike(saved.friction)

    def save(self) -> None:
        folder, self._failing = self._folder, True
        try:
            if self._changed and self.calibration:
                self.write(self.calibration)
            if self._doubts != self._saved_doubts:
                stored.save(folder.trust, self._doubts)
                self._saved_doubts = self._doubts
        except NotStored:
            self._leave_doubts()
            raise
        if self._doubts_left:
            disk.remove(folder.doubt_north, folder.doubt_calibration)
        self._doubts_left = self._failing = False

    def _leave_doubts(self) -> None:
        """So that the next start does not trust what is on disk, even if the disk is full until then."""
        folder = self._folder
        doubts = {
            folder.doubt_north: self.trust is Trust.NO_NORTH,
            folder.doubt_calibration: self.failed or (self._outdated and self._saved_calibration),
        }
        for path, doubted in doubts.items():
            if doubted and not path.exists():
                self._doubts_left = True
                with suppress(NotStored):
                    disk.touch(path)
