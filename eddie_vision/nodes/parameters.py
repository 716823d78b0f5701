"""Declaring parameters, each with a description and its valid values."""

from collections.abc import Sequence
from typing import Any, TypeVar

from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node

from eddie_vision.errors import EddieError

T = TypeVar("T", bool, int, float, str)


def declare(
    node: Node,
    name: str,
    default: T,
    description: str,
    *,
    choices: Sequence[T] = (),
    between: tuple[float, float] | None = None,
) -> T:
    """The value of a parameter that is read once, at the start. `1` is as good as `1.0`."""
    valid = f"a {type(default).__name__}".replace("a int", "an int")
    if choices:
        valid = "one of " + ", ".join(map(repr, choices))
    elif between:
        valid += f" from {between[0]} to {between[1]}"
    descriptor = ParameterDescriptor(
        description=description, additional_constraints=valid, read_only=True, dynamic_typing=True
    )
    value: Any = node.declare_parameter(name, default, descriptor).value
    if {type(default), type(value)} == {int, float} and value % 1 == 0:
        value = type(default)(value)
    if (
        type(value) is not type(default)
        or (choices and value not in choices)
        or (between and not between[0] <= float(value) <= between[1])
    ):
        raise EddieError(f"the parameter {name} must be {valid}, not {value!r}")
    return value
