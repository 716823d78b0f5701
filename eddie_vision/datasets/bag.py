"""A rosbag2 as a sequence. It needs no ROS, and holds half a second of messages at a time."""

import itertools
import logging
import re
from collections import deque
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from rosbags.rosbag2 import Reader
from rosbags.typesys import Stores, get_typestore

from eddie_vision.datasets.frames import NAME_TOPIC, ROOM_TOPIC, SECOND, Frame, FrameSequence
from eddie_vision.datasets.timeline import Timeline
from eddie_vision.devices.calibration import Calibration, CameraCalibration
from eddie_vision.devices.camera import SIDES
from eddie_vision.devices.camera_info import from_camera_info
from eddie_vision.devices.encodings import decode
from eddie_vision.errors import EddieError
from eddie_vision.names import check_name

RAW, COMPRESSED = "sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"
INFO, TEXT = "sensor_msgs/msg/CameraInfo", "std_msgs/msg/String"

_DERIVED = re.compile(r"depth|disparity|saliency|object_map|peripheral|mask", re.IGNORECASE)
_DELAY = SECOND // 2  # within which a frame's other messages are recorded
_MOST_WAITING = 32
_TWIN = SECOND // 20  # the most that the stamps of a pair differ by


@cache
def types() -> Any:
    """These messages are the same from Humble to Lyrical."""
    return get_typestore(Stores.ROS2_JAZZY)


class _Record(NamedTuple):
    logged: int
    message: Any

    @property
    def stamp(self) -> int:
        stamp = self.message.header.stamp
        return stamp.sec * SECOND + stamp.nanosec or self.logged


class Bag(FrameSequence):
    def __init__(self, path: Path, labels: Path | None, topic: str | None, *, rooms: bool) -> None:
        super().__init__(path)
        with self._reader() as reader:
            topics = {name: info for name, info in reader.topics.items() if info.msgcount}
            self._start, duration = reader.start_time, reader.duration
        self._kinds = {name: info.msgtype for name, info in topics.items()}
        images = {
            n: info.msgcount for n, info in topics.items() if info.msgtype in (RAW, COMPRESSED)
        }
        self._roles = dict(zip(_choose_images(path, images, topic), SIDES, strict=False))
        self.stereo, self._length = len(self._roles) > 1, images[next(iter(self._roles))]
        for role, ending in [("name", NAME_TOPIC), ("room", ROOM_TOPIC)][
            : 1 + (rooms and not labels)
        ]:
            texts = [n for n, kind in self._kinds.items() if kind == TEXT and n.endswith(ending)]
            self._roles |= dict.fromkeys(texts[:1], role)
        self._timeline = (
            Timeline(labels, len(self), duration / SECOND) if labels and rooms else None
        )
        self.labelled = bool(self._timeline) or "room" in self._roles.values()

    def __len__(self) -> int:
        return self._length

    def calibration(self) -> Calibration:
        images = [topic for topic, role in self._roles.items() if role in SIDES]
        return Calibration(*map(self._camera, images))

    def _camera(self, images: str) -> CameraCalibration | None:
        topic = _base(images).rpartition("/")[0] + "/camera_info"
        if self._kinds.get(topic) != INFO:
            return None
        with closing(self._messages({topic: "info"})) as messages:
            info = next(messages)[1].message
        try:
            return from_camera_info(info)
        except EddieError as error:
            logging.warning("%s: %s is not used: %s", self.path, topic, error)
            return None

    def _read(self) -> Iterator[Frame | EddieError]:
        recent: dict[str, deque[_Record]] = {
            role: deque(maxlen=2 * _MOST_WAITING) for role in ("right", "room", "name")
        }
        waiting: deque[tuple[int, _Record]] = deque()
        numbers = itertools.count()
        for role, record in self._messages(self._roles):
            while waiting and (
                record.logged > waiting[0][1].logged + _DELAY or len(waiting) > _MOST_WAITING
            ):
                yield self._frame(*waiting.popleft(), recent)
            if role == "left":
                waiting.append((next(numbers), record))
            elif role != "room" or not recent[role] or recent[role][-1].message != record.message:
                recent[role].append(record)
        yield from (self._frame(*item, recent) for item in waiting)

    def _frame(
        self, index: int, left: _Record, recent: Mapping[str, deque[_Record]]
    ) -> Frame | EddieError:
        named = (record.message.data for record in recent["name"] if record.logged == left.logged)
        name = next(named, f"{left.stamp // SECOND}.{left.stamp % SECOND:09d}")
        rooms = (r.message.data for r in reversed(recent["room"]) if r.logged <= left.logged)
        room = next(rooms, None)
        if self._timeline:
            room = self._timeline.room(index, (left.logged - self._start) / SECOND)
        twin = min(recent["right"], key=lambda r: abs(r.stamp - left.stamp), default=None)
        try:
            if self.stereo and (twin is None or abs(twin.stamp - left.stamp) > _TWIN):
                raise EddieError("it has no twin from the right camera")
            right = decode(twin.message) if twin else None
            return Frame(
                name, left.stamp, decode(left.message), right, check_name(room) if room else None
            )
        except EddieError as error:
            return EddieError(f"{self.path}, frame {name!r}: {error}")

    def _messages(self, roles: Mapping[str, str]) -> Generator[tuple[str, _Record], None, None]:
        with self._reader() as reader:
            for link, logged, data in reader.messages(
                [c for c in reader.connections if c.topic in roles]
            ):
                yield (
                    roles[link.topic],
                    _Record(logged, types().deserialize_cdr(data, link.msgtype)),
                )

    @contextmanager
    def _reader(self) -> Iterator[Reader]:
        try:
            with Reader(self.path) as reader:
                yield reader
        except Exception as error:  # of rosbags, SQLite, zstd or struct, as the damage falls
            cause = " ".join(str(error).split())
            raise EddieError(f"{self.path} is not a ROS 2 bag, or is damaged: {cause}") from error


def _base(topic: str) -> str:
    return topic.removesuffix("/compressed")


def _right_of(topic: str) -> str:
    return topic.replace("left", "right").replace("Left", "Right").replace("cam0", "cam1")


def _choose_images(path: Path, counts: Mapping[str, int], wanted: str | None) -> list[str]:
    """The left topic, and the right one if there is one."""
    if not counts:
        raise EddieError(f"{path} holds no Image or CompressedImage messages")
    # Of a camera's raw and compressed topics, the fuller one, or else the raw one.
    cameras = {_base(t): t for t in sorted(counts, key=lambda t: (counts[t], t == _base(t)))}
    if wanted:
        found = [t for t in counts if t.lstrip("/") == wanted.lstrip("/")]
    else:
        pictures = [base for base in cameras if not _DERIVED.search(base)] or list(cameras)
        rights = {_right_of(base) for base in pictures if _right_of(base) != base}
        found = [cameras[base] for base in pictures if base not in rights]
    if len(found) != 1:
        problem = f"has no images on {wanted}" if wanted else "has several cameras"
        raise EddieError(f"{path} {problem}; give --topic one of {', '.join(sorted(counts))}")
    right = cameras.get(_right_of(_base(found[0])))
    return [found[0], right] if right and _base(right) != _base(found[0]) else found
