"""Region matching on rectified Middlebury pairs.

python -m benchmarks.attention.matching ../shared/data
"""

import argparse
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path

import cv2
import numpy as np

from eddie_vision.arrays import Array, Image
from eddie_vision.datasets.images import read_image
from eddie_vision.gaze.matching import Match, match_region
from eddie_vision.gaze.rig import Box

Matcher = Callable[[Image, Image, Box], Match | None]
SIDE, STRIDE = 40, 20
DEVELOPMENT = slice(1, None, 3)  # of the scenes in file order; neighbours are alike


def regions(truth: Array) -> Iterator[tuple[Box, float]]:
    """Regions on one surface whose match lies inside the right image, with their disparity."""
    for y, x in product(*(range(0, size - SIDE + 1, STRIDE) for size in truth.shape)):
        block = truth[y : y + SIDE, x : x + SIDE]
        if np.mean(block > 0) >= 0.9:
            low, middle, high = np.percentile(block[block > 0], [5, 50, 95])
            if high - low <= 3 and x >= middle:
                yield (x, y, SIDE, SIDE), middle


def correlation(left: Image, right: Image, roi: Box) -> Match:
    """Plain normalised correlation, over the disparities from 0 up."""
    x, y, width, height = roi
    template, band = left[y : y + height, x : x + width], right[y : y + height, : x + width]
    return Match(float(x - cv2.matchTemplate(band, template, cv2.TM_CCOEFF_NORMED).argmax()), 0)


def errors(matcher: Matcher, scene: Path) -> Array:
    """In pixels; NaN for a refusal."""
    left, right, truth = (read_image(scene / f"{n}.png") for n in ("left", "right", "disparity"))
    found = [(matcher(left, right, roi), true) for roi, true in regions(truth[..., 0] / 3)]
    return np.array([abs(match.disparity - true) if match else np.nan for match, true in found])


def row(name: str, part: str, off: Array) -> str:
    shares = " | ".join(f"{np.mean(case):.1%}" for case in (off <= 1, off > 3, np.isnan(off)))
    return f"| {name} | {part} | {len(off)} | {shares} | {np.nanmedian(off):.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    scenes = sorted((parser.parse_args().data / "stereo").iterdir())
    parts = {
        "development": scenes[DEVELOPMENT],
        "held out": [scene for scene in scenes if scene not in scenes[DEVELOPMENT]],
        "whole": scenes,
    }
    print("| Method | Part | Regions | Within 1 px | Off by over 3 | Refused | Median error |")
    print("|" + "---|" * 7)
    matchers: dict[str, Matcher] = {"Eddie": match_region, "correlation": correlation}
    for name, matcher in matchers.items():
        off = {scene: errors(matcher, scene) for scene in scenes}
        for part, chosen in (parts | {scene.name: [scene] for scene in scenes}).items():
            print(row(name, part, np.concatenate([off[scene] for scene in chosen])), flush=True)


if __name__ == "__main__":
    main()
