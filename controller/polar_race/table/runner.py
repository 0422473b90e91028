"""The one writer. `Table.step(now)` takes in what has arrived, changes the game, and publishes a view."""

import math
from collections.abc import Mapping
from concurrent.futures import Future
from random import Random

from polar_race.compass.decisions import Decision, Fault, Refused, Wind
from polar_race.compass.guide import FlickCounter
from polar_race.compass.samples import Sample
from polar_race.errors import NotNow, NotStored, PolarRaceError
from polar_race.files.calibrations import CalibrationStore
from polar_race.files.folder import DataFolder
from polar_race.files.journal.games import Sitting
from polar_race.files.preferences import PreferenceStore
from polar_race.files.settings import Preferences
from polar_race.files.stored import Notice, notice_of
from polar_race.lights.scene import Cue, CueName, Scene, Showing
from polar_race.rules.board import Board
from polar_race.rules.game import new_game
from polar_race.rules.state import Input
from polar_race.table import commands as do
from polar_race.table.controls.menu import Menu, switches
from polar_race.table.controls.presses import Debouncer
from polar_race.table.door import Door
from polar_race.table.inbox import Inbox, drain
from polar_race.table.play.current import Session
from polar_race.table.play.setup import set_up
from polar_race.table.view import Feed, View
from polar_race.table.wind.part import Compass
from polar_race.table.wind.status import WindStatus

_TABLE_THINKS = 1.0  # seconds after an animation before the table rolls for a seat
_AFTER_UNDO = 6.0  # so that there is time to take back more


