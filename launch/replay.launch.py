"""The recognizers on a bag or a sequence, by its clock."""

from launch import LaunchDescription

from eddie_vision.nodes.graph import ReplayOptions, replay_graph
from eddie_vision.nodes.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe(
        replay_graph,
        ReplayOptions(),
        without=["camera", "left", "right", "ptu", "scene", "speech", "part"],
    )
