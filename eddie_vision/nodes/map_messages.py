"""Regions, shapes and map entries, to and from their messages."""

from array import array
from dataclasses import replace

import numpy as np
from eddie_msgs import msg
from geometry_msgs.msg import Point
from rclpy.time import Time
from sensor_msgs.msg import CompressedImage

from eddie_vision.arrays import Array
from eddie_vision.attention.regions import Region
from eddie_vision.errors import EddieError
from eddie_vision.memory.map_entry import Entry
from eddie_vision.memory.object_map import Observation
from eddie_vision.memory.shape import Shape
from eddie_vision.nodes.answer_messages import view_msgs, views_from_msgs


def region_msg(region: Region) -> msg.Region:
    return msg.Region(
        position=_point(region.position),
        ranged=region.ranged,
        width=region.width,
        height=region.height,
        saliency=region.saliency,
        colour=region.colour,
        novel=region.novel,
        shape=[_shape_msg(region.shape)] if region.shape else [],
        outline=[] if region.outline is None else region.outline.ravel().tolist(),
    )


def region_from_msg(m: msg.Region) -> Region:
    colour = tuple(map(int, m.colour))
    if not np.isfinite([m.width, m.height]).all():
        raise EddieError("a region's width and height must be numbers")
    region = Region(_vector(m.position), m.ranged, m.width, m.height, m.saliency, colour, m.novel)
    if not m.shape or len(m.outline) < 9 or len(m.outline) % 3:
        return region
    return replace(region, shape=_shape(m.shape[0]), outline=np.reshape(m.outline, (-1, 3)))


def observation_msg(observation: Observation) -> msg.Observation:
    return msg.Observation(views=view_msgs(observation.views), shape=_shape_msg(observation.shape))


def observation_from_msg(m: msg.Observation) -> Observation:
    if not m.views:
        raise EddieError("an observation needs at least one view")
    return Observation(views_from_msgs(m.views), _shape(m.shape))


def entry_msg(entry: Entry) -> msg.MapObject:
    return msg.MapObject(
        id=entry.id,
        label=entry.label or "",
        identity=entry.identity,
        confidence=float(entry.confidence),
        room=entry.room,
        last_seen=Time(seconds=entry.last_seen).to_msg(),
        gone=entry.gone,
        here=entry.here,
        shape=_shape_msg(entry.shape),
        thumbnail=CompressedImage(format="jpeg", data=array("B", entry.thumbnail)),
    )


def entry_from_msg(m: msg.MapObject) -> Entry:
    last_seen = Time.from_msg(m.last_seen).nanoseconds / 1e9
    shape, thumbnail = _shape(m.shape), bytes(m.thumbnail.data)
    return Entry(
        m.id, m.identity, m.confidence, m.room, last_seen, shape, thumbnail, m.gone, here=m.here
    )


def _shape_msg(shape: Shape) -> msg.Shape:
    return msg.Shape(
        position=_point(shape.position),
        points=array("f", shape.points.astype(np.float32).tobytes()),
        colours=array("B", shape.colours.astype(np.uint8).tobytes()),
        ranged=shape.ranged,
        metric=shape.metric,
    )


def _shape(m: msg.Shape) -> Shape:
    points, colours = np.array(m.points, float), np.array(m.colours, np.uint8)
    if not 0 < len(points) == len(colours) or len(points) % 3 or not np.isfinite(points).all():
        raise EddieError("a shape needs three numbers and three colours for each of its points")
    position = _vector(m.position)
    return Shape(position, points.reshape(-1, 3), colours.reshape(-1, 3), m.ranged, m.metric)


def _point(vector: Array) -> Point:
    x, y, z = map(float, vector)
    return Point(x=x, y=y, z=z)


def _vector(point: Point) -> Array:
    vector = np.array([point.x, point.y, point.z])
    if not np.isfinite(vector).all():
        raise EddieError("a position must be three numbers")
    return vector