class Table:
    def __init__(
        self,
        folder: DataFolder,
        boards: Mapping[str, Board],
        defaults: Preferences,
        calibrations: CalibrationStore,
        die: Random,
        now: float,
    ) -> None:
        self.inbox, self.boards = Inbox(), boards
        self._die, self._now = die, now
        self._notices: dict[str, Notice] = {}
        self._session = Session(folder, self._notify)
        self.journal = self._session.journal
        self._preferences = PreferenceStore(folder.preferences, defaults, self._notify)
        self._compass = Compass(calibrations, self.journal, self._signal)
        self._debouncer, self._menu = Debouncer(), Menu()
        self._door, self._flicks = Door(), FlickCounter()
        self._cue: Cue | None = None
        self._refusal: str | None = None
        self._not_stored: Notice | None = None  # why the last write failed, until the game next changes
        self._changed(animated=False)
        self._spins_count_from = math.inf
        self.feed = Feed(self._view())

    def step(self, now: float) -> float:
        """Returns the seconds after which it should run again, if nothing arrives."""
        self._now, self._door = now, self._door.at(now)
        for notice in drain(self.inbox.notices):
            self._notify(notice)
        try:
            self._take_samples(drain(self.inbox.samples))
        finally:  # whatever goes wrong with the compass, the die must still play
            self._take_presses()
            for command, done in drain(self.inbox.commands):
                self._answer(command, done)
            self._roll_for_handed_seat()
            self._publish()
        self.feed.needle = self._compass.needle()
        return 0.005 if self._debouncer.unsettled else 0.03 if self.inbox.watchful else 0.15

    def _take_presses(self) -> None:
        for press in self._debouncer.feed(drain(self.inbox.edges), self._now):
            self._publish()
            meaning = self._menu.press(press, self.feed.view, self._now)
            if isinstance(meaning, str):
                self._signal(meaning)
            elif meaning:
                self._try(meaning)

    def _take_samples(self, samples: list[Sample]) -> None:
        if self._door.state == "knocking" and any(map(self._flicks.feed, samples)):
            self._try(do.Answer(admit=True))
        for decision in self._compass.decide(samples, self._now, self._preferences.current):
            self._take_decision(decision)
        # A spin counts only if the compass was giving the wind from before it began.
        trusted = self._wind().reason is None
        self._spins_count_from = min(self._spins_count_from, self._now) if trusted else math.inf

    def _take_decision(self, decision: Decision) -> None:
        if isinstance(decision, Fault):
            self._signal("fault")
        if not isinstance(decision, Wind | Refused):
            return
        game = self._session.game
        if game and game.state.awaits_wind and self._wind().reason is None:
            if decision.began < max(self._since, self._spins_count_from):
                self._refuse("early", self._refusals)
            elif isinstance(decision, Refused):
                self._refuse(decision.why, self._refusals + 1)
            else:
                try:
                    self._play(decision.direction)
                except NotStored as error:
                    self._failed(error)
            self._publish()
        self._compass.keep(decision)

    def _refuse(self, why: str, refusals: int) -> None:
        self._refusal, self._refusals = why, refusals
        self._signal("spin-again")

    def _roll_for_handed_seat(self) -> None:
        sitting, scene = self._session.sitting, self.feed.view.scene
        prompt = sitting and sitting.game.state.prompt
        if not sitting or not prompt or prompt.seat not in sitting.handed or scene.game is not sitting.game:
            return
        pause = _TABLE_THINKS / scene.speed if scene.animated else _AFTER_UNDO
        last_try = self._not_stored_at + _AFTER_UNDO
        if scene.showing == "play" and self._now >= max(scene.settles_at + pause, last_try):
            self._try(do.Roll())

    def _try(self, command: do.Command) -> None:
        """For a command from the table itself, where only lights and sound can answer."""
        try:
            self._obey(command)
        except PolarRaceError as error:
            self._failed(error)

    def _failed(self, error: PolarRaceError) -> None:
        self._signal("no")
        if isinstance(error, NotStored):
            self._not_stored, self._not_stored_at = notice_of(error), self._now
            self._notify(self._not_stored)

    def _answer(self, command: do.Command, done: Future[View]) -> None:
        try:
            self._obey(command)
            self._publish()
            done.set_result(self.feed.view)
        except PolarRaceError as error:
            if isinstance(error, NotStored):
                self._failed(error)
            done.set_exception(error)
        except Exception as error:
            done.set_exception(error)  # its sender reports it, and the commands behind it still run

    def _obey(self, command: do.Command) -> None:
        session, compass = self._session, self._compass
        if command.version not in (None, session.version):
            raise NotNow("the game has moved on since you looked")
        match command:
            case do.NewGame():
                self._start(set_up(command, self.boards))
            case do.PlayAgain():
                last = session.current()
                self._start(last._replace(game=new_game(last.game.board, last.game.players, last.game.colours)))
            case do.Roll(value=value):
                self._play(value if isinstance(value, int) else self._die.randint(1, 6))
            case do.Undo():
                session.undo()
                self._changed(animated=False)
                self._signal("undo")
            case do.HandOver(seat=seat, to_table=to_table):
                handed = self._seated(seat).handed
                session.hand_over(handed | {seat} if to_table else handed - {seat})
            case do.Find(seat=seat):
                self._seated(seat)
                self._signal("find", seat)
            case do.North():
                compass.point_north()
                self._done()
            case do.Calibrate():
                compass.start_calibrating(self._now)
                self._done()
            case do.Mark():
                compass.confirm(self._now)
            case do.StopCalibrating():
                compass.attempt = compass.verdict = None
            case do.Prefer(values=values):
                self._preferences.change(values)
                self._signal("yes")
            case do.Dismiss():
                self._notices.clear()
            case do.Knock(ticket=ticket):
                self._door, self._flicks = self._door.knocked(ticket, self._now), FlickCounter()
                self._signal("knock")
            case do.Answer(admit=admit):
                self._door = self._door.answered(admit, self._now)
                self._signal("yes" if admit else "undo")

    def _start(self, sitting: Sitting) -> None:
        self._session.start(sitting)
        self._changed(animated=True)
        self._done()

    def _play(self, given: Input) -> None:
        self._session.play(given)
        self._changed(animated=True)

    def _seated(self, seat: int) -> Sitting:
        sitting = self._session.current()
        if seat >= len(sitting.game.players):
            raise NotNow("nobody sits in that seat")
        return sitting

    def _changed(self, animated: bool) -> None:
        self._since, self._animated, self._cue = self._now, animated, None
        self._refusal = None
        self._refusals = 0
        if self._not_stored:
            self._notices.pop(self._not_stored.code, None)
        self._not_stored, self._not_stored_at = None, -math.inf

    def _done(self) -> None:
        self._menu.close()
        self._signal("yes")

    def _signal(self, name: CueName, seat: int = 0) -> None:
        # However fast someone presses, the same cue does not start again so soon that it would flicker.
        if self._cue is None or (self._cue.name, self._cue.seat) != (name, seat) or self._now - self._cue.at > 0.5:
            self._cue = Cue(name, self._now, seat)

    def _notify(self, notice: Notice) -> None:
        self._notices[notice.code] = notice

    def _wind(self) -> WindStatus:
        compass = self._compass
        reason = "calibrating" if compass.attempt else compass.reason(self._now)
        if reason is None and self._preferences.current.wind_by_die:
            reason = "chosen"
        details = {"unplugged": self.inbox.sensor_problem, "calibration-failed": compass.store.trust.failed}
        return WindStatus(reason, details.get(reason or ""), self._refusal, self._refusals)

    def _publish(self) -> None:
        self.feed.publish(self._view())

    def _view(self) -> View:
        session, compass, preferences = self._session, self._compass, self._preferences.current
        progress = compass.attempt.progress() if compass.attempt else None
        wind, game = self._wind(), session.game
        mode = self._menu.mode(game is not None, self._door.state == "knocking", progress, self._now)
        scene = Scene(
            board=game.board if game else next(iter(self.boards.values())),
            game=game,
            since=self._since,
            animated=self._animated,
            task=wind.ask(game),
            showing=Showing(mode),
            knocking=self._door.state == "knocking",
            step=(len(progress.taken) if progress.next_mark else min(progress.flicks, 6)) if progress else 0,
            switches=switches(preferences) if mode == "menu" else (),
            cue=self._cue,
            brightness=preferences.brightness,
            speed=preferences.speed,
            mute=preferences.mute,
        )
        return View(
            version=session.version,
            sitting=session.sitting,
            wind=wind,
            calibration=compass.store.calibration,
            calibrating=progress,
            verdict=compass.verdict,
            tally=compass.tally,
            preferences=preferences,
            lights=self.inbox.lights,
            notices=tuple(self._notices.values()),
            door=self._door,
            scene=scene,
        )
