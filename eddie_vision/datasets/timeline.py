"""Label files of videos and bags: rooms by frame number or by time from the start."""

import bisect
import math
import re
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from eddie_vision.datasets.labels import (
    POSITION,
    ROOM_HEADING,
    RoomNames,
    Row,
    cell_at,
    read_rows,
    room_column,
)
from eddie_vision.errors import EddieError

_FRAME_HEADING = re.compile(r"frame|index", re.IGNORECASE)
_END_HEADING = re.compile(r"end|stop|last|^to\b", re.IGNORECASE)
_TIME_HEADING = re.compile(r"time|sec|\(s\)|_s$", re.IGNORECASE)


class _Stretch(NamedTuple):
    start: float
    end: float  # included; infinite where the next stretch ends this one
    room: str
    line: int


class Timeline:
    """Lines of `<start> <room>` or `<start> <end> <room>`."""

    def __init__(self, path: Path, frames: int, seconds: float) -> None:
        self._path = path
        rows = read_rows(path, _is_position, times=True)
        start = next((i for i, (_, cells) in enumerate(rows) if _has_number(cells)), -1)
        if start < 0:
            raise EddieError(f"{path}: no line has a frame number or a time, and a room")
        heading, rows = rows[start - 1][1] if start else [], rows[start:]
        keys = _key_columns(heading, rows)
        column, checked = room_column(path, heading, rows, set(keys)), RoomNames(path)
        self._stretches = sorted(
            _Stretch(*self._span(row, keys), checked(room, row[0]) if room else "", row[0])
            for row in rows
            for room in [cell_at(row[1], column)]
        )
        self._starts = [stretch.start for stretch in self._stretches]
        cells = [cells[key] for _, cells in rows for key in keys]
        self._timed = self._is_timed(" ".join(cell_at(heading, k) for k in keys), cells, seconds)
        self._check(seconds if self._timed else frames - 1)

    def room(self, frame: int, seconds: float) -> str | None:
        position = round(seconds, 6) if self._timed else frame
        found = bisect.bisect_right(self._starts, position) - 1
        if found < 0 or position > self._stretches[found].end:
            return None
        return self._stretches[found].room or None

    def _span(self, row: Row, keys: list[int]) -> tuple[float, float]:
        line, cells = row
        values = []
        for cell in (cell_at(cells, key) for key in keys):
            if not _is_position(cell):
                raise self._error(line, f"{cell[:80]!r} is not a frame number or a time")
            parts = reversed(cell.rstrip("s").split(":"))
            values.append(sum(float(part) * 60**power for power, part in enumerate(parts)))
        if values[-1] < values[0]:
            raise self._error(line, "the stretch ends before it starts")
        return values[0], values[1] if len(values) > 1 else math.inf

    def _is_timed(self, heading: str, cells: list[str], seconds: float) -> bool:
        if _FRAME_HEADING.search(heading):
            return False
        if _TIME_HEADING.search(heading) or not all(re.fullmatch(r"\d+(\.0+)?", c) for c in cells):
            return True
        if 0 < max(map(float, cells)) <= math.ceil(seconds):
            raise self._error(
                self._stretches[-1].line,
                "these could be frames or seconds; write times as 12s or 0:12, "
                "or head the column `frame`",
            )
        return False

    def _check(self, last: float) -> None:
        for before, after in pairwise(self._stretches):
            overlap = after.start == before.start or after.start < before.end < math.inf
            if overlap and before.room != after.room:
                cause = f"{after.room!r} overlaps {before.room!r} of line {before.line}"
                raise self._error(after.line, cause)
        if self._starts[-1] > last:
            end = f"{last:g} s" if self._timed else f"frame {last:g}, counting from 0"
            raise self._error(self._stretches[-1].line, f"this is after the end, which is {end}")

    def _error(self, line: int, cause: str) -> EddieError:
        return EddieError(f"{self._path}, line {line}: {cause}")


def _key_columns(heading: list[str], rows: list[Row]) -> list[int]:
    """The start's column, and the end's if there is one."""
    used = {column for _, cells in rows for column, cell in enumerate(cells) if cell}
    titles = {column: cell_at(heading, column) for column in sorted(used)}
    keys = [c for c in titles if 2 * sum(_is_position(cell_at(r, c)) for _, r in rows) >= len(rows)]
    keys = [key for key in keys if not ROOM_HEADING.search(titles[key])]
    if any(_FRAME_HEADING.search(titles[key]) for key in keys):  # beside times, they are enough
        keys = [
            k
            for k in keys
            if _FRAME_HEADING.search(titles[k]) or not _TIME_HEADING.search(titles[k])
        ]
    if len(keys) == len(used) and not _END_HEADING.search(titles[keys[-1]]):  # rooms are numbers
        keys.pop()
    return sorted(keys, key=lambda key: bool(_END_HEADING.search(titles[key])))[:2] or [0]


def _has_number(cells: list[str]) -> bool:
    return any(cell[:1].isdecimal() for cell in cells) and any(cells[1:])


def _is_position(cell: str) -> bool:
    return len(cell) < 30 and bool(re.fullmatch(POSITION, cell))
