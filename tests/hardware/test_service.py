"""The systemd units. The installer itself runs only in the guest of `make system-test`."""

import subprocess
import sys

from tests.support.programs import PROJECT, need


def assert_that_systemd_accepts(*units):
    verify = [need(["systemd-analyze"], "sudo apt install systemd"), "verify", *units]
    done = subprocess.run(verify, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "polar-race" not in done.stderr, done.stderr


def test_systemd_accepts_the_service(tmp_path):
    unit = (PROJECT / "hardware/polar-race.service").read_text()
    (tmp_path / "polar-race.service").write_text(unit.replace("/opt/polar-race/bin/polar-race", sys.executable))
    assert_that_systemd_accepts(tmp_path / "polar-race.service")
    assert "network" not in "".join(line for line in unit.splitlines() if not line.startswith("#"))


def test_systemd_accepts_the_units_that_keep_the_wifi(tmp_path):
    units = [tmp_path / f"polar-race-keep-wifi.{kind}" for kind in ("path", "service")]
    for unit in units:
        unit.write_text((PROJECT / "hardware" / unit.name).read_text().replace("/usr/bin/python3", sys.executable))
    assert_that_systemd_accepts(*units)
