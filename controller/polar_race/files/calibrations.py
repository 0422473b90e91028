"""The stored calibration, and beside it the reasons not to trust it."""

import zlib
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from polar_race.compass.calibration import Calibration, parse_calibration
from polar_race.compass.failures import Cause
from polar_race.errors import NotStored
from polar_race.files import disk, stored
from polar_race.files.folder import DataFolder
from polar_race.files.notices import Code, Notify
from polar_race.files.permissions import is_shut


class Trust(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What speaks against the stored calibration. With its defaults, nothing does."""

    format: int = 1
    failed: str | None = None  # the cause of the last attempt's failure, if it cast doubt on the stored one
    needs_north: bool = False


def with_doubts(trust: Trust, folder: DataFolder) -> Trust:
    """Adds what a full disk kept out of trust.json."""
    failed = Cause.NOT_SAVED if folder.doubt_calibration.exists() else None
    return Trust(failed=trust.failed or failed, needs_north=trust.needs_north or folder.doubt_north.exists())


class CalibrationStore:
    """A change takes effect at once. It is `unsaved` until `save` succeeds, which can be tried any number of times."""

    def __init__(self, folder: DataFolder, notify: Notify) -> None:
        self._folder = folder
        self.calibration = stored.load(folder.calibration, parse_calibration, notify, Code.DAMAGED_CALIBRATION)
        self.shut_file = next(filter(is_shut, (folder.calibration, folder.trust)), None)
        was_there = folder.trust.exists()
        trust = stored.load(folder.trust, stored.parser(Trust), notify, Code.DAMAGED_TRUST)
        self._saved_calibration, self._saved_trust = self.calibration, trust or Trust()
        self.trust = with_doubts(self._saved_trust, folder)
        if was_there and trust is None and not self.shut_file:  # it may have said that the magnet was off
            self.doubt_north()
        self._doubts_left = folder.doubt_north.exists() or folder.doubt_calibration.exists()
        self._outdated = False  # the calibration on disk is for a compass that may since have been rebuilt

    @property
    def usable(self) -> Calibration | None:
        return None if self.trust.failed or self.shut_file else self.calibration

    @property
    def tag(self) -> str:
        """Names one fit of the curve, so that a rebuilt compass starts a fresh tally of spins."""
        return f"{zlib.crc32(msgspec.json.encode(self.calibration and self.calibration.curve)):08x}"

    @property
    def unsaved(self) -> bool:
        return self.calibration is not self._saved_calibration or self.trust != self._saved_trust or self._doubts_left

    def adopt(self, calibration: Calibration) -> None:
        """A new calibration, which ends every doubt."""
        self.calibration, self.trust, self.shut_file = calibration, Trust(), None
        self._outdated = True

    def adopt_if_saved(self, calibration: Calibration) -> None:
        """The same, but if the disk refuses the calibration, nothing changes."""
        stored.save(self._folder.calibration, calibration)
        self.adopt(calibration)
        self._saved_calibration, self._outdated = calibration, False

    def refine(self, calibration: Calibration) -> None:
        """A closer fit of the same compass. If it is lost, the one on disk still gives right winds."""
        self.calibration = calibration

    def note_failure(self, cause: Cause, stored_fits: bool) -> None:
        needs_north = self.trust.needs_north or (cause is Cause.NO_MAGNET and not stored_fits)
        self.trust = Trust(failed=None if stored_fits else cause, needs_north=needs_north)

    def doubt_north(self) -> None:
        self.trust = replace(self.trust, needs_north=True)

    def save(self) -> None:
        folder = self._folder
        try:
            if self.calibration is not self._saved_calibration:
                stored.save(folder.calibration, self.calibration)
                self._saved_calibration, self._outdated = self.calibration, False
            if self.trust != self._saved_trust:
                stored.save(folder.trust, self.trust)
                self._saved_trust = self.trust
        except NotStored:
            self._leave_doubts()
            raise
        if self._doubts_left:
            disk.remove(folder.doubt_north, folder.doubt_calibration)
            self._doubts_left = False

    def _leave_doubts(self) -> None:
        """So that the next start does not trust what is on disk, even if the disk is full until then."""
        folder = self._folder
        doubts = {
            folder.doubt_north: self.trust.needs_north,
            folder.doubt_calibration: self.trust.failed or (self._outdated and self._saved_calibration),
        }
        for path, doubted in doubts.items():
            if doubted and not path.exists():
                self._doubts_left = True
                with suppress(NotStored):
                    disk.touch(path)
