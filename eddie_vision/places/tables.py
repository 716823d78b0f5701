"""The PicSOM paper's experiments, on any training and test sequences."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from eddie_vision.arrays import Array
from eddie_vision.datasets.frames import FrameSequence
from eddie_vision.features.picsom import FEATURES
from eddie_vision.markdown import table
from eddie_vision.places.evaluation import Run, plot_runs
from eddie_vision.places.extraction import Described, Survey
from eddie_vision.places.picsom import Course, PicsomRecognizer, combined
from eddie_vision.places.stereo import CAMERAS, COMBINATIONS
from eddie_vision.places.thresholds import grid_points

Row = tuple[str, ...]


@dataclass(frozen=True)
class Column:
    """One training set on one test sequence. Each result is points, by the row of its table."""

    train: str
    test: str
    run: Run  # of the left camera's fused detectors
    best_feature: str
    submitted: dict[Row, float]
    oracle: dict[Row, float]
    features: dict[Row, float]

    @property
    def title(self) -> str:
        return f"{self.train} > {self.test}"


def columns(
    trains: Mapping[str, Sequence[FrameSequence]],
    tests: Mapping[str, FrameSequence],
    validation: Sequence[FrameSequence] = (),
) -> Iterator[Column]:
    for sequence in (*tests.values(), *(s for group in trains.values() for s in group)):
        sequence.require_labels()
    surveys = {name: Survey([sequence]) for name, sequence in tests.items()}
    stereo = all(s.stereo for group in (*trains.values(), tests.values()) for s in group)
    for train, sequences in trains.items():
        course = Course(sequences, validation)
        fused = {
            cameras: course.recognizer(cameras) for cameras in (CAMERAS if stereo else ["left"])
        }
        cameras = "both" if stereo else "left"
        best = course.training(CAMERAS[cameras][0]).best_feature()
        singles = {feature: course.recognizer(cameras, feature) for feature in FEATURES}
        for test, survey in surveys.items():
            data = course.extractor.describe(survey, 1 + stereo, len(survey.rooms))
            scores = {cameras: _scores(each, data) for cameras, each in fused.items()}
            runs = {cameras: _run(each, scores[cameras], data) for cameras, each in fused.items()}
            features: dict[Row, float] = {
                (name,): _run(each, _scores(each, data), data).score.points
                for name, each in singles.items()
            }
            submitted: dict[Row, float] = {(c, "fusion"): r.score.points for c, r in runs.items()}
            submitted[cameras, "single"] = features[best,]
            oracle: dict[Row, float] = {
                (trained, combination): _oracle(
                    combined(scores[trained], combination), runs[trained]
                )
                for combination in (sorted(COMBINATIONS) if stereo else ["left"])
                for trained in ("both", "left")
                if trained in scores
            }
            yield Column(train, test, runs["left"], best, submitted, oracle, features)


def _scores(recognizer: PicsomRecognizer, data: Described) -> Array:
    """Frames x cameras x rooms."""
    cameras = range(data.features[FEATURES[0]].shape[1])
    sides = [{name: rows[:, side] for name, rows in data.features.items()} for side in cameras]
    return np.stack([recognizer.banks[-side].scores(sides[side]) for side in cameras], axis=1)


def _run(recognizer: PicsomRecognizer, scores: Array, data: Described) -> Run:
    answers = [recognizer.decide(frame, recognizer.combination) for frame in scores]
    return Run(recognizer.labels, list(data.rooms), answers)


def _oracle(scores: Array, run: Run) -> float:
    truth = np.array([run.known.index(room) if room in run.known else -1 for room in run.rooms])
    return float(grid_points(scores, truth, np.ones(len(truth))).max())


def report(results: Sequence[Column]) -> str:
    """Markdown. Each cell is RobotVision points and, in brackets, their share of the maximum."""

    def points_table(heading: Row, part: str) -> str:
        frames = [len(column.run.rooms) for column in results]
        rows: list[Row] = [(*heading, *(column.title for column in results), "total")]
        for row in getattr(results[0], part):
            points = [getattr(column, part)[row] for column in results]
            cells = zip([*points, sum(points)], [*frames, sum(frames)], strict=True)
            rows.append((*row, *(f"{value:.1f} ({value / most:.2f})" for value, most in cells)))
        return table(rows)

    chosen = [(column.title, column.best_feature) for column in results]
    sections = {
        "Table 1: scores": points_table(("cameras", "features"), "submitted"),
        "Table 2: oracle scores, with thresholds chosen on the test frames": points_table(
            ("cameras", "selection"), "oracle"
        ),
        "Each feature alone": points_table(("feature",), "features"),
        "The single feature of Table 1, chosen by cross-validation": table(
            [("run", "feature"), *chosen]
        ),
    }
    for number, column in enumerate(results, 1):
        sections[f"Confusion matrix of run {number}: left camera, fusion"] = column.run.confusion()
    return "\n".join(f"## {title}\n\n{text}\n" for title, text in sections.items())


def file_names(trains: int, tests: int) -> list[str]:
    """What `write` makes."""
    runs = [f"run{number + 1}.txt" for number in range(trains * tests)]
    return ["tables.md", *runs, *(f"figure4_{number + 1}.png" for number in range(tests))]


def write(results: Sequence[Column], folder: Path) -> None:
    tests = list(dict.fromkeys(column.test for column in results))
    paths = (folder / name for name in file_names(len(results) // len(tests), len(tests)))
    folder.mkdir(parents=True, exist_ok=True)
    for text in (report(results), *(column.run.run_file() for column in results)):
        next(paths).write_text(text, "utf-8")
    for test, path in zip(tests, paths, strict=True):
        plot_runs({column.title: column.run for column in results if column.test == test}, path)
