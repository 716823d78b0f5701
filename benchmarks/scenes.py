"""Seeded scenes of scanned objects in real panoramas."""

import numpy as np

from benchmarks import DATA
from eddie_vision.datasets.images import list_images, read_image
from eddie_vision.gaze.rig import HEAD_CENTRE, Gaze
from eddie_vision.sim.meshes import read_mesh
from eddie_vision.sim.scene import Light, Prop, Scene

_FLAT = 0.065  # metres; the stand would hide a lower object from a head beneath it


def random_scene(seed: int, objects: int = 10, taught: int = 7) -> Scene:
    """Objects over the head's range, 0.7 to 1.4 m away. The last stands partly behind the first."""
    random = np.random.default_rng(seed)
    scans = sorted((DATA / "scenes/ycb").glob("*/textured.obj"))
    panoramas = list_images(DATA / "scenes/panoramas")
    is_taught = random.permutation(objects) < taught
    props: list[Prop] = []
    for number, index in enumerate(random.permutation(len(scans))[:objects]):
        mesh = read_mesh(scans[index])
        while True:
            pan, tilt = np.radians(random.uniform([-150, -38], [150, 18]))
            distance = random.uniform(0.7, 1.4) if props else random.uniform(0.7, 0.9)
            behind = number == objects - 1
            if behind:
                front = np.array(props[0].position) - HEAD_CENTRE
                distance = float(np.linalg.norm(front)) + 0.35
                step = props[0].mesh.radius / np.linalg.norm(front) + 0.3 * mesh.radius / distance
                pan, tilt = np.add(Gaze.along(front), (step * random.choice([-1, 1]), 0.0))
            ray = Gaze(pan, tilt).base_from_head()[:, 0]
            clear = behind or all(_angle(ray, prop) > np.radians(17) for prop in props)
            if clear and (tilt < -0.1 or (props and mesh.height > _FLAT) or behind):
                break
        name = scans[index].parent.name.replace("_", " ")
        x, y, z = HEAD_CENTRE + distance * ray
        props.append(Prop(name, mesh, (x, y, z), random.uniform(0, 2 * np.pi), is_taught[number]))
    blue, green, red = random.uniform(0.7, 1.15) * random.uniform(0.88, 1.12, 3)
    light = Light((blue, green, red), random.uniform(0, 2 * np.pi))
    return Scene("room", {"room": read_image(panoramas[seed % len(panoramas)])}, props, light)


def _angle(ray: np.ndarray, prop: Prop) -> float:
    other = np.array(prop.position) - HEAD_CENTRE
    return float(np.arccos(np.clip(ray @ other / np.linalg.norm(other), -1, 1)))
