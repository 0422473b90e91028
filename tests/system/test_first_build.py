"""A new owner installs this checkout, calibrates, and plays on the 16 × 16 panel while things go wrong."""

import re
from statistics import median

import numpy as np
import pytest

from polar_race.devices.panel import BUTTON_PINS
from tests.benchmarks.report import percentile
from tests.support.films import lags, stage_of
from tests.system.host.cards import new_card
from tests.system.host.guest import Guest
from tests.system.host.table import DATA, Table

INSTALL = "sudo bash polar-race/hardware/install.sh"
# The worst that Windows can do to a copy: no file may be run, and each line of text ends with CRLF.
AS_FROM_WINDOWS = (
    "find polar-race -type f -exec chmod 644 {} + && "
    r"grep -rlIZ '' polar-race --exclude-dir=tests --exclude-dir=docs | xargs -0 sed -i 's/$/\r/'"
)
BLINKA = "/opt/polar-race/lib/python3.13/site-packages/busio.py"
FOUR = ["Ada", "Ben", "Cy", "Di"]
TO_THE_ROSE = [1, 2, 3, 4, 1, 5]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    with Guest(tmp_path_factory.mktemp("first-build"), new_card(), header_is_first_chip=False) as guest:
        table = Table(guest)
        table.switch_on()
        guest.run(f"cp -r /bench/project polar-race && {AS_FROM_WINDOWS}", "pi")
        yield table


def doctor(table, folder="/"):
    return table.guest.attempt(f"cd {folder} && polar-race doctor", "pi")


def test_the_installer_refuses_with_a_reason(table):
    guest = table.guest
    guest.run("mkdir /tmp/old && printf '#!/bin/sh\\necho armhf' >/tmp/old/dpkg && chmod +x /tmp/old/dpkg")
    for command, words in [
        ("bash polar-race/hardware/install.sh", "sudo"),
        ("sudo PATH=/tmp/old:/usr/sbin:/usr/bin bash polar-race/hardware/install.sh", "64-bit"),
        (f"sudo flock /run/polar-race-installer.lock {INSTALL}", "running already"),
    ]:
        status, said = guest.attempt(command, "pi")
        assert status == 1, said
        assert words in said, said
    assert guest.attempt("id polar-race")[0] == 1


def test_a_blinka_that_does_not_load_stops_the_installer(table):
    guest = table.guest
    guest.run(f"mv {BLINKA} /tmp && echo 'raise NotImplementedError(\"unknown board\")' >{BLINKA}")
    status, said = guest.attempt(INSTALL, "pi")
    assert status == 1, said
    assert "for the compass, does not load: NotImplementedError: unknown board" in said, said
    assert "nothing has changed" in said, said
    assert guest.run("find /opt /etc /usr/local /var/lib -maxdepth 3 -name '*polar-race*'") == "/opt/polar-race"
    assert guest.attempt("id polar-race")[0] == 1
    guest.run(f"mv /tmp/busio.py {BLINKA}")


def test_a_table_that_cannot_start_is_not_called_installed(table):
    guest = table.guest
    guest.run("systemd-run --unit=squatter python3 -m http.server --bind 127.0.0.1 --directory /srv 8080")
    status, said = guest.attempt(INSTALL, "pi")
    assert status == 1, said
    assert "Installed." not in said, said
    assert "port 8080 is in use" in said, said
    assert table.service("LoadState") == "not-found"
    guest.run("systemctl stop squatter")


def test_it_installs_and_the_table_answers_at_once(table):
    guest = table.guest
    guest.until("the radio", lambda: guest.attempt("iw dev wlan0 set power_save on")[0] == 0)
    said = guest.run(INSTALL, "pi")
    assert table.state["wind"]["reason"] == "no-calibration"
    for words in ("Installed.", "No Wi-Fi country is set", "this computer is on no network"):
        assert words in said
    assert guest.run("iw dev wlan0 get power_save") == "Power save: off"
    assert "wifi.powersave=2" in guest.run("NetworkManager --print-config")
    assert guest.run("ls /opt") == "polar-race"
    assert guest.attempt(r"grep -rlP '\r' /etc/systemd/system /etc/udev /etc/polkit-1 /usr/local/lib") == (1, "")
    assert "Wind Compass" in guest.call("request", "/compass")[1]


