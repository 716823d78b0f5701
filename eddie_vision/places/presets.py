"""Trains and loads place recognizers. A preset's module is imported only when it is used."""

import importlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

from eddie_vision.datasets.frames import FrameSequence
from eddie_vision.errors import EddieError
from eddie_vision.learning.model_file import ModelFile, reading
from eddie_vision.places.recognizer import PlaceRecognizer

PRESETS = ("default", "picsom")


def _module(preset: str) -> ModuleType:
    if preset not in PRESETS:
        raise EddieError(f"there is no preset {preset!r}; there are {' and '.join(PRESETS)}")
    return importlib.import_module(f"eddie_vision.places.{preset}")


def train(
    sequences: Sequence[FrameSequence], preset: str = "default", **options: Any
) -> PlaceRecognizer:
    """Learns from the frames that have a room. The options are those of the preset's `train`."""
    for sequence in sequences:
        sequence.require_labels()
    return _module(preset).train(sequences, **options)


def load(path: Path, combine: str | None = None) -> PlaceRecognizer:
    """`combine` replaces a picsom model's own way to combine the two cameras."""
    file = ModelFile.load(path, "places")
    with reading(path):
        if combine:
            if file.preset != "picsom":
                raise EddieError(f"{path}: only a picsom model has ways to combine the cameras")
            file = replace(file, settings={**file.settings, "combination": combine})
        return _module(file.preset).from_file(file)


def empty() -> PlaceRecognizer:
    """The default preset, with nothing taught."""
    return _module("default").empty()
