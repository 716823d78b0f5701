"""The location recognizer of Sjöberg, Koskela, Viitaniemi and Laaksonen: `--preset picsom`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np

from eddie_vision.arrays import Array, Image
from eddie_vision.datasets.frames import FrameSequence
from eddie_vision.errors import EddieError
from eddie_vision.features import picsom
from eddie_vision.learning.answer import Answer
from eddie_vision.learning.model_file import ModelFile
from eddie_vision.learning.recognizer import View
from eddie_vision.learning.svm_detectors import Detectors
from eddie_vision.places.bank import Bank, Training, room_list
from eddie_vision.places.extraction import Extractor, Survey
from eddie_vision.places.recognizer import views_of
from eddie_vision.places.stereo import CAMERAS, COMBINATIONS, usual_combination
from eddie_vision.places.thresholds import Rule, fit_rule

_PARTS = [field.name for field in fields(Detectors)]


def combined(scores: Array, combination: str) -> Array:
    """Frames x rooms, from frames x cameras x rooms."""
    if combination in ("left", "right"):
        return scores[:, 0 if combination == "left" else -1]
    return {"average": np.mean, "max": np.max, "min": np.min}[combination](scores, axis=1)  # type: ignore[operator]


@dataclass(frozen=True)
class PicsomRecognizer:
    labels: list[str]
    vocabularies: picsom.Vocabularies
    banks: Sequence[Bank]  # one for both cameras, or the left's and the right's
    rules: Mapping[str, Rule]  # for each combination
    combination: str

    def recognize(self, views: Sequence[View]) -> Answer:
        """Two views are the left and the right. Any other number count as the left camera's."""
        if not views:
            raise EddieError("there is no view to recognize")
        if len(views) == 2:
            sides = {"left": [0], "right": [1]}.get(self.combination, [0, 1])
            scores = [self._scores(views[side].image, side) for side in sides]
            return self.decide(np.array(scores), self.combination)
        return self.decide(np.mean([[self._scores(v.image, 0)] for v in views], axis=0), "left")

    def decide(self, scores: Array, combination: str) -> Answer:
        """From one frame's scores, cameras x rooms."""
        return self.rules[combination].decide(combined(scores[None], combination)[0], self.labels)

    def _scores(self, image: Image, side: int) -> Array:
        features = picsom.extract(image, self.vocabularies)
        return self.banks[-side].scores({name: row[None] for name, row in features.items()})[0]

    def observe(self, left: Image, right: Image | None, stamp: int) -> Answer:
        """The paper's method uses no earlier frame."""
        return self.recognize(views_of(left, right))

    def reset(self) -> None:
        pass

    def save(self, path: Path) -> None:
        settings = {
            "features_version": picsom.VERSION,
            "rooms": self.labels,
            "combination": self.combination,
            "rules": {name: rule._asdict() for name, rule in self.rules.items()},
            "fusion": [{n: w.tolist() for n, w in bank.weights.items()} for bank in self.banks],
        }
        arrays = {f"words.{name}": w.words for name, w in self.vocabularies.items()}
        for number, bank in enumerate(self.banks):
            for name, detectors in bank.detectors.items():
                arrays |= {f"{number}.{name}.{part}": getattr(detectors, part) for part in _PARTS}
        ModelFile("places", "picsom", settings, arrays).save(path)


def from_file(file: ModelFile) -> PicsomRecognizer:
    settings, arrays = file.settings, file.arrays
    if settings["features_version"] > picsom.VERSION:
        raise EddieError("the model holds the features of a newer Eddie")
    banks = [
        Bank(
            {n: Detectors(*(arrays[f"{number}.{n}.{part}"] for part in _PARTS)) for n in fusion},
            {name: np.array(weights) for name, weights in fusion.items()},
        )
        for number, fusion in enumerate(settings["fusion"])
    ]
    words = picsom.prepared({source: arrays[f"words.{source}"] for source in picsom.SOURCES})
    rules = {name: Rule(**settings["rules"][name]) for name in COMBINATIONS}
    return PicsomRecognizer(settings["rooms"], words, banks, rules, settings["combination"])


class Course:
    """The features of training and validation sequences, from which recognizers are made."""

    def __init__(
        self, sequences: Sequence[FrameSequence], validation: Sequence[FrameSequence]
    ) -> None:
        self.cameras = 1 + any(sequence.stereo for sequence in sequences)
        for sequence in validation:
            sequence.require_labels()
        survey = Survey(sequences)
        self.rooms = room_list(survey.rooms)
        checks = Survey(validation) if validation else None
        if checks and not set(checks.rooms) & set(self.rooms):
            raise EddieError("the validation frames show none of the rooms that are trained")
        self.extractor = Extractor(survey)
        self._data = self.extractor.describe(survey, self.cameras)
        self._validation = self.extractor.describe(checks, self.cameras) if checks else None
        self._trainings: dict[tuple[int, ...], Training] = {}

    def training(self, cameras: tuple[int, ...]) -> Training:
        if cameras not in self._trainings:
            self._trainings[cameras] = Training(self._data, self._validation, cameras)
        return self._trainings[cameras]

    def recognizer(self, cameras: str, feature: str | None = None) -> PicsomRecognizer:
        """Of the fused features, or of one alone."""
        trainings = [self.training(sides) for sides in CAMERAS[cameras]]
        banks = [each.single(feature) if feature else each.fused() for each in trainings]
        trials = [each.trials(bank) for each, bank in zip(trainings, banks, strict=True)]
        scores = np.stack([trials[0].scores[:, 0], trials[-1].scores[:, -1]], axis=1)
        rules = {name: fit_rule(combined(scores, name), *trials[0][1:]) for name in COMBINATIONS}
        words = self.extractor.vocabularies
        return PicsomRecognizer(self.rooms, words, banks, rules, usual_combination(cameras))


def train(
    sequences: Sequence[FrameSequence],
    *,
    validation: Sequence[FrameSequence] = (),
    cameras: str = "left",
    combine: str | None = None,
) -> PicsomRecognizer:
    """Thresholds come from the `validation` sequences or, with none, from cross-validation."""
    for sequence in sequences:
        if cameras != "left" and not sequence.stereo:
            raise EddieError(f"{sequence.path} has no right images, which {cameras!r} needs")
    recognizer = Course(sequences, validation).recognizer(cameras)
    return replace(recognizer, combination=combine or recognizer.combination)
