"""`eddie tour`: records a labelled stereo sequence in the simulator."""

import argparse
from pathlib import Path

from eddie_vision.cli.options import Commands, need_simulator
from eddie_vision.errors import EddieError


def register(commands: Commands) -> None:
    parser = commands.add_parser("tour", help="record a simulated stereo tour of panoramas")
    parser.add_argument("panoramas", nargs="+", type=Path, help="a room each, named by its file")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a new folder")
    parser.add_argument("--frames", type=int, default=40, help="frames a room (default: 40)")
    parser.add_argument("--seed", type=int, default=0, help="sets the headings and the light")
    parser.add_argument(
        "--change", type=float, default=0.0, help="how far light and tilt stray, from 0 to 1"
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    need_simulator()
    import cv2
    from tqdm import tqdm

    from eddie_vision.datasets.images import expand_images, read_image
    from eddie_vision.names import check_name
    from eddie_vision.sim.tour import tour

    if args.frames < 1 or args.seed < 0 or not 0 <= args.change <= 1:
        raise EddieError("--frames must be positive, --seed not negative, and --change 0 to 1")
    if args.output.exists():
        raise EddieError(f"{args.output} exists; name a new folder")
    files = expand_images(args.panoramas)
    rooms = {check_name(path.stem): read_image(path) for path in files}
    if len(rooms) < len(files):
        raise EddieError("two panoramas have one name; each file's name is its room's")
    for side in ("left", "right"):
        (args.output / side).mkdir(parents=True)
    frames = tour(rooms, args.frames, args.seed, args.change)
    with (args.output / "labels.txt").open("w", encoding="utf-8") as labels:
        for number, (room, left, right) in enumerate(tqdm(frames, total=len(rooms) * args.frames)):
            name = f"{number:05d}.jpg"
            for side, image in (("left", left), ("right", right)):
                (args.output / side / name).write_bytes(cv2.imencode(".jpg", image)[1])
            print(name, room, file=labels)
