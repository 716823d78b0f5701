"""Fits the readout of `features/foreground`, and compares it with its own first guess.

    python -m benchmarks.recognition.foreground ../shared/data

The scans' silhouettes are exact. The other labels are model-labelled, from `train` parts only.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from benchmarks.recognition.changes import pasted, view_of
from benchmarks.recognition.scans import cut_outs
from eddie_vision.arrays import Array, Image
from eddie_vision.datasets.images import list_images, read_image, shrink
from eddie_vision.features.embedding import embedder, grid_for
from eddie_vision.features.foreground import READOUT, Patches, foreground, pixel_weights
from eddie_vision.features.vectors import unit
from eddie_vision.markdown import table

Labelled = tuple[Image, Array]  # a picture, and 1 where its object is
_RANDOM = np.random.default_rng(0)
_COVERED = 0.3  # of a patch, for it to count as the object's


def hand_probe(held: list[Image], others: list[Image]) -> Array:
    """Cartons are held from the left, so the two leftmost of 16 kinds of patch are the hand.

    The probe also learns from mirrored and darkened copies.
    """

    def tokens(images: list[Image]) -> Array:
        return unit(np.vstack([embedder().embed(x, (14, 14)).patches for x in images]))

    plain, free = tokens(held), tokens(others).reshape(-1, 384)
    kinds = KMeans(16, n_init=3, random_state=0).fit_predict(plain.reshape(-1, 384))
    columns = np.bincount(kinds, np.arange(len(kinds)) % 14) / np.bincount(kinds)
    hand = np.isin(kinds, np.argsort(columns)[:2])
    dark = [(255 * (x[:, ::-1] / 255) ** _RANDOM.uniform(1, 3)).astype(np.uint8) for x in held]
    inputs = np.vstack([*plain, *tokens(dark)[:, ::-1], free])
    fitted = LogisticRegression(C=3, max_iter=300).fit(inputs, np.r_[hand, hand, [0] * len(free)])
    return np.r_[fitted.coef_[0], fitted.intercept_]


def labelled(data: Path, rooms: list[Image], probe: Array) -> dict[str, list[Labelled]]:
    scans = [
        cut_out
        for scan in sorted((data / "scenes/ycb").iterdir())
        for cut_out in cut_outs(scan, list(_RANDOM.uniform(0, 80, 24)), _RANDOM)
    ]
    toys = [(image, _not_blue(image)) for image in _photos(data, "eth80")[::3]]
    plain = [np.full((8, 16, 3), _RANDOM.integers(40, 220, 3), np.uint8) for _ in range(9)]
    return {
        "scans in rooms": [pasted(*scan, rooms, _RANDOM) for scan in scans],
        "scans on plain ground": [pasted(*scan, plain, _RANDOM) for scan in scans[::3]],
        "toys": toys,
        "toys in rooms": [pasted(*toy, rooms, _RANDOM) for toy in toys],
        "cartons": [(image, _guessed(image, probe)) for image in _photos(data, "grocery")] * 2,
    }


def _photos(data: Path, name: str) -> list[Image]:
    return [read_image(path) for path in list_images(data / "objects" / name / "train")]


def _not_blue(image: Image) -> Array:
    blue, _, red = cv2.split(image.astype(np.float32))
    return cv2.medianBlur((blue - red < 0.22 * blue + 8).astype(np.float32), 5)


def _guessed(image: Image, probe: Array) -> Array:
    """The first guess at a finer grid, less the hand and the background's colours."""
    patches = Patches(embedder().embed(image, (16, 16)), None)
    guess = np.clip((patches.spread() - 0.5) / 0.35, 0, 1) * (1 - patches.hand(probe))
    guess = cv2.resize(guess.reshape(patches.grid), (64, 64))
    own = np.sqrt(pixel_weights(cv2.resize(image, (64, 64)), guess)).reshape(64, 64)
    return np.minimum(guess, 2 * own)


def _rough(alpha: Array) -> Image:
    """A mask such as stereo gives: swollen or shrunk, and now and then joined to its support."""
    mask = cv2.resize(alpha, (48, 48), interpolation=cv2.INTER_AREA)
    mask = (cv2.GaussianBlur(mask, (0, 0), 1.2) > _RANDOM.uniform(0.1, 0.7)).astype(np.uint8)
    x, y, width, height = cv2.boundingRect(mask)
    if _RANDOM.random() < 0.3:
        mask[y + height - 1 : y + height + 3, max(x - 4, 0) : x + width + 4] = 1
    return mask * np.uint8(255)


def _examples(pictures: list[Labelled], probe: Array) -> Iterator[tuple[Array, Array]]:
    for image, alpha in pictures:
        grid = grid_for(image, 196)
        embedding = embedder().embed(image, grid)
        truth = cv2.resize(alpha, grid[::-1], interpolation=cv2.INTER_AREA).ravel() > _COVERED
        for mask in (None, _rough(alpha)):
            patches = Patches(embedding, mask)
            yield patches.signs(patches.hand(probe)), truth


def fit(pictures: list[Labelled], probe: Array) -> dict[str, Array]:
    signs, truth = map(np.concatenate, zip(*_examples(pictures, probe), strict=True))
    mean, spread = signs.mean(axis=0), signs.std(axis=0)
    net = MLPClassifier((32,), batch_size=512, learning_rate_init=0.003, tol=1e-3, random_state=0)
    net.fit((signs - mean) / spread, truth)
    first = net.coefs_[0] / spread[:, None]
    return {
        "hand": probe,
        "first": first,
        "first_bias": net.intercepts_[0] - mean @ first,
        "second": net.coefs_[1][:, 0],
        "second_bias": net.intercepts_[1],
    }


def _overlaps(image: Image, alpha: Array) -> list[float]:
    """Intersection over union, of the first guess and of the readout."""
    grid = grid_for(image, 196)
    embedding = embedder().embed(image, grid)
    truth = cv2.resize(alpha, grid[::-1], interpolation=cv2.INTER_AREA).ravel() > _COVERED
    found = Patches(embedding, None).spread() > 0.6, foreground(embedding, None).ravel() > 0.3
    return [(each & truth).sum() / (each | truth).sum() for each in found]


def _salient_objects(folder: Path) -> Iterator[Labelled]:
    for path in list_images(folder / "images"):
        mask = read_image(folder / "masks" / f"{path.stem}.png")
        yield shrink(read_image(path), 400), mask[..., 0] / np.float32(255)


def main(data: Path) -> None:
    rooms = [read_image(path) for path in list_images(data / "scenes/panoramas")]
    views = [view_of(room, pan, -0.3, 60, 256) for room in rooms for pan in range(6)]
    probe = hand_probe(_photos(data, "grocery"), _photos(data, "eth80")[::4] + views)
    sets = labelled(data, rooms, probe)
    held_out = {n: sets[n][-len(sets[n]) // 6 :] for n in ("scans in rooms", "toys in rooms")}
    pictures = [x for name, each in sets.items() for x in each[: len(each) * 5 // 6]]
    readout: dict = {name: x.astype(np.float32) for name, x in fit(pictures, probe).items()}
    np.savez(READOUT, **readout)
    held_out["ECSSD"] = list(_salient_objects(data / "saliency/ecssd"))
    rows = [
        [name, *np.mean([_overlaps(*picture) for picture in each], axis=0).round(2)]
        for name, each in held_out.items()
    ]
    print(table([["intersection over union", "first guess", "readout"], *rows]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
