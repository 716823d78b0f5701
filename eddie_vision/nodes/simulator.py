"""Stands in for the hardware: a camera node that renders, and a PTU on a pseudo-terminal."""

from contextlib import ExitStack
from pathlib import Path

import numpy as np
from eddie_msgs.srv import Stage

from eddie_vision.devices.camera import CameraSource
from eddie_vision.errors import EddieError
from eddie_vision.gaze.rig import Gaze
from eddie_vision.nodes.camera import Camera
from eddie_vision.nodes.parameters import declare
from eddie_vision.nodes.runtime import serve
from eddie_vision.sim.builtin import builtin_scene
from eddie_vision.sim.cameras import SimulatedCameras
from eddie_vision.sim.ptu_emulator import PtuEmulator
from eddie_vision.sim.scene import read_scene
from eddie_vision.sim.world import World


class Simulator(Camera):
    def __init__(self) -> None:
        self._hardware = ExitStack()
        super().__init__("simulator")
        serve(self, Stage, "sim/stage", self._stage)

    def create_source(self) -> CameraSource:
        scene = declare(self, "scene", "", "A scene file; empty for the built-in scene")
        port = declare(self, "port", "", "Where to link the PTU's terminal; empty for a fixed head")
        x, y, z = (
            np.radians(
                declare(self, f"skew_{axis}", 0.0, f"The cameras' error about {axis}, in degrees")
            )
            for axis in "xyz"
        )
        gaze = self._hardware.enter_context(PtuEmulator(Path(port))).gaze if port else Gaze
        self._world = World(
            read_scene(Path(scene).expanduser()) if scene else builtin_scene(), (x, y, z)
        )
        return SimulatedCameras(self._world, gaze)

    def destroy_node(self) -> None:
        super().destroy_node()
        self._hardware.close()

    def _stage(self, request: Stage.Request, _: Stage.Response) -> None:
        if request.stage == request.SCENE:
            self._world.show_scene()
        elif request.stage == request.BARE:
            self._world.show_room(request.name)
        elif request.stage == request.SHOW:
            self._world.show_object(request.name, request.pose)
        else:
            raise EddieError(f"the stage must be scene, bare or show, not {request.stage!r}")


NODE = Simulator
