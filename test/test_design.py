"""Imports point one way, and the command line starts without the heavy libraries."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import eddie_vision

PACKAGE = Path(eddie_vision.__file__).parent
ROS = re.compile(r"(rclpy|rcl_interfaces|launch\w*|ament\w+|\w+_(msgs|srvs))\b")


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def importers(pattern):
    """The files that import a module whose name matches."""
    files = [
        path for path in PACKAGE.rglob("*.py") if any(map(re.compile(pattern).match, imports(path)))
    ]
    return {path.relative_to(PACKAGE).as_posix() for path in files}


def packages(files):
    return {file.split("/")[0] for file in files}


def test_only_nodes_and_cli_know_ros_or_the_nodes():
    assert "nodes" in packages(importers(ROS))
    assert packages(importers(ROS) | importers(r"eddie_vision\.nodes")) <= {"nodes", "cli"}
    assert packages(importers(r"eddie_vision\.cli")) == {"cli"}
    assert not importers(r"benchmarks|torch")


def test_no_node_but_the_simulator_can_see_the_ground_truth():
    outside = {
        file for file in importers(r"eddie_vision\.sim") if not file.startswith(("sim/", "cli/"))
    }
    assert outside == {"nodes/simulator.py", "nodes/demo.py"}  # the demo plays the teacher


def test_help_loads_no_heavy_library():
    script = "import sys, eddie_vision.cli.main as m; m.build_parser(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "cv2", "rclpy", "sklearn"} & set(loaded)
