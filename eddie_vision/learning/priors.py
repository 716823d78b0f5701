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
def stored(name: str) -> dict[str, Array]:
    with np.load(FOLDER / f"{name}.npz") as file:
        return {n: x.astype(np.float32) if x.dtype.kind == "f" else x for n, x in file.items()}


@functools.cache
def prior(name: str, cues: tuple[str, ...]) -> dict[str, Array]:
    """The prior for these cues, in their order. A cue that it lacks has zeros."""
    fitted = stored(name)
    choice = np.array(cues)[:, None] == fitted["cues"]
    fields = ("weights", "spread", "likeness", "lead")
    return fitted | {field: choice @ fitted[field] for field in fields}


def projected(tokens: Array, name: str) -> Array:
    """Patch tokens as unit vectors on their whitened principal axes."""
    axes = stored("axes")
    return unit((tokens - axes[f"{name}.centre"]) @ axes[f"{name}.axes"])
