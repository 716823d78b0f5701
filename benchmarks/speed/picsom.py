"""PicSOM's features and training.

The dense SIFT rows need VLFeat: `micromamba create -p FOLDER -c conda-forge vlfeat`, and
VLFEAT=FOLDER/lib/libvl.so in the environment.
"""

import ctypes
import os
import timeit
from collections.abc import Callable, Iterator
from functools import partial

import cv2
import numpy as np
from sklearn.metrics.pairwise import additive_chi2_kernel, chi2_kernel
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.svm import SVC
from threadpoolctl import ThreadpoolController

from benchmarks.plain_picsom import plain_features
from benchmarks.speed.harness import Case
from benchmarks.walks import Walk, photos
from eddie_vision.arrays import Array, Image
from eddie_vision.features import picsom
from eddie_vision.features.upright_sift import dense_sift
from eddie_vision.learning.folds import run_folds
from eddie_vision.learning.svm_detectors import FOLDS, GRID_COSTS, Examples, train_detectors


def cases() -> Iterator[Case]:
    rooms = photos(4)
    frames = [frame.left for frame in Walk(rooms, 50)]
    samples = [picsom.sample_descriptors(frame, 200) for frame in frames[::5]]
    words = {source: picsom.learn_words(s[source] for s in samples) for source in picsom.SOURCES}
    image = cv2.resize(rooms["astronaut"], (640, 480))
    yield Case(
        "PicSOM's 18 features, 640 x 480, Python",
        partial(picsom.extract, image, picsom.prepared(words)),
        "plain OpenCV, NumPy and scikit-learn",
        _best_threads(
            partial(plain_features, image, {s: w.astype(np.float32) for s, w in words.items()})
        ),
        "10x",
        41,
        note=lambda: "both work at 320 x 240 and share descriptors among the bags",
    )
    for size, cell in [((320, 240), 8), ((640, 480), 4), ((1280, 960), 8)]:
        yield _dense(cv2.resize(rooms["coffee"], size), cell)
    yield from _training(frames, np.arange(len(rooms)).repeat(50), picsom.prepared(words))


def _best_threads(call: Callable[[], object]) -> Callable[[], object]:
    """The BLAS and OpenMP pools may only get in the way of OpenCV's."""
    pools = ThreadpoolController()
    ways = [call, pools.wrap(limits=1)(call)]
    return min(ways, key=lambda way: min(timeit.repeat(way, number=1, repeat=5)))


class _Filter(ctypes.Structure):
    """The start of VLFeat's VlDsiftFilter, whose accessors are inline and so not in the library."""

    _fields_ = (
        ("geometry", ctypes.c_int * 13),
        ("flat_window", ctypes.c_int),
        ("window_size", ctypes.c_double),
        ("count", ctypes.c_int),
        ("length", ctypes.c_int),
        ("frames", ctypes.c_void_p),
        ("descriptors", ctypes.POINTER(ctypes.c_float)),
    )


def _dense(image: Image, cell: int) -> Case:
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY).astype(np.float32)
    height, width = grey.shape
    work = f"Dense SIFT, {width} x {height}, cell and step {cell}, Python"
    ours = partial(dense_sift, [grey], cell)
    if "VLFEAT" not in os.environ:
        return Case(work, ours, target="1.5x", note=lambda: "VLFEAT is not set")
    library = ctypes.CDLL(os.environ["VLFEAT"])
    library.vl_dsift_new_basic.restype = ctypes.POINTER(_Filter)
    state = library.vl_dsift_new_basic(width, height, cell, cell)
    state.contents.flat_window = 1

    def likeness() -> str:
        theirs = np.ctypeslib.as_array(state.contents.descriptors, (state.contents.count, 128))
        mine = ours()[:, 0].astype(float)
        cosines = (mine * theirs).sum(axis=1) / np.maximum(np.linalg.norm(mine, axis=1), 1)
        return f"{len(mine)} descriptors, median cosine with VLFeat's {np.median(cosines):.4f}"

    peer = partial(library.vl_dsift_process, state, grey.ctypes.data_as(ctypes.c_void_p))
    return Case(work, ours, "VLFeat's fast dense SIFT", peer, "1.5x", note=likeness)


def _training(frames: list[Image], labels: Array, words: picsom.Vocabularies) -> Iterator[Case]:
    bags = np.array([picsom.extract(f, words)["colorsift_dense_hard_flat"] for f in frames], float)
    folds = run_folds(labels, FOLDS)
    examples = Examples(labels, folds, np.ones(len(labels), bool))
    ours = partial(train_detectors, bags, examples, chi_square=True)
    ours()
    gammas = np.array([0.5, 1, 2]) / -additive_chi2_kernel(bags).mean()

    def search(inputs: Array, kernels: list[object], room: int, jobs: int) -> None:
        grid = {"kernel": kernels, "C": GRID_COSTS}
        GridSearchCV(SVC(), grid, cv=PredefinedSplit(folds), n_jobs=jobs).fit(
            inputs, labels == room
        )

    def usual() -> None:
        for room in np.unique(labels):
            search(bags, [partial(chi2_kernel, gamma=gamma) for gamma in gammas], room, -1)

    def precomputed() -> None:
        apart = additive_chi2_kernel(bags)
        for gamma in gammas:
            for room in np.unique(labels):
                search(np.exp(gamma * apart), ["precomputed"], room, 1)

    work = f"PicSOM training, one bag of words, {len(frames)} frames of 4 rooms, Python"
    note = "the peer tries 9 settings and gives no probabilities; Eddie tries 12 and does"
    yield Case(work, ours, "GridSearchCV of SVC with chi2_kernel", usual, "20x", 1, lambda: note)
    yield Case(work, ours, "the same on precomputed kernels", precomputed, "", 3)
