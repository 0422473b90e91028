import sys


class Pin:
    def __init__(self, number):
        assert 0 <= number <= 28


class WDT:
    def __init__(self, timeout):
        assert timeout <= 8388
        print("watchdog", timeout, file=sys.stderr)

    def feed(self):
        pass
