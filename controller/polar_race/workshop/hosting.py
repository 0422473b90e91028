"""Keeps a table running for as long as the process lives, and starts it afresh on the data of a backup."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from random import Random
from typing import IO

from msgspec.structs import replace

from polar_race.errors import NotNow
from polar_race.files.backup.restoring import Restore, Restored
from polar_race.files.log import Log
from polar_race.files.settings import LightsSettings, files_named
from polar_race.table.threads import Threads
from polar_race.workshop import hardware, wiring
from polar_race.workshop.hardware import Hardware
from polar_race.workshop.version import version_line
from polar_race.workshop.wiring import LONG_JOBS, Plan, Table

_TIME_TO_STOP = 1.0  # seconds


class Host:
    """The caller holds the data folder's lock. Ask for `table` anew each time, and keep no reference to it."""

    def __init__(self, plan: Plan, rng: Random | None = None) -> None:
        """`rng` is for a virtual table's parts."""
        self.plan, self.log, self._rng = plan, Log(plan.folder.log, plan.clock), rng
        self._rounds: dict[str, int] = {}
        self._running = ExitStack()
        self._changing, self._restoring, self._reading_data = threading.RLock(), threading.Lock(), threading.Lock()
        self._stopped = False
        self.log.add(f"started: {version_line()}")
        self._start()

    @property
    def table(self) -> Table:
        """Waits while a restore has none running."""
        with self._changing:
            return self._table

    @property
    def devices(self) -> Hardware:
        with self._changing:
            return self._devices

    def rounds(self) -> dict[str, int]:
        """How often each loop has come round, for the watchdog."""
        return {name: count for name, count in self._rounds.copy().items() if name != LONG_JOBS}

    @contextmanager
    def steady(self) -> Iterator[None]:
        """No restore swaps the data meanwhile."""
        with self._reading_data:
            yield

    def restore(self, backup: IO[bytes]) -> Restored:
        if not self._restoring.acquire(blocking=False):
            raise NotNow("a backup is being restored already")
        try:
            with closing(Restore(self.plan.folder)) as restore:
                restore.check(backup)
                with self.steady():
                    return self._restart_on(restore)
        finally:
            self._restoring.release()

    def reload_lights(self, from_file: LightsSettings | str) -> None:
        """The settings file's [lights], or why that cannot be read."""
        if not isinstance(from_file, str):
            self.plan = self.plan._replace(settings=replace(self.plan.settings, lights=from_file))
        self.table.reload_lights(from_file)

    def close(self) -> None:
        with self._changing:
            if self._stopped:
                return
            self._stopped = True
            self._running.close()
        self.log.add("stopped")
        self.log.flush()

    def connect(self) -> Hardware:
        return hardware.connect(
            self.plan.folder, self.plan.settings.lights, self.plan.clock, self.plan.sleep, self._rng
        )

    def run(self, table: Table) -> AbstractContextManager[object]:
        """Keeps the table's loops going. Tests run them in virtual time instead."""
        return _on_threads(table, self.plan.clock, self._rounds)

    def _start(self) -> None:
        with ExitStack() as stack:
            self._devices = self.connect()
            self._table = stack.enter_context(wiring.assemble(self.plan, self._devices, self.log))
            stack.enter_context(self.run(self._table))
            self._running = stack.pop_all()

    def _restart_on(self, restore: Restore) -> Restored:
        with self._changing:
            view = self._table.feed.view
            if self._stopped:
                raise NotNow("the table is stopping")
            if view.lights_setup.firmware == "installing":
                raise NotNow("the firmware is being installed")
            self.plan = self.plan._replace(spare_board=next(iter(view.boards.values())))
            self._running.close()
            try:
                restored = restore.apply(files_named(self.plan.settings))
                self.log.add(f"restored a backup; the data before it is in {restored.kept_in}")
                return restored
            finally:
                self._start()


@contextmanager
def _on_threads(table: Table, clock: Callable[[], float], rounds: dict[str, int]) -> Iterator[None]:
    threads = Threads([*table.loops.values()], clock, table.notify, rounds)
    threads.start()
    try:
        yield
    finally:
        threads.stop()
        for waited_on in (table.jobs, table.long_jobs, table.inbox, table.feed):
            waited_on.close()
        while "runner" in threads.join(_TIME_TO_STOP):  # it may be in the middle of a write to a slow card
            pass
