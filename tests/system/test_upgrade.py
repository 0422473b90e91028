"""An owner who has played on the release upgrades to this checkout, after three upgrades that fail.

Their Wi-Fi is as Imager sets it up on trixie, and they switch the table off by its plug.
"""

import re

import pytest

from hardware.pins import refresh
from tests.system.host import netplan, projects
from tests.system.host.air import Router
from tests.system.host.cards import released_card
from tests.system.host.guest import Guest
from tests.system.host.table import DATA, Table

KEPT = ("version", "players", "inputs", "game", "settings")
STORED = f"cd {DATA} && sha256sum $(ls | grep -v -e hotspot.json -e lights.json) /etc/polar-race/settings.toml"
INSTALLED = "cat /etc/systemd/system/polar-race.service /opt/polar-race/lib/*/site-packages/polar_race/cli/play.py"
NO_NETWORK = "sudo PIP_FIND_LINKS=/nowhere new/hardware/install.sh"
BROKEN_INSTALL = "/home/pi/broken/hardware/install.sh; echo $? >/run/status"
PASSWORDS = ["given to Imager", "changed at a terminal", "changed from a phone"]
KEYFILES = "/etc/NetworkManager/system-connections"
CONNECTION = "nmcli --get-values UUID,ACTIVE-PATH connection show --active"  # the path is new after each reconnection
# It says that it is ready, spoils the data, and crashes a moment later.
BROKEN_PLAY = """
import pathlib, time
import click
from systemd_watchdog import WatchDog

@click.command("play", context_settings={"ignore_unknown_options": True, "allow_extra_args": True})
def command():
    WatchDog().ready()
    pathlib.Path("/var/lib/polar-race/table/journal.sqlite").write_text("a later format")
    pathlib.Path("/var/lib/polar-race/table/extra.json").touch()
    time.sleep(2)
    raise RuntimeError("this version is broken")
"""


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """Its Pico keeps the released firmware throughout."""
    with Guest(tmp_path_factory.mktemp("upgrade"), released_card(), projects.release() / "firmware") as guest:
        table = Table(guest)
        table.router = Router(guest)
        table.switch_on()
        guest.run("cp -r /bench/project new", "pi")
        yield table


def kept(table):
    """Returns what an upgrade must keep, once the compass and the lights have been seen to work."""
    table.plug_in_the_pico()
    state = table.until_all_is_well()
    table.unplug_the_pico()
    quality = state["calibration"]["grade"], state["calibration"]["error"]
    state["settings"].pop("arrow_rolls", None)  # the release has no such setting
    return [state[name] for name in KEPT], quality, table.guest.run(STORED)


def have_netplan_rewritten(guest):
    """Reaches the moment at which a power cut empties netplan's files.

    ext4 stores a new file's name within 5 seconds, and its text only after 30. Syncing the folder does the first.
    """
    guest.run("systemctl start NetworkManager && sync /etc/netplan")


def files_with(guest, secret):
    """Each file on the card's /etc that holds the secret, after its mode and its owner."""
    return guest.run(f"grep -rlF '{secret}' /etc | xargs -r stat --format='%a %U %n'").splitlines()


def test_the_release_is_played(table):
    table.calibrate()
    table.act("settings", values={"brightness": 80})
    table.act("new_game", players=["Ada", "Бен", "Cy", "Di"])
    for value in (1, 2, 3, 4, 1, 5):
        table.roll(value)
    table.spin()
    table.guest.run("echo '# mine' >>/etc/polar-race/settings.toml")
    table.until_lights_show(table.until_all_is_well())
    table.unplug_the_pico()


def test_a_failed_download_does_not_even_restart_the_table(table):
    run = table.service("InvocationID")
    status, said = table.guest.attempt(NO_NETWORK, "pi")
    assert status == 1, said
    assert "Check the network" in said, said
    assert (table.service("InvocationID"), table.guest.run("ls /opt")) == (run, "polar-race")


