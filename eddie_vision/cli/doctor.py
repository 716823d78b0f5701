"""`eddie doctor`: checks the install, the devices and a running graph, and gives the cures."""

import argparse
import importlib
import os
import shutil
from collections.abc import Callable, Iterator

from eddie_vision import paths
from eddie_vision.cli.options import Commands
from eddie_vision.errors import EddieError

_Finding = tuple[str, str, str]  # ok, note or FAULT; the subject; what was found

_PACKAGES = {
    "rclpy": "source ROS's setup.bash, or run `make setup`",
    "eddie_msgs.srv": "build eddie_msgs with colcon and source the workspace, or run `make setup`",
    "tf2_msgs.msg": "install ROS's tf2_msgs, or run `make setup`",
    "cv2": "pip install opencv-python-headless",
    "numba": "pip install numba",
    "onnxruntime": "pip install onnxruntime",
    "rosbags.image": "pip install rosbags-image",
    "serial": "pip install pyserial",
    "sklearn": "pip install scikit-learn",
}


def register(commands: Commands) -> None:
    summary = "check the install, devices and topics, and say how to mend them"
    epilog = "A device that is absent is a fault only if an option names it."
    parser = commands.add_parser("doctor", help=summary, description=summary, epilog=epilog)
    add = parser.add_argument
    add("--camera", choices=("flea2", "webcam"), help="the kind that you mean to use")
    add("--device", help="the webcam (default: /dev/video0)")
    add("--ptu-port", help="the pan-tilt unit's serial port (default: /dev/ptu)")
    add("--baud", type=int, default=9600, help="of that port (default: 9600)")
    add("--namespace", default="", help="of the running graph")
    parser.set_defaults(run=doctor)


def doctor(args: argparse.Namespace) -> int:
    faults = 0
    for verdict, subject, text in _findings(args):
        faults += verdict == "FAULT"
        line = f"{verdict:5}  {subject:20}  {text}"
        print("".join(letter if letter.isprintable() else " " for letter in line), flush=True)
    return 1 if faults else 0


def _findings(args: argparse.Namespace) -> Iterator[_Finding]:
    yield (install := _tried("install", _packages))
    if install[0] != "ok":
        return

    from eddie_vision.devices import checks
    from eddie_vision.devices.ptu_link import DEFAULT_PORT
    from eddie_vision.nodes.checkup import Checkup
    from eddie_vision.nodes.environment import node_environment
    from eddie_vision.nodes.runtime import client_node

    yield _tried("weights", _weights)
    yield _tried("memory folder", _home)
    yield _tried("shared memory", _shared_memory, needed=False)
    yield _tried("sound", checks.sound, needed=False)
    with client_node("doctor", args.namespace, node_environment()) as node:
        graph = Checkup(node)
        running = list(graph.findings())
    # A device that a driver holds is left alone: the driver's own report says how it is.
    idle, flea2 = not graph.camera_runs, args.camera == "flea2"
    yield _tried("FireWire", lambda: checks.firewire_cameras(capture=idle), needed=flea2)
    if idle:
        named = bool(args.device) or args.camera == "webcam"
        yield _tried("webcam", lambda: checks.webcam(args.device or "/dev/video0"), needed=named)
    if not graph.ptu_runs:
        port, named = args.ptu_port or DEFAULT_PORT, bool(args.ptu_port)
        yield _tried("pan-tilt unit", lambda: checks.pan_tilt_unit(port, args.baud), needed=named)
    yield from running or [("note", "graph", "none runs in this namespace and ROS_DOMAIN_ID")]


def _tried(subject: str, check: Callable[[], str], *, needed: bool = True) -> _Finding:
    try:
        return "ok", subject, check()
    except (EddieError, OSError) as error:
        return "FAULT" if needed else "note", subject, str(error)


def _packages() -> str:
    faults = []
    for name, cure in _PACKAGES.items():
        try:
            importlib.import_module(name)
        except ImportError as error:
            faults.append(f"{name} does not load ({error}); {cure}")
    if faults:
        raise EddieError(". ".join(faults))
    return "ROS and the Python packages load"


def _weights() -> str:
    from eddie_vision.features.embedding import embedder

    if not any(paths.cache().glob("*/*.onnx")):  # loading would download them
        raise EddieError(f"there are none in {paths.cache()}; run `eddie fetch`")
    try:
        return f"the network in {embedder().folder} loads"
    except EddieError:
        raise
    except Exception as error:  # ONNX Runtime's errors share no base
        raise EddieError(f"damaged; delete {paths.cache()} and run `eddie fetch`") from error


def _home() -> str:
    home = paths.home()
    nearest = next(folder for folder in (home, *home.parents) if folder.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise EddieError(f"{home} cannot be written; mend its permissions, or set EDDIE_HOME")
    free = shutil.disk_usage(nearest).free
    if free < 10**8:
        raise EddieError(f"the disk of {home} is nearly full; free some space, or set EDDIE_HOME")
    return f"{home}, with {free / 1e9:.1f} GB free"


def _shared_memory() -> str:
    from eddie_vision.nodes.environment import has_shared_memory

    if not has_shared_memory():
        raise EddieError("/dev/shm is under 512 MB, so images may be lost (Docker: --shm-size=2g)")
    return "there is room for whole images"
