"""Episodes: a memory drawn from the development data, and questions to ask it.

Memories range from one label with one lesson to every label with all its photos, so that the
priors hold on a robot's first day as well as for a large folder.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from eddie_vision.learning.gallery import Description, Example
from eddie_vision.places.default import RUN

Described = Mapping[str, list[tuple[str, Description]]]
Question = tuple[str, list[Description]]  # the true label, and the views


@dataclass(frozen=True)
class Episode:
    source: str
    kind: str  # for reports
    examples: list[Example]
    questions: list[Question]


def object_episodes(sets: Described) -> Iterator[Episode]:
    random = np.random.default_rng(3)
    sets = {**sets, **_household(sets)}
    for source in ("grocery", "eth80", "scans", "twins", "household"):
        labels = sorted({label for label, _ in sets[source]})
        most = len(labels) * 4 // 5
        plans = [(most, 10), (most, 6), (most, 6), (most, 3), (most, 3), (most, 2), (most, 1)]
        plans += [(size, shots) for size in (1, 1, 2, 2, 3, 5, 8) for shots in (1, 1, 2, 3, 4, 6)]
        for size, shots in plans[:5] if source == "twins" else plans:
            taught = random.choice(labels, size, replace=False).tolist()
            examples: list[Example] = []
            for label in taught:
                photos = [d for name, d in sets[source] if name == label]
                # A stretch of the photos, so that some sides of the object stay unseen.
                start, step = (
                    random.integers(len(photos)),
                    random.integers(1, 2 + (2 * shots <= len(photos))),
                )
                for i in sorted({(start + step * i) % len(photos) for i in range(shots)}):
                    examples.append(Example(label, len(examples), {}, photos[i]))
            large = size == most
            parts = [sets[name] for name in sets if name.startswith(f"{source}.")]
            questions = _about_objects(parts, taught, 240 if large else 20, large, random)
            kind = "few labels" if not large else "many photos" if shots > 3 else "few photos"
            yield Episode(source, kind, examples, questions)


def _household(sets: Described) -> Described:
    """A mixture in which, as in most homes, few things have a look-alike."""
    mixture: dict[str, list[tuple[str, Description]]] = {"household": [], "household.all": []}
    for source, step in (("grocery", 4), ("eth80", 6), ("scans", 2)):
        chosen = sorted({label for label, _ in sets[source]})[::step]
        for name in (name for name in sets if name.startswith(source)):
            part = mixture["household" if name == source else "household.all"]
            part += [(label, description) for label, description in sets[name] if label in chosen]
    return mixture


def _about_objects(
    parts: list[list[tuple[str, Description]]],
    taught: list[str],
    count: int,
    large: bool,
    random: np.random.Generator,
) -> list[Question]:
    """Strangers are a quarter of the questions to a large memory, and half to a small one."""
    sizes = np.array([len(part) for part in parts])
    questions = []
    for _ in range(count):
        part = parts[random.choice(len(parts), p=sizes / sizes.sum())]
        strange = random.random() < (0.25 if large else 0.5)
        label = random.choice(sorted({n for n, _ in part if (n in taught) != strange}) or taught)
        photos = [d for name, d in part if name == label]
        views = random.permutation(len(photos))[: random.choice([1] * 10 + [2, 5])]
        questions += [(str(label), [photos[i] for i in views])] if photos else []
    return questions


def place_episodes(sets: Described) -> Iterator[Episode]:
    """The questions of an episode are a walk, in order."""
    random = np.random.default_rng(4)

    def memory(source: str, keep: np.ndarray, run: int) -> list[Example]:
        rows = enumerate(sets[source])
        return [Example(room, i // run, {}, d) for i, (room, d) in rows if keep[i]]

    def walk(part: str, keep: np.ndarray | slice = slice(None)) -> list[Question]:
        return [(sets[part][i][0], [sets[part][i][1]]) for i in np.arange(len(sets[part]))[keep]]

    # A second walk lies between two things that one walk offers: changed copies of the taught
    # frames, which are nearer, and the frames left out between them, which are further.
    rooms = np.array([room for room, _ in sets["gardens"]])
    for number, size in enumerate([7] * 8 + [1, 1, 2, 3]):
        taught = np.isin(rooms, random.choice(np.unique(rooms), size, replace=False))
        beat = np.arange(len(rooms)) % 2 == number % 2
        asked = taught | (random.random(len(rooms)) < size / 7)
        run = RUN if number % 3 else 1000
        sparse, dense = memory("gardens", taught & beat, run), memory("gardens", taught, run)
        yield Episode("gardens", "between", sparse, walk("gardens", asked & ~beat))
        yield Episode("gardens", "changed", dense, walk("gardens.changed", asked & beat))
        night = sparse if number % 4 > 1 else dense
        yield Episode("gardens", "night", night, walk("gardens.night", asked & ~beat))

    place = np.arange(len(sets["tower"])) / len(sets["tower"])
    for low, high in ((0, 0.46), (0.46, 1), (0.15, 0.6), (0.3, 0.85)):
        change = "tower.changed" if low > 0.2 else "tower"
        floors = (low <= place) & (place < high)
        strangers = walk("rooms.changed", slice(0, None, 5)) + walk(
            "gardens.changed", slice(10, 57, 2)
        )
        questions = walk(change, ~floors) + strangers
        yield Episode("tower", "other floors", memory("tower", floors, RUN), questions)
        hallway = np.array([room == "hallway" for room, _ in sets["tower"]])
        for taught in (hallway, ~hallway):
            asked = ~floors & (~hallway | (np.arange(len(place)) // 10 % 3 == 0))
            examples = memory("tower", floors & taught, random.choice([RUN, 1000]))
            yield Episode("tower", "rooms withheld", examples, walk(change, asked))

    rooms = np.array([room for room, _ in sets["rooms"]])
    around = np.array([room for room, _ in sets["rooms.changed"]])
    for number, size in enumerate([9, 9, 5] + [1, 1, 1, 2, 2, 3] * 3):
        names = random.choice(np.unique(rooms), size, replace=False)
        asked = np.isin(around, names) | (random.random(len(around)) < min(size / 12, 1))
        examples = memory("rooms", np.isin(rooms, names), 7 if number % 2 else 2)
        change = "night" if number % 4 == 1 else "changed"
        yield Episode("rooms", change, examples, walk(f"rooms.{change}", asked))