def test_a_version_that_crashes_is_taken_back_with_the_unit_and_the_data(table):
    """The installer is held once that version has spoilt the data, and the card is copied for the next step."""
    guest = table.guest
    table.before_the_crash = kept(table)
    installed = guest.run(INSTALLED)
    netplan.set_up_as_imager_does(guest, PASSWORDS[0])
    assert netplan.HOME_UUID in guest.run("nmcli connection")
    guest.run(f"cp -r new broken && cat >broken/controller/polar_race/cli/play.py <<'END'{BROKEN_PLAY}END", "pi")
    guest.run(f"sync; setsid --fork sh -c '{BROKEN_INSTALL}' >/run/said 2>&1")
    # The loop runs in the guest, so that the installer cannot get ahead of it.
    guest.run(f"until [ -e {DATA}/extra.json ]; do sleep 0.5; done; pkill -STOP --full '[i]nstall.sh'; sync")
    guest.run("systemctl stop NetworkManager && sync")
    have_netplan_rewritten(guest)
    table.card_after_a_cut = guest.copy_card()
    guest.run("pkill -CONT --full '[i]nstall.sh'; until [ -s /run/status ]; do sleep 2; done")
    said = guest.run("cat /run/said")
    assert guest.run("cat /run/status") == "1", said
    assert "Installed." not in said, said
    assert "this version is broken" in said, said
    assert "is running again" in said, said
    assert kept(table) == table.before_the_crash
    assert (guest.run(INSTALLED), guest.run("ls /opt")) == (installed, "polar-race")
    assert guest.run("cat /var/lib/polar-race.failed-*/table/journal.sqlite") == "a later format"


def test_an_upgrade_cut_by_the_plug_is_taken_back_by_the_next_run(table):
    guest = table.guest
    guest.swap_card(table.card_after_a_cut)
    table.switch_on()
    table.unplug_the_pico()
    status, said = guest.attempt(NO_NETWORK, "pi")
    assert status == 1, said
    assert "cut short" in said, said
    assert kept(table) == table.before_the_crash, said
    assert guest.run("ls /opt") == "polar-race", said


def test_that_cut_erased_imagers_wifi_which_the_release_does_not_protect(table):
    assert table.guest.run("cat /etc/netplan/*.yaml") == ""
    assert netplan.HOME_UUID not in table.guest.run("nmcli connection")


def test_the_upgrade_keeps_the_game_the_calibration_the_key_and_the_connection(table):
    guest = table.guest
    before = kept(table)
    guest.run(f"iw reg set GB && chown pi:pi {DATA}/calibration.json && chmod 600 {DATA}/calibration.json")
    table.router.switch_on(netplan.HOME, PASSWORDS[0])
    netplan.set_up_as_imager_does(guest, PASSWORDS[0])
    guest.until("Imager's Wi-Fi", lambda: guest.attempt(f"nmcli connection up {netplan.HOME_UUID}")[0] == 0, 120)
    connection = guest.run(CONNECTION)
    said = guest.run("sudo new/hardware/install.sh", "pi")
    assert guest.run(CONNECTION) == connection
    assert table.router.reaches_the_table() is True
    assert "Installed." in said, said
    assert "country" not in said, said
    assert table.service("Type") == "notify", said
    assert kept(table) == before
    assert "limited to 1500 mA" in guest.call("request", "/workshop/lights", None, table.key())[1]
    assert guest.run("head -n 1 /opt/polar-race/bin/polar-race").startswith("#!/opt/polar-race/bin/python")
    table.plug_in_the_pico()
    table.until_all_is_well()
    table.play_to_a_rose()
    table.spin()
    table.until_lights_show(table.state)
    table.unplug_the_pico()


def test_the_libraries_are_the_pinned_ones_and_no_others(table):
    """The release had polib, for one."""
    folders = table.guest.run("cd /opt/polar-race/lib/*/site-packages && ls -d *.dist-info").lower().split()
    found = {name.removesuffix(".dist-info").replace("-", "==").replace("_", "-") for name in folders}
    assert {pin for pin in found if not pin.startswith(("pip==", "polar-race=="))} == set(refresh.read("3.13"))


