"""The measurement sets. They have no training part, so each gives a third to development."""

import csv
from collections import defaultdict
from pathlib import Path

import numpy as np

from eddie_vision.arrays import Array

PARTS = ("development", "held out", "whole")


def parts(count: int) -> dict[str, slice]:
    """Of a set in file order."""
    third = count // 3
    return dict(zip(PARTS, (slice(third), slice(third, None), slice(None)), strict=True))


def fixations(osie: Path) -> dict[Path, Array]:
    """Each photo, in file order, with the x and y of every fixation on it."""
    found = defaultdict(list)
    with (osie / "fixations.csv").open(newline="") as table:
        for row in csv.DictReader(table):
            found[osie / "images" / row["image"]].append((float(row["x"]), float(row["y"])))
    return {path: np.array(found[path]) for path in sorted(found)}
