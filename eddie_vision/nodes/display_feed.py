"""What the displays follow: the cameras' geometry, and the map, the room and the gaze."""

from collections.abc import Callable
from functools import partial

from eddie_msgs.msg import Location, ObjectMap
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CameraInfo

from eddie_vision.devices.camera import SIDES
from eddie_vision.display.shown import SearchPath, Shown
from eddie_vision.gaze.rig import ASSUMED_BASELINE, ASSUMED_FIELD_OF_VIEW, Lens
from eddie_vision.nodes.display_messages import shown_objects
from eddie_vision.nodes.health import Health
from eddie_vision.nodes.joint_history import JointHistory
from eddie_vision.nodes.runtime import LATCHED
from eddie_vision.nodes.stereo_messages import baseline, delivered_lens

NEWEST_ONLY = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)


class Cameras:
    """The peripheral lenses and the baseline. It listens in short spells, so it idles cheaply."""

    _SPELL = 5  # left frames; a pair has sent a right one by then
    _PAUSE = 10.0  # seconds between spells, after which a new calibration is noticed

    def __init__(self, node: Node, changed: Callable[[], None] = lambda: None) -> None:
        self.lenses = dict.fromkeys(SIDES, Lens.from_field_of_view(640, 480, ASSUMED_FIELD_OF_VIEW))
        self.baseline = ASSUMED_BASELINE  # 0 with one camera
        self.metric = True  # false while the lens or the baseline is assumed
        self._node, self._changed = node, changed
        self._subscriptions: list[object] = []
        self._heard = dict.fromkeys(SIDES, 0)
        self._paired = False
        self._listen()
        node.create_timer(self._PAUSE, self._listen)

    def _listen(self) -> None:
        self._subscriptions = self._subscriptions or [
            self._node.create_subscription(
                CameraInfo,
                f"stereo/{side}/peripheral/camera_info",
                partial(self._on_info, side),
                NEWEST_ONLY,
            )
            for side in SIDES
        ]

    def _on_info(self, side: str, info: CameraInfo) -> None:
        before = (self.lenses[side], self.baseline)
        self.lenses[side] = delivered_lens(info)
        self._heard[side] += 1
        if side == "right":
            self.baseline, self._paired = baseline(info) or ASSUMED_BASELINE, True
            self.metric = baseline(info) is not None
        elif not self._paired:
            self.metric = bool(info.k[0])
        if self._heard["left"] >= self._SPELL:
            self.baseline = self.baseline if self._paired else 0.0
            self._heard = dict.fromkeys(SIDES, 0)
            while self._subscriptions:
                self._node.destroy_subscription(self._subscriptions.pop())
        if before != (self.lenses[side], self.baseline):
            self._changed()


class SceneFeed:
    """Call `changed` a few times a second, from the node's own thread."""

    def __init__(self, node: Node) -> None:
        self.history = JointHistory(node, Health(node))
        self.cameras = Cameras(node, self._touch)
        self.path = SearchPath()
        self.objects: list[Shown] = []
        self.frame = ""  # of the map
        self.room = ""
        self._touched = True
        node.create_subscription(ObjectMap, "object_map", self._on_map, LATCHED)
        node.create_subscription(Location, "location", self._on_location, LATCHED)

    def changed(self) -> bool:
        """Whether anything but the gaze is new since the last call."""
        touched, self._touched = self._touched, False
        return self.path.follow(self.history.latest()) or touched

    def _touch(self) -> None:
        self._touched = True

    def _on_map(self, message: ObjectMap) -> None:
        self.objects, self.frame = shown_objects(message), message.header.frame_id
        self._touch()

    def _on_location(self, location: Location) -> None:
        answer = location.answer  # an uncertain frame changes nothing
        room = "unknown room" if answer.status == answer.UNKNOWN else answer.label or self.room
        if room != self.room:
            self.room = room
            self._touch()
