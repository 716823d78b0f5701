"""The kinds of camera. A module's name is a value of the parameter `source`.

Each has `create(node) -> CameraSource`, which declares its parameters.
"""

import pkgutil

KINDS = [found.name for found in pkgutil.iter_modules(__path__)]
