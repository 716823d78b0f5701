"""The figures of docs/picsom.md.

python -m benchmarks.picsom gardens|tower|tours -o FOLDER   the tables, with ../shared/data
python -m benchmarks.picsom growth --frames 4000            time and memory of training
"""

import argparse
import os
import resource
import tempfile
import time
from pathlib import Path

from benchmarks import DATA
from benchmarks.walks import Walk, photos
from eddie_vision.cli.main import main as eddie
from eddie_vision.datasets.images import list_images
from eddie_vision.places import presets

TESTS = {"gardens": ["day", "night"], "tower": ["test"]}
TOURS = {  # rooms, frames a room, seed, change of light and tilt
    "easy": (9, 60, 1, 0.3),
    "hard": (9, 12, 2, 1.0),
    "test": (13, 30, 3, 1.0),
}


def run(*arguments: object) -> None:
    if status := eddie([str(argument) for argument in arguments]):
        raise SystemExit(status)


def tours(data: Path, folder: Path) -> list[object]:
    """As in the contest: an easy and a hard training set of nine rooms, and a test with 13."""
    panoramas = list_images(data / "scenes/panoramas")
    panoramas = [p for remainder in (0, 1, 2) for p in panoramas[remainder::3]]  # mixes the kinds
    for name, (rooms, frames, seed, change) in TOURS.items():
        if not (folder / name).exists():
            options = ["--frames", frames, "--seed", seed, "--change", change]
            run("tour", *panoramas[:rooms], "-o", folder / name, *options)
    return ["--train", folder / "easy", "--train", folder / "hard", "--test", folder / "test"]


def growth(frames: int) -> None:
    """From an empty cache. The frames are made in memory, which costs about what a JPEG does."""
    with tempfile.TemporaryDirectory() as cache:
        os.environ["EDDIE_CACHE"] = cache
        start = time.perf_counter()
        presets.train([Walk(photos(9), -(-frames // 9))], "picsom").save(Path(cache, "model"))
        size = Path(cache, "model").stat().st_size
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    print(
        f"{frames} frames of 9 rooms: {time.perf_counter() - start:.0f} s "
        f"({time.process_time():.0f} s of CPU), peak {peak / 1e9:.2f} GB, model {size / 1e6:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=(*TESTS, "tours", "growth"))
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("-o", "--output", type=Path, default=Path("build/picsom"))
    parser.add_argument("--frames", type=int, default=4000)
    args = parser.parse_args()
    folder, places = args.output / args.what, args.data / "places" / args.what
    if args.what == "growth":
        return growth(args.frames)
    if args.what == "tours":
        sets = tours(args.data, folder)
    else:
        sets = ["--train", places / "train", "--test", *(places / n for n in TESTS[args.what])]
    return run("places", "tables", *sets, "-o", folder, "--force")


if __name__ == "__main__":
    main()
