"""What the simulator shows, and the scene file that describes it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from eddie_vision.arrays import Image
from eddie_vision.datasets.images import read_image
from eddie_vision.errors import EddieError
from eddie_vision.names import check_name
from eddie_vision.sim.meshes import Mesh, read_mesh

MAX_OBJECTS = 100
MAX_FILE_SIZE = 100_000
ROOM_RADIUS = 4.0  # metres from the head to the sphere that wears the panorama


@dataclass(frozen=True, eq=False)
class Prop:
    name: str
    mesh: Mesh
    position: tuple[float, float, float]  # of its bounding box's centre, in the head's base frame
    yaw: float = 0.0  # rad
    taught: bool = True


@dataclass(frozen=True)
class Light:
    gain: tuple[float, float, float] = (1.0, 1.0, 1.0)  # on blue, green and red
    azimuth: float = 2.6  # rad; where the lamp that shades the objects stands


@dataclass(frozen=True, eq=False)
class Scene:
    room: str
    rooms: dict[str, Image]  # an equirectangular panorama for `room`, and for any others
    props: list[Prop]
    light: Light = field(default_factory=Light)  # while searching; teaching has the default

    @property
    def taught(self) -> list[str]:
        return list(dict.fromkeys(prop.name for prop in self.props if prop.taught))


def read_scene(path: Path) -> Scene:
    if not path.is_file():
        raise EddieError(f"{path}: no such scene file")
    if path.stat().st_size > MAX_FILE_SIZE:
        raise EddieError(f"{path}: a scene file has at most {MAX_FILE_SIZE} bytes")
    try:
        # The base loader leaves every value as text, so an object may be called `no` or `007`.
        return _scene(yaml.load(path.read_bytes(), yaml.BaseLoader), path.parent)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise EddieError(f"{path}{line}: {error.problem}") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise EddieError(f"{path}: not YAML in UTF-8") from error
    except EddieError as error:
        raise EddieError(f"{path}: {error}") from error


def _scene(document: Any, folder: Path) -> Scene:
    _check_keys(document, "the scene", ("room", "panorama"), ("objects",))
    entries = document.get("objects") or []
    if not isinstance(entries, list) or len(entries) > MAX_OBJECTS:
        raise EddieError(f"objects must be a list of at most {MAX_OBJECTS}")
    room = check_name(_text(document, "room"))
    panorama = read_image(folder / Path(_text(document, "panorama")).expanduser())
    props = []
    for number, entry in enumerate(entries, 1):
        try:
            props.append(_prop(entry, folder))
        except EddieError as error:
            raise EddieError(f"object {number}: {error}") from error
    return Scene(room, {room: panorama}, props)


def _prop(entry: Any, folder: Path) -> Prop:
    _check_keys(entry, "an object", ("name", "mesh", "position"), ("yaw_deg", "taught"))
    position = entry["position"]
    if not isinstance(position, list) or len(position) != 3:
        raise EddieError("position must be [x, y, z] in metres")
    x, y, z = (_number(value, "position") for value in position)
    if np.linalg.norm([x, y, z]) >= ROOM_RADIUS:
        raise EddieError(f"position is in metres, and must be within {ROOM_RADIUS:g} of the head")
    taught = yaml.SafeLoader.bool_values.get(_text(entry, "taught", "true").lower())
    if taught is None:
        raise EddieError(f"taught must be true or false, not {entry['taught']!r}")
    yaw = float(np.radians(_number(_text(entry, "yaw_deg", "0"), "yaw_deg")))
    mesh = read_mesh(folder / Path(_text(entry, "mesh")).expanduser())
    return Prop(check_name(_text(entry, "name")), mesh, (x, y, z), yaw, taught)


def _check_keys(item: Any, what: str, needed: tuple[str, ...], optional: tuple[str, ...]) -> None:
    keys = ", ".join(needed + optional)
    if not isinstance(item, dict):
        raise EddieError(f"{what} must be a mapping of {keys}")
    for key in item:
        if key not in needed + optional:
            raise EddieError(f"{key!r} is not one of {keys}")
    for key in needed:
        if key not in item:
            raise EddieError(f"{what} lacks {key}")


def _text(item: dict[str, Any], key: str, default: str = "") -> str:
    value = item.get(key, default)
    if not isinstance(value, str):
        raise EddieError(f"{key} must be one value, not a list or a mapping")
    return value


def _number(text: Any, key: str) -> float:
    try:
        return float(np.asarray_chkfinite(float(text)))
    except (TypeError, ValueError):
        shown = repr(text) if isinstance(text, str) else "a list or a mapping"
        raise EddieError(f"{key} needs a number, not {shown}") from None
