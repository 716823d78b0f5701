"""Parameters that several nodes declare alike."""

from collections.abc import Callable

from rclpy.node import Node
from std_msgs.msg import Header

from eddie_vision.display.description import BASE_FRAME
from eddie_vision.nodes.parameters import declare


def declare_preset(node: Node) -> str:
    return declare(
        node, "preset", "default", "The paper's method, or our best", choices=("default", "paper")
    )


def declare_frame_prefix(node: Node) -> str:
    return declare(node, "frame_prefix", "", "Goes before each tf frame's name")


def base_header(node: Node) -> Callable[[], Header]:
    """Makes headers for the head's base frame at the present time."""
    frame = declare_frame_prefix(node) + BASE_FRAME
    return lambda: Header(stamp=node.get_clock().now().to_msg(), frame_id=frame)
