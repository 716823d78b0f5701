import sqlite3
import tracemalloc
from contextlib import closing

import cv2
import numpy as np
import pytest
import yaml
from rclpy.serialization import deserialize_message, serialize_message
from rclpy.time import Time
from rosbags.rosbag2 import Reader, StoragePlugin, Writer
from sensor_msgs.msg import CameraInfo
from std_msgs.msg import Header

from benchmarks.walks import Walk, photos
from eddie_vision.datasets.bag import COMPRESSED, INFO, RAW, types
from eddie_vision.datasets.bag_writer import write_bag
from eddie_vision.datasets.sequence import open_sequence
from eddie_vision.devices.calibration import Calibration
from eddie_vision.errors import EddieError
from eddie_vision.gaze.rig import Lens
from eddie_vision.nodes.image_messages import to_compressed_msg, to_image_msg

TOUR = Walk(photos(2), 3, size=(64, 48), stereo=True)
CAMERAS = Calibration.from_lens(Lens.from_field_of_view(64, 48, 1.0), 0.1)


def contents(frames):
    return [(f.name, f.stamp, f.room, [image.tobytes() for image in f.images]) for f in frames]


def record(path, messages, version=9, storage=StoragePlugin.MCAP):
    """Messages are a topic, a stamp and a time of recording in ms, and a grey level."""
    links = {}
    with Writer(path, version=version, storage_plugin=storage) as bag:
        for topic, stamp, logged, level in messages:
            kind = COMPRESSED if topic.endswith("compressed") else RAW
            if topic not in links:
                links[topic] = bag.add_connection(topic, kind, typestore=types())
            header = Header(stamp=Time(nanoseconds=stamp * 10**6).to_msg())
            convert = to_image_msg if kind == RAW else to_compressed_msg
            message = convert(np.full((8, 8), level, np.uint8), header)
            bag.write(links[topic], logged * 10**6, serialize_message(message))
    return path


def levels(path, **options):
    return [[int(i[0, 0, 0]) for i in frame.images] for frame in open_sequence(path, **options)]


@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize(("storage", "suffix"), [("sqlite3", "db3"), ("mcap", "mcap")])
def test_a_bag_gives_back_its_sequence_as_a_folder_or_a_file(tmp_path, storage, suffix, compressed):
    bag = tmp_path / "my bag"
    assert write_bag(TOUR, CAMERAS, bag, storage=storage, compressed=compressed) == 6
    (file,) = bag.glob(f"*.{suffix}")
    for path in (bag, file, bag / "metadata.yaml"):
        assert contents(open_sequence(path)) == contents(TOUR)
    (bag / "metadata.yaml").unlink()
    assert contents(open_sequence(bag)) == contents(open_sequence(file)) == contents(TOUR)
    assert open_sequence(file).calibration().right.baseline == pytest.approx(0.1)


def test_a_camera_info_without_r_and_p_still_calibrates(tmp_path):
    info = CameraInfo(width=8, height=8, k=[9.0, 0, 4, 0, 9, 4, 0, 0, 1])
    with Writer(tmp_path / "bag", version=9) as bag:
        for topic, kind, message in (
            ("/image", RAW, to_image_msg(np.zeros((8, 8), np.uint8))),
            ("/camera_info", INFO, info),
        ):
            link = bag.add_connection(topic, kind, typestore=types())
            bag.write(link, 1, serialize_message(message))
    assert open_sequence(tmp_path / "bag").calibration().left.lens.focal == 9


def test_ros_itself_reads_the_messages(tmp_path):
    write_bag(TOUR, CAMERAS, tmp_path / "bag")
    with Reader(tmp_path / "bag") as bag:
        infos = [data for link, _, data in bag.messages() if "right/camera_info" in link.topic]
    info = deserialize_message(bytes(infos[1]), CameraInfo)
    assert (len(infos), info.header.stamp.nanosec, info.width) == (6, 200_000_000, 64)
    assert info.p[3] == pytest.approx(-0.1 * info.p[0])


