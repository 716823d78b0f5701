"""Teaches and searches seeded scenes: `python -m benchmarks.search [--preset paper]`.

Scenes from seed 100 on are for development; the reported figures come from 0 to 39.
"""

import argparse
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from benchmarks.scenes import random_scene
from eddie_vision.memory.map_entry import Entry
from eddie_vision.sim.direct import DirectRig, direct_agent
from eddie_vision.sim.scene import Prop
from eddie_vision.sim.world import TEACHING_POSES, World

FOUND_WITHIN = 0.10  # metres between an entry and an object's centre


def search(seed: int, preset: str) -> tuple[Counter[str], list[float]]:
    """The scene's counts, and the position error of each object found."""
    scene = random_scene(seed)
    with closing(World(scene, seed=seed)) as world, tempfile.TemporaryDirectory() as folder:
        agent = direct_agent(DirectRig(world), Path(folder) / "memory.sqlite", preset)
        for name in scene.taught:
            for pose in range(len(TEACHING_POSES)):
                world.show_object(name, pose)
                agent.hear(f"this object is {name}")
        world.show_scene()
        agent.record.events.clear()
        agent.hear("look around")
        entries = [entry for entry in agent.body.map.entries() if entry.current]
    counts, errors = score(seed, scene.props, entries)
    return counts + Counter(event.kind for event in agent.record.events), errors


def score(seed: int, props: list[Prop], entries: list[Entry]) -> tuple[Counter[str], list[float]]:
    positions = np.reshape([entry.shape.position for entry in entries], (-1, 3))
    gaps = cdist([prop.position for prop in props], positions)
    pairs = zip(*linear_sum_assignment(np.minimum(gaps, FOUND_WITHIN)), strict=True)
    found = {row: column for row, column in pairs if gaps[row, column] < FOUND_WITHIN}
    counts = Counter(objects=len(props), found=len(found), false=len(entries) - len(found))
    mistakes = [f"{counts['false']} false"] * bool(counts["false"])
    for number, prop in enumerate(props):
        kind, wanted = ("taught", prop.name) if prop.taught else ("untaught", None)
        counts[kind] += 1
        if number not in found:
            mistakes.append(f"missed {prop.name}")
        elif entries[found[number]].label == wanted:
            counts[f"{kind} right"] += 1
        else:
            mistakes.append(f"{prop.name} ({kind}) as {entries[found[number]].label}")
    print(f"scene {seed}: {'; '.join(mistakes) or 'no mistake'}", flush=True)
    return counts, [gaps[row, column] for row, column in found.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", choices=["default", "paper"], default="default")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--scenes", type=int, default=20)
    args = parser.parse_args()
    results = [search(seed, args.preset) for seed in range(args.first, args.first + args.scenes)]
    n: Counter[str] = sum((counts for counts, _ in results), Counter())
    errors = [error for _, scene in results for error in scene] or [np.nan]
    print(f"found: {n['found']} of {n['objects']}")
    print(f"saccades an object: {n['saccade'] / n['objects']:.2f}")
    print(f"scanning turns a scene: {n['turn'] / args.scenes:.1f}")
    print(f"false or duplicate entries a scene: {n['false'] / args.scenes:.2f}")
    print(f"taught, found and named rightly: {n['taught right']} of {n['taught']}")
    print(f"untaught, found and left unnamed: {n['untaught right']} of {n['untaught']}")
    print(
        "position error, median and 95%: {:.3f}, {:.3f} m".format(*np.percentile(errors, [50, 95]))
    )


if __name__ == "__main__":
    main()
