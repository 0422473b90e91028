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
    watchdog = None
    before = time.ticks_ms()  # type: ignore[attr-defined]
    while True:
        if console.poll(20):
            # A loop over single bytes would be too slow here for 30 frames a second. This waits for the end
            # of the line, but the host writes lines whole, and if it dies in one the watchdog starts us afresh.
            line = sys.stdin.buffer.readline(protocol.MAX_LINE + 1)
            if not line:
                return  # only a stand-in console can close
            strip.receive(line)
        now = time.ticks_ms()  # type: ignore[attr-defined]
        strip.tick(time.ticks_diff(now, before))  # type: ignore[attr-defined]
        before = now
        # A watchdog cannot be stopped, and would cut short an mpremote session. So wait for a host.
        if watchdog is None and strip.greeted:
            watchdog = machine.WDT(timeout=_WATCHDOG_MS)
        if watchdog is not None:
            watchdog.feed()