def test_the_wifi_has_left_netplan_and_only_root_can_read_it(table):
    guest = table.guest
    assert files_with(guest, netplan.key_of(PASSWORDS[0])) == [
        f"600 root {KEYFILES}/wifi-{netplan.HOME_UUID}.nmconnection"
    ]
    (cottage,) = files_with(guest, "cottage password")
    assert cottage.startswith(f"600 root {KEYFILES}/wifi-")
    assert guest.run("ls /etc/netplan/*") == netplan.OTHER_FILE
    assert guest.run("netplan get ethernets.eth0.dhcp4") == "true"


def test_a_password_that_is_later_put_into_netplan_replaces_the_old_one(table):
    guest = table.guest
    table.router.switch_off()
    table.router.switch_on(netplan.HOME, PASSWORDS[1])
    netplan.store_home(guest, PASSWORDS[1])
    guest.until("the move", lambda: guest.attempt(f"test -e {netplan.HOME_FILE}")[0] == 1, 60, every=1)
    assert files_with(guest, netplan.key_of(PASSWORDS[0])) == []


def test_the_wifi_survives_a_cut_during_the_boot(table):
    """The cut comes at the worst moment. No other can do harm, since a whole boot writes nothing to the keyfiles."""
    guest = table.guest
    last_changes = f"stat --format='%n %i %z' {KEYFILES} {KEYFILES}/*"
    before = guest.run(last_changes)
    guest.pull_the_plug()
    table.switch_on()
    have_netplan_rewritten(guest)
    guest.pull_the_plug()
    table.switch_on()
    table.unplug_the_pico()
    table.router.switch_on(netplan.HOME, PASSWORDS[1])
    table.router.until_it_reaches_the_table()
    assert guest.run("cat /etc/netplan/*.yaml") == "", "the cut did empty netplan's files"
    assert netplan.HOME_UUID in guest.run(CONNECTION)
    assert guest.run(last_changes) == before


def test_a_password_from_a_phone_survives_a_cut_and_wins_over_the_old_one(table):
    guest = table.guest
    table.router.switch_off()
    table.router.switch_on(netplan.HOME, PASSWORDS[2])
    table.act("join_wifi", name=netplan.HOME, password=PASSWORDS[2])
    guest.until("the profile", lambda: "polar-race-wifi" in guest.run(f"ls {KEYFILES}"), 90, every=1)
    guest.sleep(3)
    guest.pull_the_plug()
    table.switch_on()
    table.router.switch_on(netplan.HOME, PASSWORDS[2])
    (profile,) = files_with(guest, PASSWORDS[2])
    assert profile.startswith(f"600 root {KEYFILES}/")
    table.router.until_it_reaches_the_table()


def test_a_hung_table_is_restarted(table):
    guest = table.guest
    before = table.until_all_is_well()
    guest.run(f"kill -STOP {table.service('MainPID')}")
    guest.until("the watchdog", lambda: table.service("NRestarts") == "1", 90, every=2)
    assert table.until_all_is_well()["inputs"] == before["inputs"]
    assert re.search(r"Watchdog timeout(?s:.*)threads\.py", guest.run("journalctl --unit=polar-race --boot"))


def test_uninstalling_keeps_the_games_and_the_networks(table):
    guest = table.guest
    (*_, stored) = kept(table)
    networks = f"{CONNECTION} && sha256sum {KEYFILES}/*"
    before = guest.run(networks)
    guest.run("sudo bash new/hardware/install.sh --uninstall", "pi")
    assert guest.run(networks) == before
    assert (table.state, guest.run(STORED)) == ({}, stored)
    assert guest.run("find /opt /etc /usr/local -name '*polar-race*' ! -name '*.nmconnection'") == "/etc/polar-race"
