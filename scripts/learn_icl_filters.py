"""Learns the sparse filters of incremental coding length: `learn_icl_filters.py OUTPUT.npy`.

The photos ship with scikit-image. `astronaut` (NASA) and `rocket` (SpaceX) are in the public
domain; `chelsea` (Stefan van der Walt) and `coffee` (Rachel Michetti) are CC0.
"""

import sys
from pathlib import Path

import cv2
import numpy as np
from skimage import data
from sklearn.decomposition import FastICA
from sklearn.feature_extraction.image import extract_patches_2d

from eddie_vision.arrays import Array
from eddie_vision.attention.icl import PATCH
from eddie_vision.datasets.images import shrink

PHOTOS = (data.astronaut, data.chelsea, data.coffee, data.rocket)
SIDES = (120, 170, 240)  # the filters are used on views 120 pixels wide
PATCHES_A_VIEW = 2500


def learn() -> Array:
    """192 filters, one a row, each over an 8 x 8 patch of blue, green and red in [0, 1]."""
    random = np.random.RandomState(0)
    views = [shrink(cv2.cvtColor(p(), cv2.COLOR_RGB2BGR), side) for p in PHOTOS for side in SIDES]
    views += [view[:, ::-1] for view in views]
    patches = np.concatenate(
        [
            extract_patches_2d(v, (PATCH, PATCH), max_patches=PATCHES_A_VIEW, random_state=random)
            for v in views
        ]
    )
    ica = FastICA(whiten="unit-variance", max_iter=400, tol=1e-3, random_state=random)
    return ica.fit(patches.reshape(len(patches), -1) / np.float32(255)).components_


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with Path(sys.argv[1]).open("xb") as output:
        np.save(output, learn().astype(np.float32))
