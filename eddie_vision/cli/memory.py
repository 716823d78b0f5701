"""`eddie memory`: lists, exports and imports what Eddie was taught."""

import argparse
import json
from collections import Counter
from pathlib import Path

from eddie_vision.cli.options import Commands, add_force, add_json
from eddie_vision.files import check_output
from eddie_vision.names import is_unnamed


def register(commands: Commands) -> None:
    parser = commands.add_parser("memory", help="list, export and import what Eddie was taught")
    parser.set_defaults(run=list_, json=False, namespace="")
    actions = parser.add_subparsers(title="actions", metavar="ACTION")
    listing = actions.add_parser("list", help="the names, with how many lessons each has")
    add_json(listing)
    exporting = actions.add_parser("export", help="copy the whole memory to a file")
    exporting.add_argument("file", type=Path)
    add_force(exporting)
    importing = actions.add_parser("import", help="add the lessons of an exported file")
    importing.add_argument("file", type=Path)
    for action, run in ((listing, list_), (exporting, export), (importing, import_)):
        action.add_argument("--namespace", default="", help="as given to `eddie run`")
        action.set_defaults(run=run)


def list_(args: argparse.Namespace) -> None:
    from eddie_vision.memory.lessons import Lessons
    from eddie_vision.memory.store import Store, default_path

    path = default_path(args.namespace)
    rows = []
    for kind in ("objects", "places") if path.exists() else ():
        labels = Lessons(Store(path), kind).labels().values()
        counts = Counter("" if is_unnamed(label) else label for label in labels)
        rows += [(kind, label, count) for label, count in sorted(counts.items())]
    for kind, label, count in rows:
        if args.json:
            print(json.dumps({"kind": kind, "label": label or None, "lessons": count}))
        else:
            print(f"{kind:<8}{count:>4} lesson{' s'[count > 1]}  {label or '(unnamed strangers)'}")
    if not args.json:
        print(f"The memory is {path}." if rows else f"Nothing has been taught yet ({path}).")


def export(args: argparse.Namespace) -> None:
    from eddie_vision.memory.store import Store, default_path
    from eddie_vision.memory.transfer import export_memory

    check_output(args.file, force=args.force)
    export_memory(Store(default_path(args.namespace), create=False), args.file)


def import_(args: argparse.Namespace) -> None:
    from eddie_vision.memory.store import Store, default_path
    from eddie_vision.memory.transfer import import_memory

    other = Store(args.file, create=False)
    added, took_map = import_memory(Store(default_path(args.namespace)), other)
    print(f"Added {added} lesson{'s' * (added != 1)}{', and the map' * took_map}.")
