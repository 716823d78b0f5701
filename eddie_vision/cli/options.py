"""What the subcommands share."""

import argparse
from importlib.util import find_spec
from typing import Any, TypeAlias

from eddie_vision.errors import EddieError

Commands: TypeAlias = "argparse._SubParsersAction[Any]"


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")


def add_force(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace files that exist")


def need_simulator() -> None:
    missing = [name for name in ("mujoco", "skimage", "trimesh") if not find_spec(name)]
    if missing:
        raise EddieError(f"the simulator needs {missing[0]}; install the extra eddie_vision[sim]")
