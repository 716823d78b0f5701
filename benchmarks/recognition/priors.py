"""Makes the priors in eddie_vision/learning, and shows how they do on development data.

    python -m benchmarks.recognition.priors ../shared/data [--axes] [objects] [paper] [places]

After new priors or cues, raise the recognizer's `version`, so that stored models relearn.
"""

import argparse
import functools
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from benchmarks.recognition.axes import fit_axes
from benchmarks.recognition.development import Pictures, object_pictures, place_pictures
from benchmarks.recognition.episodes import Described, object_episodes, place_episodes
from benchmarks.recognition.fitting import Played, fit_prior, play
from eddie_vision.learning.decision import believe
from eddie_vision.learning.fused import FusedRecognizer
from eddie_vision.learning.fusion import Fusion, Prior
from eddie_vision.learning.gallery import reduced
from eddie_vision.learning.measures import Measures
from eddie_vision.learning.priors import FOLDER
from eddie_vision.learning.recognizer import View
from eddie_vision.markdown import shown, table
from eddie_vision.objects import paper
from eddie_vision.objects.default import ObjectRecognizer
from eddie_vision.objects.index import ObjectIndex
from eddie_vision.places.cues import PlaceIndex
from eddie_vision.places.default import RoomRecognizer

_FIGURES = ("accuracy", "auroc", "calibration_error")


def described(sets: dict[str, Pictures], recognizer: type[FusedRecognizer]) -> Described:
    """A set with no dot in its name is taught from."""
    found = {}
    for name, pictures in sets.items():
        describe = recognizer.describe if "." in name else recognizer.describe_taught
        found[name] = [(n, describe(reduced(View(x), recognizer.longest))) for n, x in pictures]
    return found


def play_objects(data: Path) -> list[Played]:
    episodes = object_episodes(described(object_pictures(data), ObjectRecognizer))
    return [play(episode, ObjectIndex) for episode in episodes]


def play_paper(data: Path) -> list[Played]:
    """Every third episode: each needs a vocabulary of its own."""
    episodes = list(object_episodes(described(object_pictures(data), paper.PaperRecognizer)))[::3]
    return [
        play(e, functools.partial(paper.BagIndex, vocabulary=paper.Vocabulary.learn(e.examples)))
        for e in episodes
    ]


def play_places(data: Path) -> list[Played]:
    episodes = place_episodes(described(place_pictures(data), RoomRecognizer))
    return [play(episode, PlaceIndex) for episode in episodes]


def judged(played: Sequence[Played], prior_for: Callable[[str], Prior]) -> list[str]:
    """The mean of each figure over the kinds of episode."""
    groups: dict[tuple[str, str], list] = {}
    for each in played:
        prior = prior_for(each.source)
        fusion = Fusion.learn(each.rehearsal, prior)
        groups.setdefault((each.source, each.kind), []).extend(
            (believe(e, fusion, prior).answer(0.5, 0.5), label if label in each.labels else "")
            for e, label in each.trials
        )
    figures = []
    for group in groups.values():
        answers, truths = zip(*group, strict=True)
        found = Measures(answers, truths, set(truths) - {""}).figures()
        figures.append([found[name] for name in _FIGURES])
    return [shown(mean) for mean in np.nanmean(np.array(figures, float), axis=0)]


def report(played: Sequence[Played], kind: str, cues: Sequence[str]) -> str:
    def refitted(columns: list[int]) -> list[str]:
        cut = [each.with_cues(columns) for each in played]
        prior = fit_prior(cut, kind)
        return judged(cut, lambda _: prior)

    @functools.cache
    def without(source: str) -> Prior:
        shared = () if source == "twins" else ("household",)  # it mixes the other sources
        return fit_prior([each for each in played if each.source not in (source, *shared)], kind)

    every = list(range(len(cues)))
    rows = [["cues", *_FIGURES], ["all", *refitted(every)]]
    rows.append(["all, prior fitted without the source", *judged(played, without)])
    for number, name in enumerate(cues if len(cues) > 1 else ()):
        rows.append([f"without {name}", *refitted([i for i in every if i != number])])
    return table(rows)


PRIORS: dict[str, tuple[type[FusedRecognizer], Callable[[Path], list[Played]]]] = {
    "objects": (ObjectRecognizer, play_objects),
    "paper": (paper.PaperRecognizer, play_paper),
    "places": (RoomRecognizer, play_places),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--axes", action="store_true", help="first fit the patches' axes anew")
    parser.add_argument("names", nargs="+", choices=PRIORS)
    args = parser.parse_args()
    if args.axes:
        fit_axes(args.data)
    for name in args.names:
        recognizer, run = PRIORS[name]
        played = run(args.data)
        prior: dict = fit_prior(played, recognizer.kind)
        np.savez(
            FOLDER / f"{recognizer.kind}_{recognizer.preset}.npz", cues=recognizer.cues, **prior
        )
        print(f"## {name}\n\n{report(played, recognizer.kind, recognizer.cues)}\n", flush=True)


if __name__ == "__main__":
    main()
