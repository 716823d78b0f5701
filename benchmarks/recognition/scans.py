"""Pictures of scanned objects in real rooms."""

import os
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from benchmarks.recognition.changes import before, view_of
from eddie_vision.arrays import Array, Image

_SIZE = 256
_SCENE = """
<mujoco>
  <visual><quality offsamples="0"/><global fovy="20"/><headlight ambient=".45 .45 .45"/></visual>
  <asset>
    <texture name="t" type="2d" file="{0}/texture_map.png"/>
    <material name="m" texture="t" specular="0.1" rgba="{2} 1"/>
    <mesh name="o" file="{0}/textured.obj" scale="{1}"/>
  </asset>
  <worldbody>
    <light directional="true" diffuse=".35 .35 .35" castshadow="false"/>
    <geom type="mesh" mesh="o" material="m" contype="0" conaffinity="0"/>
  </worldbody>
</mujoco>"""


def pictures(
    scan: Path,
    elevations_deg: list[float],
    rooms: list[Image],
    random: np.random.Generator,
    *,
    look_alike: bool = False,
) -> Iterator[Image]:
    """`cut_outs`, each before a random room."""
    alone = cut_outs(scan, elevations_deg, random, look_alike=look_alike)
    for (image, alpha), elevation in zip(alone, elevations_deg, strict=True):
        room = rooms[random.integers(len(rooms))]
        behind = view_of(room, random.uniform(0, 7), -np.radians(elevation) / 2, 60, _SIZE)
        yield before(image, alpha, behind)


def cut_outs(
    scan: Path,
    elevations_deg: list[float],
    random: np.random.Generator,
    *,
    look_alike: bool = False,
) -> Iterator[tuple[Image, Array]]:
    """A picture and a silhouette from each elevation; the side, distance and light are random.

    A look-alike has other proportions and tint, and turns in even steps in a steady light.
    """
    os.environ.setdefault("MUJOCO_GL", "egl")
    import mujoco

    apart = random.uniform(0.1, 0.22)
    scale, tint = np.exp(random.normal(0, apart, 3)), np.exp(random.normal(-0.2, apart, 3))
    shape = (" ".join(map(str, values)) if look_alike else "1 1 1" for values in (scale, tint))
    model = mujoco.MjModel.from_xml_string(_SCENE.format(scan.resolve(), *shape))
    state, camera = mujoco.MjData(model), mujoco.MjvCamera()
    with mujoco.Renderer(model, _SIZE, _SIZE) as renderer:
        for number, elevation in enumerate(elevations_deg):
            model.light_dir[0] = [*random.normal(0, 1, 2) * (not look_alike), -1]
            mujoco.mj_forward(model, state)
            camera.lookat = state.geom_xpos[0]
            camera.distance = model.geom_size[0].max() * random.uniform(7.5, 11)
            camera.azimuth = 45 * number if look_alike else random.uniform(0, 360)
            camera.elevation = -elevation
            renderer.update_scene(state, camera)
            image = cv2.cvtColor(renderer.render(), cv2.COLOR_RGB2BGR)
            yield image, image.any(axis=2).astype(np.float32)
