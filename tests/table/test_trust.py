"""Whatever happens to the magnet, a wrong wind is played only if the table cannot have known, and then it asks."""

import tempfile
from contextlib import nullcontext
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from polar_race.compass.geometry import direction_at
from polar_race.compass.trust import Event, Trust, after
from polar_race.rules.winds import DIRECTIONS
from polar_race.table.commands import Mark
from polar_race.table.part import Sender
from tests.support.disks import full_disk
from tests.support.tables import TO_THE_ROSE, SimulatedTable

OUT_OF_ORDER = ["N", "E", "NE", *DIRECTIONS[3:]]


class Cottage(SimulatedTable):
    """A table whose hardware stays as it was left when the table is switched off. Each step is a method."""

    magnet_on, slip, plugged, full = True, 0, True, False
    seen = unseen = False  # the magnet has turned since a person last showed north: before the table's eyes, or not

    def before_start(self, devices):
        field = devices.rig.compass.field
        field.magnet_on, field.magnet_slip, devices.rig.compass.bus.plugged = self.magnet_on, self.slip, self.plugged

    def take(self, step):
        self.held |= {"lights", "sound"}
        with full_disk() if self.full else nullcontext():
            getattr(self, step)()
            self.run(0.2)
        self.seen |= self.plugged and not self.magnet_on
        assert not self.seen or self.view.wind.source == "die"

    def drop(self):
        self.magnet_on = self.rig.compass.field.magnet_on = False

    def glue(self):
        if not self.magnet_on:
            self.magnet_on, self.slip, self.unseen = True, (self.slip + 110) % 360, True
            self.before_start(self.devices)
            self.run(0.6)

    def blink(self):
        self.drop()
        self.run(0.1)
        self.seen |= self.plugged
        self.glue()

    def unplug(self):
        self.plugged = self.rig.compass.bus.plugged = False
        self.run(0.3)

    def plug(self):
        self.plugged = True
        self.do("mend", part="sensor")
        self.run(1.2)

    def glue_while_off(self):
        self.magnet_on, self.slip, self.unseen = True, (self.slip + 110) % 360, True
        self.restart()

    def pull_the_plug(self):
        with full_disk():  # so that nothing more is saved on the way out
            self.stop()
        self.start()

    def fill_disk(self):
        self.full = True

    def free_disk(self):
        self.full = False

    def north(self):
        self.do("point", direction="N")
        if self.post(type="north").status_code == 200:
            self.seen = self.unseen = False

    def north_at_east_and_back(self):
        self.do("point", direction="E")
        if self.post(type="north").status_code == 200:
            self.post(type="undo_north")

    def fail_early(self):
        if self.post(type="calibrate").status_code == 200:
            self.run(2.1)
            self.post(type="mark")

    def fail_at_the_marks(self):
        self.calibration(OUT_OF_ORDER)

    def calibration(self, marks=DIRECTIONS):
        if self.plugged and self.magnet_on:
            self.calibrate(marks)
            if self.state["verdict"] == "passed":
                self.seen = self.unseen = False

    def wind(self):
        """A person who is asked answers truly."""
        if self.full:
            return
        self.begin(TO_THE_ROSE)
        angle = self.flick(4)
        if last := self.state["last_wind"]:
            right = last["direction"] == direction_at(angle)
            assert right or (self.unseen and not self.seen and last["asks"])
            self.act("right_wind" if right else "wrong_wind")
            self.seen, self.unseen = not right, self.unseen and not right


STEPS = ["drop", "glue", "blink", "unplug", "plug", "glue_while_off", "restart", "pull_the_plug", "fill_disk"]
STEPS += ["free_disk", "north", "north_at_east_and_back", "fail_early", "fail_at_the_marks", "calibration", "wind"]


@settings(max_examples=20)
@given(st.lists(st.sampled_from(STEPS), min_size=3, max_size=9))
@example(["fail_at_the_marks", "blink", "fail_early"])
@example(["fill_disk", "north", "blink", "pull_the_plug"])
@example(["unplug", "blink", "plug"])
@example(["wind", "glue_while_off"])
@example(["blink", "fill_disk", "calibration", "pull_the_plug"])
@example(["blink", "north_at_east_and_back", "restart"])
def test_no_sequence_ends_in_a_wrong_wind_that_the_table_could_have_known_of(steps):
    with tempfile.TemporaryDirectory() as root, Cottage(Path(root)) as table:
        for step in [*steps, "free_disk", "plug", "glue", "wind"]:
            table.take(step)


def test_only_a_person_ever_lessens_a_doubt():
    order = list(Trust)
    lessen = {event for event in Event for trust in Trust if order.index(after(trust, event)) < order.index(trust)}
    assert lessen == {Event.CONFIRMED, Event.NORTH, Event.CALIBRATED}


def test_a_magnet_that_comes_off_among_the_marks_fails_the_calibration(tmp_path):
    with Cottage(tmp_path) as table:
        table.calibrate(DIRECTIONS[:3])
        table.blink()
        for direction in DIRECTIONS[3:]:
            table.do("point", direction=direction)
            table.act("mark")
        assert (table.state["verdict"], table.state["wind_source"]) == ("magnet-off", "die")


def test_a_magnet_that_comes_off_during_the_last_fit_needs_north(tmp_path):
    with Cottage(tmp_path) as table:
        table.calibrate(DIRECTIONS[:-1])
        table.do("point", direction="NW")
        table.held.add("jobs")
        table.table.inbox.submit(Mark(), Sender.BUTTONS)
        table.blink()
        table.held.clear()
        table.run(1)
        assert (table.state["verdict"], table.state["wind"]["reason"]) == ("passed", "needs-north")


@pytest.mark.parametrize("gap", ["restart", "unplug", "pause"])
def test_the_first_wind_after_a_gap_asks_until_someone_answers(table, gap):
    def asks():
        table.begin(TO_THE_ROSE)
        table.spin_for_wind()
        assert table.state["notices"] == []
        return "Is the arrow really on" in table.client.get("/").text

    assert asks()
    table.act("right_wind")
    assert not asks()
    if gap == "unplug":
        for act in ("break", "mend"):
            table.do(act, part="sensor")
            table.run(2)
    else:
        table.restart() if gap == "restart" else table.pause(3)
    table.run(0.1)
    table.act("right_wind")  # of a wind from before the gap, so it proves nothing
    assert (asks(), asks()) == (True, True)


@pytest.mark.parametrize("later", range(3))
def test_a_wrong_wind_is_taken_back_with_what_followed_and_leads_to_north(table, later):
    table.begin(TO_THE_ROSE)
    table.spin_for_wind()
    for _ in range(later):
        table.act("roll", value=1)
    state = table.act("wrong_wind", version=table.state["version"])
    assert (state["inputs"], state["wind"]["reason"], state["last_wind"]) == (TO_THE_ROSE, "needs-north", None)
    assert table.post(type="wrong_wind").status_code == 409
    table.restart()
    assert (table.state["inputs"], table.state["wind"]["reason"]) == (TO_THE_ROSE, "needs-north")
