"""`eddie fetch`: gets what Eddie needs in order to run offline."""

import argparse
from pathlib import Path

from eddie_vision.cli.options import Commands


def register(commands: Commands) -> None:
    summary = "get the DINOv2-small weights (88 MB), so that Eddie runs offline"
    parser = commands.add_parser("fetch", help=summary, description=summary)
    parser.add_argument(
        "--from",
        dest="folder",
        type=Path,
        metavar="FOLDER",
        help="a copy of facebook/dinov2-small (default: $EDDIE_WEIGHTS, or the Hugging Face hub)",
    )
    parser.set_defaults(run=fetch)


def fetch(args: argparse.Namespace) -> None:
    from eddie_vision.features.embedding import Embedder

    print(f"The network is ready in {Embedder(args.folder).folder}")
