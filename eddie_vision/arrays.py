"""The array types that every package shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]
"""Height x width x 3 in blue, green, red order; a mask has no third axis."""

Array = NDArray[Any]
