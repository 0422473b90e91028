"""When the hotspot opens and closes, and who may see what. `make system-test` has the real NetworkManager."""

import re

import pytest

from polar_race.radio import Link, Network, RadioFailed, RadioState, Security
from polar_race.table.wifi.demand import UNUSED_FOR
from polar_race.table.wifi.manager import WifiManager
from tests.support.radios import HOME, Air
from tests.support.tables import SimulatedTable
from tests.support.wifi_tables import WifiTable


@pytest.fixture
def table(tmp_path):
    with WifiTable(tmp_path, knows_home=False) as table:
        yield table


@pytest.fixture
def air(table):
    return table.air


def test_the_hotspot_opens_after_a_minute_with_a_password_of_its_own_that_lasts(table, air, tmp_path):
    assert table.until(Link.HOTSPOT, 70) >= 59
    table.restart()
    assert air.opened == [(table.table.hotspot.name, table.table.hotspot.password)]
    with SimulatedTable(tmp_path / "other", wifi=WifiManager(Air())) as other:
        assert other.table.hotspot.password != table.table.hotspot.password


@pytest.mark.parametrize(
    "sight",
    [
        RadioState(Link.JOINED, HOME.ssid),
        RadioState(Link.IDLE, wired=True),
        RadioState(Link.OFF),
        RadioState(Link.ABSENT),
    ],
)
def test_it_never_opens_over_a_network_or_with_no_radio(table, air, sight):
    air.sight = sight
    table.run(150)
    assert air.opened == []
    assert table.health()["network"]["status"] == ("warn" if sight.link in (Link.OFF, Link.ABSENT) else "ok")


def test_an_unused_hotspot_closes_for_a_look_if_there_is_a_network_to_look_for(table, air):
    table.until(Link.HOTSPOT, 70)
    table.run(UNUSED_FOR + 20)
    assert len(air.opened) == 1, "it knows no network to look for"
    air.known = {b"another": "password"}
    table.until(Link.IDLE, 6)
    table.until(Link.HOTSPOT, 36)
    air.known[HOME.ssid] = "right horse"
    assert table.until(Link.JOINED, UNUSED_FOR + 20) > UNUSED_FOR


def test_a_wrong_password_brings_it_back_and_the_right_one_is_remembered(table, air):
    table.until(Link.HOTSPOT, 70)
    table.run(6)
    assert "&lt;b&gt;Дом" in table.get("/workshop/wifi").text
    table.command("join_wifi", ssid=HOME.ssid.hex(), password="wrong horse")
    assert table.post("/api/actions", type="join_wifi", name="x").status_code == 409
    table.run(20)
    assert air.sight.link == Link.HOTSPOT
    assert air.known == {}
    assert "could not join" in table.get("/workshop/wifi").text
    table.command("join_wifi", name=HOME.name, password="right horse")
    table.run(100)
    assert air.sight.link == Link.JOINED
    assert air.known == {HOME.ssid: "right horse"}
    assert not re.search("horse|Дом", table.host.log.text() + repr(table.view).replace(repr(HOME), ""))


def test_an_attempt_that_never_ends_is_given_up_after_a_minute(table, air):
    air.looks_to_join = 1000
    table.run(6)
    table.command("join_wifi", name=HOME.name, password="right horse")
    table.run(55)
    assert table.view.wifi.trying == HOME
    table.run(15)
    assert table.view.wifi.failed == HOME


def test_a_network_that_could_not_be_stored_is_shown_and_tried_again(table, air):
    def refuse():
        raise RadioFailed("NetworkManager refused")

    air.remember = refuse
    table.run(6)
    table.command("join_wifi", name=HOME.name, password="right horse")
    table.run(30)
    assert "would forget it" in table.get("/workshop/wifi").text
    assert table.health()["network"]["status"] == "fail"
    del air.remember
    table.run(6)
    assert air.known == {HOME.ssid: "right horse"}
    assert table.health()["network"]["status"] == "ok"


def test_what_cannot_work_is_refused_while_the_phone_can_still_hear(table, air):
    air.near[Network(b"office\xff\x1b", Security.OTHER, 50)] = ""
    table.run(6)
    for fields, words in [
        ({"ssid": HOME.ssid.hex(), "password": "tiny"}, "8 to 63"),
        ({"name": "unseen", "password": "new\nline here"}, "8 to 63"),
        ({"name": "я" * 17}, "32"),
        ({"ssid": b"office\xff\x1b".hex(), "password": "long enough"}, "password alone"),
        ({"ssid": "zz", "password": "long enough"}, "ssid"),
    ]:
        response = table.post("/api/actions", type="join_wifi", **fields)
        assert response.status_code == 400
        assert words in response.text
        assert fields.get("password", "?!") not in response.text
    assert "office\ufffd\ufffd" in table.get("/workshop/wifi").text


def test_a_refusal_is_shown_and_tried_again(table, air):
    def refuse(*_):
        raise RadioFailed("the table may not change the Wi-Fi: run the installer again")

    air.open_hotspot = refuse
    table.run(70)
    assert "run the installer again" in table.health()["network"]["says"]
    del air.open_hotspot
    table.until(Link.HOTSPOT, 36)


def test_no_watcher_sees_the_password_or_the_networks_not_even_one_who_has_just_been_shut_out(table, air):
    table.run(6)
    secrets = (table.table.hotspot.password, "Дом")
    owner = table.phone()
    guest = table.phone()
    stream = guest.get("/api/events?screen=wifi").response
    first = next(stream)
    assert all(word.encode() in first for word in secrets)
    owner.post("/api/key")
    air.near[Network("Дом 2".encode(), Security.OPEN, 9)] = ""
    table.run(6)
    seen = [
        next(stream).decode(),
        *(guest.get(path).text for path in ("/workshop/wifi", "/api/page?screen=wifi", "/api/state", "/")),
    ]
    assert [word for word in secrets if word in "".join(seen)] == []