def test_the_login_user_makes_files_that_the_service_can_use(table):
    """The journal is made anew under the strictest umask, and then the service must write to it."""
    guest = table.guest
    guest.run(f"systemctl stop polar-race && rm {DATA}/*")
    serve = "polar-race play --port 0 >said 2>&1 & until grep -q 'Wind by' said; do sleep 1; done; kill $!; wait $!"
    guest.run(f"umask 077; {serve}", "pi")
    assert set(guest.run(f"stat --format=%U {DATA}/*").split()) == {"pi"}
    table.restart()
    assert table.act("new_game", players=FOUR)["notices"] == []


def test_it_calibrates(table):
    table.calibrate()
    table.choose_the_panel()
    table.until_all_is_well()


def test_the_power_is_cut_in_mid_game_and_it_resumes(table):
    table.act("new_game", players=FOUR)
    for value in TO_THE_ROSE:
        table.roll(value)
    table.spin()
    assert table.guest.call("count", "pulses") > 100, "the buzzer sounds"
    before = table.play_to_a_rose()
    table.arrow.flick()
    table.guest.sleep(table.move_arrow() / 3)
    table.guest.pull_the_plug()
    table.switch_on()
    table.until("the call for north", lambda state: state["wind"]["reason"] == "needs-north")
    table.flick()
    assert table.state["inputs"] == before["inputs"], "no wind before north has been shown"
    table.point("N")
    table.press(3)
    table.until("the compass", lambda state: state["wind_source"] == "compass")
    after = table.until_all_is_well()
    assert [after[name] for name in ("version", "inputs", "game")] == [before[n] for n in ("version", "inputs", "game")]
    table.until_lights_show(after)
    table.spin()


def test_a_reading_of_the_sensor_takes_one_transfer_on_the_bus(table):
    table.play_to_a_rose()  # the sensor is read at its full rate only while a spin matters
    rates = table.guest.call("rates", 2)
    assert rates["readings"] > 0
    assert rates["transfers"] < 1.1 * rates["readings"]


def test_the_sensor_is_unplugged_and_comes_back(table):
    table.play_to_a_rose()
    table.guest.call("set_part", "plugged", 0)
    table.until("the die", lambda state: state["wind"]["reason"] == "unplugged")
    table.roll(4)
    table.guest.call("set_part", "plugged", 1)
    table.until_all_is_well()
    table.play_to_a_rose()
    table.guest.call("set_part", "garble", "21 00")  # the range, as noise on the bus could change it
    table.guest.sleep(2)
    table.spin()


def test_the_pico_is_unplugged_and_comes_back(table):
    guest = table.guest
    for product, words in [(None, "cable"), ("0x0003", "no MicroPython"), ("0x101f", "lights.port")]:
        guest.call("plug_pico", product)
        table.until(words, lambda state: words in (state["lights"]["problem"] or ""))  # noqa: B023
    inputs = table.state["inputs"]
    state = table.play(lambda state: state["inputs"] != inputs)
    table.plug_in_the_pico()
    table.until_all_is_well()
    table.until_lights_show(state)
    assert "ID_MM_DEVICE_IGNORE=1" in guest.run("udevadm info /dev/serial/by-id/*")


def test_the_game_is_played_to_its_winner(table, record_property):
    state = table.play()
    assert (state["game"]["phase"], len(state["game"]["out"]), state["notices"]) == ("over", 3, [])
    assert table.winds == sum(isinstance(given, str) for given in state["inputs"]) >= 3
    assert re.search(rf"<h1.*{FOUR[state['game']['winner']]}.* wins", table.guest.call("request", "/")[1])
    assert table.service("NRestarts") == "0"
    assert len(table.guest.call("pixels")) == 6 * 256
    record_property(
        "The game: inputs · winds, all right · spins refused",
        f"{len(state['inputs'])} · {table.winds} · {table.respins}",
    )


