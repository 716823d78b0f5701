"""Photos of objects, filed as `FOLDER/<label>/<image>`."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from eddie_vision.arrays import Image
from eddie_vision.datasets.images import SUFFIXES, ImageReader, list_images
from eddie_vision.errors import EddieError
from eddie_vision.names import check_name

_UNREAD_SUFFIXES = {".avif", ".dng", ".gif", ".heic", ".heif"}


@dataclass(frozen=True, eq=False)
class Photo:
    label: str
    pose: Path  # the image itself or, for near copies, the folder under the label that holds them
    image: Image


class ObjectFolder:
    """Iterating gives the photos, label by label, holding one at a time."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise EddieError(f"{folder}: no such folder")
        self.folder = folder
        images = [p for p in list_images(folder) if "__MACOSX" not in p.relative_to(folder).parts]
        self._paths = [path for path in images if path.parent != folder]
        if not self._paths:
            raise EddieError(
                f"{folder} holds no <label>/<image> files: give each object a folder of its own "
                f"({', '.join(sorted(SUFFIXES))})"
            )
        self._labels = {path: self._label(path) for path in self._paths}
        self._name_what_is_unused([path for path in images if path.parent == folder])

    def __len__(self) -> int:
        return len(self._paths)

    def __iter__(self) -> Iterator[Photo]:
        reader = ImageReader()
        for path, image in reader.read(self._paths):
            pose = Path(*path.relative_to(self.folder).parts[:2])
            yield Photo(self._labels[path], pose, image)
        if len(reader.broken) == len(self):
            raise EddieError(f"{self.folder}: no image can be read")

    def _label(self, path: Path) -> str:
        name = path.relative_to(self.folder).parts[0]
        try:
            return check_name(name)
        except EddieError as error:
            raise EddieError(f"{str(self.folder / name)!r}: {error}") from error

    def _name_what_is_unused(self, loose: list[Path]) -> None:
        for path in loose:
            logging.warning("%s is in no label's folder, so it is left out", path)
        used = {path.relative_to(self.folder).parts[0] for path in self._paths} | {"__MACOSX"}
        for child in sorted(self.folder.iterdir()):
            if child.is_dir() and child.name not in used and not child.name.startswith("."):
                logging.warning("%s holds no images, so it is left out", child)
        for path in sorted(self.folder.glob("*/[!.]*")):
            if path.suffix.lower() in _UNREAD_SUFFIXES:
                logging.warning("%s is left out: convert it to JPEG or PNG", path)
