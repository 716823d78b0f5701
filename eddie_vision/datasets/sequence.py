"""Opens a sequence of frames in any of the layouts that docs/replay.md lists."""

from pathlib import Path

from eddie_vision.datasets.frame_folder import FrameFolder
from eddie_vision.datasets.frames import FrameSequence
from eddie_vision.errors import EddieError


def open_sequence(path: Path, *, labels: Path | None = None, rooms: bool = True) -> FrameSequence:
    """`labels` names the label file. With `rooms` false, none is read."""
    for named in filter(None, (path, labels)):
        if not named.exists():
            raise EddieError(f"{named}: no such file or folder")
    return FrameFolder(path, labels, rooms=rooms)
