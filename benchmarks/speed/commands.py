"""Each command from the shell, start-up included, on a small and a large input."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
from skimage import data

from benchmarks import plain_dinov2, walks
from benchmarks.speed.harness import Case
from benchmarks.speed.recognition import photos
from eddie_vision import paths
from eddie_vision.arrays import Image

_FOLDERS = {
    "photo": "ONE_PHOTO",
    "photos": "100_PHOTOS",
    "large": "20_PHOTOS_OF_12_MP",
    "short": "20_FRAMES",
    "long": "400_FRAMES",
}


def cases() -> Iterator[Case]:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        _write_inputs(folder)

        def case(line: str, source: str = "", peer: bool = False) -> Case:
            words = line.format(source).split()
            ours = _running(folder, Path(sys.executable).with_name("eddie"), *words)
            plain = _running(folder, sys.executable, plain_dinov2.__file__, source)
            alone = Case(f"`eddie {line.format(_FOLDERS.get(source))}`", ours, repeats=2)
            beside = replace(alone, beside=plain_dinov2.NAME, peer=plain, target="2x")
            return beside if peer and plain_dinov2.INSTALLED else alone

        yield case("--help")
        for source in ("large", "photos"):
            yield case("objects train {} -o things --force", source, peer=True)
        yield case("objects train {} -o bags --force --preset paper", "photos")
        for source in ("photo", "photos", "large"):
            yield case("objects recognize things {}", source, peer=True)
        for source in ("short", "long"):
            yield case("places train {} -o rooms --force", source, peer=True)
            yield case("places recognize rooms {}", source, peer=True)
            yield case("replay {} --places rooms", source)
            yield case("bag convert {} -o bag --force", source)
        os.environ["EDDIE_CACHE"], cache = temporary, str(paths.cache())  # so no features are kept
        yield replace(case("places train {} -o zones --preset picsom", "long"), repeats=1)
        os.environ["EDDIE_CACHE"] = cache
        yield case("places recognize zones {}", "long")
        for source in ("photo", "large"):
            yield case("saliency {} -o maps --force", source)
            yield case("saliency {} -o maps --force --method icl", source)
        yield case("match left.png right.png --roi 350,200,80,80")


def _running(folder: Path, *command: object) -> Callable[[], object]:
    return partial(
        subprocess.run, [*map(str, command)], cwd=folder, check=True, capture_output=True
    )


def _write_inputs(folder: Path) -> None:
    def write(name: str, image: Image) -> None:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(folder / name), image)

    for label, number, view in photos(10, 10):
        write(f"photos/{label}/{number}.jpg", view.image)
        if number % 5 == 0:
            write(f"large/{label}/{number}.jpg", cv2.resize(view.image, (4000, 3000)))
    write("photo/one.jpg", view.image)
    for name, frames in (("short", 5), ("long", 100)):
        for frame in walks.Walk(walks.photos(4), frames):
            write(f"{name}/{frame.room}/{frame.name}.jpg", frame.left)
    for side, image in zip(("left", "right"), data.stereo_motorcycle(), strict=False):
        write(f"{side}.png", image)
