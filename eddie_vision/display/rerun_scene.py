"""The head, the object map and the pictures as Rerun entities."""

from typing import Any

import cv2
import numpy as np
import rerun as rr
import rerun.blueprint as rrb

from eddie_vision.arrays import Array, Image
from eddie_vision.display.description import CAMERAS_FRAME, Description, Solid
from eddie_vision.display.shown import GAZE_COLOUR, ROOM_NAME_AT, Shown, field_of_view
from eddie_vision.gaze.rig import Gaze, Lens

_GAZE = GAZE_COLOUR[::-1]
_UNCHANGED = 8  # grey levels, in a thumbnail: a picture this like the last is not kept


class RerunScene:
    """Logs only what has changed, so that a recording of a still scene does not grow."""

    def __init__(self, stream: rr.RecordingStream, pictures: list[str]) -> None:
        self._stream = stream
        self._head: Description | None = None
        self._fitted: tuple[str, Lens] | None = None
        self._gaze: Gaze | None = None
        self._objects: dict[int, Shown] = {}
        self._thumbnails: dict[str, Array] = {}
        stream.send_blueprint(_layout(pictures))
        stream.log("world", rr.ViewCoordinates.FLU, static=True)

    def show_head(self, head: Description, lens: Lens) -> None:
        if self._fitted == (head.urdf, lens):
            return
        self._head, self._fitted, self._gaze = head, (head.urdf, lens), None
        for index, solid in enumerate(head.solids()):
            self._stream.log(f"world/head/{solid.link}/{index}", _solid(solid))
        edges = rr.LineStrips3D(field_of_view(lens), colors=_GAZE, radii=0.001)
        self._stream.log(f"world/head/{CAMERAS_FRAME}/gaze", edges)

    def show_gaze(self, gaze: Gaze) -> None:
        if self._head is None or gaze == self._gaze:
            return
        self._gaze = gaze
        for link, pose in self._head.base_from_links(gaze).items():
            placed = rr.Transform3D(translation=pose.translation, mat3x3=pose.rotation.as_matrix())
            self._stream.log(f"world/head/{link}", placed)

    def show_map(self, objects: list[Shown], room: str, path: Array) -> None:
        log, before = self._stream.log, self._objects
        self._objects = {shown.id: shown for shown in objects}
        for lost in before.keys() - self._objects.keys():
            log(f"world/objects/{lost}", rr.Clear(recursive=True))
        for shown in objects:
            if not shown.looks_like(before.get(shown.id)):
                self._show_object(shown)
        log("world/room", _name(room, ROOM_NAME_AT, (255, 255, 255)))
        log("world/search/path", rr.LineStrips3D([path], colors=(*_GAZE, 70), radii=0.0006))
        log("world/search/stops", rr.Points3D(path, colors=(*_GAZE, 160), radii=0.004))

    def show_picture(self, title: str, image: Image) -> None:
        thumbnail = cv2.resize(image, (160, 120), interpolation=cv2.INTER_AREA)
        last = self._thumbnails.get(title)
        if last is None or cv2.absdiff(last, thumbnail).max() > _UNCHANGED:
            self._thumbnails[title] = thumbnail
            self._stream.log(_entity(title), rr.Image(image, "BGR").compress(jpeg_quality=85))

    def _show_object(self, shown: Shown) -> None:
        log, entity, colour = self._stream.log, f"world/objects/{shown.id}", shown.colour[::-1]
        kept = slice(0 if shown.gone else None)
        cloud = rr.Points3D(
            shown.points[kept], colors=shown.colours[kept, ::-1], radii=0.6 * shown.spacing()
        )
        hull = rr.Mesh3D(vertex_positions=shown.hull.reshape(-1, 3), albedo_factor=(*colour, 20))
        log(f"{entity}/cloud", cloud)
        log(f"{entity}/hull", hull)
        log(f"{entity}/name", _name(shown.caption, shown.name_at, colour))


def _name(text: str, position: Array, colour: tuple[int, ...]) -> rr.Points3D:
    return rr.Points3D(position, radii=0.0, labels=text, show_labels=bool(text), colors=colour)


def _solid(solid: Solid) -> rr.Boxes3D | rr.Cylinders3D:
    centre, turn = solid.origin.translation, solid.origin.rotation.as_quat()
    colour = (solid.rgba * 255).astype(np.uint8)
    shared: dict[str, Any] = {
        "centers": [centre],
        "quaternions": [turn],
        "colors": [colour],
        "fill_mode": "solid",
    }
    if solid.round:
        return rr.Cylinders3D(lengths=solid.size[2], radii=solid.size[0] / 2, **shared)
    return rr.Boxes3D(sizes=[solid.size], **shared)


def _entity(title: str) -> str:
    return "pictures/" + title.lower().replace(" ", "_")


def _layout(pictures: list[str]) -> rrb.Blueprint:
    world = rrb.Spatial3DView(
        name="Object map",
        origin="world",
        background=(24, 26, 30),
        line_grid=rrb.LineGrid3D(spacing=0.25, plane=rr.components.Plane3D.XY.with_distance(-0.4)),
        eye_controls=rrb.EyeControls3D(position=(-0.4, 0.28, 0.78), look_target=(0.5, -0.18, -0.1)),
    )
    views = [rrb.Spatial2DView(name=title, origin=_entity(title)) for title in pictures]
    columns = rrb.Horizontal(world, rrb.Vertical(*views), column_shares=[3, 1])
    return rrb.Blueprint(columns, collapse_panels=True)
