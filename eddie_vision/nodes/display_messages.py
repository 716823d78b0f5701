"""From the object map's message to what is shown, and from poses to tf."""

from typing import Any

import numpy as np
from eddie_msgs.msg import MapObject, ObjectMap
from geometry_msgs.msg import Quaternion, TransformStamped, Vector3

from eddie_vision.display.description import Pose
from eddie_vision.display.shown import Shown


def shown_objects(message: ObjectMap) -> list[Shown]:
    """The objects whose shapes are in the map's frame."""
    shown = (_shown(entry) for entry in message.objects if entry.here)
    return [one for one in shown if np.isfinite(one.position).all()]


def _shown(entry: MapObject) -> Shown:
    shape = entry.shape
    position = np.array([shape.position.x, shape.position.y, shape.position.z])
    points = np.array(shape.points, float).reshape(-1, 3)
    colours = np.array(shape.colours, np.uint8).reshape(-1, 3)
    if len(colours) != len(points):
        colours = np.full(points.shape, 200, np.uint8)
    finite = np.isfinite(points).all(axis=1)
    points, colours = points[finite], colours[finite]
    if not len(points):
        points, colours = position[None], np.full((1, 3), 200, np.uint8)
    return Shown(entry.id, entry.label, position, points, colours, entry.gone)


def transform_msg(parent: str, child: str, pose: Pose, stamp: Any) -> TransformStamped:
    message = TransformStamped(child_frame_id=child)
    message.header.frame_id, message.header.stamp = parent, stamp
    x, y, z = map(float, pose.translation)
    message.transform.translation = Vector3(x=x, y=y, z=z)
    x, y, z, w = map(float, pose.rotation.as_quat())
    message.transform.rotation = Quaternion(x=x, y=y, z=z, w=w)
    return message
