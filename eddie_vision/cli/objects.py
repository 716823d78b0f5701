"""`eddie objects`: learns objects from folders of photos, names them, and measures how well."""

import argparse
import json
import sys
from pathlib import Path

from eddie_vision.cli.options import Commands, add_force, add_json
from eddie_vision.cli.sequences import print_answer
from eddie_vision.errors import EddieError
from eddie_vision.files import check_output

_LAYOUT = "photos filed as FOLDER/<label>/<image>"


def register(commands: Commands) -> None:
    objects = commands.add_parser("objects", help="learn, recognize and evaluate objects")
    actions = objects.add_subparsers(metavar="ACTION", required=True)

    parser = actions.add_parser("train", help="learn from a folder of photos")
    parser.add_argument("folder", type=Path, metavar="FOLDER", help=_LAYOUT)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")
    parser.add_argument("--preset", choices=("default", "paper"), default="default")
    add_force(parser)
    parser.set_defaults(run=train)

    parser = actions.add_parser("recognize", help="name the object in each image")
    parser.add_argument("model", type=Path, metavar="MODEL")
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="an image or a folder")
    parser.add_argument(
        "--together", action="store_true", help="the images are views of one object: answer once"
    )
    add_json(parser)
    parser.set_defaults(run=recognize)

    parser = actions.add_parser("evaluate", help="measure a model on labelled photos")
    parser.add_argument("model", type=Path, metavar="MODEL")
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER", help=_LAYOUT)
    parser.add_argument(
        "-o", "--output", type=Path, metavar="RESULTS", help="a folder for the tables and plots"
    )
    add_json(parser)
    add_force(parser)
    parser.set_defaults(run=evaluate)


def train(args: argparse.Namespace) -> None:
    from eddie_vision.objects import presets

    check_output(args.output, force=args.force)
    recognizer = presets.train(args.folder, args.preset)
    recognizer.save(args.output)
    counts = f"{len(recognizer.labels)} labels from {len(recognizer.examples)} images"
    print(f"{args.output} knows {counts}", file=sys.stderr)


def recognize(args: argparse.Namespace) -> int:
    """Answers for every image that can be read; the exit status says whether that was all."""
    from eddie_vision.datasets.images import ImageReader, expand_images
    from eddie_vision.learning.gallery import reduced
    from eddie_vision.learning.recognizer import View
    from eddie_vision.objects import presets

    paths, recognizer, reader = expand_images(args.paths), presets.load(args.model), ImageReader()
    views = []
    for path, image in reader.read(paths):
        if args.together:
            views.append(reduced(View(image), recognizer.longest))
        else:
            print_answer(str(path), recognizer.recognize([View(image)]), as_json=args.json)
    if views:
        print_answer(str(args.paths[0]), recognizer.recognize(views), as_json=args.json)
    return int(bool(reader.broken))


def evaluate(args: argparse.Namespace) -> None:
    from eddie_vision.datasets.object_folder import ObjectFolder
    from eddie_vision.jobs import progress
    from eddie_vision.objects import evaluation, presets
    from eddie_vision.objects.paper import PaperRecognizer
    from eddie_vision.objects.paper_table import in_markdown, table_one

    folders = {str(path): ObjectFolder(path) for path in args.folders}
    files = ["tables.md", *(f"plots{number + 1}.png" for number in range(len(folders)))]
    if args.output:
        for name in files:
            check_output(args.output / name, force=args.force)
        args.output.mkdir(parents=True, exist_ok=True)
    recognizer = presets.load(args.model)
    if not recognizer.labels:
        raise EddieError(f"{args.model} knows no objects")

    sections, records = [], []
    for (name, folder), plots in zip(folders.items(), files[1:], strict=True):
        one, many = evaluation.evaluate(recognizer, progress(folder, "recognizing", len(folder)))
        sections += [f"## {name}", one.by_label(), evaluation.summary(one, many)]
        record = {"folder": name, "broken": len(folder) - len(one.answers)}
        records.append(record | {"one_view": one.record(), "five_views": many.record()})
        if args.output:
            evaluation.plot(one, args.output / plots)
    if isinstance(recognizer, PaperRecognizer):
        rows = table_one(recognizer, folders)
        sections += ["## Table I: correct classification rate", in_markdown(rows)]
        records.append({"table_one": rows})
    text = "\n\n".join(sections)
    if args.output:
        (args.output / files[0]).write_text(text + "\n", "utf-8")
    print("\n".join(map(json.dumps, records)) if args.json else text)
