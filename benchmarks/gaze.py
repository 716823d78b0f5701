"""Saccade and range errors on a head whose cameras sit askew: `python -m benchmarks.gaze`."""

import sys
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from benchmarks.scenes import random_scene
from eddie_vision.attention.attend import attend
from eddie_vision.gaze.acquisition import Acquirer
from eddie_vision.gaze.rig import HEAD_CENTRE, Eye, Gaze, Skew
from eddie_vision.memory.store import Store
from eddie_vision.sim.direct import DirectRig
from eddie_vision.sim.scene import Prop
from eddie_vision.sim.world import Stage, World

SKEW = np.radians(3)
OFF_CENTRE = np.radians([20, 14])  # the most that a target is from the gaze, before its saccade


def trials(seed: int, preset: str, calibrated: bool, askew: bool) -> list[list[float]]:
    """For each object alone at 1 m: degrees off after a saccade, and two relative range errors."""
    random, scene, errors = np.random.default_rng(seed), random_scene(seed), []
    axis = random.normal(size=3)
    x, y, z = askew * SKEW * axis / np.linalg.norm(axis)
    with closing(World(scene, (x, y, z), seed)) as world, tempfile.TemporaryDirectory() as folder:
        rig = DirectRig(world)
        eyes = Acquirer(rig, rig, Store(Path(folder) / "memory"))
        if calibrated:
            eyes.calibrate()
        for prop in scene.props[:5]:
            bearing = Gaze.along(prop.position - HEAD_CENTRE)
            centre = HEAD_CENTRE + bearing.base_from_head()[:, 0]
            world.stage = Stage(scene.room, [replace(prop, position=tuple(centre))], scene.light)
            before = eyes.turn(Gaze(*(bearing + random.uniform(-1, 1, 2) * OFF_CENTRE)))
            view = eyes.model.correct(rig.peripheral())
            for region in attend(view, [], "default")[0].regions[:1]:
                linear = eyes.model.aim_linearly(region.position, before)
                after = eyes.turn(linear if preset == "paper" else eyes.model.aim(region.position))
                seen_at = view.left_eye.to_optical(region.position)
                true_eye = replace(view.left_eye, skew=(x, y, z))
                target = true_eye.base_from_optical @ seen_at + true_eye.centre
                off = _off_axis(target, true_eye, after, (x, y, z))
                if seen := eyes.acquire(region):
                    distance = np.linalg.norm(seen.shape.position - HEAD_CENTRE)
                    surface = _surface_error(seen.shape.points, world.stage.props[0])
                    errors.append([off, surface, float(abs(distance - 1))])
    return errors


def _surface_error(points: np.ndarray, prop: Prop) -> float:
    """Each point's range against the scan's nearest vertex on that bearing; the median's size."""
    scan = Rotation.from_euler("z", prop.yaw).apply(prop.mesh.vertices) + prop.position
    true, seen = (np.linalg.norm(p - HEAD_CENTRE, axis=1) for p in (scan, points))
    bearings = KDTree((scan - HEAD_CENTRE) / true[:, None])
    around = bearings.query_ball_point((points - HEAD_CENTRE) / seen[:, None], 0.004)
    ratios = [
        distance / true[near].min() for distance, near in zip(seen, around, strict=True) if near
    ]
    return float(abs(np.median(ratios) - 1)) if ratios else np.nan


def _off_axis(target: np.ndarray, eye: Eye, gaze: Gaze, skew: Skew) -> float:
    x, y, z = Eye(eye.lens, gaze, skew=skew).to_optical(target)
    return float(np.degrees(np.arctan2(np.hypot(x, y), z)))


def main(first: int = 0, scenes: int = 10) -> None:
    print("Each cell: the median, the 95th percentile and the worst.")
    print("| Saccade | Cameras | Targets | Degrees off | Range of the surface | Of the centre |")
    for preset, calibrated, askew in (
        ("default", True, False),
        ("default", True, True),
        ("default", False, True),
        ("paper", True, True),
    ):
        seeds = range(first, first + scenes)
        off, *ranges = np.transpose(
            [e for s in seeds for e in trials(s, preset, calibrated, askew)]
        )
        cameras = ("3° askew" if askew else "square") + ", not calibrated" * (not calibrated)
        angles = ", ".join(f"{value:.2f}" for value in np.percentile(off, [50, 95, 100]))
        shares = " | ".join(
            ", ".join(f"{value:.1%}" for value in np.nanpercentile(errors, [50, 95, 100]))
            for errors in ranges
        )
        print(f"| {preset} | {cameras} | {len(off)} | {angles} | {shares} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
