"""`eddie saliency`: writes a saliency map for each image."""

import argparse
import unicodedata
from collections import Counter
from pathlib import Path

from eddie_vision.cli.options import Commands, add_force
from eddie_vision.errors import EddieError
from eddie_vision.files import check_output, replacing


def register(commands: Commands) -> None:
    parser = commands.add_parser("saliency", help="write a grey saliency map for each image")
    parser.add_argument("images", type=Path, nargs="+", metavar="IMAGE", help="files or folders")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FOLDER", help="gets each <stem>.png"
    )
    parser.add_argument(
        "--method",
        choices=("default", "icl"),
        default="default",
        help="icl is the paper's incremental coding length",
    )
    add_force(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    import logging

    import PIL.Image
    from tqdm import tqdm

    from eddie_vision.attention.saliency import saliency
    from eddie_vision.datasets.images import ImageReader, expand_images

    if args.output.exists() and not args.output.is_dir():
        raise EddieError(f"{args.output} is not a folder")
    sources = list({path.resolve(): path for path in expand_images(args.images)}.values())
    targets = {s: args.output / n for s, n in zip(sources, _map_names(sources), strict=True)}
    inputs = {path.resolve() for path in sources}
    for target in targets.values():
        if target.resolve() in inputs:
            raise EddieError(f"{target} is one of the images; name another folder")
        check_output(target, force=args.force)
    reader = ImageReader()
    for source, image in reader.read(tqdm(sources, disable=None, leave=False)):
        target = targets[source]
        grey = (saliency(image, args.method) * 255).round().astype("uint8")
        with replacing(target) as draft:
            PIL.Image.fromarray(grey).save(draft, compress_level=1)
        if target.stem != source.stem:
            logging.warning("%s shares its stem with another image; its map is %s", source, target)
    return int(bool(reader.broken))


def _map_names(sources: list[Path]) -> list[str]:
    """`<stem>.png`, then `<stem>-2.png` and so on, distinct even where letter case is not."""

    def key(stem: str) -> str:
        return unicodedata.normalize("NFC", stem).casefold()

    taken = {key(source.stem) for source in sources}
    numbers: Counter[str] = Counter()
    names = []
    for source in sources:
        stem = source.stem
        numbers[key(stem)] += 1
        if numbers[key(stem)] > 1:
            while key(stem := f"{source.stem}-{numbers[key(source.stem)]}") in taken:
                numbers[key(source.stem)] += 1
            taken.add(key(stem))
        names.append(f"{stem}.png")
    return names
