"""Reads and writes traces: CSV recordings of the field, however a logger or a spreadsheet saved them."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from polar_race.compass.samples import Sample
from polar_race.errors import PolarRaceError
from polar_race.files.disk import encoding_of, reading, writing
from polar_race.files.permissions import share
from polar_race.rules.winds import DIRECTIONS
from polar_race.schema import suggestion

MAX_LINE = 10_000  # characters
MAX_PREAMBLE = 200  # lines above the header
_LARGEST_FIELD = 1e6  # µT

_NAMES = {"time": "t", "timestamp": "t", "marks": "mark"} | {name: name for name in ("t", "x", "y", "z", "mark")}
_NAMES |= {prefix + axis: axis for prefix in ("m", "b", "mag") for axis in "xyz"}
_SECONDS = {"": 1.0, "s": 1.0, "sec": 1.0, "seconds": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
_MICROTESLA = {"": 1.0, "ut": 1.0, "microtesla": 1.0, "nt": 1e-3, "mt": 1e3, "t": 1e6}
_MICROTESLA |= {"g": 100.0, "gauss": 100.0, "mg": 0.1, "mgauss": 0.1}
_QUOTED_CELL = re.compile(r'(?:^|[,;\t|]) *"(?:[^"]|"")*+("?)')  # the group is its closing mark, if it has one
_HEADING = re.compile(r"[#\s]*((?:mag|m|b)[ _.]?[xyz]|[a-z]+)(?:[\s_]*[(\[/]\s*([^)\]]*?)\s*[)\]]?|[\s_,]+(\S+))?")


@dataclass(frozen=True)
class _Header:
    delimiter: str
    width: int
    numbers: list[tuple[str, int, float]]  # t, x, y and z: the name, its column, and the factor of its unit
    mark: int | None


def read_trace(path: Path) -> Iterator[Sample]:
    """Streams the samples, so memory does not grow with the file."""
    with reading(path) as file:
        text = io.TextIOWrapper(file, encoding_of(file.peek(4)), errors="replace")
        lines = _lines(text)
        header, first = _find_header(lines)
        latest = -math.inf
        for number, line in chain(first, lines):
            try:
                sample = _sample(_cells(line, header.delimiter), header, line)
                if sample and sample.t < latest:
                    raise PolarRaceError(f"t goes back from {latest} to {sample.t}; keep the rows in order")
            except PolarRaceError as error:
                raise PolarRaceError(f"line {number}: {error}") from None
            if sample:
                latest = sample.t
                yield sample
        if latest == -math.inf:
            raise PolarRaceError("has a header but no samples")


def write_trace(path: Path, samples: Iterable[Sample]) -> None:
    """Writes as the samples come, and never over an earlier recording."""
    with writing(path), path.open("x", encoding="utf-8", buffering=1) as file:
        share(file.fileno(), path.parent, 0o666)
        file.write("t,x,y,z,mark\n")
        for t, (x, y, z), mark, _ in samples:
            file.write(f"{t:.5f},{x:.3f},{y:.3f},{z:.3f},{mark}\n")


def _lines(text: io.TextIOWrapper) -> Iterator[tuple[int, str]]:
    lines = enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1)
    for number, line in lines:
        if len(line) > MAX_LINE:
            raise PolarRaceError(f"line {number}: is over the limit of {MAX_LINE:,} characters")
        while '"' in line and not all(_QUOTED_CELL.findall(line)):  # a note that runs over several lines
            _, more = next(lines, (0, ""))
            if not more or len(line) > MAX_LINE:
                raise PolarRaceError(f"line {number}: has a quotation mark that is never closed")
            line = line.rstrip("\n") + " " + more
        yield number, line.rstrip("\n")


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return [cell.strip('"') for cell in line.split()]
    if '"' not in line:
        return line.split(delimiter)
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _find_header(lines: Iterator[tuple[int, str]]) -> tuple[_Header, list[tuple[int, str]]]:
    """The header, and the line after it. The last one above the samples counts: a title can look like one."""
    header, nearest = None, "no header was found; a trace starts with the line t,x,y,z"
    for number, line in islice(lines, MAX_PREAMBLE):
        for delimiter in ",;\t| ":
            cells = _cells(line, delimiter)
            found = [(*heading, column) for column, cell in enumerate(cells) if (heading := _heading(cell))]
            names = [name for name, _, _ in found]
            missing = [name for name in "txyz" if name not in names]
            if len(missing) == 1:
                nearest = f"line {number}: the header has no column {missing[0]}; it needs t, x, y and z"
            if not missing:
                header = _header(number, delimiter, len(cells), found)
                break
        else:
            if header and (with_units := _units_row(number, header, _cells(line, header.delimiter))):
                header = with_units
            elif header and any(map(str.isdigit, line)):
                return header, [(number, line)]
    if header:
        return header, []
    raise PolarRaceError(nearest)


def _units_row(number: int, header: _Header, cells: list[str]) -> _Header | None:
    """Spreadsheets often give the units a row of their own."""
    units = [_plain(cell).strip("()[]-") for cell in cells] + [""] * header.width
    found = [(name, units[column], column) for name, column, _ in header.numbers]
    if not any(unit for _, unit, _ in found) or any(map(str.isdigit, "".join(unit for _, unit, _ in found))):
        return None
    return replace(_header(number, header.delimiter, header.width, found), mark=header.mark)


def _plain(cell: str) -> str:
    return re.sub("[µμ\ufffd]", "u", cell.strip().strip("'\ufeff").lower())


def _heading(cell: str) -> tuple[str, str] | None:
    """A column's name and unit, from such as `X (µT)`, `time_ms` or `mag_x [uT]`."""
    match = _HEADING.fullmatch(_plain(cell))
    name = match and _NAMES.get(re.sub("[ _.]", "", match[1]))
    if not match or not name:
        return None
    if match[3] and match[3] not in chain(_SECONDS, _MICROTESLA):
        return None  # another column, such as x_raw
    return name, match[2] or match[3] or ""


