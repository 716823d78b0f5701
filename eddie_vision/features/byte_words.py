"""The nearest words, in integers: exact, and several times as fast as floats.

Descriptors and words hold values up to 127, so no processor's 8-bit products saturate. A word's
squared length times the number of words must stay below 2 ** 29.5.
"""

from functools import cached_property
from typing import Any

import numba
import numpy as np

from eddie_vision.arrays import Array
from eddie_vision.threads import in_halves

_BLOCK = 2**19  # products at a time, which stay in the processor's cache
_GRAPH = """
<ir_version: 8, opset_import: ["" : 13]>
products (uint8[N, D] points) => (int32[N, W] products) {
    products = MatMulInteger(points, words)
}
"""


class ByteWords:
    def __init__(self, words: Array) -> None:
        self.words = words.astype(np.uint8)
        self._bits = len(words).bit_length()
        energies = (self.words.astype(np.int32) ** 2).sum(axis=1)
        self._offsets = ((energies << self._bits) + np.arange(len(words))).astype(np.int32)

    def __reduce__(self) -> tuple[type, tuple[Array]]:
        """For a cluster's workers; a session cannot be sent."""
        return ByteWords, (self.words,)

    def nearest(self, descriptors: Array, k: int) -> tuple[Array, Array]:
        """n x k words, nearest first, and their squared distances less the nearest one's."""

        def search(block: Array) -> Array:
            products = self._session.run(None, {"points": np.ascontiguousarray(block)})[0]
            return _smallest(products, self._offsets, self._bits, min(k, len(self.words)))

        blocks = np.array_split(descriptors, 1 + len(descriptors) * len(self.words) // _BLOCK)
        keys = np.concatenate(in_halves(search, blocks))
        distances = keys >> self._bits
        return keys & (2**self._bits - 1), distances - distances[:, :1]

    @cached_property
    def _session(self) -> Any:
        import onnx.parser  # NumPy has no fast product of integers
        import onnxruntime

        model, columns = onnx.parser.parse_model(_GRAPH), self.words.T.astype(np.int8)
        model.graph.initializer.append(onnx.numpy_helper.from_array(columns, "words"))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        graph = model.SerializeToString()
        return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


@numba.njit(cache=True, nogil=True)
def _smallest(products: Array, offsets: Array, bits: int, k: int) -> Array:
    """A key is a distance with its word's index in the low bits, so a plain minimum finds both."""
    found, keys = np.empty((len(products), k), np.int32), np.empty(len(offsets), np.int32)
    twice = np.int32(2 << bits)
    for row in range(len(products)):
        for word in range(len(keys)):
            keys[word] = offsets[word] - products[row, word] * twice
        floor = np.int32(-(2**31))
        for rank in range(k):
            gap = np.uint32(2**32 - 1)
            for word in range(len(keys)):  # keys below the floor wrap round to large gaps
                gap = min(gap, np.uint32(keys[word] - floor))
            found[row, rank] = floor + gap
            floor = np.int32(found[row, rank] + 1)
    return found
