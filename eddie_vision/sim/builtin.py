"""The demo's scene, made from the public-domain and CC0 photos that scikit-image ships."""

import cv2
import numpy as np
from skimage import data

from eddie_vision.arrays import Array, Image
from eddie_vision.sim.meshes import box, can
from eddie_vision.sim.scene import Light, Prop, Scene

_HALF_ROOM = np.array([3.0, 3.0, 1.4])  # metres from the head to the walls and the floor


def builtin_scene() -> Scene:
    coffee, cat = _colour(data.coffee())[:, 90:490], _colour(data.chelsea())[:, 50:410]
    cereal, stranger = _colour(data.astronaut()), _colour(data.rocket())[:, 150:490]
    props = [
        Prop("coffee", box((0.12, 0.12, 0.14), coffee), (0.92, 0.33, -0.17), 0.9),
        Prop("cat food", can(0.055, 0.13, cat), (0.80, 0.02, -0.22), 1.4),
        Prop("cereal", box((0.09, 0.16, 0.2), cereal), (1.05, -0.28, -0.10), 0.2),
        Prop("stranger", can(0.05, 0.18, stranger), (0.45, -0.80, -0.15), 0.5, taught=False),
    ]
    motorcycle, _, _ = data.stereo_motorcycle()
    rooms = {
        "workshop": _room(
            _tiled(data.brick(), (95, 120, 190), 3),
            _tiled(data.gravel(), (150, 150, 150), 5),
            [motorcycle, data.coins(), data.page(), motorcycle[:, ::-1]],
        ),
        "kitchen": _room(
            _tiled(255 - data.brick().T // 3, (215, 225, 205), 4),
            _tiled(data.grass() // 3 + 140, (130, 175, 215), 4),
            [data.camera(), data.hubble_deep_field(), data.immunohistochemistry(), data.retina()],
        ),
    }
    return Scene("kitchen", rooms, props, Light((0.9, 0.97, 1.03), 3.6))


def _colour(photo: Array) -> Image:
    return cv2.cvtColor(photo, cv2.COLOR_RGB2BGR if photo.ndim == 3 else cv2.COLOR_GRAY2BGR)


def _tiled(grey: Array, tint: tuple[int, int, int], repeats: int) -> Image:
    tile = cv2.resize(grey, (192, 192), interpolation=cv2.INTER_AREA)
    sheet = np.pad(tile, (0, 192 * (repeats - 1)), mode="symmetric")
    return np.clip(sheet[..., None] / sheet.mean() * tint, 0, 255).astype(np.uint8)


def _room(wall: Image, floor: Image, pictures: list[Array]) -> Image:
    """The panorama of a box-shaped room with a framed picture on each wall."""
    size = 768
    walls = []
    for picture in pictures:
        face = cv2.resize(wall, (size, size))
        cv2.rectangle(face, (276, 140), (491, 459), (45, 50, 60), cv2.FILLED)
        face[150:450, 281:487] = cv2.resize(
            _colour(picture), (206, 300), None, 0, 0, cv2.INTER_AREA
        )
        walls.append(face)
    ceiling = np.full((size, size, 3), 228, np.uint8)
    atlas = np.hstack([*walls, cv2.resize(floor, (size, size)), ceiling])

    azimuth = np.linspace(np.pi, -np.pi, 2048, dtype=np.float32)
    elevation = np.linspace(np.pi / 2, -np.pi / 2, 1024, dtype=np.float32)[:, None]
    level = np.cos(elevation)
    rays = np.broadcast_arrays(level * np.cos(azimuth), level * np.sin(azimuth), np.sin(elevation))
    scaled = np.array(rays) / _HALF_ROOM[:, None, None].astype(np.float32)
    x, y, z = scaled / np.abs(scaled).max(axis=0)
    hits = [x == 1, y == 1, x == -1, y == -1, z == -1, z == 1]
    across = (np.select(hits, [-y, x, y, -x, x, x]) + 1) / 2 * (size - 1)
    down = (np.where(np.abs(z) == 1, y, -z) + 1) / 2 * (size - 1)
    columns = (across + np.argmax(hits, axis=0) * size).astype(np.float32)
    return cv2.remap(atlas, columns, down.astype(np.float32), cv2.INTER_LINEAR)
