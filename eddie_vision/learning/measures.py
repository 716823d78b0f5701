"""How good a set of answers is, on known and unknown things together."""

from collections.abc import Collection, Sequence

import numpy as np
from scipy.stats import rankdata

from eddie_vision.arrays import Array
from eddie_vision.learning.answer import Answer

_BINS = 10


class Measures:
    """A figure is None where the answers cannot give it, as AUROC cannot with no unknown thing."""

    def __init__(
        self, answers: Sequence[Answer], truths: Sequence[str], labels: Collection[str]
    ) -> None:
        self.confidence = np.array([answer.confidence for answer in answers])
        self.status = np.array([answer.status for answer in answers])
        self.known = np.array([truth in labels for truth in truths], bool)
        self.right = np.array([a.best == t for a, t in zip(answers, truths, strict=True)], bool)

    def figures(self) -> dict[str, float | None]:
        named = self.status == "known"
        return {
            "accuracy": _mean(self.right[self.known]),
            "auroc": self.auroc(),
            "unknown_named_at_80": self.unknown_named_at(0.8),
            "calibration_error": self.calibration_error(),
            "known_named_rightly": _mean((named & self.right)[self.known]),
            "known_named_wrongly": _mean((named & ~self.right)[self.known]),
            "unknown_named": _mean(named[~self.known]),
            "uncertain": _mean(self.status == "uncertain"),
        }

    def auroc(self) -> float | None:
        """The chance that a known thing gets more confidence than an unknown one."""
        known, unknown = self.known.sum(), (~self.known).sum()
        if not known or not unknown:
            return None
        return float((rankdata(self.confidence)[self.known].mean() - (known + 1) / 2) / unknown)

    def trade_off(self) -> tuple[Array, Array]:
        """As less confidence is asked: the shares of known named rightly, and of unknown named."""
        needed = np.unique(self.confidence)[::-1]
        right, strange = (
            chosen.sum() - np.searchsorted(np.sort(self.confidence[chosen]), needed)
            for chosen in (self.right, ~self.known)
        )
        return right / max(self.known.sum(), 1), strange / max((~self.known).sum(), 1)

    def unknown_named_at(self, share: float) -> float | None:
        """The share of unknown things named when `share` of the known ones are named rightly."""
        right, strange = self.trade_off()
        reached = strange[right >= share]
        return float(reached[0]) if reached.size and not self.known.all() else None

    def reliability(self) -> tuple[Array, Array, Array]:
        """For each tenth of confidence in use: its answers, their confidence, their share right."""
        bins = np.minimum(self.confidence * _BINS, _BINS - 1).astype(int)
        counts, confidence, right = (
            np.bincount(bins, weights) for weights in (None, self.confidence, self.right)
        )
        used = counts > 0
        return counts[used], confidence[used] / counts[used], right[used] / counts[used]

    def calibration_error(self) -> float:
        counts, confidence, right = self.reliability()
        return float(np.average(abs(confidence - right), weights=counts))


def _mean(values: Array) -> float | None:
    return float(values.mean()) if values.size else None
