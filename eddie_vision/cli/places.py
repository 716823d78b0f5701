"""`eddie places`: learns rooms from sequences, names them, and measures how well."""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from eddie_vision.cli.options import Commands, add_force, add_json
from eddie_vision.cli.sequences import (
    SEQUENCE_HELP,
    add_combine,
    add_sequence_options,
    opened,
    print_answer,
)
from eddie_vision.errors import EddieError
from eddie_vision.files import check_output
from eddie_vision.places.stereo import CAMERAS

_RESULTS = ("run.txt", "confusion.md", "timeline.png")


def register(commands: Commands) -> None:
    places = commands.add_parser("places", help="learn, recognize and evaluate rooms")
    actions = places.add_subparsers(metavar="ACTION", required=True)

    parser = actions.add_parser("train", help="learn from labelled sequences")
    parser.add_argument("sequences", nargs="+", type=Path, metavar="SEQUENCE", help=SEQUENCE_HELP)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")
    parser.add_argument("--preset", choices=("default", "picsom"), default="default")
    parser.add_argument("--cameras", choices=CAMERAS, help="picsom: those learnt (default: left)")
    _add_validation(parser)
    add_combine(parser)
    add_sequence_options(parser)
    add_force(parser)
    parser.set_defaults(run=train)

    parser = _add_walk(actions, "recognize", "name the room of each frame")
    add_sequence_options(parser, labels=False)
    parser.set_defaults(run=recognize)

    parser = _add_walk(actions, "evaluate", "score a model on a labelled sequence")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FOLDER", help=f"writes {', '.join(_RESULTS)}"
    )
    add_sequence_options(parser)
    add_force(parser)
    parser.set_defaults(run=evaluate)

    parser = actions.add_parser("tables", help="make the PicSOM paper's tables and figure")
    sequences = {"nargs": "+", "type": Path, "required": True, "metavar": "SEQUENCE"}
    parser.add_argument("--train", action="append", help="a training set; may repeat", **sequences)
    parser.add_argument("--test", action="extend", help="each is tested by itself", **sequences)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")
    _add_validation(parser)
    add_sequence_options(parser, labels=False)
    add_force(parser)
    parser.set_defaults(run=tables)


def _add_validation(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--validation",
        type=Path,
        action="append",
        default=[],
        metavar="SEQUENCE",
        help="picsom: sets the thresholds, in place of cross-validation; may repeat",
    )


def _add_walk(actions: Commands, name: str, summary: str) -> argparse.ArgumentParser:
    parser = actions.add_parser(name, help=summary)
    parser.add_argument("model", type=Path, metavar="MODEL")
    parser.add_argument("sequence", type=Path, metavar="SEQUENCE", help=SEQUENCE_HELP)
    parser.add_argument("--per-frame", action="store_true", help="ignore earlier frames")
    add_combine(parser)
    add_json(parser)
    return parser


def train(args: argparse.Namespace) -> None:
    from eddie_vision.places import presets

    check_output(args.output, force=args.force)
    options = {
        name: value
        for name in ("cameras", "combine", "validation")
        if (value := getattr(args, name))
    }
    if options and args.preset != "picsom":
        raise EddieError(f"--{next(iter(options))} needs --preset picsom")
    if args.labels and len(args.sequences + args.validation) > 1:
        raise EddieError("--labels is for one sequence; with several, put labels.txt in each")
    sequences = [opened(path, args) for path in args.sequences]
    if args.validation:
        options["validation"] = [opened(path, args) for path in args.validation]
    recognizer = presets.train(sequences, args.preset, **options)
    recognizer.save(args.output)
    print(f"{args.output} knows {', '.join(recognizer.labels)}", file=sys.stderr)


def recognize(args: argparse.Namespace) -> None:
    from eddie_vision.places import presets
    from eddie_vision.places.recognizer import walk

    sequence = opened(args.sequence, args, rooms=False)
    recognizer = presets.load(args.model, args.combine)
    for frame, answer in walk(recognizer, sequence, per_frame=args.per_frame):
        print_answer(frame.name, answer, as_json=args.json)


def evaluate(args: argparse.Namespace) -> None:
    from eddie_vision.jobs import progress
    from eddie_vision.places import presets
    from eddie_vision.places.evaluation import Run, plot_runs
    from eddie_vision.places.recognizer import walk

    files = [args.output / name for name in _RESULTS] if args.output else []
    for file in files:
        check_output(file, force=args.force)
    sequence = opened(args.sequence, args)
    sequence.require_labels()
    recognizer = presets.load(args.model, args.combine)
    run, frames = Run(recognizer.labels), progress(sequence, "recognizing", len(sequence))
    for frame, answer in walk(recognizer, frames, per_frame=args.per_frame):
        run.rooms.append(frame.room)
        run.answers.append(answer)
    if files:
        args.output.mkdir(parents=True, exist_ok=True)
        files[0].write_text(run.run_file(), "utf-8")
        files[1].write_text(run.confusion() + "\n", "utf-8")
        plot_runs({args.model.name: run}, files[2])
    score = run.score
    figures = {"score": score.points, "frames": score.frames, "share": score.share}
    record = figures | asdict(score) | {"broken": len(sequence.broken)}
    print(json.dumps(record) if args.json else f"{run.confusion()}\n\n{score}")


def tables(args: argparse.Namespace) -> None:
    from eddie_vision.places.tables import columns, file_names, report, write

    for name in file_names(len(args.train), len(args.test)):
        check_output(args.output / name, force=args.force)
    paths = {path for group in (*args.train, args.test) for path in group}
    short = len({path.resolve().name for path in paths}) == len(paths)
    titles = {path: path.resolve().name if short else str(path) for path in paths}
    trains = {
        " + ".join(titles[p] for p in group): [opened(p, args) for p in group]
        for group in args.train
    }
    tests = {titles[path]: opened(path, args) for path in args.test}
    results = list(columns(trains, tests, [opened(path, args) for path in args.validation]))
    write(results, args.output)
    print(report(results), end="")
