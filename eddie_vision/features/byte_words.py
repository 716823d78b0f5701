"""The nearest words among a few hundred, in integers: exact, and several times as fast as floats.

Descriptors and words hold values up to 127, so no processor's 8-bit products saturate.
"""

from functools import cache
from typing import Any

import numba
import numpy as np

from eddie_vision.arrays import Array

_INDEX_BITS = 10  # so a vocabulary has at most 1024 words
_GRAPH = """
<ir_version: 8, opset_import: ["" : 13]>
products (uint8[N, D] points, int8[D, W] words) => (int32[N, W] products) {
    products = MatMulInteger(points, words)
}
"""


class ByteWords:
    def __init__(self, words: Array) -> None:
        self.words = words.astype(np.uint8)
        self._columns = np.ascontiguousarray(self.words.T, np.int8)
        energies = (self.words.astype(np.int32) ** 2).sum(axis=1)
        self._offsets = ((energies << _INDEX_BITS) + np.arange(len(words))).astype(np.int32)

    def nearest(self, descriptors: Array, k: int) -> tuple[Array, Array]:
        """n x k words, nearest first, and their squared distances less the nearest one's."""
        inputs = {"points": np.ascontiguousarray(descriptors), "words": self._columns}
        keys = _smallest(_session().run(None, inputs)[0], self._offsets, min(k, len(self.words)))
        distances = keys >> _INDEX_BITS
        return keys & (2**_INDEX_BITS - 1), distances - distances[:, :1]


@cache
def _session() -> Any:
    import onnx.parser  # NumPy has no fast product of integers
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    graph = onnx.parser.parse_model(_GRAPH).SerializeToString()
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


@numba.njit(cache=True, nogil=True)
def _smallest(products: Array, offsets: Array, k: int) -> Array:
    """A key is a distance with its word's index in the low bits, so a plain minimum finds both."""
    found, keys = np.empty((len(products), k), np.int32), np.empty(len(offsets), np.int32)
    for row in range(len(products)):
        for word in range(len(keys)):
            keys[word] = offsets[word] - (products[row, word] << (_INDEX_BITS + 1))
        floor = np.int32(-(2**31))
        for rank in range(k):
            gap = np.uint32(2**32 - 1)
            for word in range(len(keys)):  # keys below the floor wrap round to large gaps
                gap = min(gap, np.uint32(keys[word] - floor))
            found[row, rank] = floor + gap
            floor = np.int32(found[row, rank] + 1)
    return found
