"""Recognition beside DINOv2 in PyTorch and plain OpenCV, and as the memory grows.

The PyTorch rows need `pip install torch transformers`, and are left without a peer otherwise.
"""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import cv2
import numpy as np
from skimage import data
from sklearn.cluster import MiniBatchKMeans

from benchmarks import plain_dinov2
from benchmarks.recognition.changes import before, moved, relit
from benchmarks.speed.harness import Case
from eddie_vision.arrays import Array, Image
from eddie_vision.datasets.images import shrink
from eddie_vision.features.sift import sift
from eddie_vision.features.vocabulary import learn_vocabulary, nearest_words
from eddie_vision.learning.fused import FusedRecognizer
from eddie_vision.learning.recognizer import View
from eddie_vision.objects import presets
from eddie_vision.objects.paper import SAMPLE, WORDS, PaperRecognizer
from eddie_vision.places import default as places

_RANDOM = np.random.default_rng(0)


def photos(labels: int, each: int) -> list[tuple[str, int, View]]:
    """Parts of real photos, each held before a cluttered scene."""
    sources = [data.astronaut(), data.coffee(), data.chelsea(), data.immunohistochemistry()]
    scene, side = data.stereo_motorcycle()[0], 208
    alpha = np.pad(np.ones((side, side)), (348 - side) // 2)
    shown: list[tuple[str, int, View]] = []
    for label in range(labels):
        top, left = _RANDOM.integers(0, 100, 2)
        part = cv2.resize(sources[label % 4][top : top + 200, left : left + 200], (side, side))
        card = np.pad(part, [[(348 - side) // 2] * 2] * 2 + [[0, 0]])
        for _ in range(each):
            behind = np.roll(scene, _RANDOM.integers(700), axis=1)
            image = relit(moved(before(card, alpha, behind), _RANDOM, 0.5), _RANDOM, 0.3)
            shown.append((f"thing {label}", len(shown), View(image)))
    return shown


def fresh(images: list[Image]) -> Callable[[], Image]:
    """Each image in turn, never twice the same: a recognizer keeps what it has just seen."""
    waiting = itertools.cycle(images)

    def take() -> Image:
        image = next(waiting).copy()
        image[:16, :16] = _RANDOM.integers(0, 256, 3)
        return image

    return take


def asking(recognizer: FusedRecognizer, images: list[Image]) -> Callable[[], object]:
    take = fresh(images)
    return lambda: recognizer.recognize([View(take())])


def pytorch(image: Image) -> Callable[[], object] | None:
    return partial(plain_dinov2.network(), image) if plain_dinov2.INSTALLED else None


def grown(recognizer: FusedRecognizer, copies: int) -> FusedRecognizer:
    """A memory that many times as large, from copies of the descriptions under other labels."""
    large = presets.empty()
    large.examples = [
        replace(e, label=f"{e.label} {copy}", lesson=e.lesson - copy * len(recognizer.examples))
        for copy in range(copies)
        for e in recognizer.examples
    ]
    return large


def default_cases(shown: list[tuple[str, int, View]], asked: list[Image]) -> Iterator[Case]:
    peer, objects, rooms = pytorch(asked[0]), presets.empty(), places.empty()
    objects.study(shown)
    rooms.study(shown)
    large = [cv2.resize(image, (4000, 3000)) for image in asked[:2]]
    sizes = {"348 x 348": asked, "12 megapixels": large}
    for title, images in sizes.items():
        work = f"Default object recognition, 25 objects, {title}, Python"
        yield Case(work, asking(objects, images), plain_dinov2.NAME, pytorch(images[0]), "2x", 21)
    frames = [cv2.resize(image, (640, 480)) for image in asked]
    work = "Default place recognition, 640 x 480, Python"
    yield Case(work, asking(rooms, frames), plain_dinov2.NAME, peer, "2x", 21)

    thousand, take, lessons = grown(objects, 40), fresh(asked), itertools.count(1)
    work = "Default object recognition, 1,000 objects of 8 photos, Python"
    yield Case(work, asking(thousand, asked), "25 objects", asking(objects, asked), "0.5x", 21)

    def teach(recognizer: FusedRecognizer) -> None:
        lesson = next(lessons)
        recognizer.teach(f"new {lesson}", [View(take()) for _ in range(4)], lesson)
        recognizer.recognize([View(take())])

    few = presets.empty()
    few.study(shown[:40])
    work = "Teaching 4 views and the next answer, {} objects, Python"
    yield Case(work.format(5), lambda: teach(few), target="1 s", repeats=3)
    yield Case(work.format("1,000"), lambda: teach(thousand), target="1 s", repeats=3)


def paper_cases(shown: list[tuple[str, int, View]], asked: list[Image]) -> Iterator[Case]:
    recognizer = PaperRecognizer()
    recognizer.study(shown)
    words = recognizer.vocabulary().words.astype(np.float32)

    def opencv(take: Callable[[], Image], longest: int) -> object:
        grey = cv2.cvtColor(shrink(take(), longest), cv2.COLOR_BGR2GRAY)
        return cv2.BFMatcher().match(cv2.SIFT_create().detectAndCompute(grey, None)[1], words)

    for title, longest in (("", 348), (" on the same reduced image", recognizer.longest)):
        plain = partial(opencv, fresh(asked), longest)
        work = f"`paper` preset, 348 x 348, {len(words)} words, Python"
        yield Case(
            work, asking(recognizer, asked), f"OpenCV SIFT and BFMatcher{title}", plain, "4x"
        )

    found = np.vstack([sift(view.image).descriptors for _, _, view in shown])
    sample = _RANDOM.permutation(found)[:SAMPLE].astype(np.float32)
    made: dict[str, Array] = {}
    peer = MiniBatchKMeans(WORDS, n_init=1, compute_labels=False, random_state=0)

    def distortions() -> str:
        ours, theirs = (nearest_words(sample, made[name])[1].mean() for name in ("ours", "peer"))
        return f"distortion {ours:.0f} against {theirs:.0f}"

    yield Case(
        f"Vocabulary, {len(sample):,} descriptors to {WORDS} words",
        lambda: made.update(ours=learn_vocabulary(sample, WORDS)),
        "scikit-learn MiniBatchKMeans",
        lambda: made.update(peer=peer.fit(sample).cluster_centers_),
        "3x",
        1,
        distortions,
    )


def cases() -> Iterator[Case]:
    everything = photos(25, 9)
    shown = [row for row in everything if row[1] % 9]
    asked = [view.image for _, _, view in everything[::9]]
    yield from default_cases(shown, asked)
    yield from paper_cases(shown, asked)
