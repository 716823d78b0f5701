"""Pictures of scanned objects in real rooms."""

import os
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from benchmarks.recognition.changes import before, view_of
from eddie_vision.arrays import Image

_SIZE = 256
_SCENE = """
<mujoco>
  <visual><quality offsamples="0"/><global fovy="20"/><headlight ambient=".45 .45 .45"/></visual>
  <asset>
    <texture name="t" type="2d" file="{0}/texture_map.png"/>
    <material name="m" texture="t" specular="0.1"/><mesh name="o" file="{0}/textured.obj"/>
  </asset>
  <worldbody>
    <light directional="true" diffuse=".35 .35 .35" castshadow="false"/>
    <geom type="mesh" mesh="o" material="m" contype="0" conaffinity="0"/>
  </worldbody>
</mujoco>"""


def pictures(
    scan: Path, elevations_deg: list[float], rooms: list[Image], random: np.random.Generator
) -> Iterator[Image]:
    """One picture from each elevation; the side, distance, light and room are random."""
    os.environ.setdefault("MUJOCO_GL", "egl")
    import mujoco

    model = mujoco.MjModel.from_xml_string(_SCENE.format(scan.resolve()))
    state, camera = mujoco.MjData(model), mujoco.MjvCamera()
    with mujoco.Renderer(model, _SIZE, _SIZE) as renderer:
        for elevation in elevations_deg:
            model.light_dir[0] = [*random.normal(0, 1, 2), -1]
            mujoco.mj_forward(model, state)
            camera.lookat = state.geom_xpos[0]
            camera.distance = model.geom_size[0].max() * random.uniform(7.5, 11)
            camera.azimuth, camera.elevation = random.uniform(0, 360), -elevation
            renderer.update_scene(state, camera)
            image = cv2.cvtColor(renderer.render(), cv2.COLOR_RGB2BGR)
            room = rooms[random.integers(len(rooms))]
            behind = view_of(room, random.uniform(0, 7), -np.radians(elevation) / 2, 60, _SIZE)
            yield before(image, image.any(axis=2), behind)
