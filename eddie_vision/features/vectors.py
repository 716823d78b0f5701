"""Unit vectors, and their compact form."""

import numpy as np

from eddie_vision.arrays import Array

_STEPS = 255  # to a length of 1; a long unit vector seldom has a part above a half


def unit(vectors: Array) -> Array:
    """Each vector along the last axis with length 1, or 0 if it had none."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-9)[..., None]


def packed(vectors: Array) -> Array:
    """Vectors of about unit length, at a byte a part."""
    return np.clip(np.rint(vectors * _STEPS), -127, 127).astype(np.int8)


def similarities(query: Array, stored: Array) -> Array:
    """Dot products of packed vectors: n x d with examples x m x d gives n x examples x m."""
    scaled = query.astype(np.float32) / _STEPS**2
    products = scaled @ stored.reshape(-1, stored.shape[-1]).astype(np.float32).T
    return products.reshape(len(query), *stored.shape[:-1])
