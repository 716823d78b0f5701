"""Parameters that several nodes declare alike."""

from collections.abc import Callable

from rclpy.node import Node
from std_msgs.msg import Header

from eddie_vision.gaze.rig import BASE_FRAME, Gaze
from eddie_vision.nodes.parameters import declare


def declare_preset(node: Node) -> str:
    return declare(
        node, "preset", "default", "The paper's method, or our best", choices=("default", "paper")
    )


def declare_frame_prefix(node: Node) -> str:
    return declare(node, "frame_prefix", "", "Goes before each tf frame's name")


def declare_pan_tilt(node: Node) -> bool:
    return declare(node, "pan_tilt", True, "Whether the cameras are on a pan-tilt unit")


def declare_joints(node: Node) -> list[str]:
    prefix = declare(node, "joint_name_prefix", "ptu_", "The joints are <prefix>pan and tilt")
    return [prefix + axis for axis in Gaze._fields]


def base_header(node: Node) -> Callable[[], Header]:
    """Makes headers for the head's base frame at the present time."""
    frame = declare_frame_prefix(node) + BASE_FRAME
    return lambda: Header(stamp=node.get_clock().now().to_msg(), frame_id=frame)
