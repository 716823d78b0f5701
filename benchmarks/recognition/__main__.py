"""Our recognizers and the peers' methods on the test parts, and what each cue adds there.

python -m benchmarks.recognition ../shared/data [--peers] objects places
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.recognition.peers import OBJECT_PEERS, mean_patch
from eddie_vision.arrays import Array
from eddie_vision.datasets.object_folder import ObjectFolder
from eddie_vision.datasets.sequence import open_sequence
from eddie_vision.learning.answer import Answer
from eddie_vision.learning.evidence import Evidence
from eddie_vision.learning.fused import FusedRecognizer
from eddie_vision.learning.measures import Measures
from eddie_vision.learning.recognizer import View
from eddie_vision.markdown import shown, table
from eddie_vision.objects import presets
from eddie_vision.objects.cues import CUES
from eddie_vision.objects.evaluation import evaluate, summary
from eddie_vision.places import default
from eddie_vision.places.recognizer import views_of
from eddie_vision.places.score import score

WALKS = {"gardens": ("day", "night"), "tower": ("test",)}


class Recording:
    """Passes questions on to a recognizer, and keeps the evidence for those of one view."""

    def __init__(self, recognizer: FusedRecognizer) -> None:
        self._recognizer, self.labels = recognizer, recognizer.labels
        self._last: View | None = None
        self.evidence: list[Evidence] = []

    def recognize(self, views: Sequence[View]) -> Answer:
        if len(views) == 1 and views[0] is not self._last:  # a lone photo is asked about twice
            self._last = views[0]
            described = self._recognizer.described(views)
            self.evidence.append(self._recognizer.index().compare(described))
        return self._recognizer.recognize(views)


def answers_of(scores: Array, labels: Sequence[str]) -> list[Answer]:
    return [Answer("known", labels[row.argmax()], float(row.max())) for row in scores]


def objects(data: Path, peers: bool) -> Iterator[str]:
    for name in ("grocery", "eth80"):
        train, test = (data / "objects" / name / part for part in ("train", "hard"))
        recognizer = presets.train(train)
        recording = Recording(recognizer)
        one, many = evaluate(recording, ObjectFolder(test))
        yield f"## {name}\n\n{summary(one, many)}"

        methods = {"default": one.answers}
        weights = recognizer.fusion().weights
        for cue, others in zip(CUES, weights * (1 - np.eye(len(CUES))), strict=True):
            methods[f"without {cue}"] = [
                answers_of((e.scores @ others)[None], e.labels)[0] for e in recording.evidence
            ]
        cue_rows = set(methods) - {"default"}
        if peers:
            paper = evaluate(presets.train(train, "paper"), ObjectFolder(test))[0]
            methods["the paper preset"] = paper.answers
            known, asked = list(ObjectFolder(train)), [p.image for p in ObjectFolder(test)]
            classes = np.array([one.labels.index(photo.label) for photo in known])
            for title, method in OBJECT_PEERS.items():
                scores = method([photo.image for photo in known], classes, asked)
                methods[title] = answers_of(scores, one.labels)
        rows = [["one view", "accuracy", "AUROC"]]
        for title, answers in methods.items():
            measures = Measures(answers, one.truths, one.labels)
            auroc = None if title in cue_rows else measures.auroc()
            rows.append([title, shown(measures.right[measures.known].mean()), shown(auroc)])
        yield table(rows)


def places(data: Path, peers: bool) -> Iterator[str]:
    rows = [["walk", "per frame", "over time", "accuracy", "AUROC", "calibration error", "peer"]]
    for name, parts in WALKS.items():
        train = open_sequence(data / "places" / name / "train")
        recognizer = default.train([train])
        labels = recognizer.labels
        for part in parts:
            frames = list(open_sequence(data / "places" / name / part))
            rooms = [str(frame.room) for frame in frames]
            recognizer.reset()
            pairs = [
                (
                    recognizer.recognize(views_of(f.left, None)),
                    recognizer.observe(f.left, None, f.stamp),
                )
                for f in frames
            ]
            alone, filtered = zip(*pairs, strict=True)
            found = Measures(alone, rooms, labels).figures()
            figures = [score(answers, rooms, labels).share for answers in (alone, filtered)]
            more = [found[figure] for figure in ("accuracy", "auroc", "calibration_error")]
            peer = None
            if peers:
                classes = np.array([labels.index(str(frame.room)) for frame in train])
                scores = mean_patch([f.left for f in train], classes, [f.left for f in frames])
                peer = _at_best_threshold(answers_of(scores, labels), rooms, labels)
            rows.append([f"{name}/{part}", *map(shown, [*figures, *more, peer])])
    yield table(rows)


def _at_best_threshold(answers: list[Answer], rooms: list[str], labels: list[str]) -> float:
    """The threshold is chosen on the test frames, which flatters the peer."""

    def share(least: float) -> float:
        said = [a if a.confidence >= least else replace(a, status="unknown") for a in answers]
        return score(said, rooms, labels).share

    return max(map(share, np.quantile([a.confidence for a in answers], np.linspace(0, 1, 101))))


def main() -> None:
    parts = {"objects": objects, "places": places}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", action="store_true", help="run the peers' methods too")
    parser.add_argument("parts", nargs="+", choices=parts)
    args = parser.parse_args()
    for part in args.parts:
        for text in parts[part](args.data, args.peers):
            print(text, end="\n\n", flush=True)


if __name__ == "__main__":
    main()
