"""What the commands that read sequences share."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from eddie_vision.learning.answer import Answer
from eddie_vision.places.stereo import COMBINATIONS

if TYPE_CHECKING:
    from eddie_vision.datasets.frames import FrameSequence

SEQUENCE_HELP = "a folder of images, a video or a ROS 2 bag"


def add_sequence_options(parser: argparse.ArgumentParser, *, labels: bool = True) -> None:
    parser.add_argument("--topic", help="the (left) image topic of a bag that has several cameras")
    if labels:
        parser.add_argument("--labels", type=Path, help="the label file, if it is not found")


def add_combine(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--combine", choices=COMBINATIONS, help="picsom: how the two cameras' scores are combined"
    )


def opened(path: Path, args: argparse.Namespace, *, rooms: bool = True) -> "FrameSequence":
    from eddie_vision.datasets.sequence import open_sequence

    return open_sequence(path, labels=getattr(args, "labels", None), rooms=rooms, topic=args.topic)


def print_answer(name: str, answer: Answer, *, as_json: bool, thing: Answer | None = None) -> None:
    """`thing` is the object recognizer's answer for the same frame."""
    if as_json:
        more = {"object": thing.record(name)} if thing else {}
        print(json.dumps(answer.record(name) | more), flush=True)
    else:
        shown = name if name.isprintable() else ascii(name)
        print(shown, *map(_in_words, filter(None, (answer, thing))), sep="\t", flush=True)


def _in_words(answer: Answer) -> str:
    closest = f"closest: {answer.best}, " if answer.best and not answer.label else ""
    return f"{answer.label or answer.status} ({closest}{answer.confidence:.2f})"