def test_jpeg_files_are_not_compressed_again(tmp_path):
    cv2.imwrite(str(tmp_path / "1.jpg"), photos(1)["astronaut"])
    frames = open_sequence(tmp_path)
    write_bag(frames, Calibration(), tmp_path / "bag", compressed=True, storage="mcap")
    assert contents(open_sequence(tmp_path / "bag")) == contents(frames)
    assert (tmp_path / "1.jpg").read_bytes() in next(tmp_path.glob("bag/*.mcap")).read_bytes()


def test_pairs_are_found_by_stamp_under_any_names(tmp_path, caplog):
    left, right = "/zed/left/image_rect/compressed", "/zed/right/image_rect/compressed"
    messages = [(right, 1002, 1010, 11), (left, 1000, 1020, 10), (left, 1200, 1220, 20)]
    messages += [
        (left, 1400, 1420, 30),
        ("/zed/depth/image", 1400, 1421, 0),
        (right, 1401, 1700, 31),
    ]
    assert levels(record(tmp_path / "bag", messages)) == [[10, 11], [30, 31]]
    assert "'1.200000000': it has no twin" in caplog.text


def test_several_cameras_need_a_topic(tmp_path):
    bag = record(tmp_path / "bag", [("/front/image", 1, 1, 5), ("/rear/image", 1, 1, 6)])
    with pytest.raises(EddieError, match="--topic one of /front/image, /rear/image"):
        open_sequence(bag)
    assert levels(bag, topic="rear/image") == [[6]]


def test_a_bag_in_humbles_form(tmp_path):
    bag = record(tmp_path / "bag", [("/image", 0, 7, 5)], 8, StoragePlugin.SQLITE3)
    with closing(sqlite3.connect(next(bag.glob("*.db3")))) as database:
        database.executescript(
            "DROP TABLE message_definitions; ALTER TABLE topics DROP COLUMN type_description_hash;"
            "UPDATE schema SET schema_version = 3, ros_distro = 'humble'; DELETE FROM metadata;"
        )
    metadata = yaml.safe_load((bag / "metadata.yaml").read_text())
    inside = metadata["rosbag2_bagfile_information"]
    inside["version"] = 5
    del inside["ros_distro"], inside["custom_data"]
    del inside["topics_with_message_count"][0]["topic_metadata"]["type_description_hash"]
    (bag / "metadata.yaml").write_text(yaml.safe_dump(metadata))
    assert [(frame.stamp, frame.left[0, 0, 0]) for frame in open_sequence(bag)] == [(7 * 10**6, 5)]


@pytest.mark.parametrize("storage", ["sqlite3", "mcap"])
def test_a_truncated_bag_is_refused_by_name(tmp_path, storage):
    write_bag(TOUR, CAMERAS, tmp_path / "bag", storage=storage)
    file = next(tmp_path.glob("bag/bag*"))
    file.write_bytes(file.read_bytes()[:30_000])
    with pytest.raises(EddieError, match="bag is not a ROS 2 bag, or is damaged"):
        list(open_sequence(tmp_path / "bag"))


def test_only_a_bag_is_replaced(tmp_path):
    for _ in range(2):
        write_bag(TOUR, CAMERAS, tmp_path / "bag")
    with pytest.raises(EddieError, match="not just a bag"):
        write_bag(TOUR, CAMERAS, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["bag"]


@pytest.mark.parametrize("storage", ["sqlite3", "mcap"])
def test_a_longer_bag_is_read_in_no_more_memory(tmp_path, storage):
    peaks = []
    for frames in (40, 400):
        write_bag(
            Walk(photos(1), frames, size=(160, 120)), CAMERAS, tmp_path / "bag", storage=storage
        )
        tracemalloc.start()
        assert sum(1 for _ in open_sequence(tmp_path / "bag")) == frames
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]
