"""The default object recognizer."""

from collections.abc import Sequence

from eddie_vision.learning.fused import FusedRecognizer
from eddie_vision.learning.gallery import Description, Example
from eddie_vision.learning.recognizer import View
from eddie_vision.objects.cues import CUES
from eddie_vision.objects.description import describe, describe_with_turned_copy
from eddie_vision.objects.index import ObjectIndex


class ObjectRecognizer(FusedRecognizer):
    kind, preset = "objects", "default"
    longest = 400
    cues, version = CUES, 3
    sure, sure_unknown = 0.7, 0.7
    describe = staticmethod(describe)

    @classmethod
    def describe_taught(cls, view: View) -> Description:
        return describe_with_turned_copy(view)

    def make_index(self, examples: Sequence[Example]) -> ObjectIndex:
        return ObjectIndex(examples)
