"""A virtual table on any computer drives real lights, if it is told to."""

import socket
from contextlib import closing

import pytest

from polar_race.devices import flashing, usb
from polar_race.errors import PolarRaceError
from polar_race.files import stored
from polar_race.files.settings import LightsSettings
from tests.support.builders import shows_the_game
from tests.support.processes import TableProcess
from tests.support.tables import SimulatedTable
from tests.support.terminals import MicroPythonPico


@pytest.fixture(autouse=True)
def _no_usb(monkeypatch):
    monkeypatch.setattr(usb, "find_pico", lambda: None)
    monkeypatch.setattr(usb, "ports", dict)


@pytest.fixture
def box():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as box:
        box.bind(("127.0.0.1", 0))
        box.settimeout(30)
        yield box


def settings_with(folder, lines):
    (folder / "settings.toml").write_text(f"[lights]\n{lines}")
    return "--settings", folder / "settings.toml"


def test_the_command_lights_a_wled_box_that_the_settings_name(tmp_path, box):
    settings = settings_with(tmp_path, f'driver = "wled"\nhost = "127.0.0.1"\nudp_port = {box.getsockname()[1]}')
    with TableProcess(tmp_path / "data", *settings, all_virtual=False) as table:
        assert "Its lights are real" in table.process.stdout.readline()
        packet = box.recv(2000)
    assert len(packet) == 2 + 3 * 100
    assert any(packet[2:])


def test_and_a_panel_on_a_pico_that_runs_the_real_firmware(tmp_path):
    with closing(MicroPythonPico()) as pico:
        settings = settings_with(tmp_path, f'driver = "pico"\nport = "{pico.name}"\nlayout = "panel"')
        with TableProcess(tmp_path / "data", *settings, all_virtual=False):
            while pico.report()[0] != "watchdog":  # which it arms when it has been greeted
                pass
            while not any(channels := pico.report()[1]):
                pass
    assert len(channels) == 3 * 256


def test_with_virtual_given_nothing_real_is_touched(tmp_path, box):
    lights = LightsSettings(driver="wled", host="127.0.0.1", udp_port=box.getsockname()[1])
    with SimulatedTable(tmp_path, lights=lights) as table:
        assert shows_the_game(table)
        assert "--virtual" in table.post(type="choose_lights", driver="pico").json["error"]
        assert "A Pico on USB" not in table.get("/workshop/lights").text
    box.setblocking(False)
    with pytest.raises(BlockingIOError):
        box.recv(2000)


def test_real_lights_that_are_absent_are_not_called_connected(tmp_path):
    with SimulatedTable(tmp_path, lights=LightsSettings(driver="pico"), all_virtual=False) as table:
        assert shows_the_game(table), "on the page"
        assert table.state["lights"] == {"connected": False, "problem": usb.NO_PICO}
        assert "The lights are real" in table.get("/").text


def test_a_missing_pico_is_named_once_after_the_firmware_could_not_be_installed(tmp_path, monkeypatch):
    def install(*_):
        raise PolarRaceError(usb.NO_PICO)

    monkeypatch.setattr(flashing, "install", install)
    with SimulatedTable(tmp_path, lights=LightsSettings(driver="pico"), all_virtual=False) as table:
        table.command("install_firmware")
        table.run_until(lambda: table.view.lights.firmware == "failed" and table.view.lights.problem)
        page = table.get("/workshop/lights").text
    assert "The firmware was not installed" in page
    assert page.count("cable carries data") == 1


def test_the_workshop_changes_between_simulated_and_real_lights(tmp_path):
    with SimulatedTable(tmp_path, all_virtual=False) as table:
        page = table.get("/workshop/lights").text
        assert "its compass, buttons and buzzer are simulated" in page
        assert "Install the firmware" not in page
        table.command("choose_lights", driver="pico")
        table.restart()
        assert table.state["lights"]["problem"] == usb.NO_PICO
        assert "Install the firmware" in table.get("/workshop/lights").text
        table.command("choose_lights", driver="simulated")
        table.run(0.3)
        assert table.state["lights"] == {"connected": True, "problem": None}


def test_an_earlier_releases_choice_of_the_virtual_pico_stays_virtual(tmp_path):
    with SimulatedTable(tmp_path, all_virtual=False) as table:
        stored.save(table.folder.lights, {"format": 1, "driver": "pico"})
        table.restart()
        assert table.view.lights.simulated
