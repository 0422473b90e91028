"""Puts a table together: its stores, its parts, its runner and its loops."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from random import Random
from typing import NamedTuple

from polar_race.devices.panel import Panel
from polar_race.errors import PolarRaceError
from polar_race.files.calibrations import CalibrationStore
from polar_race.files.folder import DataFolder
from polar_race.files.journal.games import Journal
from polar_race.files.key import Key
from polar_race.files.notices import Code, Notice, Notify
from polar_race.files.preferences import PreferenceStore
from polar_race.files.settings import Settings
from polar_race.files.shelf import Shelf
from polar_race.lights.scene import Scene
from polar_race.table import loops
from polar_race.table.choices import Choices
from polar_race.table.controls.part import Controls
from polar_race.table.controls.presses import Edge
from polar_race.table.cues import Cues
from polar_race.table.inbox import Inbox
from polar_race.table.jobs import Jobs
from polar_race.table.joining import Joining
from polar_race.table.lighting import Lighting
from polar_race.table.notices import Notices
from polar_race.table.play.boards import Boards
from polar_race.table.play.current import CurrentGame
from polar_race.table.play.part import Play
from polar_race.table.runner import Runner
from polar_race.table.saving import Saving
from polar_race.table.threads import Loop
from polar_race.table.view import Feed, View
from polar_race.table.wind.check import WindCheck
from polar_race.table.wind.compass import Compass
from polar_race.table.wind.hearing import Hearing
from polar_race.table.wind.north import Correcting
from polar_race.table.wind.part import WindCompass
from polar_race.table.wind.recorder import Recorder
from polar_race.table.wind.wizard import Wizard
from polar_race.workshop.hardware import Hardware


class Table(NamedTuple):
    """What other threads may hold of a running table."""

    inbox: Inbox
    feed: Feed
    journal: Journal  # for past games
    key: Key
    jobs: Jobs
    lighting: Lighting
    recorder: Recorder  # on the runner's thread alone, through `inbox.call`
    notify: Notify
    loops: dict[str, Loop]  # to be run on threads, or in turn in virtual time


@contextmanager
def assemble(
    folder: DataFolder,
    settings: Settings,
    hardware: Hardware,
    clock: Callable[[], float],
    die: Random,
    given_key: str | None = None,
) -> Iterator[Table]:
    inbox, notices, cues = Inbox(), Notices(), Cues(clock)
    jobs = Jobs(inbox.call)
    boards = Boards(Shelf.first(settings.table.board, folder.boards), jobs, notices, clock())
    feed = Feed(View(Scene(boards.own)))
    with ExitStack() as closing:
        key = Key(folder.key, notices.add, given_key)
        preferences = PreferenceStore(folder.preferences, settings.play, notices.add)
        calibrations = CalibrationStore(folder, notices.add)
        if hardware.rig and (calibrations.calibration is None or hardware.rig.rebuilt) and not calibrations.shut_file:
            calibrations.adopt(hardware.rig.calibration())
        current = CurrentGame(folder, jobs, notices.add, notices.withdraw)
        closing.callback(current.journal.close)

        play = Play(current, boards, die, cues, clock)
        compass, hearing = Compass(calibrations, jobs), Hearing()
        wizard = Wizard(compass, hearing, jobs, cues)
        wind = WindCompass(compass, wizard, hearing, preferences, current.journal, inbox, feed, cues)
        at_the_compass = [wind, wizard, Correcting(compass, cues), WindCheck(compass, current)]
        joining = Joining(key, cues)
        controls = Controls(inbox, play, wind, joining, preferences, cues)
        lighting = Lighting(hardware.output, feed, notices)
        saving = Saving([calibrations, current, key])
        # Each part ticks, and adds to the view, after those that it reads.
        parts = [Choices(preferences, cues), boards, play, *at_the_compass, joining, controls]
        parts += [lighting, notices, saving, cues]
        runner = Runner(parts, inbox, feed)
        for close in (saving.save, current.hurry_spins, runner.close, lighting.close):
            closing.callback(close)

        sampler = loops.Sampler(hardware.sensor, feed, inbox, clock)
        running = [
            Loop("sampler", Code.LOOP_SAMPLER, sampler.step),
            Loop("runner", Code.LOOP_RUNNER, runner.step, inbox.wait),
            Loop("jobs", Code.LOOP_JOBS, jobs.step, jobs.wait),
            _watching("lights", Code.LOOP_LIGHTS, lighting.step, feed),
        ]
        try:
            panel = Panel(lambda button, down: inbox.edge(Edge(clock(), button, down)), hardware.pin_factory)
        except PolarRaceError:
            notices.add(Notice(Code.PANEL))
        else:
            closing.callback(panel.close)
            running.append(_watching("sound", Code.LOOP_SOUND, partial(loops.sound, panel, feed), feed))
        # So that the first view that anyone sees already knows whether there is a sensor.
        # The sampler's first step only sets the chip up.
        for step in (sampler.step, sampler.step, runner.step):
            step(clock())

        def notify(notice: Notice) -> None:
            inbox.call(partial(notices.add, notice))

        by_name = {loop.name: loop for loop in running}
        yield Table(inbox, feed, current.journal, key, jobs, lighting, compass.recorder, notify, by_name)


def _watching(name: str, failure: Code, step: Callable[[float], float], feed: Feed) -> Loop:
    """A loop that also runs as soon as the view changes."""
    seen = feed.view

    def look(now: float) -> float:
        nonlocal seen
        seen = feed.view
        return step(now)

    return Loop(name, failure, look, lambda seconds: feed.wait(seen, seconds))
