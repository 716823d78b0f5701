"""The processor time of each object cue: `python -m benchmarks.recognition.costs`."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from benchmarks.speed.recognition import photos
from eddie_vision.objects import cues, presets
from eddie_vision.objects.candidates import Candidates
from eddie_vision.objects.index import ObjectIndex
from eddie_vision.objects.sight import look


def milliseconds(work: Callable[[Any], object], inputs: Sequence[Any]) -> float:
    start = time.process_time()
    for each in inputs:
        work(each)
    return (time.process_time() - start) / len(inputs) * 1000


def main() -> None:
    shown, recognizer = photos(7, 8), presets.empty()
    recognizer.study(shown)
    views = [view for _, _, view in shown]
    sights, index = [*map(look, views)], ObjectIndex(recognizer.examples)
    print(f"the network and the foreground: {milliseconds(look, views):.1f} ms")
    for module in cues.MODULES:
        members = index.members if module in cues.UPRIGHT else index.originals
        asked = [Candidates(index, members, e.description, True) for e in recognizer.examples]
        scoring = milliseconds(module.score, asked) if module in cues.SCORERS else 0
        print(f"{module.__name__}: {milliseconds(module.describe, sights) + scoring:.1f} ms")


if __name__ == "__main__":
    main()
