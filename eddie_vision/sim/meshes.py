"""Textured triangle meshes: scans from files, and boxes, cans and a room's sphere."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
import trimesh

from eddie_vision.arrays import Array, Image
from eddie_vision.errors import EddieError

MAX_FILE_SIZE = 200_000_000
MAX_EXTENT = 2.0  # metres


@dataclass(frozen=True, eq=False)
class Mesh:
    """In metres with z up, its bounding box centred on the origin."""

    vertices: Array
    faces: Array
    texture_points: Array  # for each vertex, (0, 0) being the texture's top left
    texture: Image

    @property
    def height(self) -> float:
        return float(np.ptp(self.vertices[:, 2]))

    @property
    def radius(self) -> float:
        """About the vertical axis."""
        return float(np.hypot(*self.vertices[:, :2].T).max())


@lru_cache(maxsize=32)
def read_mesh(path: Path) -> Mesh:
    """Any format that trimesh reads. A mesh without a texture gets its main colour."""
    if not path.is_file():
        raise EddieError(f"{path}: no such mesh file")
    if path.stat().st_size > MAX_FILE_SIZE:
        raise EddieError(f"{path}: a mesh has at most {MAX_FILE_SIZE // 10**6} MB")
    try:
        scan = trimesh.load_mesh(path, process=False)
        vertices = np.asarray(scan.vertices) - scan.bounds.mean(axis=0)
    except Exception as error:  # its many parsers share no error class
        raise EddieError(f"{path}: not a mesh, or damaged") from error
    if scan.extents.max() > MAX_EXTENT:
        raise EddieError(f"{path} is {scan.extents.max():.0f} long; a mesh must be in metres")
    visual: object = scan.visual
    material = getattr(visual, "material", visual)
    photo = getattr(material, "image", None) or getattr(material, "baseColorTexture", None)
    uv = getattr(visual, "uv", None)
    if photo is None or uv is None:
        colour = np.asarray(getattr(material, "main_color", (128, 128, 128)))[2::-1]
        plain = np.full((4, 4, 3), colour, np.uint8)
        return Mesh(vertices, np.asarray(scan.faces), np.zeros((len(vertices), 2)), plain)
    texture = cv2.cvtColor(np.asarray(photo.convert("RGB")), cv2.COLOR_RGB2BGR)
    return Mesh(vertices, np.asarray(scan.faces), np.asarray(uv) * (1, -1) + (0, 1), texture)


def box(size: tuple[float, float, float], photo: Image) -> Mesh:
    """A box with the photo upright on every face."""
    corners = np.array([(-1, 1), (1, 1), (-1, -1), (1, -1)])  # right and up, in reading order
    x, y, z = np.eye(3)
    sides = [(x, z), (-x, z), (y, z), (-y, z), (z, x), (-z, x)]  # outward and up
    points = [out + corners @ np.array([np.cross(up, out), up]) for out, up in sides]
    vertices = np.concatenate(points) * np.array(size) / 2
    faces = np.concatenate([_grid_faces(2, 2) + 4 * side for side in range(6)])
    return Mesh(vertices, faces, np.tile(corners * (0.5, -0.5) + 0.5, (6, 1)), photo)


def can(radius: float, height: float, photo: Image) -> Mesh:
    """A cylinder that wears the photo twice around, with plain metal ends."""
    label = np.hstack([photo, photo])
    rim = max(2, len(label) // 20)
    label = cv2.copyMakeBorder(label, rim, rim, 0, 0, cv2.BORDER_CONSTANT, value=(185, 180, 175))
    radii = np.array([0, 0.97, 1, 1, 1, 1, 0.97, 0]) * radius
    heights = np.array([1, 1, 0.99, 0.96, -0.96, -0.99, -1, -1]) * height / 2
    return _lathe(radii, heights, np.clip(0.5 - heights / height, 0.01, 0.99), label, turn=1)


def room_sphere(radius: float, panorama: Image) -> Mesh:
    """Seen from inside, with the panorama's middle straight ahead."""
    down = np.linspace(0, 1, 49)
    polar = down * np.pi
    return _lathe(radius * np.sin(polar), radius * np.cos(polar), down, panorama, turn=-1)


def _lathe(radii: Array, heights: Array, down: Array, texture: Image, turn: int) -> Mesh:
    """A surface of revolution that faces outwards for `turn` 1, and inwards for -1."""
    across = np.linspace(0, 1, 97)
    angle = turn * (across - 0.5) * 2 * np.pi
    x, y = np.outer(radii, np.cos(angle)), np.outer(radii, np.sin(angle))
    vertices = np.dstack([x, y, np.broadcast_to(heights[:, None], x.shape)]).reshape(-1, 3)
    texture_points = np.dstack(np.meshgrid(across, down)).reshape(-1, 2)
    return Mesh(vertices, _grid_faces(*x.shape), texture_points, texture)


def _grid_faces(rows: int, columns: int) -> Array:
    """Triangles that face a viewer who sees the grid in reading order."""
    first = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    return (first + np.array([0, columns, 1, 1, columns, columns + 1])).reshape(-1, 3)
