"""Shuffled AUC on OSIE and the F-measure on ECSSD.

python -m benchmarks.attention.saliency ../shared/data
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.attention.data import PARTS, fixations, parts
from eddie_vision.arrays import Array, Image
from eddie_vision.attention.saliency import METHODS, saliency
from eddie_vision.datasets.images import list_images, read_image

Method = Callable[[Image], Array]
_BETA_SQUARED = 0.3


def spectral_residual(image: Image) -> Array:
    """Hou and Zhang, 2007, at 64 x 64."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    spectrum = np.fft.fft2(cv2.resize(grey, (64, 64), interpolation=cv2.INTER_AREA))
    amplitude = np.log(abs(spectrum) + 1e-9)
    residual = np.exp(amplitude - cv2.blur(amplitude, (3, 3)) + 1j * np.angle(spectrum))
    small = cv2.GaussianBlur(abs(np.fft.ifft2(residual)), (5, 5), 8) ** 2
    return cv2.resize(small / small.max(), image.shape[1::-1]).astype(np.float32)


def shuffled_aucs(method: Method, photos: dict[Path, Array]) -> Array:
    """Each photo's fixations against those on all the others, on 8-bit maps blurred by 2%."""
    points = np.concatenate(list(photos.values())).astype(int)
    owners = np.repeat(np.arange(len(photos)), [len(own) for own in photos.values()])
    aucs = []
    for index, path in enumerate(photos):
        grey = (method(read_image(path)) * 255).round()
        x, y = np.clip(points, 0, np.array(grey.shape[::-1]) - 1).T
        blurred = cv2.GaussianBlur(grey, (0, 0), 0.02 * grey.shape[1])
        aucs.append(roc_auc_score(owners == index, blurred[y, x]))
    return np.array(aucs)


def f_measures(method: Method, ecssd: Path) -> Array:
    """Photos x 257: at each fixed threshold, and last at twice the map's mean."""
    rows = []
    for path in list_images(ecssd / "images"):
        grey = (method(read_image(path)) * 255).round().astype(np.uint8)
        truth = read_image(ecssd / "masks" / f"{path.stem}.png")[..., 0] > 127
        hits, chosen = (
            np.bincount(values, minlength=256)[::-1].cumsum()[::-1]
            for values in (grey[truth], grey.ravel())
        )
        curve = (1 + _BETA_SQUARED) * hits / (_BETA_SQUARED * truth.sum() + chosen)
        rows.append([*curve, curve[min(round(2 * grey.mean()), 255)]])
    return np.array(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data / "saliency"
    methods: dict[str, Method] = {name: partial(saliency, method=name) for name in METHODS}
    print("| Method | Part | Shuffled AUC | F, best threshold | F, adaptive |\n|" + "---|" * 5)
    for name, method in (methods | {"spectral residual": spectral_residual}).items():
        aucs = shuffled_aucs(method, fixations(folder / "osie"))
        curves = f_measures(method, folder / "ecssd")
        for part in PARTS:
            auc = aucs[parts(len(aucs))[part]].mean()
            f = curves[parts(len(curves))[part]].mean(axis=0)
            print(f"| {name} | {part} | {auc:.3f} | {f[:-1].max():.3f} | {f[-1]:.3f} |", flush=True)


if __name__ == "__main__":
    main()
