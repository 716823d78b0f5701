"""What the recognizers assume before they see a user's data.

`python -m benchmarks.recognition.priors` makes these files from development data.
"""

import functools
from pathlib import Path

import numpy as np

from eddie_vision.arrays import Array
from eddie_vision.features.vectors import unit

FOLDER = Path(__file__).parent


@functools.cache
def prior(name: str) -> dict[str, Array]:
    with np.load(FOLDER / f"{name}.npz") as file:
        return {field: file[field].astype(np.float32) for field in file.files}


def projected(tokens: Array, name: str) -> Array:
    """Patch tokens as unit vectors on their whitened principal axes."""
    axes = prior("axes")
    return unit((tokens - axes[f"{name}.centre"]) @ axes[f"{name}.axes"])
