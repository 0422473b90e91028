"""MicroPython for the Pico that drives the LEDs. The host imports `protocol` and `power` too."""
