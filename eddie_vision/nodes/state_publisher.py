"""The head's URDF on `robot_description`, and its frames on /tf and /tf_static."""

from eddie_msgs.msg import HeadModel
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from eddie_vision.display.description import Description, Joint
from eddie_vision.gaze.rig import NO_SKEW, Gaze
from eddie_vision.nodes.display_feed import Cameras
from eddie_vision.nodes.display_messages import transform_msg
from eddie_vision.nodes.health import Health
from eddie_vision.nodes.joint_history import MODEL_TOPIC, gaze_in
from eddie_vision.nodes.node_options import declare_frame_prefix, declare_joints, declare_pan_tilt
from eddie_vision.nodes.parameters import declare
from eddie_vision.nodes.runtime import LATCHED


class StatePublisher(Node):
    def __init__(self) -> None:
        super().__init__("state_publisher")
        self._prefix = declare_frame_prefix(self)
        self._baseline = declare(
            self, "baseline", 0.0, "Metres between the cameras; 0 asks them", between=(0, 10)
        )
        self._moves, self._names = declare_pan_tilt(self), declare_joints(self)
        self._skew = NO_SKEW
        self._urdf = self.create_publisher(String, "robot_description", LATCHED)
        self._static = self.create_publisher(TFMessage, "/tf_static", LATCHED)
        self._moving = self.create_publisher(TFMessage, "/tf", 100)
        self._cameras = None if self._baseline else Cameras(self, self._describe)
        self._describe()
        self.create_subscription(HeadModel, MODEL_TOPIC, self._on_model, LATCHED)
        health = Health(self)
        if self._moves:
            health.subscribe(JointState, "joint_states", self._on_joints, qos_profile_sensor_data)

    def _describe(self) -> None:
        baseline = self._cameras.baseline if self._cameras else self._baseline
        description = Description(baseline, self._skew, self._prefix)
        fixed = [joint for joint in description.joints if joint.axis is None or not self._moves]
        self._joints = [joint for joint in description.joints if joint.axis is not None]
        self._urdf.publish(String(data=description.urdf))
        self._static.publish(_transforms(fixed, Gaze(), self.get_clock().now().to_msg()))

    def _on_model(self, model: HeadModel) -> None:
        x, y, z = map(float, model.skew)
        self._skew = (x, y, z)
        self._describe()

    def _on_joints(self, state: JointState) -> None:
        if (gaze := gaze_in(state, self._names)) and self._moving.get_subscription_count():
            self._moving.publish(_transforms(self._joints, gaze, state.header.stamp))


def _transforms(joints: list[Joint], gaze: Gaze, stamp: object) -> TFMessage:
    return TFMessage(
        transforms=[transform_msg(j.parent, j.child, j.pose(gaze), stamp) for j in joints]
    )


NODE = StatePublisher
