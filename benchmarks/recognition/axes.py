"""Fits what the cues need and no label affects: principal axes of patches, and mean descriptors.

Only scans and panoramas are used, so the axes have seen none of the sets that are measured.
"""

from pathlib import Path

import numpy as np
from sklearn.decomposition import PCA

from benchmarks.recognition.changes import moved, relit, view_of
from benchmarks.recognition.scans import pictures
from eddie_vision.datasets.images import list_images, read_image
from eddie_vision.learning.priors import FOLDER
from eddie_vision.learning.recognizer import View
from eddie_vision.objects import cues
from eddie_vision.objects import description as objects
from eddie_vision.objects.cues.patches import patch_tokens
from eddie_vision.objects.sight import look
from eddie_vision.places import description as places

_DIMENSIONS = 128


def fit_axes(data: Path) -> None:
    random = np.random.default_rng(0)
    rooms = [read_image(path) for path in list_images(data / "scenes/panoramas")]
    things = [
        relit(moved(image, random), random)
        for scan in sorted((data / "scenes/ycb").iterdir())
        for image in pictures(scan, list(np.linspace(0, 60, 8)), rooms, random)
    ]
    scenes = [view_of(room, pan, -0.1, 70, 320) for room in rooms for pan in np.arange(0, 6, 0.6)]

    tokens: dict[str, list[np.ndarray]] = {}
    for image in things + scenes[::2]:
        sight = look(View(image))
        for name, rows in patch_tokens(sight.embedding).items():
            tokens.setdefault(name, []).append(rows[sight.weights.ravel() > 0.3])
    for image in scenes + things[::4]:
        tokens.setdefault("scene", []).append(places.patch_tokens(places.look(image)))

    axes = {}
    for name, parts in tokens.items():
        found = PCA(_DIMENSIONS, random_state=0).fit(np.vstack(parts))
        axes[f"{name}.centre"] = found.mean_
        axes[f"{name}.axes"] = (found.components_.T / found.explained_variance_**0.5).astype("f2")
    np.savez(FOLDER / "axes.npz", **axes)

    described = [objects.describe(View(image)) for image in things + scenes[::2]]
    usual = {name: np.mean([d[name] for d in described], axis=0) for name in cues.WHOLE}
    np.savez(FOLDER / "usual.npz", **usual)
