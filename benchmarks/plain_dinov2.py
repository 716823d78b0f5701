"""DINOv2-small alone, in PyTorch at 224 px: `python -m benchmarks.plain_dinov2 FOLDER`."""

import importlib.util
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

import cv2
import numpy as np

NAME = "DINOv2-small alone, PyTorch, 224 px"
INSTALLED = all(map(importlib.util.find_spec, ("torch", "transformers")))


@cache
def network() -> Callable[[np.ndarray], object]:
    torch, transformers = map(importlib.import_module, ("torch", "transformers"))
    model = transformers.Dinov2Model.from_pretrained("facebook/dinov2-small")

    def embed(image: np.ndarray) -> object:
        pixels = cv2.resize(image, (224, 224), interpolation=cv2.INTER_AREA).astype(np.float32)
        with torch.inference_mode():
            return model(torch.from_numpy(pixels / 255).permute(2, 0, 1)[None])

    return embed


if __name__ == "__main__":
    for path in Path(sys.argv[1]).rglob("*.jpg"):
        network()(cv2.imread(str(path)))
