"""The stored calibration, and beside it the reasons not to trust it."""

import zlib
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from polar_race.compass.agreement import agrees
from polar_race.compass.calibration import Calibration, parse_calibration
from polar_race.compass.samples import Sample
from polar_race.errors import NotStored
from polar_race.files import stored
from polar_race.files.folder import DataFolder
from polar_race.files.permissions import is_shut


class Trust(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format: int = 1
    failed: str | None = None  # the cause of the last attempt's failure, if it cast doubt on the stored one
    needs_north: bool = False


class CalibrationStore:
    """Doubt takes effect even if the disk refuses it. Trust is given only once it is stored."""

    def __init__(self, folder: DataFolder, notify: stored.Notify) -> None:
        self._folder = folder
        self.calibration = stored.load(folder.calibration, parse_calibration, notify)
        self.tag = _tag(self.calibration)
        self.shut_file = next(filter(is_shut, (folder.calibration, folder.trust)), None)
        was_there = folder.trust.exists()
        trust = stored.load(folder.trust, stored.parser(Trust), notify)
        self.trust = trust or Trust()
        if was_there and trust is None:  # it may have said that the magnet was off
            with suppress(NotStored):
                self.doubt_north()

    @property
    def usable(self) -> Calibration | None:
        return None if self.trust.failed or self.shut_file else self.calibration

    def adopt(self, calibration: Calibration) -> None:
        stored.save(self._folder.calibration, calibration)
        self.calibration, self.tag = calibration, _tag(calibration)
        if self.trust != Trust():
            stored.save(self._folder.trust, Trust())
            self.trust = Trust()
        self.shut_file = None

    def note_failure(self, cause: str, samples: Sequence[Sample]) -> None:
        sound = self.calibration is not None and agrees(self.calibration, samples)
        needs_north = self.trust.needs_north or (cause == "no-magnet" and not sound)
        self._doubt(Trust(failed=None if sound else cause, needs_north=needs_north))

    def doubt_north(self) -> None:
        self._doubt(msgspec.structs.replace(self.trust, needs_north=True))

    def _doubt(self, trust: Trust) -> None:
        self.trust = trust
        stored.save(self._folder.trust, trust)


def _tag(calibration: Calibration | None) -> str:
    """Names one fit of the curve, so that a rebuilt compass starts a fresh tally of spins."""
    return f"{zlib.crc32(msgspec.json.encode(calibration and calibration.curve)):08x}"
