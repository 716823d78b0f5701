"""The state publisher, the map display and the viewer, as real processes."""

import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from eddie_msgs.msg import Answer, HeadModel, Location, MapObject, ObjectMap
from geometry_msgs.msg import Point
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray

from eddie_vision.devices.calibration import Calibration
from eddie_vision.devices.camera import Exposure
from eddie_vision.gaze.rig import Eye, Gaze, Lens
from eddie_vision.nodes.calls import wait_until
from eddie_vision.nodes.graph import NodeSpec
from eddie_vision.nodes.image_messages import from_image_msg
from eddie_vision.nodes.runtime import LATCHED
from eddie_vision.nodes.stereo_publisher import StereoPublisher

LENS = Lens.from_field_of_view(320, 240, 1.0)
GAZE, SKEW, BASELINE = Gaze(0.4, -0.2), (0.02, -0.03, 0.05), 0.2
MUG = np.array([0.9, 0.4, -0.05])


def entry(number, label, position, **fields):
    points = position + np.random.default_rng(0).uniform(-0.05, 0.05, (60, 3))
    one = MapObject(id=number, label=label, **({"here": True} | fields))
    one.shape.position = Point(**dict(zip("xyz", map(float, position), strict=True)))
    one.shape.points, one.shape.colours = points.ravel().tolist(), [255, 0, 0] * 60
    return one


class Robot:
    """Publishes what the rest of the graph would."""

    def __init__(self, ros):
        node = self.node = ros.node
        self.cameras = StereoPublisher(node, Calibration.from_lens(LENS, BASELINE))
        self.joints = node.create_publisher(JointState, "joint_states", 10)
        self.map = node.create_publisher(ObjectMap, "object_map", LATCHED)
        location = Location(answer=Answer(status="known", label="kitchen"))
        node.create_publisher(Location, "location", LATCHED).publish(location)
        node.create_publisher(HeadModel, "gaze/model", LATCHED).publish(HeadModel(skew=SKEW))

    def show(self, *entries):
        self.map.publish(ObjectMap(objects=entries))

    def tick(self):
        now = self.node.get_clock().now()
        state = JointState(name=["wheel", "ptu_tilt", "ptu_pan"], position=[9.0, *GAZE[::-1]])
        state.header.stamp = now.to_msg()
        self.joints.publish(state)
        black = np.zeros((240, 320, 3), np.uint8)
        self.cameras.publish(Exposure(now.nanoseconds, black, black))

    def until(self, condition, what):
        wait_until(condition, 60, what, self.tick)


def tree(*topics):
    return {t.child_frame_id: t for topic in topics for m in list(topic) for t in m.transforms}


def locate(frames, frame, root):
    """A frame's origin and axes in the root's; None while the chain has a gap."""
    origin, axes = np.zeros(3), np.eye(3)
    while frame != root:
        if frame not in frames:
            return None
        t, q = frames[frame].transform.translation, frames[frame].transform.rotation
        turn = Rotation.from_quat([q.x, q.y, q.z, q.w]).as_matrix()
        origin, axes = turn @ origin + (t.x, t.y, t.z), turn @ axes
        frame = frames[frame].header.frame_id
    return np.column_stack([origin, axes])


def agrees(found, eye):
    wanted = np.column_stack([eye.centre, eye.base_from_optical])
    return found is not None and np.allclose(found, wanted, atol=1e-6)


def test_tf_follows_the_joints_the_calibrated_baseline_and_the_skew(ros):
    robot, prefix = Robot(ros), ros.namespace + "/"
    moving, static = ros.collect(TFMessage, "/tf"), ros.collect(TFMessage, "/tf_static", LATCHED)
    urdf = ros.collect(String, "robot_description", LATCHED)
    ros.start(NodeSpec("state_publisher", {"frame_prefix": prefix}))

    def right_camera():
        frame = prefix + "stereo_right_optical_frame"
        return locate(tree(static, moving), frame, prefix + "ptu_base_link")

    eye = Eye(LENS, GAZE, -BASELINE / 2, SKEW)
    robot.until(lambda: urdf and agrees(right_camera(), eye), "the camera's frame")
    links = {link.get("name") for link in ElementTree.fromstring(urdf[-1].data).iter("link")}
    assert links - set(tree(static, moving)) == {prefix + "ptu_base_link"}


