"""Gets DINOv2-small's weights, once, and keeps the network that is built from them."""

import hashlib
import os
from pathlib import Path

import filelock
import numpy as np

from eddie_vision import paths
from eddie_vision.errors import EddieError
from eddie_vision.files import replacing

REPOSITORY, FILE = "facebook/dinov2-small", "model.safetensors"
MIDDLE_LAYERS = (5, 7, 9)  # those whose tokens the graph gives out
_SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
_VERSION = 2  # of the graph: a change of dinov2_graph.py must raise it
_ADVICE = (
    f"run `eddie fetch` with a network, or `eddie fetch --from FOLDER` with a copy of {REPOSITORY}"
    "; `--preset paper` (objects) and `--preset picsom` (places) need no weights"
)


def network_files(*, quantised: bool, folder: Path | None = None) -> tuple[Path, Path]:
    """The ONNX graph and its table of position codes, built now if they are not in the cache.

    The weights come from `folder`, or else `$EDDIE_WEIGHTS`, or else the Hugging Face hub.
    """
    home = paths.cache() / f"dinov2-small-{_VERSION}"
    graph, positions = home / ("int8.onnx" if quantised else "float.onnx"), home / "positions.npy"
    if not (graph.exists() and positions.exists()):
        home.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(home / "lock"):
            if not (graph.exists() and positions.exists()):
                _build(_read_weights(folder), graph, positions, quantised)
    return graph, positions


def _read_weights(folder: Path | None) -> bytes:
    named = folder or os.environ.get("EDDIE_WEIGHTS")
    path = Path(named).expanduser() if named else _download()
    path = path / FILE if path.is_dir() else path
    if not path.is_file():
        raise EddieError(f"{path}: no such file; {_ADVICE}")
    content = path.read_bytes()
    if hashlib.sha256(content).hexdigest() != _SHA256:
        raise EddieError(f"{path} is not the {FILE} of {REPOSITORY}, or is damaged")
    return content


def _download() -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(REPOSITORY, FILE))
    except Exception as error:  # the type depends on the hub's HTTP client, which has changed
        cause = type(error).__name__
        raise EddieError(f"cannot download {REPOSITORY} ({cause}); {_ADVICE}") from error


def _build(content: bytes, graph: Path, positions: Path, quantised: bool) -> None:
    import safetensors.numpy

    from eddie_vision.features.dinov2_graph import build_graph

    weights = safetensors.numpy.load(content)
    with replacing(positions) as draft:
        np.save(draft, weights["embeddings.position_embeddings"][0, 1:].reshape(37, 37, -1))
    with replacing(graph) as draft:
        draft.write_bytes(build_graph(weights, MIDDLE_LAYERS, quantised=quantised))
