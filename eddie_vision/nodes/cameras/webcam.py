"""One or two webcams, or video files."""

from rclpy.node import Node

from eddie_vision.devices.webcam import Webcams
from eddie_vision.nodes.parameters import declare


def create(node: Node) -> Webcams:
    left = declare(node, "device_left", "/dev/video0", "A camera, its number or a video file")
    right = declare(node, "device_right", "", "The same; empty with one camera")
    width = declare(node, "image_width", 1280, "To ask of the cameras", between=(16, 8192))
    height = declare(node, "image_height", 720, "To ask of the cameras", between=(16, 8192))
    rate = declare(node, "frame_rate", 15.0, "To ask of the cameras", between=(1, 240))
    return Webcams([left, right] if right else [left], (width, height), rate)
