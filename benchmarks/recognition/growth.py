"""Time and memory of training the default place recognizer on a long walk.

python -m benchmarks.recognition.growth ../shared/data/places/tower/train 40000
"""

import argparse
import itertools
import resource
import tempfile
import time
from collections.abc import Hashable, Iterator
from pathlib import Path

from eddie_vision.datasets.sequence import open_sequence
from eddie_vision.learning.recognizer import View
from eddie_vision.places import presets
from eddie_vision.places.default import RUN, RoomRecognizer


def laps(sequence: Path) -> Iterator[tuple[str, Hashable, View]]:
    """The walk again and again, with other names for its rooms each time."""
    for lap in itertools.count():
        for number, frame in enumerate(open_sequence(sequence)):
            yield f"{frame.room} {lap}", (lap, number // RUN, frame.room), View(frame.left)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sequence", type=Path)
    parser.add_argument("frames", type=int)
    args = parser.parse_args()
    recognizer, start = RoomRecognizer(), time.process_time()
    recognizer.study(itertools.islice(laps(args.sequence), args.frames))
    with tempfile.TemporaryDirectory() as folder:
        recognizer.save(model := Path(folder, "model"))
        print(f"training: {time.process_time() - start:.0f} s of processor time")
        print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB")
        print(f"file: {model.stat().st_size / 1e9:.2f} GB")
        del recognizer
        loaded = presets.load(model)
    first, *views = (view for _, _, view in itertools.islice(laps(args.sequence), 21))
    loaded.recognize([first])
    start = time.process_time()
    for view in views:
        loaded.recognize([view])
    print(f"one frame: {(time.process_time() - start) / len(views) * 1000:.0f} ms")


if __name__ == "__main__":
    main()
