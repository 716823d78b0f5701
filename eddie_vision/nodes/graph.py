"""The one table of which nodes make each graph. The launch files and `eddie` both read it."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class NodeSpec:
    name: str
    parameters: Mapping[str, object] = field(default_factory=dict)
    module: str = ""  # under `nodes/`, if it is not the node's name
