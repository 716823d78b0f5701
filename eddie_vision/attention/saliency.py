"""How much each pixel of a view draws the eye."""

import cv2
import numpy as np

from eddie_vision.arrays import Array, Image
from eddie_vision.attention.icl import icl_saliency
from eddie_vision.attention.learned import learned_saliency
from eddie_vision.errors import EddieError
from eddie_vision.threads import one_blas_thread

METHODS = {"default": learned_saliency, "icl": icl_saliency}


def saliency(image: Image, method: str = "default") -> Array:
    """A float32 map of the image's size whose peak is 1; all 0 for an image of one colour."""
    if method not in METHODS:
        raise EddieError(f"the saliency method is one of {', '.join(METHODS)}, not {method!r}")
    height, width = image.shape[:2]
    if (image[0] == image[0, 0]).all() and np.array_equal(image[1:], image[:-1]):
        return np.zeros((height, width), np.float32)
    with one_blas_thread():
        full = cv2.resize(METHODS[method](image), (width, height), interpolation=cv2.INTER_LINEAR)
    return np.divide(full, np.float32(max(full.max(), 1e-30)), out=full)
