"""What the table needs of its devices."""

from typing import Protocol

from polar_race.compass.samples import Vector


class Sensor(Protocol):
    problem: str | None

    def read(self, now: float) -> Vector | None: ...


class Lights(Protocol):
    @property
    def connected(self) -> bool: ...

    @property
    def problem(self) -> str | None: ...

    def show(self, channels: bytes, now: float) -> None: ...

    def close(self) -> None: ...


class Buzzer(Protocol):
    def sound(self, hertz: int) -> None: ...