def _header(number: int, delimiter: str, width: int, found: list[tuple[str, str, int]]) -> _Header:
    columns: dict[str, tuple[str, int, float]] = {}
    for name, unit, column in found:
        units = _SECONDS if name == "t" else _MICROTESLA
        if name in columns:
            raise PolarRaceError(f"line {number}: two columns are both {name}; rename or remove one")
        if name != "mark" and unit not in units:
            usual = "seconds" if name == "t" else "µT"
            raise PolarRaceError(f'line {number}: the unit "{unit}" of {name} is unknown; give it in {usual}')
        columns[name] = (name, column, units.get(unit, 1.0))
    mark = columns["mark"][1] if "mark" in columns else None
    return _Header(delimiter, width, [columns[name] for name in "txyz"], mark)


def _sample(cells: list[str], header: _Header, line: str) -> Sample | None:
    if len(cells) > header.width and any(cell.strip() for cell in cells[header.width :]):
        raise PolarRaceError(
            f"has {len(cells)} values under {header.width} headings; "
            "if commas are its decimal marks, save it with semicolons between the columns"
        )
    try:
        t, x, y, z = [float(cells[column]) * factor for _, column, factor in header.numbers]
    except (ValueError, IndexError):
        if not any(cell.strip() for cell in cells) or line.lstrip().startswith("#"):
            return None
        t, x, y, z = [_number(name, cells, column) * factor for name, column, factor in header.numbers]
    if not (math.isfinite(t) and math.hypot(x, y, z) < _LARGEST_FIELD):
        raise PolarRaceError("holds a value that is no time in seconds or field in µT")
    mark = cells[header.mark].strip().upper() if header.mark is not None and header.mark < len(cells) else ""
    if mark and mark not in DIRECTIONS:
        hint = suggestion(mark, DIRECTIONS)
        raise PolarRaceError(f'the mark "{mark[:20]}" is none of {", ".join(DIRECTIONS)}{hint}')
    return Sample(t, (x, y, z), mark)


def _number(name: str, cells: list[str], column: int) -> float:
    cell = cells[column].strip() if column < len(cells) else ""
    if not cell:
        raise PolarRaceError(f"{name} has no value")
    plain = re.sub(r"[\s']", "", cell).replace("−", "-")
    if "," in plain and "." in plain:  # the earlier one groups thousands
        plain = plain.replace("," if plain.index(",") < plain.index(".") else ".", "")
    try:
        return float(plain.replace(",", "."))
    except ValueError:
        raise PolarRaceError(f'{name} is "{cell[:30]}", which is not a number') from None
