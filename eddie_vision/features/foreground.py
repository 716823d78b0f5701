"""Which part of a view is the object."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from scipy.special import expit

from eddie_vision.arrays import Array, Image
from eddie_vision.features.embedding import Embedding
from eddie_vision.features.vectors import unit

READOUT = Path(__file__).with_name("foreground.npz")  # made by benchmarks.recognition.foreground


@cache
def _readout() -> dict[str, Array]:
    with np.load(READOUT) as file:
        return dict(file)


def foreground(embedding: Embedding, mask: Image | None) -> Array:
    """A weight in (0, 1] for each patch. A hand that holds the object is no part of it."""
    net, patches = _readout(), Patches(embedding, mask)
    hand = patches.hand(net["hand"])
    hidden = np.maximum(patches.signs(hand) @ net["first"] + net["first_bias"], 0)
    chance = expit(hidden @ net["second"] + net["second_bias"]) * (1.01 - hand)
    chance = chance * np.clip(4 * patches.covered, 0.01, 1) + 1e-9  # never what hides the object
    weights = np.clip((chance / chance.max() - 0.15) / 0.45, 0, 1) + 0.01 * chance + 1e-6
    return (weights / weights.max()).reshape(patches.grid).astype(np.float32)


class Patches:
    """How a view's patches lie to each other, and to the mask or, without one, to the centre."""

    def __init__(self, embedding: Embedding, mask: Image | None) -> None:
        self.grid = rows, columns = embedding.patches.shape[:2]
        self._places = (np.indices(self.grid).reshape(2, -1).T + 0.5) / self.grid * 2 - 1
        self._expected = np.exp(-(self._places**2).sum(axis=1) / 0.4)
        self._outside = abs(self._places).max(axis=1) > 0.8
        self.covered = np.full(rows * columns, 0.5)
        self._masked = mask is not None
        if mask is not None:
            covered = cv2.resize(mask, (columns, rows), interpolation=cv2.INTER_AREA) / 255
            self.covered = covered.ravel()
            self._expected = 0.7 * self.covered + self._expected * (0.06 + 0.24 * self.covered)
            self._outside |= cv2.dilate(covered, np.ones((3, 3))).ravel() == 0
        self._border = _shares(self._outside * (1.01 - self._expected))

        self._tokens = unit(embedding.patches.reshape(rows * columns, -1))
        centred = unit(self._tokens - self._tokens.mean(axis=0))
        self._cosines = centred @ centred.T
        self._alike = np.exp((self._cosines - 1) / 0.2)
        np.fill_diagonal(self._alike, 0.1)
        heads = embedding.attention.reshape(-1, rows * columns)
        self._heads = heads / heads.mean(axis=1, keepdims=True)
        self._attended = np.sqrt(self._heads).mean(axis=0) + 1e-6

    def hand(self, probe: Array) -> Array:
        return expit(self._tokens @ probe[:-1] + probe[-1])

    def spread(self) -> Array:
        """A first guess, which is too generous for a small object.

        The object starts as what the network attends to where it is expected, and the background
        as the border. Each then spreads to the patches that resemble it.
        """
        thing, rest = _shares(self._attended * self._expected**2), self._border
        for _ in range(3):
            belief = self._belief(thing, rest)
            thing = _shares(belief**2 * self._expected)
            rest = (_shares((1 - belief) ** 2 * (1 - self._expected)) + self._border) / 2
        return belief

    def signs(self, hand: Array) -> Array:
        """Patches x what the readout sees. None but `hand` says what kind of thing a patch is."""
        remote, kin = -np.log(self._expected), self._alike.sum(axis=1)
        own = np.column_stack([remote, self._outside, np.log(self._attended), self._places])
        of_kin = self._alike @ own / kin[:, None]
        signs = [*np.log(self._heads + 0.01), remote, self.covered, self._masked, hand]
        signs += [np.log(kin), *of_kin.T[:3], (of_kin[:, 3:] ** 2).sum(axis=1), self.spread()]
        for sharpness in (1, 3, 6):  # a sharper start suits a smaller object
            start = _shares((self._attended * self._expected) ** sharpness * (1.01 - hand))
            belief, cosines = self._belief(start, self._border), self._cosines @ start
            away = np.linalg.norm(self._places - start @ self._places, axis=1)
            signs += [belief, cosines, away, start @ cosines]
        signs += [_shares(belief**4) @ remote, cv2.blur(belief.reshape(self.grid), (3, 3)).ravel()]
        return np.column_stack(np.broadcast_arrays(*signs))

    def _belief(self, thing: Array, rest: Array) -> Array:
        return self._alike @ thing / (self._alike @ (thing + rest))


def bounds(weights: Array, image: Image, margin: float) -> tuple[slice, slice]:
    """The rows and columns of the image that hold the object, with a margin on each side."""
    held = np.where(weights > 0.3, weights, 1e-9)
    spans = []
    for profile, size in zip((held.sum(axis=1), held.sum(axis=0)), image.shape, strict=False):
        below = np.r_[0, np.cumsum(profile) / profile.sum()]
        low, high = np.interp([0.02, 0.98], below, np.linspace(0, size, len(below)))
        extra = margin * (high - low)
        spans.append(slice(int(max(low - extra, 0)), int(min(high + extra + 1, size))))
    return spans[0], spans[1]


def pixel_weights(image: Image, weights: Array) -> Array:
    """Patch weights made sharp: a pixel counts if its colour is commoner on the object than off."""
    inside = cv2.resize(weights, image.shape[1::-1]).ravel()
    colours = (image.reshape(-1, 3) // 22).astype(int) @ (144, 12, 1)
    on, off = (np.bincount(colours, _shares(w**2))[colours] for w in (inside, 1 - inside))
    return (inside * on / (on + off)) ** 2 + 1e-9


def _shares(weights: Array) -> Array:
    return (weights + 1e-30) / (weights + 1e-30).sum()
