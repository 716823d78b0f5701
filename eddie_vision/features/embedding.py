"""The self-supervised embedding: DINOv2-small on ONNX Runtime."""

import functools
import math
import os
import threading
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidProtobuf

from eddie_vision.arrays import Array, Image
from eddie_vision.errors import EddieError
from eddie_vision.features.vectors import unit
from eddie_vision.features.weights import MIDDLE_LAYERS, network_files

PATCH = 14  # pixels a side
_CPU = "CPUExecutionProvider"


@dataclass(frozen=True, eq=False)
class Embedding:
    token: Array  # 384: the class token
    patches: Array  # rows x columns x 384
    attention: Array  # 6 heads x rows x columns: from the class token, in the last layer
    middle: Array  # one for each of `MIDDLE_LAYERS`: the patches on their way through the network

    def layer(self, number: int) -> Array:
        """The patches after a middle layer or the twelfth, as rows with mean 0 and length 1.

        Middle layers tell apart what the last one learnt to ignore: print, texture and colour.
        """
        tokens = self.patches if number == 12 else self.middle[MIDDLE_LAYERS.index(number)]
        rows = tokens.reshape(-1, tokens.shape[-1])
        return unit(rows - rows.mean(axis=1, keepdims=True))


class Embedder:
    """Runs on the CPU in 8 bits, or in floating point on the provider `$EDDIE_PROVIDER`."""

    def __init__(self, weights: Path | None = None) -> None:
        provider = os.environ.get("EDDIE_PROVIDER") or _CPU
        if provider not in (present := onnxruntime.get_available_providers()):
            raise EddieError(f"ONNX Runtime has no {provider}; it has {', '.join(present)}")
        graph, positions = network_files(quantised=provider == _CPU, folder=weights)
        self.folder = graph.parent
        options = onnxruntime.SessionOptions()
        threads = os.environ.get("OMP_NUM_THREADS", "")
        options.intra_op_num_threads = int(threads) if threads.isdigit() else _cores()
        options.add_session_config_entry("session.force_spinning_stop", "1")  # idle between calls
        try:
            self._session = onnxruntime.InferenceSession(graph, options, [provider])
            self._table = np.load(positions)
        except (Fail, InvalidProtobuf, EOFError, ValueError) as error:
            raise EddieError(f"{self.folder} is damaged; delete it, then `eddie fetch`") from error
        if provider not in self._session.get_providers():
            raise EddieError(f"ONNX Runtime could not start {provider}")
        self._positions = functools.lru_cache(16)(self._resized_positions)

    def embed(self, image: Image, grid: tuple[int, int] = (16, 16)) -> Embedding:
        """The whole image, resized to `grid`: rows and columns of 14-pixel patches."""
        rows, columns = grid
        shrinking = image.shape[0] * image.shape[1] > rows * columns * PATCH**2
        method = cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC
        pixels = cv2.resize(image, (columns * PATCH, rows * PATCH), interpolation=method)
        patches = pixels.reshape(rows, PATCH, columns, -1).swapaxes(1, 2).astype(np.float32)
        inputs = {
            "patches": patches.reshape(1, rows * columns, -1) / 255 - 0.5,
            "positions": self._positions(rows, columns),
        }
        tokens, attention, middle = self._session.run(None, inputs)
        return Embedding(
            tokens[0, 0],
            tokens[0, 1:].reshape(rows, columns, -1),
            attention[1:].T.reshape(-1, rows, columns),
            middle[:, 1:].reshape(len(middle), rows, columns, -1),
        )

    def _resized_positions(self, rows: int, columns: int) -> Array:
        parts = np.split(self._table, 96, axis=2)  # OpenCV resizes four channels at a time
        resized = [cv2.resize(p, (columns, rows), interpolation=cv2.INTER_CUBIC) for p in parts]
        return np.dstack(resized).reshape(1, rows * columns, -1)


_shared_embedder, _starting = functools.cache(Embedder), threading.Lock()


def embedder() -> Embedder:
    """This process's network, which any thread may use."""
    with _starting:
        return _shared_embedder()


def grid_for(image: Image, patches: int) -> tuple[int, int]:
    """The grid of about that many patches which keeps the image's proportions."""
    height, width = image.shape[:2]
    rows = min(max(round(math.sqrt(patches * height / width)), 1), patches)
    return rows, max(round(patches / rows), 1)


def _cores() -> int:
    """ONNX Runtime's own count ignores the limits of a container."""
    return min(len(os.sched_getaffinity(0)), 8)
