"""`eddie replay`: plays a bag or a sequence through the running nodes, losing no frame."""

import argparse
import sys
from pathlib import Path

from eddie_vision.cli.options import Commands, add_json
from eddie_vision.cli.sequences import (
    SEQUENCE_HELP,
    add_combine,
    add_sequence_options,
    opened,
    print_answer,
)
from eddie_vision.errors import EddieError


def register(commands: Commands) -> None:
    parser = commands.add_parser("replay", help="play a bag or a sequence through the nodes")
    parser.add_argument("sequence", type=Path, metavar="BAG", help=SEQUENCE_HELP)
    parser.add_argument(
        "--places", type=Path, metavar="MODEL", help="with no model, the rooms that you taught"
    )
    parser.add_argument(
        "--objects", type=Path, metavar="MODEL", help="also names each frame's object"
    )
    add_combine(parser)
    add_sequence_options(parser)
    add_json(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from eddie_vision.learning.model_file import ModelFile
    from eddie_vision.nodes.replay import replaying
    from eddie_vision.places import presets
    from eddie_vision.places.score import Score

    sequence = opened(args.sequence, args)
    if args.places:  # a mistake gets one line from here, before any node starts
        presets.load(args.places, args.combine)
    if args.objects:
        ModelFile.load(args.objects, "objects")
    score = Score()
    with replaying(sequence, args.places, args.objects, args.combine) as replay:
        rooms = replay.rooms()
        if not rooms and not args.objects:
            raise EddieError("Eddie knows no rooms: give --places MODEL, or teach it some")
        for frame in sequence:
            location, thing = replay.answers(frame)
            print_answer(frame.name, location, as_json=args.json, thing=thing)
            score.add(location, frame.room, rooms)
    if rooms and score.frames:
        print(score, file=sys.stderr if args.json else sys.stdout)