def test_a_fixed_camera_has_frames_without_any_joint_states(ros):
    static = ros.collect(TFMessage, "/tf_static", LATCHED)
    ros.start(NodeSpec("state_publisher", {"pan_tilt": False, "baseline": 0.3}))
    wait_until(lambda: "stereo_link" in tree(static), 60, "static frames")
    found = locate(tree(static), "stereo_left_optical_frame", "ptu_base_link")
    assert agrees(found, Eye(LENS, Gaze(), 0.15))


def test_the_map_shows_as_markers_frames_and_hulls_on_both_views(ros):
    robot = Robot(ros)
    mug = entry(1, "tea mug", MUG)
    robot.show(mug, entry(2, "box", -MUG, gone=True), entry(3, "bed", MUG, here=False))
    arrays = ros.collect(MarkerArray, "object_map/markers", LATCHED)
    moving = ros.collect(TFMessage, "/tf")
    views = [ros.collect(Image, f"object_map/{side}/image") for side in ("left", "right")]
    ros.start(NodeSpec("map_display"))

    def texts():
        return {marker.text for array in arrays[-1:] for marker in array.markers} - {""}

    def hull_is_on_the_mug(view, offset):
        if not view:
            return False
        picture, eye = from_image_msg(view[-1]), Eye(LENS, GAZE, offset, SKEW)
        x, y = eye.project(MUG).round().astype(int)
        drawn = np.flatnonzero(picture[y].any(axis=1))
        return len(drawn) > 20 and abs(drawn.mean() - x) < 4

    robot.until(lambda: texts() == {"tea mug", "box (gone)", "kitchen"}, "the names")
    robot.until(lambda: hull_is_on_the_mug(views[0], BASELINE / 2), "the left hull")
    robot.until(lambda: hull_is_on_the_mug(views[1], -BASELINE / 2), "the right hull")
    robot.until(lambda: "tea_mug_1" in tree(moving), "the mug's frame")
    assert locate(tree(moving), "tea_mug_1", "ptu_base_link")[:, 0] == pytest.approx(MUG)
    assert not {"box_2", "bed_3"} & set(tree(moving))
    markers = arrays[-1].markers
    assert markers[0].action == Marker.DELETEALL
    assert len({(marker.ns, marker.id) for marker in markers}) == len(markers)
    [cloud] = [marker for marker in markers if marker.ns == "clouds"]
    assert (len(cloud.points), cloud.colors[0].b, cloud.colors[0].r) == (60, 1, 0)

    robot.show(mug)
    robot.until(lambda: texts() == {"tea mug", "kitchen"}, "the box to be dropped")


def test_the_viewer_records_the_head_the_map_and_the_pictures(ros, tmp_path):
    pytest.importorskip("rerun")
    robot, recording = Robot(ros), tmp_path / "seen.rrd"
    robot.show(entry(7, "mug", MUG), MapObject(id=8, here=True))
    ros.start(NodeSpec("map_display"), NodeSpec("viewer", {"recording": str(recording)}))
    wanted = [b"/world/objects/7/hull", b"/world/objects/8/name", b"/pictures/right_view"]

    def entities():
        listing = [sys.executable, "-m", "rerun_cli", "rrd", "print", recording]
        return subprocess.run(listing, capture_output=True).stdout

    robot.until(lambda: recording.exists() and recording.stat().st_size > 20000, "a recording")
    robot.until(lambda: all(map(entities().__contains__, wanted)), "the entities")
    assert b"/world/head/stereo_link/gaze" in entities()
