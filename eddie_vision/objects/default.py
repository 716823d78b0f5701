"""The default object recognizer."""

from collections.abc import Sequence

from eddie_vision.learning.fused import FusedRecognizer
from eddie_vision.learning.gallery import Example
from eddie_vision.objects.cues import ObjectIndex
from eddie_vision.objects.description import describe


class ObjectRecognizer(FusedRecognizer):
    kind, preset = "objects", "default"
    longest, cues_version = 400, 1
    sure, sure_unknown = 0.7, 0.7
    describe = staticmethod(describe)

    def make_index(self, examples: Sequence[Example]) -> ObjectIndex:
        return ObjectIndex(examples)
