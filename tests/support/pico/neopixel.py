import sys


class NeoPixel:
    def __init__(self, pin, n):
        self.buf = bytearray(3 * n)

    def write(self):
        print("pixels", self.buf.hex(), file=sys.stderr)
