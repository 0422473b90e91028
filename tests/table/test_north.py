"""North, and which way round east and west are."""

import pytest

from polar_race.rules.winds import DIRECTIONS
from tests.support.disks import full_disk
from tests.support.tables import TO_THE_ROSE

ANTICLOCKWISE = ["N", *DIRECTIONS[:0:-1]]


def needle_with_arrow_on(table, direction):
    table.do("point", direction=direction)
    return DIRECTIONS[table.table.feed.needle.sector]


def point_at(table, degrees):
    with table.rig.compass.spinner() as spinner:
        spinner.point(degrees)
    table.run(1.2)


def test_a_large_change_is_asked_about_told_and_taken_back(table):
    before = table.view.calibration
    table.do("point", direction="E")
    table.act("north", turn=0)
    assert table.view.calibration is before
    assert "turns every wind by 90°" in table.client.get("/compass").text
    table.do("point", direction="S")
    table.act("north", turn=90)  # the arrow has moved since the question
    assert (table.view.calibration is before, abs(table.view.correction.turn)) == (True, 180)
    for _ in range(2):
        table.act("north")
    assert "has turned by 180°" in table.client.get("/compass").text
    table.act("undo_north")
    assert table.post(type="undo_north").status_code == 409
    table.restart()
    assert (table.view.calibration, table.state["wind_source"]) == (before, "compass")


def test_north_cannot_be_taken_back_once_the_magnet_has_been_off(table):
    table.do("point", direction="E")
    table.act("north")
    for act in ("break", "mend"):
        table.do(act, part="magnet")
        table.run(1)
    assert (table.post(type="undo_north").status_code, table.state["wind"]["reason"]) == (409, "needs-north")


@pytest.mark.parametrize("action", ["north", "undo_north", "mirror"])
def test_a_correction_that_the_disk_refuses_leaves_the_wind_to_the_die(table, action):
    table.do("point", direction="W")
    if action == "undo_north":
        table.act("north")
    with full_disk():
        assert table.post(type=action).status_code == 507
    assert table.state["wind_source"] == "die"


@pytest.mark.parametrize(("off", "grade"), [(0, "excellent"), (-1.5, "excellent"), (2.5, "good"), (8, "fair")])
def test_an_arrow_that_was_only_lifted_off_keeps_a_good_grade(table, off, grade):
    field = table.rig.compass.field
    for field.magnet_on in (False, True):
        table.run(1)
    point_at(table, off)
    table.act("north")
    table.flick(6)
    assert table.state["calibration"]["grade"] == grade


def test_a_phone_beside_the_compass_does_not_make_north_look_turned(table):
    table.rig.compass.field.nearby = (60, 50, 0)
    point_at(table, 0)
    table.act("north")
    table.flick(6)
    assert table.state["calibration"]["grade"] == "excellent"


def test_north_by_the_peg_is_good_whatever_the_turn_and_the_tally_survives_the_refit(table):
    table.flick(4)
    table.rig.compass.field.magnet_slip = 130
    table.do("point", direction="N")
    curve = table.view.calibration.curve
    table.act("north", peg=True)
    table.begin(TO_THE_ROSE)
    table.flick(7)
    table.restart()
    assert (table.view.calibration.curve == curve, table.view.tally.spins) == (False, 2)
    assert table.state["calibration"]["grade"] == "good"


@pytest.mark.parametrize(("clockwise", "east"), [(False, "E"), (True, "W")])
def test_marks_that_go_the_other_way_replace_nothing_until_someone_answers(table, clockwise, east):
    stored = table.folder.calibration.read_bytes()
    table.calibrate(ANTICLOCKWISE)
    assert (table.state["verdict"], table.state["wind_source"]) == ("anticlockwise", "die")
    assert table.folder.calibration.read_bytes() == stored
    assert "Which way did you go?" in table.client.get("/compass").text
    assert table.act("marks_went", clockwise=clockwise)["verdict"] == "passed"
    assert (needle_with_arrow_on(table, "N"), needle_with_arrow_on(table, "E")) == ("N", east)
    assert table.post(type="marks_went", clockwise=not clockwise).status_code == 409


def test_the_check_at_east_mirrors_once_and_only_if_it_should(table):
    table.do("break", part="clearance")
    table.calibrate(ANTICLOCKWISE)
    table.act("marks_went", clockwise=True)
    table.do("point", direction="N")
    assert table.post(type="mirror").status_code == 409
    table.do("point", direction="E")
    table.act("mirror")
    table.run(0.5)
    assert table.post(type="mirror").status_code == 409
    assert "rubs near NE" in table.client.get("/compass").text
    table.restart()
    assert [needle_with_arrow_on(table, direction) for direction in DIRECTIONS] == list(DIRECTIONS)
