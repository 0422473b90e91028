"""The host's side of the lights, through the real pyserial on pseudo-terminals."""

import os
from functools import partial
from types import SimpleNamespace

import pytest

from polar_race.devices import pico
from polar_race.devices.adalight import Adalight
from polar_race.devices.link import open_named
from polar_race_firmware import protocol
from polar_race_firmware.strip import Strip
from tests.support.terminals import Terminal


@pytest.fixture
def usb(monkeypatch):
    ports = []
    monkeypatch.setattr(pico.list_ports, "comports", lambda: ports)

    def plug(vid=0x2E8A, pid=0x0005):
        terminal = Terminal()
        ports.append(SimpleNamespace(device=terminal.name, vid=vid, pid=pid, terminal=terminal))
        return terminal

    yield SimpleNamespace(plug=plug, ports=ports)
    for port in ports:
        port.terminal.close()


def converse(lights, terminal, now, frame):
    shown = []
    strip = Strip(shown.append, lambda data: terminal.write(data))
    for step in range(2):
        lights.show(frame, now + step / 30)
        strip.receive(terminal.read())
    return shown[-1]


def test_the_pico_is_found_again_under_another_name_and_strangers_get_nothing(usb):
    stranger, first = usb.plug(0x2341, 0x0043), usb.plug()
    lights = pico.Pico(pico.open_pico, 1, "GRB")
    assert (converse(lights, first, 0, bytes((1, 2, 3))), lights.connected) == (bytes((2, 1, 3)), True)
    second = usb.plug()
    usb.ports.pop(1).terminal.close()
    lights.show(bytes(3), 1)
    assert (lights.connected, lights.problem) == (False, "the USB cable was unplugged")
    assert converse(lights, second, 1.5, bytes((4, 5, 6))) == bytes((5, 4, 6))
    lights.close()
    assert stranger.read(wait=0) == b""


def test_a_pico_with_no_firmware_or_another_version_gets_no_frames(usb):
    terminal, lights = usb.plug(), pico.Pico(pico.open_pico, 1)
    lights.show(bytes(3), 0)
    terminal.write(terminal.read() + b">>> ")  # a bare REPL echoes
    lights.show(bytes(3), 0.1)
    assert (lights.connected, "does not answer" in lights.problem) == (False, True)
    terminal.write(protocol.encode(protocol.WELCOME, 1, bytes((2, 0, 1))))
    lights.show(bytes(3), 0.3)
    assert (lights.connected, "another version" in lights.problem) == (False, True)
    assert [kind for kind, _, _ in protocol.Receiver().feed(terminal.read())] == [protocol.HELLO]
    lights.close()


def test_a_pico_that_falls_silent_is_no_longer_connected(usb):
    terminal, lights = usb.plug(), pico.Pico(pico.open_pico, 1)
    converse(lights, terminal, 0, bytes(3))
    for tick in range(2, 45):
        lights.show(bytes(3), tick / 30)
    assert not lights.connected
    assert len(protocol.Receiver().feed(terminal.read())) < 10, "frames must not pile up"
    lights.close()


def test_adalight_frames(usb):
    terminal = usb.plug()
    lights, frame = Adalight(partial(open_named, terminal.name), 300, 115_200), os.urandom(900)
    lights.show(frame, 0)
    assert terminal.read(wait=0) == b"", "the box is still booting"
    for now in (2, 2.03, 2.1):  # the second is too soon for the baud rate, and the third a still frame again
        lights.show(frame, now)
    lights.close()
    header = b"Ada\x01\x2b\x7f"
    assert terminal.read(least=3 * 906) == 2 * (header + frame) + header + bytes(900)


def test_a_port_that_stalls_is_given_up(usb):
    lights = Adalight(partial(open_named, usb.plug().name), 1000, 115_200)
    for now in range(200):
        lights.show(bytes(3000), now)
        if not lights.connected:
            break
    assert "takes no data" in lights.problem


def test_a_port_that_is_missing_or_taken_is_named(usb):
    name = usb.plug().name
    with open_named(name):
        for port, words in ((name, "another program"), ("/dev/no-such-port", "does not exist")):
            lights = pico.Pico(partial(pico.open_pico, port), 1)
            lights.show(bytes(3), 0)
            assert words in lights.problem
