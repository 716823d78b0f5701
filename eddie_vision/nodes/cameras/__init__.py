"""The kinds of camera. A module's name is a value of the parameter `source`.

Each has `create(node) -> CameraSource`, which declares its parameters.
"""
