"""An owner with only a phone takes the table to a cottage, brings it home, restores a backup and makes a typo."""

import html
import json
import re

import pytest

from polar_race.table.wifi.demand import UNUSED_FOR
from tests.system.host.air import Phone, Router
from tests.system.host.cards import new_card
from tests.system.host.guest import Guest
from tests.system.host.table import DATA, Table

INSTALL = "sudo polar-race/hardware/install.sh"
SETTINGS = "/etc/polar-race/settings.toml"
AWAY = "http://10.42.0.1:8080"
NETWORK = "<b>Дом</b> $(id); \"x'"
PASSWORD = "right horse; $(battery)"
WRONG = "wrong horse battery"


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    with Guest(tmp_path_factory.mktemp("anywhere"), new_card()) as guest:
        table = Table(guest)
        table.phone = Phone(guest)
        table.router = Router(guest)
        table.switch_on()
        table.unplug_the_pico()
        guest.call("set_part", "plugged", 0)  # nor is the sensor needed, until the next boot plugs both in again
        guest.run("cp -r /bench/project polar-race && mkdir -p polar-race/.git/objects polar-race/.git/refs", "pi")
        guest.run("echo 0123abcdef0123abcdef0123abcdef0123abcdef >polar-race/.git/HEAD", "pi")
        yield table


def connection(table):
    """The name of the one that the Pi's radio is on."""
    said = table.guest.run("nmcli --terse --fields STATE,CONNECTION device | grep -v ':lo$' | head -n 1")
    return said.removeprefix("connected:") if said.startswith("connected:") else ""


def until_hotspot(table, seconds=120, every=3):
    began = table.guest.call("now")
    table.guest.until("the hotspot", lambda: connection(table) == "polar-race-hotspot", seconds, every)
    return table.guest.call("now") - began


def hotspot(table):
    kept = json.loads(table.guest.run(f"cat {DATA}/hotspot.json"))
    return kept["name"], kept["password"]


def pick(table, base, password):
    action = {"type": "join_wifi", "ssid": NETWORK.encode().hex(), "password": password}
    assert table.phone.open(f"{base}/api/actions", action)[0] == 200


def test_the_installer_shows_the_hotspots_password_and_the_service_has_no_privilege(table):
    guest = table.guest
    table.router.switch_on(NETWORK, PASSWORD)
    said = guest.run(f"script --quiet --return --command '{INSTALL}' /dev/null", "pi")
    assert all(words in said for words in hotspot(table)), said
    assert hotspot(table)[1] not in guest.run("polar-race join", "pi"), "that is no terminal"
    status = guest.run(f"cat /proc/{table.service('MainPID')}/status")
    assert re.findall(r"Cap(?:Prm|Eff|Amb):\s*(\w+)", status) == ["0" * 16] * 3
    rights = guest.run("runuser --user polar-race -- nmcli --terse general permissions")
    allowed = {"network-control", "settings.modify.system", "wifi.scan", "wifi.share.protected"}
    assert set(re.findall(r"NetworkManager\.(\S+):yes", rights)) == allowed


def test_with_no_known_wifi_it_opens_a_hotspot_whose_bare_address_leads_to_the_page(table, record_property):
    until_hotspot(table)
    seconds = table.guest.call("now") - int(table.service("ActiveEnterTimestampMonotonic")) / 1e6
    record_property("Service start to hotspot", f"{seconds:.0f} s")
    name, _ = hotspot(table)
    ours = table.guest.until("a scan that finds the hotspot", lambda: table.phone.sees(name), every=1)
    assert re.findall(r"(?:ciphers?|suites): (\w+)", ours) == ["CCMP", "CCMP", "PSK"], ours
    assert re.search(r"freq: (\d+)", ours)[1] == "2437", "that is channel 6"
    assert not re.search("TKIP|SAE|MFP", ours), ours
    table.phone.join(*hotspot(table))
    status, address, text = table.phone.open("http://10.42.0.1")
    assert status == 200
    assert address == f"{AWAY}/"
    assert "Polar Race" in text
    watched = [table.phone.open(f"{AWAY}{path}")[2] for path in ("/workshop/wifi", "/api/page?screen=wifi")]
    assert not any(hotspot(table)[1] in text for text in watched)
    table.phone.open(f"{AWAY}/join?key={table.key()}")
    health = json.loads(table.phone.open(f"{AWAY}/api/health")[2])
    (network,) = (check for check in health["checks"] if check["part"] == "network")
    assert table.phone.open(f"{AWAY}/api/print/join.pdf", options="--output /run/join.pdf")[0] == 200
    assert (health["commit"], network["says"]) == ("0123abc", f"{AWAY}/, on the table's own hotspot")


def test_a_wrong_password_brings_the_hotspot_back(table, record_property):
    page = table.phone.open(f"{AWAY}/workshop/wifi")[2]
    assert NETWORK in html.unescape(page)
    assert "<b>Дом" not in page
    pick(table, AWAY, WRONG)
    began = table.guest.call("now")
    table.guest.until("the attempt", lambda: connection(table) != "polar-race-hotspot", every=1)
    until_hotspot(table)
    record_property("A wrong password, to the hotspot again", f"{table.guest.call('now') - began:.0f} s")
    table.phone.join(*hotspot(table))
    assert "could not join this network" in table.phone.open(f"{AWAY}/workshop/wifi")[2]
    assert table.guest.run("ls /etc/NetworkManager/system-connections") == ""


