"""The lights, through any box that speaks Adalight, such as WLED. The box itself sets the colour order."""

import math

from polar_race.devices.link import Link, OpenPort

_BOOT = 2.0  # seconds: opening the port resets many boards, and their boot loaders must hear nothing


class Adalight:
    def __init__(self, open_port: OpenPort, pixels: int, baud: int) -> None:
        self._link = Link(open_port)
        self._pixels = pixels
        high, low = divmod(pixels - 1, 256)
        self._header = b"Ada" + bytes((high, low, high ^ low ^ 0x55))
        self._seconds_a_frame = 10 * (len(self._header) + 3 * pixels) / baud
        self._free_at = -math.inf

    @property
    def connected(self) -> bool:
        """Adalight has no acknowledgement, so this only says that the port takes our frames."""
        return self._link.is_open

    @property
    def problem(self) -> str | None:
        return self._link.problem

    def show(self, channels: bytes, now: float) -> None:
        """A still frame is sent too: after 2.5 s of silence WLED goes back to its own effect."""
        if self._link.open(now) and now >= max(self._free_at, self._link.opened_at + _BOOT):
            self._free_at = now + self._seconds_a_frame
            self._link.read()
            self._link.write(self._header + channels)

    def close(self) -> None:
        self._link.write(self._header + bytes(3 * self._pixels))
        self._link.close()
