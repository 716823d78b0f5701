"""Sequences that are folders of images: COLD, IDOL2, RobotVision, left and right, or by room."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path, PurePosixPath

from natsort import natsorted

from eddie_vision.datasets.frames import ASSUMED_PERIOD, FIRST_STAMP, SECOND, Frame, FrameSequence
from eddie_vision.datasets.images import SUFFIXES, list_images, read_image
from eddie_vision.datasets.labels import LABEL_SUFFIXES, only_label_file, read_image_labels
from eddie_vision.devices.calibration import Calibration
from eddie_vision.devices.calibration_files import read_calibration
from eddie_vision.devices.camera import SIDES
from eddie_vision.errors import EddieError
from eddie_vision.names import check_name

_SIDE_IN_NAME = re.compile(r"(?<![a-z])(left|right)(?![a-z])", re.IGNORECASE)
_SECONDS = re.compile(r"t(\d{1,10}\.\d+)_.*|t?(\d{10}(?:\.\d+)?)")  # COLD and IDOL2; TUM
_NANOSECONDS = re.compile(r"1\d{18}")  # EuRoC
_IDOL_ROOM = re.compile(r"t[\d.]+_r(.+?)_x-?\d.*")
_LABEL_STEM = re.compile(r"labels?|places|rooms|locations?|ground.?truth", re.IGNORECASE)
_PLAIN_FOLDERS = {"std_cam", "images", "frames"}  # never the name of a room


@dataclass(frozen=True)
class _Entry:
    key: PurePosixPath  # the path in the sequence, less the camera and the suffix
    name: str
    sides: dict[str, Path]


class FrameFolder(FrameSequence):
    """One image file is a sequence of one frame."""

    def __init__(self, path: Path, labels: Path | None, *, rooms: bool) -> None:
        super().__init__(path)
        self._entries = _entries(path)
        self.stereo = any("right" in entry.sides for entry in self._entries)
        stamps = [_stamp(entry.key.name) for entry in self._entries]
        timed = [(s, e) for s, e in zip(stamps, self._entries, strict=True) if s is not None]
        if len(timed) == len(stamps):
            timed.sort(key=lambda pair: pair[0])
            self._stamps, self._entries = [s for s, _ in timed], [e for _, e in timed]
        else:
            self._stamps = [FIRST_STAMP + i * ASSUMED_PERIOD for i in range(len(stamps))]
        self._rooms = self._read_rooms(labels) if rooms else {}
        self.labelled = bool(self._rooms)

    def __len__(self) -> int:
        return len(self._entries)

    def calibration(self) -> Calibration:
        files = (self.path / f"{side}.yaml" for side in SIDES)
        return Calibration(*(read_calibration(file) if file.is_file() else None for file in files))

    def _read(self) -> Iterator[Frame | EddieError]:
        sides = SIDES[: 1 + self.stereo]
        for index, (entry, stamp) in enumerate(zip(self._entries, self._stamps, strict=True)):
            if len(entry.sides) < len(sides):
                yield EddieError(f"{min(entry.sides.values())} has no twin from the other camera")
                continue
            files = tuple(entry.sides[side] for side in sides)
            try:
                left, *right = map(read_image, files)
            except EddieError as error:
                yield error
                continue
            room = self._rooms.get(index)
            yield Frame(entry.name, stamp, left, right[0] if right else None, room, files)

    def _read_rooms(self, labels: Path | None) -> dict[int, str]:
        labels = labels or self._find_labels()
        if labels:
            frames = {
                name: index
                for index, entry in enumerate(self._entries)
                for name in (entry.key, *(p.relative_to(self.path) for p in entry.sides.values()))
            }
            return read_image_labels(labels, {str(name): i for name, i in frames.items()})
        for folder in {entry.key.parts[0] for entry in self._entries if entry.key.parts[1:]}:
            if any(map(_LABEL_STEM.fullmatch, (f.stem for f in _text_files(self.path / folder)))):
                raise EddieError(f"{self.path / folder} is a sequence itself; name each sequence")
        rooms = {}
        for index, entry in enumerate(self._entries):
            if in_name := _IDOL_ROOM.fullmatch(entry.key.name):
                rooms[index] = check_name(in_name[1])
            elif len(entry.key.parts) > 1:
                rooms[index] = check_name(entry.key.parts[0])
        return rooms

    def _find_labels(self) -> Path | None:
        """A file with a usual name or, failing that, one that mentions a frame."""
        root = self.path.resolve().parent if self.path.resolve().name == "std_cam" else self.path
        files = _text_files(root)
        found = [file for file in files if _LABEL_STEM.fullmatch(file.stem)]
        if not found:
            sample = self._entries[:: len(self) // 20 + 1]
            names = [PurePosixPath(entry.name).name.encode(errors="replace") for entry in sample]
            found = [file for file in files if file.suffix and _mentions(file, names)]
        return only_label_file(found)


def _text_files(root: Path) -> list[Path]:
    return [
        file
        for folder in (root, root / "localization", root / "std_cam")
        for file in sorted(folder.glob("[!.]*"))
        if file.suffix.lower() in (*LABEL_SUFFIXES, "") and file.is_file()
    ]


def _mentions(file: Path, names: list[bytes]) -> bool:
    with file.open("rb") as stream:
        text = stream.read(2**22)
    return any(name in text for name in names)


def _stamp(stem: str) -> int | None:
    if found := _SECONDS.fullmatch(stem):
        return int(Decimal(found[1] or found[2]) * SECOND)
    return int(stem) if _NANOSECONDS.fullmatch(stem) else None


def _entries(root: Path) -> list[_Entry]:
    """The frames in natural order, each with its left image and perhaps its right one."""
    if root.is_file():
        return [_Entry(PurePosixPath(root.stem), root.name, {"left": root})]
    files = list_images(root / "std_cam" if (root / "std_cam").is_dir() else root)
    colour = {file.name.removeprefix("rgb_") for file in files if file.name.startswith("rgb_")}
    files = [f for f in files if not (f.name.startswith("depth_") and f.name[6:] in colour)]
    if not files:
        raise EddieError(f"{root} holds no images ({', '.join(sorted(SUFFIXES))}) and no bag")
    paths = [
        [part for part in file.relative_to(root).parts if part not in _PLAIN_FOLDERS]
        for file in files
    ]
    sides = [_side(parts) for parts in paths]
    if set(SIDES) <= set(sides) and sides.count("") * 2 < len(sides):
        placed = [item for item in zip(sides, paths, files, strict=True) if item[0]]
        if len(placed) < len(files):
            raise EddieError(f"{files[sides.index('')]} is from neither the left nor the right")
        return _paired(root, placed)
    return [
        _Entry(PurePosixPath(*parts[:-1], file.stem), "/".join(parts), {"left": file})
        for parts, file in zip(paths, files, strict=True)
    ]


def _side(parts: list[str]) -> str:
    folders = [part.lower() for part in parts[:-1] if part.lower() in SIDES]
    in_name = _SIDE_IN_NAME.search(parts[-1])
    return folders[-1] if folders else in_name[1].lower() if in_name else ""


def _paired(root: Path, images: list[tuple[str, list[str], Path]]) -> list[_Entry]:
    entries: dict[PurePosixPath, _Entry] = {}
    for side, parts, file in sorted(images, key=lambda image: image[0]):
        folders = [part for part in parts[:-1] if part.lower() != side]
        key = PurePosixPath(*folders, _SIDE_IN_NAME.sub("", file.stem).strip("_-. ") or "frame")
        entry = entries.setdefault(key, _Entry(key, "/".join([*folders, file.name]), {}))
        if entry.sides.setdefault(side, file) != file:
            raise EddieError(f"{entry.sides[side]} and {file} are both the {side} of one frame")
    if all(len(entry.sides) == 1 for entry in entries.values()):
        raise EddieError(f"{root}: no left image has a right one of the same name")
    return natsorted(entries.values(), key=lambda entry: entry.key.parts)
