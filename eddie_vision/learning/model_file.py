"""Model files: a NumPy archive of plain arrays and one JSON header. Loading runs no code."""

import json
import os
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from eddie_vision.arrays import Array
from eddie_vision.errors import EddieError
from eddie_vision.files import replacing

FORMAT = 1
_HEADER = "eddie_model"


@dataclass(frozen=True)
class ModelFile:
    kind: str  # "objects" or "places"
    preset: str
    settings: Mapping[str, Any]  # anything that JSON holds
    arrays: Mapping[str, Array]

    def save(self, path: Path) -> None:
        """Writes the whole file or, on any fault, leaves what was there."""
        header = {"format": FORMAT, "kind": self.kind, "preset": self.preset}
        text = json.dumps(header | {"settings": self.settings}).encode()
        members: dict[str, Any] = {_HEADER: np.frombuffer(text, np.uint8), **self.arrays}
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez(file, **members)
            file.flush()
            os.fsync(file.fileno())

    @classmethod
    def load(cls, path: Path, kind: str) -> "ModelFile":
        if not path.is_file():
            raise EddieError(f"{path}: no such model file; `eddie {kind} train` makes one")
        with reading(path), path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            header = json.loads(archive[_HEADER].tobytes())
            if header["format"] > FORMAT:
                raise EddieError(
                    f"{path} has format {header['format']}, from a newer Eddie; "
                    f"this one reads up to {FORMAT}"
                )
            if header["kind"] != kind:
                raise EddieError(f"{path} is a model of {header['kind']}, not of {kind}")
            arrays = {name: archive[name] for name in archive.files if name != _HEADER}
            return cls(kind, header["preset"], header["settings"], arrays)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Reports whatever a missing or misshapen part causes as damage to the model file."""
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError) as error:
        raise EddieError(f"{path} is not an Eddie model, or is damaged") from error
