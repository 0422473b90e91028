"""What the first release called public is still there. Add to these lists at each release, and never take away."""

import json

import pytest

from polar_race.files.settings import Settings
from polar_race.lights.layout import Layout
from tests.docs.test_docs import commands
from tests.support.tables import BEARER, FOUR, KEY

AT_A_TABLE = "--data --settings --virtual"
COMMANDS = {
    "play": f"--host --port --board --key --show-key {AT_A_TABLE}",
    "join": AT_A_TABLE,
    "replay": "--json --language",
    "board check": "--players --games --seed --json",
    "board show": "",
    "compass calibrate": f"--trace --out --quick {AT_A_TABLE}",
    "compass read": f"--trace --calibration --seconds --json {AT_A_TABLE}",
    "compass record": f"--marks --seconds {AT_A_TABLE}",
    "compass report": f"--out --language {AT_A_TABLE}",
    "firmware install": f"--port {AT_A_TABLE}",
    "doctor": f"--pixels --buttons {AT_A_TABLE}",
    "print": f"--board --paper --out --font --language {AT_A_TABLE}",
    "settings": "",
}
ADDED_IN_0_2 = {
    "play": "--wifi --last-good",
    "compass calibrate": "--json",
    "print": "--card",
    "backup": AT_A_TABLE,
    "restore": AT_A_TABLE,
}
THREADING = "ring_order direction first_pixel colour_order skip seat_lamps wind_lamps"
SETTINGS = {
    "table": "host port data board",
    "play": "mute brightness speed gentle touch_check wind_by_die table_rolls",
    "lights": f"driver port baud milliamps layout {THREADING}",
}
LAYOUT = f"format pixels size rings outer_ring {THREADING}"
STATE = {
    "": "version game game_id players colours inputs handed wind_source verdict notices",
    "game": "phase positions out winner waiting",
    "wind": "reason detail refusal refusals takes_die",
    "calibration": "grade error",
    "calibrating": "flicks next_mark",
    "lights": "connected problem",
    "settings": SETTINGS["play"],
}


def lacks(found, wanted):
    return set(wanted.split()) - set(found)


@pytest.mark.parametrize("released", [COMMANDS, ADDED_IN_0_2], ids=["0.1", "0.2"])
def test_commands_and_flags(released):
    offered = dict(commands())
    assert [name for name, flags in released.items() if lacks(offered[name], flags)] == []


def test_the_fields_of_settings_layouts_and_json_lines(run):
    for section, keys in SETTINGS.items():
        assert not lacks(getattr(Settings(), section).__struct_fields__, keys)
    assert not lacks(Layout.__struct_fields__, LAYOUT)
    figures = json.loads(run("board", "check", "--games", 3, "--json").stdout)
    assert not lacks(figures, "games unfinished sure_to_end rolls_median rolls_most spins_median rare_spaces wins")
    assert not lacks(
        run("print", "--help").stdout.replace("|", " ").replace("[", " ").replace("]", " ").split(),
        "board compass rules join",
    )


def test_every_action_with_every_field_and_the_state(table):
    table.do("point", direction="N")
    for kind, fields in [
        ("north", {}),
        (
            "new_game",
            {"players": FOUR[:2], "colours": ["green", "red"], "daemons": ["a", ""], "board": "dash", "handed": [0]},
        ),
        ("play_again", {}),
        ("roll", {"value": 3}),
        ("roll", {}),
        ("undo", {}),
        ("hand_over", {"seat": 0, "to_table": False}),
        ("find", {"seat": 1}),
        ("settings", {"values": {"mute": True}}),
        ("dismiss", {}),
        ("calibrate", {}),
    ]:
        state = table.act(kind, version=table.state["version"], **fields)
    assert [part for part, keys in STATE.items() if lacks(state.get(part, state), keys)] == []
    assert table.post(type="mark").status_code in (200, 409)
    assert table.act("stop_calibrating")["inputs"] == [3]


def test_routes(table):
    table.begin()
    for part in ("sensor", "magnet", "lights"):
        assert table.do("break", part=part)["broken"] == [part]
        table.do("mend", part=part)
    table.do("button", button=0, down=False)
    assert not lacks(table.do("flick"), "arrow spinning pixels broken tones")
    assert not lacks(table.client.get("/games/1.json").json, "format board players inputs rules colours")
    assert [table.client.get(path).status_code for path in ("/", "/api/virtual", f"/join?key={KEY}")] == [200, 200, 303]
    assert b"event: needle" in next(table.client.get("/api/events").response)
    routes = {(method, rule.rule) for rule in table.app.url_map.iter_rules() for method in rule.methods}
    added_in_0_2 = {("GET", f"/api/{name}") for name in ("health", "report", "backup")} | {("POST", "/api/restore")}
    assert added_in_0_2 | {(method, "/api/boards/<name>") for method in ("GET", "PUT", "DELETE")} <= routes
    assert not lacks(table.client.get("/api/health", headers=BEARER).json["checks"][0], "part status says")
