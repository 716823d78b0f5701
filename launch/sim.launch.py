"""Eddie on the simulator's cameras and pan-tilt unit."""

from launch import LaunchDescription

from eddie_vision.nodes.graph import Options, live_graph
from eddie_vision.nodes.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe(
        live_graph, Options(camera="sim"), without=["camera", "left", "right", "use_sim_time"]
    )
