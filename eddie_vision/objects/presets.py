"""Makes, trains and loads object recognizers."""

from pathlib import Path

from eddie_vision.datasets.object_folder import ObjectFolder
from eddie_vision.errors import EddieError
from eddie_vision.jobs import progress
from eddie_vision.learning.fused import FusedRecognizer
from eddie_vision.learning.model_file import ModelFile, reading
from eddie_vision.learning.recognizer import View


def empty(preset: str = "default") -> FusedRecognizer:
    """A recognizer with nothing taught. Only the libraries of its preset are imported."""
    if preset == "default":
        from eddie_vision.objects.default import ObjectRecognizer

        return ObjectRecognizer()
    if preset == "paper":
        from eddie_vision.objects.paper import PaperRecognizer

        return PaperRecognizer()
    raise EddieError(f"there is no preset {preset!r}; there are default and paper")


def train(folder: Path, preset: str = "default") -> FusedRecognizer:
    """Learns from `folder/<label>/<image>`."""
    recognizer, found = empty(preset), ObjectFolder(folder)
    photos = progress(found, "learning", len(found))
    recognizer.study((photo.label, photo.pose, View(photo.image)) for photo in photos)
    return recognizer


def load(path: Path) -> FusedRecognizer:
    file = ModelFile.load(path, "objects")
    with reading(path):
        recognizer = empty(file.preset)
        recognizer.read(file)
    return recognizer
