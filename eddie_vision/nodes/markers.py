"""The object map, the gaze and the room as rviz markers."""

import math
from typing import Any

import numpy as np
from anyascii import anyascii
from geometry_msgs.msg import Point
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker

from eddie_vision.arrays import Array
from eddie_vision.display.shown import GAZE_COLOUR, ROOM_NAME_AT, Colour, Shown, field_of_view
from eddie_vision.gaze.rig import Lens

_MOST_POINTS = 1500  # of one cloud
_LETTER = 0.045  # metres


def clear_marker(frame: str) -> Marker:
    """Goes first in each array. No other marker has its namespace and id, which rviz2 checks."""
    marker = Marker(action=Marker.DELETEALL)
    marker.header.frame_id = frame
    return marker


def object_markers(shown: Shown, frame: str) -> list[Marker]:
    """An object that is gone keeps a faint grey hull and its name."""
    markers = [_text(frame, "names", shown.caption, shown.name_at, shown.colour)]
    if len(shown.hull):
        hull = _marker(frame, "hulls", Marker.TRIANGLE_LIST, 1.0, shown.colour, 0.3)
        hull.points = _points(shown.hull)
        markers.append(hull)
    if not shown.gone:
        cloud = _marker(frame, "clouds", Marker.POINTS, shown.spacing(_MOST_POINTS), shown.colour)
        step = math.ceil(len(shown.points) / _MOST_POINTS)
        cloud.points = _points(shown.points[::step])
        cloud.colors = [_rgba(colour) for colour in shown.colours[::step].tolist()]
        markers.append(cloud)
    for marker in markers:
        marker.id = shown.id
    return markers


def gaze_marker(lens: Lens, cameras_frame: str) -> Marker:
    """It is fixed to the cameras' frame, so it turns with the head without being sent again."""
    marker = _marker(cameras_frame, "gaze", Marker.LINE_LIST, 0.002, GAZE_COLOUR)
    marker.points = _points(field_of_view(lens))
    return marker


def path_markers(points: Array, frame: str) -> list[Marker]:
    if len(points) < 2:
        return []
    line = _marker(frame, "search path", Marker.LINE_STRIP, 0.0015, GAZE_COLOUR, 0.35)
    stops = _marker(frame, "search stops", Marker.SPHERE_LIST, 0.01, GAZE_COLOUR, 0.7)
    line.points = stops.points = _points(points)
    return [line, stops]


def room_markers(room: str, frame: str) -> list[Marker]:
    return [_text(frame, "room", room, ROOM_NAME_AT, (255, 255, 255))] if room else []


def _text(frame: str, namespace: str, text: str, position: Array, colour: Colour) -> Marker:
    marker = _marker(frame, namespace, Marker.TEXT_VIEW_FACING, _LETTER, colour)
    marker.scale.x = marker.scale.y = 0.0
    marker.text = text if text.isascii() else f"{anyascii(text)}\n{text}"  # rviz draws only Latin
    [marker.pose.position] = _points(position)
    return marker


def _marker(
    frame: str, namespace: str, kind: int, size: float, colour: Colour, alpha: float = 1.0
) -> Marker:
    marker = Marker(ns=namespace, type=kind, color=_rgba(colour, alpha), frame_locked=True)
    marker.header.frame_id = frame
    marker.scale.x = size
    if kind not in (Marker.LINE_LIST, Marker.LINE_STRIP):  # rviz warns of a scale that it ignores
        marker.scale.y = size
        marker.scale.z = 0.0 if kind == Marker.POINTS else size
    return marker


def _points(points: Array) -> list[Point]:
    return [Point(x=x, y=y, z=z) for x, y, z in np.reshape(points, (-1, 3)).astype(float).tolist()]


def _rgba(colour: Any, alpha: float = 1.0) -> ColorRGBA:
    blue, green, red = colour
    return ColorRGBA(r=red / 255, g=green / 255, b=blue / 255, a=alpha)
