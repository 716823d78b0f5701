"""Image files and folders of them."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
from natsort import natsorted

from eddie_vision.arrays import Image
from eddie_vision.errors import EddieError

MAX_PIXELS = 80_000_000
SUFFIXES = {".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}


def is_image(path: Path) -> bool:
    """Whether a path is named as an image, and is not hidden, as macOS's `._` files are."""
    return path.suffix.lower() in SUFFIXES and not path.name.startswith(".") and path.is_file()


def list_images(folder: Path) -> list[Path]:
    """The images in a folder and below it, in natural order (2 before 10)."""
    found = (path for path in folder.rglob("*") if is_image(path))
    return natsorted(
        (p for p in found if not any(part.startswith(".") for part in p.relative_to(folder).parts)),
        key=lambda path: path.parts,
    )


def expand_images(paths: list[Path]) -> list[Path]:
    """The files named, with each folder replaced by its images."""
    images = []
    for path in paths:
        if not path.exists():
            raise EddieError(f"{path}: no such file or folder")
        found = list_images(path) if path.is_dir() else [path]
        if not found:
            raise EddieError(f"{path} holds no images ({', '.join(sorted(SUFFIXES))})")
        images += found
    return images


def read_image(path: Path) -> Image:
    """Any common image as 8-bit colour, turned upright by its EXIF tag."""
    too_large = EddieError(f"{path} has more than {MAX_PIXELS // 10**6} megapixels, the limit")
    try:
        with PIL.Image.open(path) as header:
            if header.width * header.height > MAX_PIXELS:
                raise too_large
            content = path.read_bytes()
            if header.format in ("JPEG", "MPO") and not content.endswith(b"\xff\xd9"):
                header.load()  # fails on a cut file, which OpenCV 4 would fill up with grey
        image = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR)
    except PIL.Image.DecompressionBombError:
        raise too_large from None
    except OSError as error:
        raise EddieError(f"{path}: {error.strerror or 'not an image, or damaged'}") from error
    if image is None:
        raise EddieError(f"{path}: not an image, or damaged")
    return image


class ImageReader:
    """Reads many images. One that is broken is named in the log, counted, and left out."""

    def __init__(self) -> None:
        self.broken: list[Path] = []

    def read(self, paths: Iterable[Path]) -> Iterator[tuple[Path, Image]]:
        good = 0
        for path in paths:
            try:
                image = read_image(path)
            except EddieError as error:
                logging.warning("%s", error)
                self.broken.append(path)
            else:
                good += 1
                yield path, image
        if self.broken:
            logging.warning("left out %d of %d images", len(self.broken), good + len(self.broken))


def shrink(image: Image, longest: int) -> Image:
    """The image with its longer side at most `longest` pixels."""
    height, width = image.shape[:2]
    scale = longest / max(height, width)
    if scale >= 1:
        return image
    size = (max(1, round(width * scale)), max(1, round(height * scale)))
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)
