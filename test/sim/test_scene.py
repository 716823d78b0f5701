import cv2
import numpy as np
import pytest
import trimesh

from eddie_vision.errors import EddieError
from eddie_vision.sim.scene import read_scene

SCENE = """room: kitchen
panorama: room.png
objects:
  - {name: no, mesh: box.stl, position: [1, 0.2, -1e-1], yaw_deg: 90}
  - {name: 007, mesh: box.stl, position: [1, -0.5, 0], taught: False}
"""


@pytest.fixture
def write(tmp_path):
    cv2.imwrite(str(tmp_path / "room.png"), np.zeros((8, 16, 3), np.uint8))
    trimesh.creation.box((0.1, 0.2, 0.3)).apply_translation((5, 5, 5)).export(tmp_path / "box.stl")
    trimesh.creation.box((100, 200, 300)).export(tmp_path / "millimetres.stl")

    def write(text, encoding="utf-8"):
        (tmp_path / "scene.yaml").write_bytes(text.encode(encoding))
        return tmp_path / "scene.yaml"

    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_scene_reads_the_same_however_it_was_saved(write, encoding):
    scene = read_scene(write(SCENE.replace("\n", "\r\n"), encoding))
    assert [(prop.name, prop.taught) for prop in scene.props] == [("no", True), ("007", False)]
    assert (scene.props[0].position, scene.props[0].yaw) == ((1, 0.2, -0.1), np.pi / 2)
    assert np.allclose(scene.props[0].mesh.vertices.max(axis=0), (0.05, 0.1, 0.15))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("yaw_deg", "yaw", "object 1: 'yaw' is not one of"),
        ("[1, -0.5, 0]", "[1, nan, 0]", "object 2: position needs a number"),
        ("[1, -0.5, 0]", "[1,0, -0,5, 0]", r"position must be \[x, y, z\]"),
        ("[1, -0.5, 0]", "[100, -50, 0]", "in metres"),
        ("box.stl", "millimetres.stl", "must be in metres"),
        ("box.stl", "room.png", "not a mesh"),
        ("room.png", "lost.png", "lost.png"),
        ("  - {name: 007", "\t- {name: 007", "line 5"),
        ("room: kitchen\n", "", "lacks room"),
        ("objects:\n", "objects:\n" + "  - {}\n" * 101, "at most 100"),
    ],
)
def test_a_mistake_is_named(write, old, new, cause):
    with pytest.raises(EddieError, match=f"scene.yaml.*{cause}"):
        read_scene(write(SCENE.replace(old, new)))
