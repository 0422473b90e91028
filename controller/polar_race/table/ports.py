"""What the table needs of its devices."""

from typing import Protocol

from polar_race.compass.samples import Vector


class Sensor(Protocol):
    """Gives the field in µT, or else None and a `problem` in words."""

    problem: str | None

    def read(self, now: float) -> Vector | None: ...


class Lights(Protocol):
    """A string of pixels. After `close`, the next frame opens it again."""

    @property
    def connected(self) -> bool: ...

    @property
    def problem(self) -> str | None: ...

    def show(self, channels: bytes, now: float) -> None: ...

    def close(self) -> None: ...


class Buzzer(Protocol):
    """Holds one note. 0 is silence."""

    def sound(self, hertz: int) -> None: ...
