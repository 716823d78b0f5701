"""Opens a sequence of frames in any of the layouts that docs/sequences.md lists."""

import os
from pathlib import Path

from eddie_vision.datasets.frame_folder import FrameFolder
from eddie_vision.datasets.frames import FrameSequence
from eddie_vision.datasets.images import is_image
from eddie_vision.datasets.video import VIDEO_SUFFIXES, Video
from eddie_vision.errors import EddieError

_BAG_SUFFIXES = (".db3", ".mcap", ".db3.zstd", ".mcap.zstd")


def open_sequence(
    path: Path, *, labels: Path | None = None, rooms: bool = True, topic: str | None = None
) -> FrameSequence:
    """`labels` names the label file, and `topic` a bag's images. Without `rooms`, none is read."""
    for named in filter(None, (path, labels)):
        if not named.exists():
            raise EddieError(f"{named}: no such file or folder")
    if bag := _find_bag(path):
        from eddie_vision.datasets.bag import Bag  # slow to import

        return Bag(bag, labels, topic, rooms=rooms)
    if path.is_dir() or is_image(path):
        return FrameFolder(path, labels, rooms=rooms)
    if path.suffix.lower() in VIDEO_SUFFIXES:
        return Video(path, labels, rooms=rooms)
    raise EddieError(
        f"{path} is not a sequence: give a folder of images, a ROS 2 bag, "
        f"or a video ({', '.join(VIDEO_SUFFIXES)})"
    )


def _find_bag(path: Path) -> Path | None:
    """A bag's folder, even if one of its files is named; or a storage file that stands alone."""
    metadata = (path if path.is_dir() else path.parent) / "metadata.yaml"
    text = metadata.read_bytes() if metadata.is_file() else b""
    described = b"rosbag2_bagfile_information" in text
    if not path.is_dir():
        if path.name.endswith(_BAG_SUFFIXES):
            return path.parent if described and os.fsencode(path.name) in text else path
        return path.parent if described and path == metadata else None
    if described:
        return path
    files = [file for file in path.glob("[!.]*") if file.name.endswith(_BAG_SUFFIXES)]
    if len(files) > 1:
        raise EddieError(f"{path} has no metadata.yaml: name one file, or run `ros2 bag reindex`")
    return files[0] if files else None
