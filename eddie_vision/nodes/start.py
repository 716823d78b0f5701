"""`eddie_node NAME [--ros-args ...]`: runs the class `NODE` of the module `nodes/NAME.py`."""

import importlib
import os
import signal
import sys
from pathlib import Path

from eddie_vision.errors import EddieError
from eddie_vision.nodes.environment import node_environment, release_shared_memory, small_profile

CANNOT_START = 78  # sysexits' "configuration error": starting again would not help
_CAMERAS = ("camera", "player", "simulator")
PARENT_VARIABLE = "EDDIE_PARENT"  # a node ends with the process that this variable names


def main() -> int:
    # A flag, set before the slow imports: rclpy's own handler breaks on a second Ctrl-C.
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: signals.append(received))
    parent = os.environ.get(PARENT_VARIABLE)

    def running() -> bool:
        return not signals and parent in (None, str(os.getppid()))

    name = sys.argv[1] if len(sys.argv) > 1 else ""
    names = [p.stem for p in Path(__file__).parent.glob("*.py") if "\nNODE = " in p.read_text()]
    if name not in names:
        print(f"eddie_node: name one of {', '.join(sorted(names))}", file=sys.stderr)
        return CANNOT_START
    for pool in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):  # the nodes share the cores
        os.environ.setdefault(pool, "1")

    os.environ.update(node_environment())
    if name not in _CAMERAS:
        os.environ.update(small_profile())
    release_shared_memory()

    from eddie_vision.nodes.runtime import spin

    try:
        spin(importlib.import_module(f"eddie_vision.nodes.{name}").NODE, running)
    except EddieError as error:
        print(f"eddie: {name}: {error}", file=sys.stderr)
        return CANNOT_START
    finally:  # Python restores the default handlers as it exits
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    return 0


if __name__ == "__main__":
    sys.exit(main())
