"""Draws what a stereo head sees, with MuJoCo on software GL."""

import os
from collections.abc import Sequence

import cv2
import numpy as np

os.environ.setdefault("MUJOCO_GL", "egl")  # needs no display; read as MuJoCo is imported

import mujoco

from eddie_vision.arrays import Image
from eddie_vision.errors import EddieError
from eddie_vision.gaze.rig import EYE_HEIGHT, NO_SKEW, TILT_AXIS_HEIGHT, Gaze, Lens, Skew
from eddie_vision.sim.meshes import Mesh, room_sphere
from eddie_vision.sim.scene import ROOM_RADIUS, Light, Prop, Scene

LENS = Lens.from_field_of_view(1280, 960, float(np.radians(60)))
BASELINE = 0.12

_SUPPORT_MARGIN = 0.035  # metres by which a stand's top is wider than its object, all round
_SUPPORT_THICKNESS = 0.012
_SHOWN, _HIDDEN = 0, 5  # MuJoCo's geom groups; it draws the first three


class Renderer:
    """Holds every room and mesh of a scene; `arrange` chooses what stands where.

    Use it from the thread that made it, which owns the GL context.
    """

    def __init__(self, scene: Scene, skew: Skew = NO_SKEW, lens: Lens = LENS) -> None:
        spec = mujoco.MjSpec()
        spec.visual.global_.offwidth, spec.visual.global_.offheight = lens.width, lens.height
        spec.visual.quality.offsamples = 0
        spec.stat.extent = 1.0
        spec.visual.map.znear, spec.visual.map.zfar = 0.05, 3 * ROOM_RADIUS
        spec.visual.headlight.ambient, spec.visual.headlight.diffuse = [0.55] * 3, [0.15] * 3
        spec.visual.headlight.specular = [0.0] * 3
        spec.worldbody.add_light(
            type=mujoco.mjtLightType.mjLIGHT_DIRECTIONAL, diffuse=[0.45] * 3, castshadow=False
        )
        _add_head(spec, lens, skew)
        self._rooms = list(scene.rooms)
        for number, panorama in enumerate(scene.rooms.values()):
            sphere = room_sphere(ROOM_RADIUS, panorama)
            _add_mesh(spec, spec.worldbody, f"room{number}", sphere, emission=1.0)
        self._meshes = [prop.mesh for prop in scene.props]
        for number, mesh in enumerate(self._meshes):
            body = spec.worldbody.add_body(name=f"prop{number}", mocap=True)
            _add_mesh(spec, body, f"prop{number}", mesh)
            _add_support(body, mesh)
        self._model = spec.compile()
        self._data = mujoco.MjData(self._model)
        try:
            self._gl = mujoco.Renderer(self._model, lens.height, lens.width)
        except (RuntimeError, ImportError, mujoco.FatalError) as error:
            raise EddieError(f"no OpenGL ({error}); install libegl1 and libgl1-mesa-dri") from error
        self._lens = lens
        self.arrange(scene.room, scene.props, scene.light)

    def arrange(self, room: str, props: Sequence[Prop], light: Light) -> None:
        model = self._model
        model.geom_group[:] = _HIDDEN
        model.geom(f"room{self._rooms.index(room)}").group = _SHOWN
        model.light_dir[0] = (-np.cos(light.azimuth), -np.sin(light.azimuth), -1.0)
        self._gain = np.eye(3)[::-1] * np.array(light.gain)[:, None]  # and RGB to BGR
        free = dict(enumerate(self._meshes))
        for prop in props:
            number = next(number for number, mesh in free.items() if mesh is prop.mesh)
            del free[number]
            body = model.body(f"prop{number}")
            self._data.mocap_pos[body.mocapid[0]] = prop.position
            self._data.mocap_quat[body.mocapid[0]] = _quaternion((0.0, 0.0, prop.yaw))
            model.geom_group[model.geom_bodyid == body.id] = _SHOWN

    def render(self, gaze: Gaze) -> tuple[Image, Image]:
        """The left and right images, softened as by a lens and free of noise."""
        self._data.qpos[:] = gaze.pan, gaze.tilt
        mujoco.mj_kinematics(self._model, self._data)
        mujoco.mj_comPos(self._model, self._data)
        mujoco.mj_camlight(self._model, self._data)
        arranged = self._model.geom_group.copy()
        self._hide_unseen(gaze)
        left, right = self._draw("left"), self._draw("right")
        self._model.geom_group[:] = arranged
        return left, right

    def close(self) -> None:
        self._gl.close()

    def _hide_unseen(self, gaze: Gaze) -> None:
        """MuJoCo would transform every triangle, in view or not."""
        offsets = self._data.geom_xpos - self._data.body("cameras").xpos
        distance = np.maximum(np.linalg.norm(offsets, axis=1), 1e-6)
        ahead = self._data.body("cameras").xmat[::3]
        off_axis = np.arccos(np.clip(offsets @ ahead / distance, -1, 1))
        reach = (self._model.geom_rbound + BASELINE) / distance
        corner = np.arctan(np.hypot(self._lens.width, self._lens.height) / 2 / self._lens.focal)
        unseen = (reach < 1) & (off_axis - np.arcsin(np.minimum(reach, 1)) > corner)
        self._model.geom_group[unseen] = _HIDDEN

    def _draw(self, camera: str) -> Image:
        self._gl.update_scene(self._data, camera)
        return cv2.GaussianBlur(cv2.transform(self._gl.render(), self._gain), (3, 3), 0.6)


