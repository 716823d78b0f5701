"""Writes a sequence as a rosbag2 that gives back the same pixels, stamps, names and rooms."""

import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Final

import cv2
import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer

from eddie_vision.arrays import Image
from eddie_vision.datasets.bag import COMPRESSED, INFO, RAW, TEXT, types
from eddie_vision.datasets.frames import NAME_TOPIC, ROOM_TOPIC, SECOND, Frame
from eddie_vision.devices.calibration import Calibration, CameraCalibration
from eddie_vision.devices.camera import SIDES
from eddie_vision.devices.encodings import compress, plain_encoding
from eddie_vision.errors import EddieError

_VERSION: Final = 8  # of the metadata: Humble cannot read 9, and later distributions read both


def write_bag(
    frames: Iterable[Frame],
    calibration: Calibration,
    path: Path,
    *,
    storage: str = "sqlite3",
    compressed: bool = False,
) -> int:
    """Gives the number of frames. A bag at `path` is replaced once the new one is whole."""
    if path.exists() and not _holds_only_a_bag(path):
        raise EddieError(f"{path} is not just a bag, so it is not replaced; name another")
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        with Writer(draft, version=_VERSION, storage_plugin=StoragePlugin[storage.upper()]) as bag:
            recorder = _Recorder(bag, calibration, compressed)
            count = sum(1 for _ in map(recorder.add, frames))
        if path.exists():
            shutil.rmtree(path)
        draft.rename(path)
    return count


def _holds_only_a_bag(path: Path) -> bool:
    return path.is_dir() and all(
        file.name == "metadata.yaml" or file.suffix in (".db3", ".mcap") for file in path.iterdir()
    )


class _Recorder:
    def __init__(self, bag: Writer, calibration: Calibration, compressed: bool) -> None:
        self._bag, self._calibration, self._compressed = bag, calibration, compressed
        self._connections: dict[str, Any] = {}
        self._logged = 0

    def add(self, frame: Frame) -> None:
        self._logged = max(frame.stamp, self._logged + 1)  # keeps the order, whatever the stamps
        self._write(NAME_TOPIC, TEXT, data=frame.name.encode(errors="replace").decode())
        if frame.room or ROOM_TOPIC in self._connections:
            self._write(ROOM_TOPIC, TEXT, data=frame.room or "")
        stamp = _message("builtin_interfaces/msg/Time", *divmod(frame.stamp, SECOND))
        for index, image in enumerate(frame.images):
            camera = f"stereo/{SIDES[index]}"
            header = _message("std_msgs/msg/Header", stamp, f"stereo_{SIDES[index]}_optical_frame")
            height, width = image.shape[:2]
            known = self._calibration[index]
            if known and (known.width, known.height) == (width, height):
                self._write(f"{camera}/camera_info", INFO, header=header, **_info_fields(known))
            if self._compressed:
                data, name = _lossless(image, frame.files[index] if frame.files else None)
                self._write(
                    f"{camera}/image_raw/compressed",
                    COMPRESSED,
                    header=header,
                    format=name,
                    data=np.frombuffer(data, np.uint8),
                )
            else:
                layout = {"height": height, "width": width, "step": 3 * width, "is_bigendian": 0}
                self._write(
                    f"{camera}/image_raw",
                    RAW,
                    header=header,
                    encoding="bgr8",
                    data=image.ravel(),
                    **layout,
                )

    def _write(self, topic: str, kind: str, **fields: Any) -> None:
        if topic not in self._connections:
            self._connections[topic] = self._bag.add_connection(
                f"/{topic}", kind, typestore=types()
            )
        data = types().serialize_cdr(_message(kind, **fields), kind)
        self._bag.write(self._connections[topic], self._logged, data)


def _message(kind: str, *values: Any, **fields: Any) -> Any:
    return types().types[kind](*values, **fields)


def _info_fields(camera: CameraCalibration) -> dict[str, Any]:
    return {
        "width": camera.width,
        "height": camera.height,
        "distortion_model": camera.model,
        "binning_x": 0,
        "binning_y": 0,
        "roi": _message("sensor_msgs/msg/RegionOfInterest", 0, 0, 0, 0, False),
        **{name: getattr(camera, name).astype(float).ravel() for name in "dkrp"},
    }


def _lossless(image: Image, file: Path | None) -> tuple[bytes, str]:
    """A JPEG file's own bytes if, without their EXIF tag, they give this image; otherwise PNG."""
    if file and (data := file.read_bytes()).startswith(b"\xff\xd8"):
        stored = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
        if stored.shape[:2] == image.shape[:2] and (np.atleast_3d(stored) == image).all():
            encoding = plain_encoding(stored)
            return data, f"{encoding}; jpeg compressed {encoding}"
    return compress(image, "png")
