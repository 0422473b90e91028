"""The lights, through our firmware on a Raspberry Pi Pico."""

import math

import serial
from serial.tools import list_ports

from polar_race.devices.link import Link, OpenPort, open_named
from polar_race.errors import N_, PolarRaceError
from polar_race_firmware import protocol

USB_ID = (0x2E8A, 0x0005)  # a Pico that runs MicroPython
NO_PICO = N_("no Pico with MicroPython is on USB: check that its cable carries data")

_PATIENCE = 1.0  # seconds without an answer
_GREET_EVERY = 0.25
_IN_FLIGHT = 3  # frames; more would only queue up and show late


def find_port() -> str | None:
    return next((port.device for port in list_ports.comports() if (port.vid, port.pid) == USB_ID), None)


def open_pico(name: str = "") -> serial.Serial:
    if port := name or find_port():
        return open_named(port)
    raise serial.SerialException(NO_PICO)


class Pico:
    def __init__(self, open_port: OpenPort, pixels: int, colour_order: str = "RGB") -> None:
        if pixels > protocol.MAX_PIXELS:
            raise PolarRaceError(f"the Pico drives up to {protocol.MAX_PIXELS} pixels, but the layout has {pixels}")
        self._link = Link(open_port)
        self._pixels = pixels
        self._order = ["RGB".index(colour) for colour in colour_order]
        self._receiver = protocol.Receiver()
        self._welcome: tuple[int, int] | None = None  # the firmware's version and pixel count
        self._heard_at = self._sent_at = -math.inf
        self._sent = self._acknowledged = 0

    @property
    def connected(self) -> bool:
        return self._link.is_open and self._welcome == (protocol.VERSION, self._pixels)

    @property
    def problem(self) -> str | None:
        if not self._link.is_open or self.connected:
            return self._link.problem
        if self._welcome:
            return N_("the Pico has another version of the firmware: run `polar-race firmware install`")
        return N_("the Pico does not answer: run `polar-race firmware install`")

    def show(self, channels: bytes, now: float) -> None:
        if not self._link.open(now):
            return
        self._listen(now)
        if self._heard_at < max(now - _PATIENCE, self._link.opened_at):
            self._welcome = None
        overdue = now - self._sent_at >= _GREET_EVERY
        if self.connected and (overdue or (self._sent - self._acknowledged) % 256 < _IN_FLIGHT):
            ordered = bytearray(len(channels))
            for place, colour in enumerate(self._order):
                ordered[place::3] = channels[colour::3]
            self._send(protocol.FRAME, bytes(ordered), now)
        elif not self.connected and overdue:
            self._send(protocol.HELLO, protocol.greeting(self._pixels), now)

    def close(self) -> None:
        self._link.write(protocol.encode(protocol.BYE, 0))
        self._link.close()

    def _send(self, kind: int, body: bytes, now: float) -> None:
        self._sent, self._sent_at = (self._sent + 1) % 256, now
        self._link.write(protocol.encode(kind, self._sent, body))

    def _listen(self, now: float) -> None:
        for kind, sequence, body in self._receiver.feed(self._link.read()):
            if kind in (protocol.WELCOME, protocol.ACK):  # a bare REPL echoes our own messages
                self._heard_at, self._acknowledged = now, sequence
            if kind == protocol.WELCOME:
                self._welcome = protocol.parse_greeting(body)
