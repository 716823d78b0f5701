"""`eddie demo`: the whole graph in simulation is taught, searches and reports."""

import argparse
import json
import os
import tempfile
from contextlib import ExitStack
from importlib.util import find_spec
from itertools import count
from pathlib import Path

from eddie_vision.cli.options import Commands, add_force, need_simulator
from eddie_vision.files import check_output, replacing


def register(commands: Commands) -> None:
    parser = commands.add_parser("demo", help="teach, search and report, in simulation")
    parser.add_argument("--scene", type=Path, metavar="FILE", help="instead of the built-in scene")
    parser.add_argument("--headless", action="store_true", help="no window, recording or sound")
    parser.add_argument("--report", type=Path, metavar="FILE", help="write the final map as JSON")
    parser.add_argument("--preset", choices=["default", "paper"], default="default")
    add_force(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    need_simulator()
    import cv2

    from eddie_vision.nodes.client import connect
    from eddie_vision.nodes.demo import Demo
    from eddie_vision.nodes.demo_picture import demo_picture
    from eddie_vision.nodes.environment import private_environment
    from eddie_vision.nodes.graph import Options, live_graph
    from eddie_vision.nodes.processes import Processes
    from eddie_vision.sim.builtin import builtin_scene
    from eddie_vision.sim.scene import read_scene

    if args.report and not _is_report(args.report):
        check_output(args.report, force=args.force)
    scene = read_scene(args.scene) if args.scene else builtin_scene()
    picture = _free_name()
    watched = not args.headless and find_spec("rerun") is not None
    window = watched and bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    options = Options(
        camera="sim",
        scene=str(args.scene or ""),
        preset=args.preset,
        speech=not args.headless,
        viewer=window,
        recording=str(picture.with_suffix(".rrd")) if watched and not window else "",
    )
    with ExitStack() as stack:
        environment = stack.enter_context(private_environment())
        environment["EDDIE_HOME"] = stack.enter_context(tempfile.TemporaryDirectory())
        processes = stack.enter_context(Processes(live_graph(options), environment=environment))
        eddie = stack.enter_context(connect(environment=environment))
        demo = Demo(eddie, scene, lambda line: print(line, flush=True))
        demo.wait(processes.check)
        demo.teach()
        report = demo.search()
        if args.report:
            with replacing(args.report) as draft:
                draft.write_text(json.dumps(report, ensure_ascii=False) + "\n", "utf-8")
        picture.write_bytes(cv2.imencode(".png", demo_picture(eddie))[1])
    print(
        f"\nWhat Eddie saw: {picture}"
        + f", and `rerun {options.recording}`" * bool(options.recording)
    )


def _is_report(path: Path) -> bool:
    """An earlier report, or the empty file that a script made for one, may be replaced."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(13) in (b"", b'{"objects": [')


def _free_name() -> Path:
    names = (Path(f"eddie-demo{f'.{number}' * (number > 1)}.png") for number in count(1))
    return next(
        name for name in names if not name.exists() and not name.with_suffix(".rrd").exists()
    )
