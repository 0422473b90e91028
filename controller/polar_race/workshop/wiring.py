"""Puts a table together: its devices, its runner and the loops between them."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from polar_race.devices.panel import Panel
from polar_race.errors import NotStored, PolarRaceError
from polar_race.files.boards import built_in, load_board
from polar_race.files.calibrations import CalibrationStore
from polar_race.files.folder import DataFolder
from polar_race.files.permissions import is_shut
from polar_race.files.settings import Settings
from polar_race.files.stored import Notice, Notify
from polar_race.rules.board import Board
from polar_race.table import loops
from polar_race.table.controls.presses import Edge
from polar_race.table.runner import Table
from polar_race.table.threads import Loop
from polar_race.table.view import Feed
from polar_race.workshop.hardware import Hardware


class Machine(NamedTuple):
    table: Table
    loops: list[Loop]  # to be run on threads, or in turn in virtual time


@contextmanager
def assemble(
    folder: DataFolder, settings: Settings, hardware: Hardware, clock: Callable[[], float], die: Random
) -> Iterator[Machine]:
    notices: list[Notice] = []
    boards = _boards(settings.table.board, folder, notices.append)
    store = CalibrationStore(folder, notices.append)
    if hardware.rig and (store.calibration is None or hardware.rig.rebuilt):
        with suppress(NotStored):
            store.adopt(hardware.rig.calibration())
    with ExitStack() as closing:
        table = Table(folder, boards, settings.play, store, die, clock())
        inbox, feed = table.inbox, table.feed
        closing.callback(table.journal.close)
        inbox.notices.extend(notices)
        sampler = Loop("sampler", loops.Sampler(hardware.sensor, feed, inbox, clock).step)
        runner = Loop("runner", table.step, inbox.wait)
        running = [sampler, runner]
        if lights := hardware.lights:
            closing.callback(lights.close)
            step = partial(loops.light, lights, hardware.layout, settings.lights.milliamps, feed, inbox)
            running.append(_watching("lights", step, feed))
        try:
            panel = Panel(lambda button, down: inbox.edge(Edge(clock(), button, down)), hardware.pin_factory)
        except PolarRaceError:
            inbox.notices.append(Notice("panel"))
        else:
            closing.callback(panel.close)
            running.append(_watching("sound", partial(loops.sound, panel, feed), feed))
        # So that the first view that anyone sees already knows whether there is a sensor.
        # The sampler's first step only sets the chip up.
        for loop in (sampler, sampler, runner):
            loop.step(clock())
        yield Machine(table, running)


def _watching(name: str, step: Callable[[float], float], feed: Feed) -> Loop:
    """A loop that also runs as soon as the view changes."""
    seen = feed.view

    def look(now: float) -> float:
        nonlocal seen
        seen = feed.view
        return step(now)

    return Loop(name, look, lambda seconds: feed.wait(seen, seconds))


def _boards(chosen: str, folder: DataFolder, notify: Notify) -> dict[str, Board]:
    """The chosen one first, then the built-in ones, then those in the data folder."""
    boards = {chosen if chosen in built_in("board") else Path(chosen).name: load_board(chosen)}
    for name in built_in("board"):
        if name not in boards:
            boards[name] = load_board(name)
    if is_shut(folder.boards):
        notify(Notice("not-allowed", folder.boards.name))
    for path in sorted(folder.boards.glob("*.toml")):
        try:
            boards.setdefault(path.name, load_board(str(path)))
        except PolarRaceError as error:
            notify(Notice("board", str(error).removeprefix(f"{folder.boards}/")))
    return boards
