"""The head's URDF, fitted to the cameras in use, and the poses of its links."""

from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
from scipy.spatial.transform import Rotation

from eddie_vision import paths
from eddie_vision.arrays import Array
from eddie_vision.gaze.rig import NO_SKEW, Gaze, Skew

CAMERAS_FRAME = "stereo_link"  # between the two optical centres; x is the line of sight


class Pose(NamedTuple):
    """Takes points of a frame into its parent's."""

    translation: Array
    rotation: Rotation

    def then(self, child: "Pose") -> "Pose":
        moved = self.translation + self.rotation.apply(child.translation)
        return Pose(moved, self.rotation * child.rotation)


class Joint(NamedTuple):
    name: str
    parent: str
    child: str
    origin: Pose
    axis: Array | None  # None for a fixed joint

    def pose(self, gaze: Gaze) -> Pose:
        if self.axis is None:
            return self.origin
        angle = getattr(gaze, self.name.removeprefix("ptu_"))
        return self.origin.then(Pose(np.zeros(3), Rotation.from_rotvec(self.axis * angle)))


class Solid(NamedTuple):
    """A box, or a cylinder about z."""

    link: str
    origin: Pose
    size: Array
    round: bool
    rgba: Array


class Description:
    """`config/eddie.urdf`, with that baseline and skew, and `prefix` before each link's name."""

    def __init__(self, baseline: float, skew: Skew = NO_SKEW, prefix: str = "") -> None:
        self._robot = robot = ElementTree.parse(paths.config("eddie.urdf")).getroot()
        for side, offset in (("left", baseline / 2), ("right", -baseline / 2)):
            _one(robot, f"joint[@name='stereo_{side}']/origin").set("xyz", f"0 {offset} 0")
        angles = Rotation.from_rotvec(skew).as_euler("xyz")
        _one(robot, "joint[@name='stereo']/origin").set("rpy", " ".join(map(str, angles)))
        for path, key in (("link", "name"), ("joint/parent", "link"), ("joint/child", "link")):
            for element in robot.findall(path):
                element.set(key, prefix + element.attrib[key])
        self.joints = [_joint(element) for element in robot.findall("joint")]  # parents first

    @property
    def urdf(self) -> str:
        return ElementTree.tostring(self._robot, encoding="unicode")

    def base_from_links(self, gaze: Gaze) -> dict[str, Pose]:
        poses = {self.joints[0].parent: Pose(np.zeros(3), Rotation.identity())}
        for joint in self.joints:
            poses[joint.child] = poses[joint.parent].then(joint.pose(gaze))
        return poses

    def solids(self) -> list[Solid]:
        links = self._robot.findall("link")
        return [self._solid(link, visual) for link in links for visual in link.findall("visual")]

    def _solid(self, link: ElementTree.Element, visual: ElementTree.Element) -> Solid:
        shape = _one(visual, "geometry/*")
        if is_round := shape.tag == "cylinder":
            size = np.array([2, 2, 0]) * _numbers(shape, "radius")
            size[2] = float(shape.attrib["length"])
        else:
            size = _numbers(shape, "size")
        material = _one(visual, "material").attrib["name"]
        rgba = _numbers(_one(self._robot, f"material[@name='{material}']/color"), "rgba")
        return Solid(link.attrib["name"], _origin(visual), size, is_round, rgba)


def _joint(element: ElementTree.Element) -> Joint:
    parent, child = (_one(element, end).attrib["link"] for end in ("parent", "child"))
    axis = None if element.get("type") == "fixed" else _numbers(_one(element, "axis"), "xyz")
    return Joint(element.attrib["name"], parent, child, _origin(element), axis)


def _origin(element: ElementTree.Element) -> Pose:
    origin = _one(element, "origin")
    return Pose(_numbers(origin, "xyz"), Rotation.from_euler("xyz", _numbers(origin, "rpy")))


def _numbers(element: ElementTree.Element, key: str) -> Array:
    return np.array(element.get(key, "0 0 0").split(), float)


def _one(element: ElementTree.Element, path: str) -> ElementTree.Element:
    return element.findall(path)[0]
