"""What a press means, so that the table can be set up and played with no phone."""

from typing import Literal

from polar_race.files.settings import Preferences
from polar_race.lights.scene import CueName
from polar_race.lights.scene import Showing as Mode
from polar_race.rules.game import COLOURS
from polar_race.table import commands as do
from polar_race.table.controls.presses import UNDO, Press
from polar_race.table.view import View
from polar_race.table.wind.calibrating import Progress

_SWITCHES = {2: "table_rolls", 3: "wind_by_die", 4: "mute"}  # the menu's choices that turn a setting on or off
_CLOSES_AFTER = 30.0  # seconds


class Menu:
    def __init__(self) -> None:
        self._open: Literal["menu", "setup", "north"] | None = None
        self._touched_at = 0.0
        self._choosing: set[int] = set()  # pips that went down in set-up. The winning roll is not among them.

    def mode(self, playing: bool, knocking: bool, progress: Progress | None, now: float) -> Mode:
        if now - self._touched_at > _CLOSES_AFTER:
            self._open = None
        if progress:
            return "marks" if progress.next_mark else "flicks"
        return self._open or ("play" if playing else "setup")

    def close(self) -> None:
        self._open = None

    def press(self, press: Press, view: View, now: float) -> do.Command | CueName | None:
        mode, self._touched_at = "knock" if view.scene.knocking else view.scene.showing, now
        if press.button == UNDO:
            return self._undo_button(press, mode)
        if press.kind != "down":
            chosen = press.button in self._choosing
            self._choosing.discard(press.button)
            if not chosen:
                return None
            return _new_game(press.button) if press.kind == "hold" else "no"
        match mode:
            case "knock":
                return do.Answer(admit=True)
            case "flicks" | "marks":
                return do.Mark()
            case "north":
                return do.North()
            case "menu":
                return self._choose(press.button, view)
        if mode == "setup" or view.game is None or view.game.state.prompt is None:
            self._choosing.add(press.button)
            return None
        if view.game.state.awaits_wind and not view.wind.takes_die:
            return "spin"
        return do.Roll() if view.preferences.table_rolls else do.Roll(press.button)

    def _undo_button(self, press: Press, mode: Mode) -> do.Command | CueName | None:
        if press.kind == "down":
            return None
        if mode == "knock":
            return do.Answer(admit=False)
        if mode in ("flicks", "marks"):
            return do.StopCalibrating()
        if press.kind == "hold":
            self._open = "menu"
            return "yes"
        if self._open:
            self._open = None
            return "undo"
        return do.Undo()

    def _choose(self, pips: int, view: View) -> do.Command | CueName:
        if name := _SWITCHES.get(pips):
            return do.Prefer({name: not getattr(view.preferences, name)})
        if pips == 6:
            return do.Calibrate()
        self._open = "setup" if pips == 1 else "north"
        return "yes"


def switches(preferences: Preferences) -> tuple[bool, ...]:
    return tuple(pips in _SWITCHES and getattr(preferences, _SWITCHES[pips]) for pips in range(1, 7))


def _new_game(pips: int) -> do.Command:
    return do.PlayAgain() if pips == 1 else do.NewGame([colour.title() for colour in COLOURS[:pips]])
