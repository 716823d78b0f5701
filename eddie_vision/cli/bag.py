"""`eddie bag convert`: writes a sequence as a rosbag2."""

import argparse
import sys
from pathlib import Path

from eddie_vision.cli.options import Commands, add_force
from eddie_vision.cli.sequences import SEQUENCE_HELP, add_sequence_options, opened
from eddie_vision.files import check_output


def register(commands: Commands) -> None:
    bag = commands.add_parser("bag", help="convert a sequence to a ROS 2 bag")
    actions = bag.add_subparsers(metavar="ACTION", required=True)
    parser = actions.add_parser("convert", help="write a bag that `ros2 bag play` can use")
    parser.add_argument("sequence", type=Path, metavar="SEQUENCE", help=SEQUENCE_HELP)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="BAG", help="a folder")
    parser.add_argument(
        "--storage", choices=("sqlite3", "mcap"), help="default: sqlite3", default="sqlite3"
    )
    parser.add_argument(
        "--compressed", action="store_true", help="write image_raw/compressed, with no further loss"
    )
    add_sequence_options(parser)
    add_force(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from eddie_vision.datasets.bag_writer import write_bag
    from eddie_vision.jobs import progress

    check_output(args.output, force=args.force)
    sequence = opened(args.sequence, args)
    count = write_bag(
        progress(sequence, "converting", len(sequence)),
        sequence.calibration(),
        args.output,
        storage=args.storage,
        compressed=args.compressed,
    )
    print(f"{args.output} holds {count} frames", file=sys.stderr)