def _add_head(spec: mujoco.MjSpec, lens: Lens, skew: Skew) -> None:
    """A chain of joints, so that the truth does not share its mathematics with `gaze.rig`."""
    parent = spec.worldbody
    for axis, height in (((0, 0, 1), 0.0), ((0, -1, 0), TILT_AXIS_HEIGHT)):
        parent = parent.add_body(
            pos=(0, 0, height), mass=1.0, inertia=(1, 1, 1), ipos=(0, 0, 0), explicitinertial=True
        )
        parent.add_joint(axis=axis)
    cameras = parent.add_body(name="cameras", pos=(0, 0, EYE_HEIGHT), quat=_quaternion(skew))
    for name, side in (("left", 1), ("right", -1)):
        cameras.add_camera(
            name=name,
            pos=(0, side * BASELINE / 2, 0),
            quat=(0.5, 0.5, -0.5, -0.5),  # a MuJoCo camera looks along -z with y up
            fovy=np.degrees(lens.field[1]),
        )


def _add_mesh(
    spec: mujoco.MjSpec, body: mujoco.MjsBody, name: str, mesh: Mesh, emission: float = 0.0
) -> None:
    height, width = mesh.texture.shape[:2]
    texture = spec.add_texture(
        name=name, type=mujoco.mjtTexture.mjTEXTURE_2D, width=width, height=height, nchannel=3
    )
    texture.data = cv2.cvtColor(mesh.texture, cv2.COLOR_BGR2RGB).tobytes()
    material = spec.add_material(name=name, emission=emission, specular=0.0 if emission else 0.2)
    material.textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = name
    spec.add_mesh(
        name=name,
        uservert=mesh.vertices.ravel(),
        userface=mesh.faces.ravel(),
        usertexcoord=mesh.texture_points.ravel(),
        inertia=mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL,
    )
    kind = mujoco.mjtGeom.mjGEOM_MESH
    body.add_geom(name=name, type=kind, meshname=name, material=name, contype=0, conaffinity=0)


def _add_support(body: mujoco.MjsBody, mesh: Mesh) -> None:
    """A round top on one thin leg."""
    top = (mesh.radius + _SUPPORT_MARGIN, _SUPPORT_THICKNESS / 2, (0.62, 0.5, 0.38, 1))
    leg = (0.008, 0.75, (0.3, 0.3, 0.32, 1))
    for radius, half_height, colour in (top, leg):
        body.add_geom(
            type=mujoco.mjtGeom.mjGEOM_CYLINDER,
            size=(radius, half_height, 0),
            pos=(0, 0, -mesh.height / 2 - half_height - 0.0005 * (half_height > 0.1)),
            rgba=colour,
            contype=0,
            conaffinity=0,
        )


def _quaternion(rotation: tuple[float, float, float]) -> list[float]:
    angle = np.linalg.norm(rotation)
    return [np.cos(angle / 2), *(np.array(rotation) * np.sinc(angle / 2 / np.pi) / 2)]
