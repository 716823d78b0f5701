"""How the default recognizer compares views of an object with what it was taught.

Whole-object cues score every label. Local cues, which cost more, score only the likeliest few, so
the time hardly grows with the number of objects.
"""

from collections.abc import Sequence

import numpy as np
import scipy.linalg

from eddie_vision.arrays import Array
from eddie_vision.features.vectors import unit
from eddie_vision.learning.evidence import Evidence, Index
from eddie_vision.learning.gallery import Description, Example
from eddie_vision.learning.priors import stored
from eddie_vision.objects.candidates import NO_COLOUR, Candidates, closeness
from eddie_vision.objects.cues import SCORERS, UPRIGHT, WHOLE
from eddie_vision.objects.description import turned_copy
from eddie_vision.threads import in_halves

_LABELS = 7  # in the shortlist
_DOUBT = 3  # labels that count as much as the mean of objects in general


class Prototypes:
    """Each label's mean, in a space that discounts what varies within a label."""

    def __init__(self, vectors: Array, index: Index, usual: Array | int) -> None:
        means = np.array([vectors[members].mean(axis=0) for members in index.members])
        self._centre = (means.sum(axis=0) + _DOUBT * usual) / (len(means) + _DOUBT)
        residuals = vectors - means[index.classes]
        scatter = residuals.T @ residuals
        scatter = scatter / (scatter.diagonal().mean() + 1e-6) + np.eye(len(scatter), dtype="f")
        self._whitening = scipy.linalg.lapack.strtri(np.linalg.cholesky(scatter), lower=True)[0].T
        self._means = self._whitened(means)

    def cosines(self, vectors: Array) -> Array:
        return self._means @ self._whitened(vectors).mean(axis=0)

    def _whitened(self, vectors: Array) -> Array:
        return unit((vectors - self._centre) @ self._whitening)


class ObjectIndex(Index):
    def __init__(self, examples: Sequence[Example]) -> None:
        copies = (Example(e.label, e.lesson, {}, turned_copy(e.description)) for e in examples)
        super().__init__([*examples, *copies])
        self.originals = [rows[rows < len(examples)] for rows in self.members]
        self._prototypes = {
            name: Prototypes(self.stacked(name), self, stored("usual").get(name, 0))
            for name in WHOLE
        }

    def compare(self, views: Sequence[Description], without: str | None = None) -> Evidence:
        """If either side is grey, colour has no say: its cues are the same for every label."""
        coloured, unfamiliar = self.colour_of(views)
        fields = {name: np.array([view[name] for view in views]) for name in WHOLE}
        cosines = {name: each.cosines(fields[name]) for name, each in self._prototypes.items()}
        if not coloured:
            cosines["colours"][:] = NO_COLOUR
        whole = np.column_stack(list(cosines.values()))
        classes = self.shortlist(whole @ list(WHOLE.values()), _LABELS, without)
        local = in_halves(lambda view: self._local_scores(view, classes, coloured), views)
        scores = np.hstack([closeness(whole[classes]), np.mean(local, axis=0).T])
        variety = np.sqrt(fields["token"].var(axis=0).sum())  # 0 for one view, or copies of it
        return self.evidence(classes, scores, [unfamiliar, variety])

    def _local_scores(self, view: Description, classes: Array, coloured: bool) -> list[Array]:
        members = [self.members[number] for number in classes]
        every = Candidates(self, members, view, coloured)
        originals = Candidates(self, [self.originals[number] for number in classes], view, coloured)
        return [s for m in SCORERS for s in m.score(every if m in UPRIGHT else originals)]
