"""What the default recognizer measures in a view of an object."""

from collections.abc import Sequence
from types import ModuleType

import cv2
import numpy as np

from eddie_vision.features.object_colour import has_colour
from eddie_vision.learning.gallery import Description
from eddie_vision.learning.recognizer import View
from eddie_vision.objects import cues
from eddie_vision.objects.sight import look

_TURNED = "turned."  # starts the names of the fields that describe a turned copy


def describe(view: View, modules: Sequence[ModuleType] = cues.MODULES) -> Description:
    sight = look(view)
    fields = {name: x for module in modules for name, x in module.describe(sight).items()}
    return fields | {"coloured": np.array([has_colour(sight.image)])}


def describe_with_turned_copy(view: View) -> Description:
    """The network copes with small turns only, so a taught view is also described at 45 degrees.

    The view's content decides, as good as by chance, to which side it turns.
    """
    size = view.image.shape[1::-1]
    angle = 45 if view.image.sum() % 2 else -45
    matrix = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), angle, 1)
    image = cv2.warpAffine(view.image, matrix, size, None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)
    mask = None if view.mask is None else cv2.warpAffine(view.mask, matrix, size)
    turned = describe(View(image, mask), cues.UPRIGHT)
    return {**describe(view), **{_TURNED + name: values for name, values in turned.items()}}


def turned_copy(description: Description) -> Description:
    return {n.removeprefix(_TURNED): x for n, x in description.items() if n.startswith(_TURNED)}
