"""Turns the table of nodes into a launch description."""

import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import fields, replace
from typing import Any

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch.events.process import ProcessExited
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from eddie_vision import paths
from eddie_vision.errors import EddieError
from eddie_vision.gaze.rig import BASE_FRAME
from eddie_vision.nodes.environment import node_environment
from eddie_vision.nodes.graph import NodeSpec, Options
from eddie_vision.nodes.start import CANNOT_START, PARENT_VARIABLE

_BOOLEANS = ["true", "false", "True", "False"]


def describe(
    graph: Callable[[Any], list[NodeSpec]], defaults: Options, without: Collection[str]
) -> LaunchDescription:
    """Each field of the options is an argument, but for those named in `without`."""
    offered = [option for option in fields(defaults) if option.name not in without]
    arguments = [
        _argument(option.name, getattr(defaults, option.name), **option.metadata)
        for option in offered
    ]
    arguments.append(_argument("rviz", False, "Open rviz2 with Eddie's layout", ()))

    def start(context: LaunchContext) -> list[Node]:
        given = context.launch_configurations
        values = {o.name: _typed(given, o.name, getattr(defaults, o.name)) for o in offered}
        options = replace(defaults, **values)
        nodes = [_node(spec, options) for spec in graph(options)]
        return [_rviz(options), *nodes] if _typed(given, "rviz", False) else nodes

    return LaunchDescription([*arguments, OpaqueFunction(function=start)])


def _argument(name: str, default: object, description: str, choices: Collection[str]) -> Any:
    is_switch = isinstance(default, bool)
    return DeclareLaunchArgument(
        name,
        default_value=str(default).lower() if is_switch else str(default),
        description=description,
        choices=_BOOLEANS if is_switch else list(choices) or None,
    )


def _typed(given: Mapping[str, str], name: str, default: Any) -> Any:
    text = given[name]
    try:
        return text.lower() == "true" if isinstance(default, bool) else type(default)(text)
    except ValueError:
        raise EddieError(f"the argument {name} must be a number, not {text!r}") from None


def _node(spec: NodeSpec, options: Options) -> Node:
    parameters = {
        name: ParameterValue(value, value_type=str) if isinstance(value, str) else value
        for name, value in spec.parameters.items()
    }
    return Node(
        package="eddie_vision",
        executable="eddie_node",
        exec_name=spec.name,
        name=spec.name,
        namespace=spec.within(options.namespace),
        arguments=[spec.program],
        ros_arguments=["--log-level", spec.log_level(options.log_level)],
        parameters=[parameters, *filter(None, [options.params_file])],
        additional_env=node_environment() | {PARENT_VARIABLE: str(os.getpid())},
        output="screen",
        on_exit=_end_if_it_cannot_start,
        respawn=True,
        respawn_delay=1.0,
        respawn_max_retries=20,
    )


def _end_if_it_cannot_start(event: ProcessExited, _: LaunchContext) -> None:
    """That node has printed why, and would only print it again."""
    if event.returncode == CANNOT_START:
        raise EddieError(f"{event.process_name} could not start")


def _rviz(options: Options) -> Node:
    fixed_frame = f"{options.namespace}/{BASE_FRAME}".replace("//", "/").lstrip("/")
    return Node(
        package="rviz2",
        executable="rviz2",
        namespace=options.namespace,
        arguments=["-d", str(paths.config("eddie.rviz")), "-f", fixed_frame],
        additional_env=node_environment(),
        parameters=[{"use_sim_time": options.use_sim_time}],
    )