def test_figures_in_play(table, record_property):
    """A benchmark, which only `make system-bench` runs."""
    guest = table.guest
    stage = stage_of("panel")
    pip = next(int(stage.pixels[light]) for light in stage.die[0, 0] if stage.is_free[light])
    spins = []
    late = []
    guest.call("open_pages", 6)
    table.act("new_game", players=FOUR)
    guest.sleep(3)
    waiting = guest.call("rates", 10)
    delays = [guest.call("press_to_frame", BUTTON_PINS[3], pip) for _ in range(40)]
    for _ in range(3):
        table.act("new_game", players=FOUR)
        for value in TO_THE_ROSE:
            table.act("roll", value=value)
        guest.sleep(3)
        table.arrow.flick(10)
        seconds = table.move_arrow()
        rates = guest.call("rates", seconds)
        frames = guest.call("frames_since", table.arrow_began)
        spins.append(rates | {"frames": (len(frames) - 1) / (frames[-1][0] - frames[0][0])})
        pixels = [(at, np.frombuffer(bytes.fromhex(frame), np.uint8).reshape(-1, 3).tolist()) for at, frame in frames]
        late += lags(stage, 5, table.arrow.angles, pixels)
        guest.sleep(1)
    guest.call("open_pages", 0)
    spin = {name: median(rates[name] for rates in spins) for name in spins[0]}
    assert spin["transfers"] < 1.1 * spin["readings"]
    record_property(
        "Of the core, six pages open: waiting · in mid-spin", f"{waiting['processor']:.0%} · {spin['processor']:.0%}"
    )
    record_property(
        "In mid-spin: polls · new samples a second", f"{spin['readings']:.0f} · {spin['fresh_readings']:.0f}"
    )
    record_property("In mid-spin: frames a second", f"{spin['frames']:.1f}")
    record_property(
        f"The lit destination behind the arrow: median · most of {len(late)}",
        f"{1000 * median(late):.0f} · {1000 * max(late):.0f} ms",
    )
    record_property(
        "Button to frame, six pages open: median · p95 of 40",
        f"{1000 * median(delays):.0f} · {1000 * percentile(delays, 95):.0f} ms",
    )
    record_property("Resident, after a game", f"{guest.call('resident_kib') / 1024:.0f} MiB")


def test_a_reload_takes_back_lights_that_do_not_connect(table):
    settings = "/etc/polar-race/settings.toml"
    table.reset_lights()
    table.until_all_is_well()
    table.guest.run(f'sed -i.kept \'s|^# port = ""|port = "/dev/none"|\' {settings} && systemctl reload polar-race')
    table.until("the old lights", lambda state: state["notices"] and state["lights"]["connected"])
    assert "does not exist" in table.notice_details()[0]
    table.guest.run(f"mv {settings}.kept {settings} && systemctl reload polar-race")
    table.until("the notice to go", lambda state: not state["notices"])
    table.until_all_is_well()


def test_it_serves_both_kinds_of_address(table, record_property):
    guest = table.guest
    guest.run("""sed -i '0,/^# host = ""/s//host = "::"/' /etc/polar-race/settings.toml""")
    guest.run("nmcli device set wlan0 managed no && sleep 2 && ip address flush dev wlan0")  # the hotspot's
    guest.run("ip address add 192.0.2.7/24 dev wlan0 && ip link set wlan0 up")
    guest.run("systemctl stop polar-race && sync && echo 3 >/proc/sys/vm/drop_caches")
    table.restart()
    assert [guest.call("request", "/api/state", None, "", host)[0] for host in ("127.0.0.1", "::1")] == [200, 200]
    assert guest.run("polar-race join", "pi").startswith("The table is at http://192.0.2.7:8080/")
    began, ready = (int(table.service(f"{name}TimestampMonotonic")) for name in ("ExecMainStart", "ActiveEnter"))
    record_property("Service start to serving", f"{(ready - began) / 1e6:.1f} s")


def test_the_doctor_runs_as_the_login_user(table):
    guest = table.guest
    guest.run("systemctl stop polar-race")
    status, said = doctor(table, "/usr")
    assert (status, len(re.findall("(?m)^ok ", said))) == (0, 9), said
    guest.run(f"chown root:root {DATA}/journal.sqlite && chmod 644 {DATA}/journal.sqlite")
    status, said = doctor(table, "~")
    (remedy,) = re.findall(r"FAILED  Data folder: .*journal.sqlite shut out this user: run `(.*)`", said)
    assert guest.run("find /home /tmp /run -name '.lgd*'") == ""
    table.restart()
    status, said = guest.call("request", "/api/actions", '{"type": "play_again"}', table.key())
    assert status == 507
    assert "no permission to use journal.sqlite" in said
    guest.run(remedy, "pi")
    assert table.act("play_again")["notices"] == []
