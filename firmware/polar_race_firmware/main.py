"""Joins the strip's behaviour to the Pico's USB console, its pin and its watchdog."""

import select
import sys
import time

import machine
import neopixel

from polar_race_firmware import protocol
from polar_race_firmware.strip import Strip

DATA_PIN = 2  # GP2
_WATCHDOG_MS = 8000


def run() -> None:
    leds = neopixel.NeoPixel(machine.Pin(DATA_PIN), protocol.MAX_PIXELS)

    def show(channels: bytes) -> None:
        leds.buf[: len(channels)] = channels  # the host has put the colours in the strip's order
        leds.write()

    strip = Strip(show, sys.stdout.buffer.write)
    console = select.poll()
    console.register(sys.stdin, select.POLLIN)
    line = bytearray(protocol.MAX_LINE)
    watchdog = None
    before = time.ticks_ms()  # type: ignore[attr-defined]
    while True:
        # One byte at a time, because a longer read would block until all of it had come.
        size = 0
        while size < len(line) and console.poll(0 if size else 20):
            byte = sys.stdin.buffer.read(1)
            if not byte:
                return  # only a stand-in console can close
            line[size] = byte[0]
            size += 1
        strip.receive(bytes(line[:size]))
        now = time.ticks_ms()  # type: ignore[attr-defined]
        strip.tick(time.ticks_diff(now, before))  # type: ignore[attr-defined]
        before = now
        # A watchdog cannot be stopped, and would cut short an mpremote session. So wait for a host.
        if watchdog is None and strip.greeted:
            watchdog = machine.WDT(timeout=_WATCHDOG_MS)
        if watchdog is not None:
            watchdog.feed()
