"""`eddie match`: finds regions of a left image in the right one."""

import argparse
import json
from pathlib import Path

from eddie_vision.cli.options import Commands, add_json
from eddie_vision.errors import EddieError

MAX_ROWS = 64


def register(commands: Commands) -> None:
    parser = commands.add_parser("match", help="find regions of a left image in the right one")
    parser.add_argument("left", type=Path, metavar="LEFT")
    parser.add_argument("right", type=Path, metavar="RIGHT")
    parser.add_argument(
        "--roi",
        type=_roi,
        action="extend",
        nargs="+",
        required=True,
        metavar="X,Y,W,H",
        help="a region of the left image, in pixels from its top left corner; may repeat",
    )
    parser.add_argument(
        "--rows",
        type=int,
        default=0,
        metavar="N",
        help="also search N pixels up and down, for a pair that is not rectified",
    )
    add_json(parser)
    parser.set_defaults(run=run)


def _roi(text: str) -> tuple[int, int, int, int]:
    try:
        x, y, width, height = map(int, text.split(","))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not four whole numbers X,Y,W,H") from None
    return x, y, width, height


def run(args: argparse.Namespace) -> None:
    from eddie_vision.datasets.images import read_image
    from eddie_vision.gaze.matching import match_region

    if not 0 <= args.rows <= MAX_ROWS:
        raise EddieError(f"--rows is from 0 to {MAX_ROWS}, not {args.rows}")
    left, right = read_image(args.left), read_image(args.right)
    if left.shape != right.shape:
        sizes = [f"{image.shape[1]} x {image.shape[0]}" for image in (left, right)]
        raise EddieError(
            f"{args.left} is {sizes[0]} but {args.right} is {sizes[1]}; a pair has one size"
        )
    matches = [match_region(left, right, roi, rows=args.rows) for roi in args.roi]
    for roi, match in zip(args.roi, matches, strict=True):
        result = {"roi": list(roi), "disparity": round(match.disparity, 2) + 0.0 if match else None}
        if args.rows:
            result["dy"] = round(match.dy, 2) + 0.0 if match else None
        found = ", ".join(f"{name} {result[name]} px" for name in list(result)[1:])
        words = f"{','.join(map(str, roi))}: {found if match else 'no match'}"
        print(json.dumps(result) if args.json else words)
