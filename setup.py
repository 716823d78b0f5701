"""Builds with colcon, where ROS supplies the rest, and with pip, where wheels do."""

import os
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path
from typing import Any

from setuptools import Distribution, find_packages, setup

# isort: split
from distutils.command.install_data import install_data  # setuptools supplies this

ROOT = Path(__file__).resolve().parent
SCRIPTS = {"eddie": "eddie_vision.cli.main:main", "eddie_node": "eddie_vision.nodes.start:main"}


def wheel_prefix() -> Path | None:
    """Where pip put the ROS build tools; None under colcon."""
    tools = next(iter(metadata.distributions(name="ros-ament-cmake")), None)
    if tools is None or "COLCON" in os.environ:
        return None
    return Path(str(tools.locate_file(""))).resolve().parents[2]


def build_interfaces(source: Path, destination: Path) -> None:
    prefix = str(wheel_prefix())
    env = os.environ | {"AMENT_PREFIX_PATH": prefix, "CMAKE_PREFIX_PATH": prefix}
    options = [
        f"-DCMAKE_INSTALL_PREFIX={destination}",
        f"-DCMAKE_PROJECT_INCLUDE={ROOT / 'cmake/ros_wheels.cmake'}",
        f"-DPython3_EXECUTABLE={sys.executable}",
        "-DBUILD_TESTING=OFF",
    ]
    with tempfile.TemporaryDirectory() as build:
        subprocess.run(
            ["cmake", "-GNinja", "-S", source, "-B", build, *options], env=env, check=True
        )
        subprocess.run(["cmake", "--build", build, "--target", "install"], env=env, check=True)


class InstallWithInterfaces(install_data):
    """Adds to the wheel what colcon would have built."""

    def run(self) -> None:
        super().run()
        destination = Path(self.install_dir).resolve()
        for source in ("eddie_msgs", "cmake/tf2_msgs"):
            build_interfaces(ROOT / source, destination)
        for compiled in list(destination.rglob("*.pyc")):
            compiled.unlink()
        programs = destination / "lib/eddie_vision"  # where `ros2 run` and `ros2 launch` look
        programs.mkdir(exist_ok=True)
        for name in SCRIPTS:
            (programs / name).write_text(
                f'#!/bin/sh\nexec "$(dirname "$0")/../../bin/{name}" "$@"\n'
            )
            (programs / name).chmod(0o755)


class BinaryDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True

    def has_data(self) -> bool:  # an editable install skips install_data without this
        return True


def files(folder: str) -> list[str]:
    return sorted(str(path) for path in Path(folder).glob("*.*"))


pip_only: dict[str, Any] = {
    "cmdclass": {"install_data": InstallWithInterfaces},
    "distclass": BinaryDistribution,
    "python_requires": ">=3.10",
    "install_requires": (ROOT / "requirements.txt").read_text().split(),
}

setup(
    name="eddie_vision",
    version="0.1.0",
    description="An active pair of eyes for a ROS 2 robot.",
    license="Apache-2.0",
    packages=find_packages(include=["eddie_vision*"]),
    package_data={"": ["py.typed", "*.npy", "*.npz", "*.c"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/eddie_vision"]),
        ("share/eddie_vision", ["package.xml"]),
        ("share/eddie_vision/launch", files("launch")),
        ("share/eddie_vision/config", files("config")),
        *([] if wheel_prefix() else [("bin", ["resource/eddie"])]),
    ],
    entry_points={"console_scripts": [f"{name} = {main}" for name, main in SCRIPTS.items()]},
    extras_require={
        "sim": ["mujoco", "scikit-image", "trimesh"],
        "viewer": ["rerun-sdk>=0.47"],
        "test": [
            "dask[distributed]",
            "hypothesis",
            "mypy",
            "psutil",
            "pytest",
            "pytest-timeout",
            "ruff",
            "types-PyYAML",
        ],
    },
    **(pip_only if wheel_prefix() else {}),
)
