"""`eddie calibrate`: the cameras' lenses and baseline, from a chessboard."""

import argparse
import logging
import math
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from eddie_vision.cli.options import Commands, add_force
from eddie_vision.errors import EddieError
from eddie_vision.files import check_output

if TYPE_CHECKING:
    from eddie_vision.devices.calibration import Calibration
    from eddie_vision.devices.chessboard import Chessboard

_STILL = 1.5  # pixels between two looks; a moving board is blurred, and differs between cameras


def register(commands: Commands) -> None:
    summary = "calibrate the running cameras, or folders of their pictures, from a chessboard"
    parser = commands.add_parser("calibrate", help=summary, description=summary)
    add = parser.add_argument
    add("folders", nargs="*", type=Path, metavar="FOLDER", help="left pictures, then right ones")
    add("--board", type=_board, required=True, metavar="8x6", help="inner corners, across and down")
    add("--square", type=_metres, required=True, metavar="METRES", help="the side of a square")
    add("--views", type=int, default=25, help="to take from running cameras (default: 25)")
    add("--namespace", default="", help="of the running camera node")
    add("-o", "--output", type=Path, metavar="FOLDER", help="for left.yaml and right.yaml")
    add_force(parser)
    parser.set_defaults(run=lambda args: (_from_folders if args.folders else _from_cameras)(args))


def _board(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,2}) ?[x\u00d7,] ?(\d{1,2})", text.strip(), re.IGNORECASE)
    if not match or min(map(int, match.groups())) < 3:
        raise argparse.ArgumentTypeError(f"{text!r} is not like 8x6, with 3 or more each way")
    if match[1] == match[2]:
        raise argparse.ArgumentTypeError("a square board has no one way up; use one like 8x6")
    return int(match[1]), int(match[2])


def _metres(text: str) -> float:
    if not re.fullmatch(r"0?\.\d+", text) or not 0.001 <= float(text) <= 0.5:
        raise argparse.ArgumentTypeError(f"{text!r} is not in metres; 25 mm is 0.025")
    return float(text)


def _from_folders(args: argparse.Namespace) -> None:
    from eddie_vision.datasets.images import expand_images, read_image
    from eddie_vision.devices.camera import SIDES
    from eddie_vision.devices.chessboard import Chessboard

    if len(args.folders) > 2 or not args.output:
        raise EddieError("name one or two folders of pictures, and -o FOLDER for the result")
    files = _outputs(args, SIDES[: len(args.folders)])
    pictures = [expand_images([folder]) for folder in args.folders]
    if len(pictures[0]) != len(pictures[-1]):
        counts = " and ".join(str(len(paths)) for paths in pictures)
        raise EddieError(f"the folders hold {counts} pictures; each left one needs its right one")
    board = Chessboard(args.board, args.square)
    for paths in zip(*pictures, strict=True):
        if view := board.find([read_image(path) for path in paths]):
            board.add(view)
        else:
            logging.warning("no whole board in %s", " or ".join(map(str, paths)))
    _write(_solve(board), files)


def _from_cameras(args: argparse.Namespace) -> None:
    from eddie_vision.devices.chessboard import FEWEST_VIEWS, Chessboard, movement
    from eddie_vision.nodes.environment import node_environment
    from eddie_vision.nodes.live_calibration import LiveCameras
    from eddie_vision.nodes.runtime import client_node

    if args.views < FEWEST_VIEWS:
        raise EddieError(f"--views must be at least {FEWEST_VIEWS}")
    board, before = Chessboard(args.board, args.square), None
    with client_node("calibrate", args.namespace, node_environment()) as node:
        cameras = LiveCameras(node)
        files = _outputs(args, cameras.sides) if args.output else []
        if cameras.calibrated and not (files or args.force):
            raise EddieError("the camera has a calibration; add --force to replace it")
        _tell("Hold the board still, then move it: near, far, into each corner, and tilted.")
        for looks, images in enumerate(cameras, 1):
            view = board.find(images)
            if view and before and movement(view, before) < _STILL and board.add(view):
                _tell(f"View {len(board.views)} of {args.views}")
            elif not view and looks % 40 == 0:
                _tell("No board of {} x {} inner corners is wholly in view.".format(*args.board))
            if len(board.views) == args.views:
                break
            before = view
        if files:
            _write(_solve(board), files)
        else:
            print(*cameras.store(_solve(board)), sep="\n")


def _tell(text: str) -> None:
    print(text, file=sys.stderr)


def _outputs(args: argparse.Namespace, sides: Sequence[str]) -> list[Path]:
    files = [args.output / f"{side}.yaml" for side in sides]
    for file in files:
        check_output(file, force=args.force)
    return files


def _solve(board: "Chessboard") -> "Calibration":
    calibration, error = board.calibrate()
    assert calibration.left
    field = math.degrees(calibration.left.lens.field[0])
    baseline = f", baseline {calibration.right.baseline:.4f} m" if calibration.right else ""
    print(f"{len(board.views)} views, error {error:.2f} px, field {field:.1f} degrees{baseline}")
    return calibration


def _write(calibration: "Calibration", files: list[Path]) -> None:
    from eddie_vision.devices.calibration_files import write_calibration

    for camera, file in zip(filter(None, calibration), files, strict=True):
        write_calibration(file, camera, file.stem)
        print(f"{file.stem}: stored in {file}")
