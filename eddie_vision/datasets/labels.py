"""Label files: which room each image of a folder, or each stretch of a video, shows."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path, PurePosixPath

from eddie_vision.datasets.images import SUFFIXES
from eddie_vision.errors import EddieError
from eddie_vision.names import check_name

LABEL_SUFFIXES = (".csv", ".lst", ".tsv", ".txt")
MAX_BYTES = 200 * 2**20

Row = tuple[int, list[str]]  # a line's number, and its cells

ROOM_HEADING = re.compile(r"room|label|place|location|class|categor", re.IGNORECASE)
_COMMENT = re.compile(r"#(?!N/A$|[A-Z/0]+[!?]$)")  # a spreadsheet's #REF! is not one
_IMAGE_NAME = rf".+?\.(?:{'|'.join(suffix[1:] for suffix in SUFFIXES)})"
POSITION = r"(?:\d+:){0,2}\d+(?:\.\d+)?s?"  # a frame number or a time
# Without a delimiter, names may still hold spaces: a file's name ends at its suffix.
_SPACED = re.compile(rf'"?({_IMAGE_NAME}|[^\s:]+?)"?(?:\s*:\s*|\s+|$)"?(.*?)"?', re.IGNORECASE)
_SPACED_TIMES = re.compile(rf'({POSITION})(?:(?:\s*-\s*|\s+)({POSITION}))?:?\s+"?(.+?)"?')


def only_label_file(found: list[Path]) -> Path | None:
    if len(found) > 1:
        raise EddieError(f"{found[0]} and {found[1]} could both hold the rooms; give --labels")
    return found[0] if found else None


def read_rows(path: Path, is_key: Callable[[str], bool], *, times: bool = False) -> list[Row]:
    """The file's cells, cut at the delimiter that gives the most rows with a key and a value."""
    if path.stat().st_size > MAX_BYTES:
        raise EddieError(f"{path}: a label file has at most {MAX_BYTES // 2**20} MB")
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise EddieError(f"{path}, line {line}: not UTF-8 text; save the file as UTF-8") from None
    numbered = ((number, line.strip(" ")) for number, line in enumerate(text.split("\n"), 1))
    lines = [(number, line) for number, line in numbered if line.strip()]

    def cut(line: str, delimiter: str) -> list[str]:
        if delimiter == " ":
            found = (_SPACED_TIMES if times else _SPACED).fullmatch(line.strip())
            cells = [cell for cell in found.groups() if cell is not None] if found else [line]
        else:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        return [cell.strip() for cell in cells]

    def fit(delimiter: str) -> int:
        sample = (cut(line, delimiter) for _, line in lines[:200])
        return sum(sum(map(bool, cells)) > 1 and any(map(is_key, cells)) for cells in sample)

    try:
        delimiter = max("\t,;| ", key=fit)
        rows = [(number, cut(line, delimiter)) for number, line in lines]
    except csv.Error as error:
        raise EddieError(f"{path} is not a label file: {error}") from None
    return [
        (number, cells)
        for number, cells in rows
        if any(cells) and (is_key(cells[0]) or not _COMMENT.match(cells[0]))
    ]


def room_column(path: Path, heading: list[str], rows: list[Row], keys: set[int]) -> int:
    """The one column left beside the keys, or else the one whose heading says so."""
    used = {column for _, cells in rows for column, cell in enumerate(cells) if cell} - keys
    named = {c for c in used if c < len(heading) and ROOM_HEADING.search(heading[c])}
    for columns in (used, named):
        if len(columns) == 1:
            return columns.pop()
    problem = "several columns could hold the room; head one `room`" if used else "no room is named"
    raise EddieError(f"{path}, line {rows[0][0]}: {problem}")


class RoomNames:
    """Checks the rooms that one file names."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._spellings: dict[str, tuple[str, int]] = {}

    def __call__(self, text: str, line: int) -> str:
        try:
            room = check_name(text)
        except EddieError as error:
            raise EddieError(f"{self._path}, line {line}: {error}") from None
        first, first_line = self._spellings.setdefault(room.casefold(), (room, line))
        if first != room:
            raise EddieError(
                f"{self._path}, line {line}: {room!r} is {first!r} on line {first_line}; "
                "spell a room one way"
            )
        return room


def _spellings(name: str) -> list[str]:
    """The ways to refer to a file, the most exact first."""
    path = PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/").casefold())
    tails = ["/".join(path.parts[start:]) for start in range(len(path.parts))]
    stem = path.stem if path.suffix in SUFFIXES else path.name
    return [*tails, stem, *([stem.lstrip("0") or "0"] if stem.isdecimal() else [])]


class _Index:
    """Finds frames by path, name or stem."""

    def __init__(self, frames: Mapping[str, int]) -> None:
        self._frames: dict[str, set[int]] = {}
        for name, frame in frames.items():
            for spelling in _spellings(name):
                self._frames.setdefault(spelling, set()).add(frame)

    def __call__(self, cell: str) -> set[int]:
        known = (self._frames[s] for s in _spellings(cell) if s in self._frames)
        return next(known, set()) if cell else set()


def read_image_labels(path: Path, frames: Mapping[str, int]) -> dict[int, str]:
    """The room of each labelled frame. `frames` gives the frame of each image's relative path."""
    find = _Index(frames)
    rows = read_rows(path, lambda cell: bool(find(cell)))
    votes: Counter[int] = Counter()
    for _, cells in rows[:200]:  # a whole file name outweighs a number that could be a row's
        votes.update({c: 1 + _is_file_name(cell) for c, cell in enumerate(cells) if find(cell)})
    if not votes:
        where = f", line {rows[0][0]}" if rows else ""
        raise EddieError(f"{path}{where}: no line names a frame, such as {next(iter(frames))}")
    key = votes.most_common(1)[0][0]

    def names_a_frame(cells: list[str]) -> bool:
        cell = cell_at(cells, key)
        return bool(find(cell)) or _is_file_name(cell) or (cell[-1:].isdecimal() and any(cells[1:]))

    start = next(place for place, (_, cells) in enumerate(rows) if names_a_frame(cells))
    heading, rows = rows[start - 1][1] if start else [], rows[start:]
    column, checked = room_column(path, heading, rows, {key}), RoomNames(path)
    rooms: dict[int, tuple[str, int]] = {}
    for line, cells in rows:
        if cells == heading:  # two files were joined
            continue
        name = cell_at(cells, key)
        found = find(name)
        if len(found) != 1:
            cause = "fits several frames; add its folder" if found else "is not among the frames"
            raise EddieError(f"{path}, line {line}: {name[:80]!r} {cause}")
        if cell_at(cells, column):
            room = checked(cells[column], line)
            first, first_line = rooms.setdefault(next(iter(found)), (room, line))
            if first != room:
                raise EddieError(
                    f"{path}, line {line}: {name} is in {room!r} here, "
                    f"but in {first!r} on line {first_line}"
                )
    return {frame: room for frame, (room, _) in rooms.items()}


def cell_at(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def _is_file_name(cell: str) -> bool:
    return PurePosixPath(cell).suffix.lower() in SUFFIXES
