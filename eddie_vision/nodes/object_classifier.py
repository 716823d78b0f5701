"""Learns and names objects: the services `objects/{recognize,teach,edit}`."""

from pathlib import Path

from rclpy.node import Node

from eddie_vision.nodes.health import Health
from eddie_vision.nodes.learner import Learner
from eddie_vision.nodes.node_options import declare_preset
from eddie_vision.nodes.parameters import declare
from eddie_vision.objects import presets


class ObjectClassifier(Node):
    def __init__(self) -> None:
        super().__init__("object_classifier")
        Health(self)
        model = declare(self, "model", "", "A file from `eddie objects train`, with its own preset")
        preset = declare_preset(self)
        path = Path(model).expanduser() if model else None
        Learner(
            self, "objects", presets.load(path) if path else presets.empty(preset), "objects", path
        )


NODE = ObjectClassifier
