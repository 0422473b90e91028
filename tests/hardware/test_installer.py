"""The installer, against a scratch root, with system commands that only record their calls."""

import os
import subprocess
import sys

import pytest

from polar_race.files.settings import load_settings
from tests.support.programs import PROJECT, need

RECORDED = ["apt-get", "chown", "groupadd", "raspi-config", "sleep", "sync", "udevadm", "useradd", "usermod"]
STAND_INS = {
    "id": 'if [ "$1" = -u ]; then echo "${PRETEND_UID:-0}"; else grep -q ^useradd "$CALLS"; fi',
    "dpkg": '[ "$1" = --print-architecture ] && echo "${PRETEND_ARCH:-arm64}"',
    "python3": f"""mkdir -p "$3/bin"
        printf '#!/bin/sh\\necho "pip $*" >>"$CALLS"\\nexit ${{PIP_FAILS:-0}}\\n' >"$3/bin/pip"
        printf '#!/bin/sh\\nexec "{sys.executable}" -m polar_race "$@"\\n' >"$3/bin/polar-race"
        chmod +x "$3"/bin/*""",
    # The table that starts makes its key. Off a Pi, `join` looks for the virtual table's.
    "systemctl": """[ "$1" = restart ] || exit 0
        for kind in table virtual; do
            mkdir -p "$POLAR_RACE_ROOT/var/lib/polar-race/$kind"
            echo '{"format": 1, "key": "secret"}' >"$POLAR_RACE_ROOT/var/lib/polar-race/$kind/key.json"
        done""",
}


@pytest.fixture
def install(tmp_path):
    (tmp_path / "bin").mkdir()
    for name, body in (dict.fromkeys(RECORDED, "") | STAND_INS).items():
        (tmp_path / "bin" / name).write_text(f'#!/bin/sh\necho "{name} $*" >>"$CALLS"\n{body}\n')
        (tmp_path / "bin" / name).chmod(0o755)
    own = {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}", "CALLS": str(tmp_path / "calls"), "SUDO_USER": "pi"}

    def run(*words, **pretend):
        env = os.environ | own | {"POLAR_RACE_ROOT": str(tmp_path / "root")} | pretend
        return subprocess.run([PROJECT / "hardware/install.sh", *words], env=env, capture_output=True, text=True)

    return run


def test_install_upgrade_and_uninstall(install, tmp_path):
    root = tmp_path / "root"
    settings, game = root / "etc/polar-race/settings.toml", root / "var/lib/polar-race/table/journal.sqlite"
    done = install()
    assert done.returncode == 0, done.stderr
    assert "The table is at http://" in done.stdout
    assert load_settings(settings).data == root / "var/lib/polar-race"
    assert (root / "usr/local/bin/polar-race").resolve() == root / "opt/polar-race/bin/polar-race"
    calls = (tmp_path / "calls").read_text()
    for call in ("raspi-config nonint do_i2c 0", "[pi,print]", "useradd --system", "systemctl enable polar-race"):
        assert call in calls

    game.write_text("a game")
    settings.write_text(edited := settings.read_text() + "# mine\n")
    assert install().returncode == 0
    assert (tmp_path / "calls").read_text().count("useradd") == 1
    assert install("--uninstall").returncode == 0
    assert (game.read_text(), settings.read_text()) == ("a game", edited)
    left = {path.relative_to(root).parts[:2] for path in root.rglob("*") if path.is_file() or path.is_symlink()}
    assert left == {("etc", "polar-race"), ("var", "lib")}


@pytest.mark.parametrize(
    ("pretend", "words"),
    [
        ({"PRETEND_UID": "1000"}, "sudo"),
        ({"PRETEND_ARCH": "armhf"}, "64-bit"),
        ({"PIP_FAILS": "1"}, "Check the network"),
    ],
)
def test_it_stops_with_a_reason_before_it_touches_the_service(install, tmp_path, pretend, words):
    done = install(**pretend)
    assert (done.returncode, words in done.stderr) == (1, True)
    assert "systemctl" not in (tmp_path / "calls").read_text()


def test_systemd_accepts_the_service(tmp_path):
    unit = (PROJECT / "hardware/polar-race.service").read_text()
    (tmp_path / "polar-race.service").write_text(unit.replace("/opt/polar-race/bin/polar-race", sys.executable))
    verify = [need(["systemd-analyze"], "sudo apt install systemd"), "verify", tmp_path / "polar-race.service"]
    done = subprocess.run(verify, capture_output=True, text=True)
    assert (done.returncode, "polar-race.service" in done.stderr) == (0, False), done.stderr
    assert "network" not in "".join(line for line in unit.splitlines() if not line.startswith("#"))
