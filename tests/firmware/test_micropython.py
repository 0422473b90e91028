"""The unchanged firmware under real MicroPython, against the real host code."""

import subprocess
import sys
from contextlib import closing
from functools import partial
from random import Random

import pytest

from polar_race.devices import flashing, pico
from polar_race.devices.link import open_named
from polar_race_firmware import protocol
from tests.firmware.test_strip import damaged
from tests.support.programs import PROJECT, micropython
from tests.support.terminals import MicroPythonPico


def greet(board):
    lights = pico.Pico(partial(pico.open_pico, board.name), 100)
    lights.show(bytes(300), 0)
    board.await_host()
    assert [board.report(), board.report()] == [("pixels", bytes(360)), ("watchdog", 8000)]
    return lights


def show(board, lights, frame):
    lights.show(frame, 0.1)
    assert lights.connected
    board.await_host()
    return board.report()[1][:300]


def test_handshake_frames_current_limit_and_goodbye():
    with closing(MicroPythonPico()) as board:
        lights, rng = greet(board), Random(1)
        for _ in range(300):
            frame = bytes(value & 31 for value in rng.randbytes(300))
            assert show(board, lights, frame) == frame
        assert 1400 < 100 + sum(show(board, lights, b"\xff" * 300)) * 20 / 255 <= 1500
        lights.close()
        assert board.report() == ("pixels", bytes(360))


def test_damaged_frames_are_dropped_and_the_watchdog_waits_for_the_handshake():
    with closing(MicroPythonPico()) as board, open_named(board.name) as port:
        port.write_timeout, rng = 10, Random(2)
        port.write(b"junk\n" + protocol.encode(protocol.HELLO, 0, bytes((9, 0, 100))))
        board.await_host()
        port.write(protocol.encode(protocol.HELLO, 0, protocol.greeting(100)))
        assert [board.report()[0], board.report()[0]] == ["pixels", "watchdog"]
        for sequence in range(100):
            port.write(damaged(protocol.encode(protocol.FRAME, sequence, b"\x01" * 300), rng))
            port.write(protocol.encode(protocol.FRAME, sequence, b"\x02" * 300))
            assert board.report()[1][:300] == b"\x02" * 300


@pytest.mark.parametrize("source", sorted((PROJECT / "firmware").rglob("*.py")), ids=lambda path: path.name)
def test_it_compiles_for_the_picos_processor(source, tmp_path):
    subprocess.run([micropython("mpy-cross"), "-march=armv6m", "-o", tmp_path / "a.mpy", source], check=True)
    assert "kbd_intr" not in source.read_text(), "mpremote needs Ctrl-C"


@pytest.fixture
def flash(tmp_path, monkeypatch):
    flash = tmp_path / "flash"
    flash.mkdir()
    (flash / "port").write_text("ttyACM")
    (flash / "watchdog-armed").touch()
    stand_in = PROJECT / "tests/support/pico/mpremote_stand_in.py"
    monkeypatch.setattr(flashing, "MPREMOTE", [sys.executable, str(stand_in), str(flash)])
    monkeypatch.setattr(pico, "find_port", (flash / "port").read_text)
    monkeypatch.setattr("polar_race.cli.firmware.time.sleep", lambda _: None)
    return flash


def test_what_firmware_install_copies_runs(run, flash):
    assert run("firmware", "install").exit_code == 0
    assert not list(flash.rglob("__pycache__"))
    with closing(MicroPythonPico(flash)) as board, closing(greet(board)) as lights:
        assert show(board, lights, b"\x07" * 300) == b"\x07" * 300


def test_firmware_install_says_what_is_wrong(run, flash, monkeypatch):
    assert "failed to access ttyUSB9" in run("firmware", "install", "--port", "ttyUSB9").stderr
    monkeypatch.setattr(pico, "find_port", lambda: None)
    result = run("firmware", "install")
    assert (result.exit_code, "BOOTSEL" in result.stderr) == (1, True)