def test_the_right_one_takes_it_home_and_no_password_is_in_a_log(table):
    pick(table, AWAY, PASSWORD)
    table.router.until_it_reaches_the_table()
    table.guest.until("the profile", lambda: table.guest.run("ls /etc/NetworkManager/system-connections"))
    units = "--unit=polar-race --unit=NetworkManager --unit=wpa_supplicant --unit=polkit"
    logs = table.guest.run(f"journalctl --no-pager --all {units}; cat /var/lib/polar-race/table.log")
    assert "wifi: hotspot, after an attempt that failed" in logs
    assert [secret for secret in (PASSWORD, WRONG, hotspot(table)[1]) if secret in logs] == []


def test_a_trial_of_the_hotspot_ends_on_a_tap(table, record_property):
    table.act("try_hotspot")
    until_hotspot(table, 40)
    table.phone.join(*hotspot(table))
    table.guest.until("the banner", lambda: "The hotspot works." in table.phone.open(f"{AWAY}/api/page")[2], 20)
    began = table.guest.call("now")
    assert table.phone.open(f"{AWAY}/api/actions", {"type": "end_hotspot_trial"})[0] == 200
    table.router.until_it_reaches_the_table(55)
    record_property("The end of a trial, to home", f"{table.guest.call('now') - began:.0f} s")
    assert "a phone reached the table" in table.guest.call("request", "/workshop/hotspot", None, table.key())[1]
    table.phone.switch_off()


def test_a_trial_ends_with_the_process_and_needs_no_help_from_the_next(table):
    guest = table.guest
    table.act("try_hotspot")
    until_hotspot(table, 40)
    guest.run("systemctl kill --signal=KILL --kill-whom=main polar-race && systemctl stop polar-race")
    guest.until("the home network", lambda: connection(table).startswith("polar-race-wifi"), 55, every=3)
    table.restart()
    table.router.until_it_reaches_the_table()


def test_a_phone_that_uses_the_hotspot_holds_it_and_a_silent_device_does_not(table):
    guest = table.guest
    active = "nmcli --terse --fields NAME,ACTIVE-PATH connection show --active"
    table.router.switch_off()
    until_hotspot(table, 180, every=15)
    table.phone.join(*hotspot(table))
    before = guest.run(active)
    table.router.switch_on(NETWORK, PASSWORD)
    table.restart()
    guest.sleep(60)
    assert table.phone.open("http://10.42.0.1")[0] == 200
    # From here on the phone stands for a WLED box, which stays on the hotspot and asks for nothing.
    guest.sleep(UNUSED_FOR - 30)
    assert (guest.run(active), table.phone.is_joined()) == (before, True)
    table.router.until_it_reaches_the_table()
    table.phone.switch_off()


def test_a_backup_is_restored_and_outlives_the_plug(table, record_property):
    guest = table.guest
    kept = table.act("new_game", players=["Ada", "Бен"])
    guest.run("polar-race backup kept.zip", "pi")
    old_key = table.key()
    assert guest.call("request", "/api/key", "{}", old_key)[0] == 200
    later = table.act("new_game", players=["Cy", "Di"])
    assert "Restored. Games: 1." in guest.run("polar-race restore kept.zip", "pi")
    table.roll(4)
    assert (table.key(), table.service("NRestarts"), table.state["notices"]) == (old_key, "0", [])
    guest.pull_the_plug()
    table.switch_on()
    table.router.switch_on(NETWORK, PASSWORD)
    state = table.until("the restored game", bool)
    assert state["players"] == kept["players"]
    assert state["inputs"] == [4]
    assert state["version"] > later["version"]
    assert "Cy" in guest.run("grep --text --only-matching Cy /var/lib/polar-race/before-restore-1/table/journal.sqlite")
    assert "restored a backup" in guest.run("cat /var/lib/polar-race/table.log")


def test_after_that_start_it_prefers_home(table):
    table.router.until_it_reaches_the_table()
    assert "polar-race-hotspot" not in table.guest.run("journalctl --boot --unit=NetworkManager")


def test_the_doctor_asks_the_running_table(table):
    status, said = table.guest.attempt("polar-race doctor", "pi")
    assert (status, re.findall("FAILED  (\\w+)", said)) == (1, ["Calibration"]), said
    assert len(re.findall("(?m)^ok ", said)) == 8, said
    table.unplug_the_pico()


def test_a_typo_in_the_settings_leaves_the_table_running_and_the_page_names_the_line(table):
    guest = table.guest
    guest.run(f"sed -i 's/^# brightness = 60/brightnes = 30/' {SETTINGS}")
    line = guest.run(f"grep --line-number brightnes {SETTINGS}").partition(":")[0]
    assert table.restart()["inputs"] == [4]
    _status, page = guest.call("request", "/", None, table.key())
    assert f'did you mean "brightness"? (at line {line})' in html.unescape(page)
    guest.run("systemctl stop polar-race")
    status, said = guest.attempt("polar-race play", "pi")
    assert status == 1
    assert f"(at line {line})" in said
    assert table.state == {}
    guest.run(f"sed -i 's/^brightnes /brightness /' {SETTINGS}")
    state = table.restart()
    assert (state["settings"]["brightness"], state["notices"]) == (30, [])


def test_settings_that_are_emptied_or_reset_keep_the_games(table):
    guest = table.guest
    guest.run(f": >{SETTINGS}")
    state = table.restart()
    assert (state["inputs"], state["settings"]["brightness"]) == ([4], 30)
    assert "is empty" in table.notice_details()[0]
    guest.run(f"polar-race settings >{SETTINGS} && rm /var/lib/polar-race/last-good.json")
    state = table.restart()
    assert (state["inputs"], state["notices"]) == ([4], [])
    assert "real table: 1 game" in guest.run("polar-race backup reset.zip", "pi")
