"""Eddie on real cameras, with or without a pan-tilt unit."""

from launch import LaunchDescription

from eddie_vision.nodes.graph import Options, live_graph
from eddie_vision.nodes.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe(live_graph, Options(), without=["scene"])
