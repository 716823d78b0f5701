"""Moves the gaze: the actions `gaze/acquire`, `gaze/turn` and `gaze/calibrate`."""

import threading
from collections.abc import Callable
from typing import Any

from eddie_msgs.action import Acquire, Calibrate, Turn
from eddie_msgs.msg import HeadModel
from rclpy.node import Node

from eddie_vision.errors import InterruptedWorkError
from eddie_vision.gaze.acquisition import Acquirer
from eddie_vision.gaze.rig import Gaze
from eddie_vision.nodes.camera_client import CameraClient
from eddie_vision.nodes.head_client import HeadClient
from eddie_vision.nodes.health import Health
from eddie_vision.nodes.joint_history import MODEL_TOPIC, JointHistory
from eddie_vision.nodes.learner import open_store
from eddie_vision.nodes.map_messages import observation_msg, region_from_msg
from eddie_vision.nodes.node_options import base_header, declare_preset
from eddie_vision.nodes.runtime import LATCHED, serve_action


class TargetAcquisition(Node):
    def __init__(self) -> None:
        super().__init__("target_acquisition")
        health = Health(self)
        history = JointHistory(self, health)
        self._goal: Any = None
        self._one_goal = threading.Lock()
        head = HeadClient(self, history, lambda: self._goal.is_cancel_requested)
        cameras = CameraClient(self, history)
        self._acquirer = Acquirer(head, cameras, open_store(self), declare_preset(self))
        self._header = base_header(self)
        self._models = self.create_publisher(HeadModel, MODEL_TOPIC, LATCHED)
        self._publish_model()
        serve_action(self, Acquire, "gaze/acquire", self._in_turn(self._acquire))
        serve_action(self, Turn, "gaze/turn", self._in_turn(self._turn))
        serve_action(self, Calibrate, "gaze/calibrate", self._in_turn(self._calibrate))

    def _in_turn(self, fill: Callable[[Any, Any], None]) -> Callable[[Any, Any], None]:
        def run(goal: Any, result: Any) -> None:
            with self._one_goal:
                if goal.is_cancel_requested:
                    raise InterruptedWorkError("stopped")
                self._goal = goal
                fill(goal, result)

        return run

    def _acquire(self, goal: Any, result: Acquire.Result) -> None:
        request = goal.request
        seen = self._acquirer.acquire(
            region_from_msg(request.region),
            request.pairs,
            request.taken,
            lambda captured: goal.publish_feedback(Acquire.Feedback(captured=captured)),
        )
        if seen:
            result.found, result.observation = True, observation_msg(seen)
            result.observation.header = self._header()

    def _turn(self, goal: Any, result: Turn.Result) -> None:
        request = goal.request
        result.pan, result.tilt = self._acquirer.turn(
            Gaze(request.pan, request.tilt), request.relative, request.set_off
        )
        result.pan_limits, result.tilt_limits = zip(*self._acquirer.limits(), strict=True)

    def _calibrate(self, _: Any, result: Calibrate.Result) -> None:
        result.residual = self._acquirer.calibrate()
        self._publish_model()

    def _publish_model(self) -> None:
        if self._acquirer.calibrated():
            model = self._acquirer.model
            self._models.publish(HeadModel(skew=model.skew, zoom=model.zoom))


NODE = TargetAcquisition
