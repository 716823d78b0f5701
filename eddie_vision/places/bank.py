"""PicSOM's single-location detectors: each room's SVMs, one for a feature, and their fusion."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eddie_vision.arrays import Array
from eddie_vision.errors import EddieError
from eddie_vision.features.picsom import HISTOGRAMS
from eddie_vision.jobs import progress, share_out
from eddie_vision.learning.folds import run_folds
from eddie_vision.learning.selection import SELECTION_FOLDS, fusion_weights, log_loss
from eddie_vision.learning.svm_detectors import FOLDS, Detectors, Examples, Trained, train_detectors
from eddie_vision.places.extraction import Described

FEWEST_FRAMES = 3  # of a room
GROUPS = 3  # of rooms, each left out in turn: the paper left out three of its nine


@dataclass(frozen=True)
class Bank:
    detectors: Mapping[str, Detectors]
    weights: Mapping[str, Array]  # of a feature in each room's geometric mean

    def scores(self, features: Mapping[str, Array]) -> Array:
        """Images x rooms, from each feature's images x dimensions."""
        logs = (
            self.weights[n][:, None] * d.log_chances(features[n]) for n, d in self.detectors.items()
        )
        return np.exp(sum(logs)).T


class Trials(NamedTuple):
    """Frames to set thresholds by. Each comes once as it is, and once with its room left out."""

    scores: Array  # trials x cameras x rooms
    truth: Array  # -1 for an unknown room
    weights: Array


def room_list(rooms: list[str]) -> list[str]:
    """The sorted rooms, if detectors can be learnt from frames of these."""
    counts = Counter(rooms)
    if len(counts) < 2:
        raise EddieError("the picsom preset tells each room from the others, so it needs two rooms")
    room, fewest = counts.most_common()[-1]
    if fewest < FEWEST_FRAMES:
        raise EddieError(
            f"the picsom preset needs {FEWEST_FRAMES} frames of each room; {room!r} has {fewest}"
        )
    return sorted(counts)


class Training:
    """Every feature's detectors, learnt from the images of the given cameras."""

    def __init__(
        self, data: Described, validation: Described | None, cameras: tuple[int, ...]
    ) -> None:
        rooms = {room: number for number, room in enumerate(room_list(data.rooms))}
        parts = [data, validation] if validation else [data]
        self._labels = np.array([rooms.get(room, -1) for part in parts for room in part.rooms])
        taught = np.arange(len(self._labels)) < len(data.rooms)
        self._tried = ~taught if validation else taught
        self._cameras = next(iter(data.features.values())).shape[1]
        self._examples = examples = Examples(
            self._labels.repeat(self._cameras),
            self._folds(taught, FOLDS).repeat(self._cameras),
            np.outer(taught, np.isin(np.arange(self._cameras), cameras)).ravel(),
        )
        self._selection_folds = self._folds(taught, SELECTION_FOLDS).repeat(self._cameras)
        names = sorted(data.features, key=lambda name: -data.features[name].shape[2])
        tasks = (([part.features[n] for part in parts], examples, n in HISTOGRAMS) for n in names)
        columns = int(examples.taught.sum()) + 3 * data.features[names[0]].shape[2]
        memory = 4 * len(examples.labels) * columns  # distances, vectors and one room's kernel
        trained = progress(share_out(_train, tasks, 2, memory), "training detectors", len(names))
        self._trained = dict(zip(names, trained, strict=True))

    def _folds(self, taught: Array, count: int) -> Array:
        return np.concatenate(
            [run_folds(self._labels[taught], count), np.full((~taught).sum(), count)]
        )

    def _room_outputs(self) -> list[tuple[Array, Array]]:
        """For each room, the features' cross-validated log chances, and the truth."""
        taught, labels = self._examples.taught, self._examples.labels
        held_out = np.stack([trained.held_out[:, taught] for trained in self._trained.values()], 1)
        return [(logs, labels[taught] == room) for room, logs in enumerate(held_out)]

    def fused(self) -> Bank:
        folds = self._selection_folds[self._examples.taught]
        tasks = [(*outputs, folds) for outputs in self._room_outputs()]
        weights = np.array(list(share_out(fusion_weights, tasks, at_once=8)))
        return self._bank({n: w for n, w in zip(self._trained, weights.T, strict=True) if w.any()})

    def single(self, feature: str) -> Bank:
        return self._bank({feature: np.ones(self._labels.max() + 1)})

    def best_feature(self) -> str:
        """The one with the least cross-validated loss over all rooms."""
        losses = np.sum([log_loss(*outputs) for outputs in self._room_outputs()], axis=0)
        return list(self._trained)[losses.argmin()]

    def _bank(self, weights: dict[str, Array]) -> Bank:
        return Bank({name: self._trained[name].detectors for name in weights}, weights)

    def trials(self, bank: Bank) -> Trials:
        logs = sum(w[:, None] * self._trained[name].held_out for name, w in bank.weights.items())
        scores = np.exp(logs).T.reshape(len(self._labels), self._cameras, -1)[self._tried]
        labels, left_out = self._labels[self._tried], 1 / GROUPS
        remaining = np.arange(scores.shape[2]) % GROUPS != labels[:, None, None] % GROUPS
        known = labels >= 0
        return Trials(
            np.concatenate([scores, (scores * remaining)[known]]),
            np.concatenate([labels, np.full(known.sum(), -1)]),
            np.concatenate([np.where(known, 1 - left_out, 1), np.full(known.sum(), left_out)]),
        )


def _train(parts: list[Array], examples: Examples, histogram: bool) -> Trained:
    vectors = np.concatenate(parts).reshape(len(examples.labels), -1)
    return train_detectors(vectors, examples, chi_square=histogram)
