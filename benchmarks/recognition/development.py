"""Development data: the `train` and `easy` parts, made harder, and rendered scans and rooms.

No test part is read here.
"""

from pathlib import Path

import cv2
import numpy as np

from benchmarks.recognition.changes import (
    before,
    by_night,
    moved,
    pasted,
    relit,
    stepped_aside,
    tumbled,
    view_of,
)
from benchmarks.recognition.scans import cut_outs, pictures
from eddie_vision.arrays import Image
from eddie_vision.datasets.images import list_images, read_image, shrink
from eddie_vision.datasets.object_folder import ObjectFolder
from eddie_vision.datasets.sequence import open_sequence
from eddie_vision.features.embedding import embedder
from eddie_vision.features.foreground import foreground

Pictures = list[tuple[str, Image]]


def object_pictures(data: Path) -> dict[str, Pictures]:
    """For each source, `<source>` to teach from, and `<source>.<change>` to ask about."""
    random = np.random.default_rng(1)

    def read(part: str) -> Pictures:
        return [(photo.label, photo.image) for photo in ObjectFolder(data / "objects" / part)]

    shelves, cartons, toys = read("grocery/train"), read("grocery/easy"), read("eth80/easy")
    sets = {"grocery": shelves, "grocery.easy": cartons, "eth80": read("eth80/train")}
    sets["grocery.changed"] = [
        (label, relit(moved(_elsewhere(image, shelves, random), random), random))
        for label, image in cartons
    ]
    sets["eth80.moved"] = [(label, moved(image, random, 2)) for label, image in toys]
    sets["eth80.changed"] = [(n, relit(moved(image, random), random, 0.6)) for n, image in toys]
    sets["eth80.tumbled"] = [(n, relit(tumbled(x, random), random, 0.3)) for n, x in toys]
    sets["scans"], sets["scans.changed"] = [], []
    rooms = list(_panoramas(data).values())
    for scan in sorted((data / "scenes/ycb").iterdir()):
        elevations = [*random.uniform(0, 30, 6), *random.uniform(0, 65, 15)]
        images = list(pictures(scan, elevations, rooms, random))
        sets["scans"] += [(scan.name, image) for image in images[:6]]
        sets["scans.changed"] += [
            (scan.name, shrink(relit(image, random), int(random.integers(90, 300))))
            for image in images[6:]
        ]
    sets["scans.far"] = [
        (scan.name, pasted(*cut_out, rooms, random)[0])
        for scan in sorted((data / "scenes/ycb").iterdir())
        for cut_out in cut_outs(scan, list(random.uniform(0, 50, 5)), random)
    ]
    sets["twins"], sets["twins.above"] = [], []
    backdrop = [np.full((8, 16, 3), (110, 120, 120), np.uint8)]
    for number, scan in enumerate(sorted((data / "scenes/ycb").iterdir())[::2] * 5):
        elevations = [*[5.0] * 8, *random.uniform(20, 90, 5)]
        images = list(pictures(scan, elevations, backdrop, random, look_alike=True))
        sets["twins"] += [(f"{scan.name} {number}", image) for image in images[:8]]
        sets["twins.above"] += [(f"{scan.name} {number}", image) for image in images[8:]]
    for source, change in (("grocery", "changed"), ("eth80", "moved"), ("scans", "changed")):
        sets[f"{source}.grey"] = [(n, _grey(image)) for n, image in sets[f"{source}.{change}"][::3]]
    return sets


def place_pictures(data: Path) -> dict[str, Pictures]:
    random = np.random.default_rng(2)
    sets: dict[str, Pictures] = {}
    for source in ("gardens", "tower"):
        frames = open_sequence(data / "places" / source / "train")
        walk = [(str(frame.room), shrink(frame.left, 320)) for frame in frames]
        sets[source] = walk[::2] if source == "tower" else walk
    sets["rooms"], around = [], []
    for room, panorama in _panoramas(data).items():
        sets["rooms"] += [(room, view_of(panorama, pan * 0.7, -0.1, 55, 320)) for pan in range(7)]
        for pan in np.linspace(-0.5, 4.9, 12):
            tilt, width = random.normal(-0.15, 0.15), random.uniform(40, 75)
            around.append((room, view_of(panorama, pan, tilt, width, 320)))
    for source, walk in (("gardens", sets["gardens"]), ("tower", sets["tower"]), ("rooms", around)):
        sets[f"{source}.changed"] = [(n, relit(stepped_aside(x, random), random)) for n, x in walk]
        if source != "tower":
            sets[f"{source}.night"] = [
                (room, by_night(stepped_aside(image, random), random)) for room, image in walk
            ]
    return sets


def _panoramas(data: Path) -> dict[str, Image]:
    return {path.stem: read_image(path) for path in list_images(data / "scenes/panoramas")}


def _elsewhere(image: Image, others: Pictures, random: np.random.Generator) -> Image:
    """The object before the sides of another photo, whose own object is moved to the edges."""
    weights = cv2.dilate(foreground(embedder().embed(image, (14, 14)), None), np.ones((2, 2)))
    alpha = np.clip(cv2.GaussianBlur(weights, (0, 0), 0.7) * 2.5 - 0.3, 0, 1)
    other = others[random.integers(len(others))][1]
    return before(image, alpha, np.roll(other[:, ::-1], other.shape[1] // 2, axis=1))


def _grey(image: Image) -> Image:
    return cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
