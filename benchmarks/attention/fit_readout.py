"""Fits the default saliency's readout to the development third of OSIE (Xu et al., 2014; MIT).

python -m benchmarks.attention.fit_readout ../shared/data OUTPUT.npy
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
from sklearn.linear_model import Ridge

from benchmarks.attention.data import fixations, parts
from eddie_vision.arrays import Array
from eddie_vision.attention.learned import Scene
from eddie_vision.datasets.images import read_image


def density(points: Array, size: tuple[int, ...], grid: tuple[int, int]) -> Array:
    counts, _ = np.histogramdd(points[:, ::-1], size, [(0, side) for side in size])
    smooth = cv2.GaussianBlur(counts, (0, 0), size[1] / 64)
    return cv2.resize(smooth, grid[::-1], interpolation=cv2.INTER_AREA)


def fit(osie: Path) -> Array:
    photos = list(fixations(osie).items())
    cues, densities = [], []
    for path, points in photos[parts(len(photos))["development"]]:
        image = read_image(path)
        for step in (1, -1):  # and its mirror image
            scene = Scene(np.ascontiguousarray(image[:, ::step]))
            cues.append(scene.fixation_cues())
            densities.append(density(points, image.shape[:2], scene.grid)[:, ::step])
    usual = np.mean(densities, axis=0)  # dividing by it takes out the viewers' bias to the centre
    wanted = np.sqrt(np.array(densities) / (usual + 0.2 * usual.mean()))
    return Ridge(alpha=80).fit(np.concatenate(cues), wanted.ravel()).coef_


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    with args.output.open("xb") as output:
        np.save(output, fit(args.data / "saliency/osie").astype(np.float32))
