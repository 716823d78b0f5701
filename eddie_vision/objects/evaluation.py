"""Measures an object recognizer on a labelled folder, where a label that it lacks is unknown."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from eddie_vision.datasets.object_folder import Photo
from eddie_vision.learning.answer import Answer
from eddie_vision.learning.measures import Measures
from eddie_vision.learning.recognizer import Recognizer, View
from eddie_vision.markdown import shown, table

T = TypeVar("T")
MANY = 5  # views in the paper's multi-view tests
_TITLES = {
    "accuracy": "accuracy on known objects",
    "auroc": "AUROC, known against unknown",
    "unknown_named_at_80": "unknown named, when 80% of known are named rightly",
    "calibration_error": "expected calibration error",
    "known_named_rightly": "known, named rightly",
    "known_named_wrongly": "known, named wrongly",
    "unknown_named": "unknown, given a name",
    "uncertain": "uncertain",
}


@dataclass
class Results:
    labels: list[str]
    truths: list[str] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)

    def measures(self) -> Measures:
        return Measures(self.answers, self.truths, set(self.labels))

    def record(self) -> dict[str, float | None]:
        return {"questions": len(self.answers), **self.measures().figures()}

    def by_label(self) -> str:
        rows: list[Sequence[object]] = [
            ("label", "images", "named rightly", "unknown", "uncertain", "named wrongly")
        ]
        pairs = list(zip(self.truths, self.answers, strict=True))
        for label in dict.fromkeys(self.truths):
            answers = [answer for truth, answer in pairs if truth == label]
            statuses = Counter(answer.status for answer in answers)
            names = Counter(answer.label for answer in answers if answer.label)
            right = names.pop(label, 0)
            wrong = ", ".join(f"{count} as {name}" for name, count in names.most_common())
            title = label if label in self.labels else f"{label} (not taught)"
            rows.append(
                (title, len(answers), right, statuses["unknown"], statuses["uncertain"], wrong)
            )
        return table(rows)


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Runs of `size` neighbours. The last reaches back to be full, if there are that many."""
    last: list[T] = []
    waiting = iter(items)
    while batch := list(itertools.islice(waiting, size)):
        last = (last + batch)[-size:]
        yield last


def evaluate(recognizer: Recognizer, photos: Iterable[Photo]) -> tuple[Results, Results]:
    """The answers for each photo alone, and for each run of five photos of one object."""
    one, many = Results(recognizer.labels), Results(recognizer.labels)

    def ask(results: Results, label: str, views: list[View]) -> list[View]:
        results.truths.append(label)
        results.answers.append(recognizer.recognize(views))
        return views

    for label, group in itertools.groupby(photos, lambda photo: photo.label):
        singly = (ask(one, label, [View(photo.image)])[0] for photo in group)
        for views in batches(singly, MANY):
            ask(many, label, views)
    return one, many


def summary(one: Results, many: Results) -> str:
    figures = [results.measures().figures() for results in (one, many)]
    rows = [("", "one view", "five views"), ("questions", len(one.answers), len(many.answers))]
    return table([*rows, *([t, *(shown(f[key]) for f in figures)] for key, t in _TITLES.items())])


def plot(results: Results, path: Path) -> None:
    """Whether the confidence is honest, and what naming more known objects costs."""
    from matplotlib.figure import Figure

    measures = results.measures()
    figure = Figure(figsize=(9, 4.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    counts, confidence, share = measures.reliability()
    left.plot([0, 1], [0, 1], color="0.8", zorder=0)
    left.scatter(confidence, share, s=10 + 600 * counts / counts.sum())
    left.set(xlabel="confidence", ylabel="share right", title="Calibration (area: answers)")
    right.plot(*measures.trade_off())
    right.set(xlabel="known objects named rightly", ylabel="unknown objects given a name")
    right.set(xlim=(0, 1), ylim=(-0.02, 1), title="As less confidence is asked for")
    figure.savefig(path, dpi=100)
