"""The agent's body, each part a client of the node that does the work."""

import threading
from collections.abc import Collection, Sequence

from eddie_msgs.action import Acquire, Calibrate, Turn
from eddie_msgs.msg import HeadModel
from eddie_msgs.srv import Attend, Capture, Edit, Recognize, Teach, UpdateMap
from rclpy.node import Node
from std_msgs.msg import Empty

from eddie_vision.agent.body import Body
from eddie_vision.arrays import Image
from eddie_vision.attention.regions import Glance, Region
from eddie_vision.gaze.rig import Gaze, Limits
from eddie_vision.learning.answer import Answer
from eddie_vision.learning.recognizer import View
from eddie_vision.memory.map_entry import Entry
from eddie_vision.memory.object_map import Observation
from eddie_vision.nodes import map_messages
from eddie_vision.nodes.answer_messages import answer_from_msg, view_msgs
from eddie_vision.nodes.calls import Action, Service
from eddie_vision.nodes.image_messages import from_image_msg
from eddie_vision.nodes.joint_history import MODEL_TOPIC
from eddie_vision.nodes.runtime import LATCHED


def remote_body(node: Node, stop: threading.Event) -> Body:
    attend = Service(node, Attend, "saliency/attend")
    halts = node.create_publisher(Empty, "ptu/halt", 10)

    def glance(inhibit: bool) -> Glance:
        m = attend(inhibit=inhibit).regions
        regions = [map_messages.region_from_msg(region) for region in m.regions]
        field = (m.field_width, m.field_height)
        return Glance(Gaze(m.pan, m.tilt), field, regions, list(m.present), list(m.absent))

    objects, places = _Memory(node, "objects"), _Memory(node, "location")
    return Body(
        _Eyes(node, stop), glance, objects, places, _Map(node), lambda: halts.publish(Empty())
    )


class _Eyes:
    def __init__(self, node: Node, stop: threading.Event) -> None:
        self._clock = node.get_clock()
        self._acquire = Action(node, Acquire, "gaze/acquire", stop)
        self._turn = Action(node, Turn, "gaze/turn", stop)
        self._calibrate = Action(node, Calibrate, "gaze/calibrate", stop, timeout=90)
        self._capture = Service(node, Capture, "stereo/capture")
        self._calibrated = threading.Event()
        node.create_subscription(HeadModel, MODEL_TOPIC, lambda _: self._calibrated.set(), LATCHED)

    def limits(self) -> Limits:
        result = self._turn(relative=True)
        ends = zip(result.pan_limits.tolist(), result.tilt_limits.tolist(), strict=True)
        return Limits(*(Gaze(*end) for end in ends))

    def calibrated(self) -> bool:
        return self._calibrated.is_set()

    def calibrate(self) -> float:
        return self._calibrate().residual

    def turn(self, gaze: Gaze, relative: bool = False, set_off: bool = False) -> Gaze:
        pan, tilt = map(float, gaze)
        result = self._turn(pan=pan, tilt=tilt, relative=relative, set_off=set_off)
        return Gaze(result.pan, result.tilt)

    def glimpse(self) -> Image:
        return from_image_msg(self._capture(after=self._clock.now().to_msg()).view.left)

    def acquire(self, region: Region, pairs: int = 1, taken: int = 0) -> Observation | None:
        result = self._acquire(region=map_messages.region_msg(region), pairs=pairs, taken=taken)
        return map_messages.observation_from_msg(result.observation) if result.found else None


class _Names:
    """Over an Edit service."""

    def __init__(self, node: Node, service: str) -> None:
        self._edit = Service(node, Edit, service)

    def labels(self) -> list[str]:
        return list(self._edit(operation=Edit.Request.LIST).labels)

    def relabel(self, number: int, label: str) -> None:
        self._edit(operation=Edit.Request.RELABEL, id=number, new_label=label)

    def rename(self, label: str, new_label: str | None) -> None:
        operation = Edit.Request.FORGET if new_label is None else Edit.Request.RENAME
        self._edit(operation=operation, label=label, new_label=new_label or "")


class _Memory(_Names):
    def __init__(self, node: Node, prefix: str) -> None:
        super().__init__(node, f"{prefix}/edit")
        self._recognize = Service(node, Recognize, f"{prefix}/recognize")
        self._teach = Service(node, Teach, f"{prefix}/teach")

    def recognize(self, views: Sequence[View]) -> Answer:
        return answer_from_msg(self._recognize(views=view_msgs(views)).answer)

    def teach(self, label: str, views: Sequence[View]) -> int:
        return self._teach(label=label, views=view_msgs(views)).lesson


class _Map(_Names):
    def __init__(self, node: Node) -> None:
        super().__init__(node, "object_map/edit")
        self._rooms = _Names(node, "object_map/room")
        self._update = Service(node, UpdateMap, "object_map/update")

    def room(self) -> str:
        return self._rooms.labels()[0]

    def enter(self, room: str) -> None:
        self._rooms.relabel(0, room)

    def rename_room(self, room: str, new_room: str | None) -> None:
        self._rooms.rename(room, new_room)

    def entries(self) -> list[Entry]:
        return [map_messages.entry_from_msg(entry) for entry in self._update().map.objects]

    def add(self, observation: Observation, identity: str, confidence: float) -> int:
        seen = map_messages.observation_msg(Observation(observation.views[:1], observation.shape))
        return self._update(observation=[seen], identity=identity, confidence=confidence).id

    def review(
        self, present: Collection[int], absent: Collection[int], complete: bool = False
    ) -> None:
        if present or absent or complete:
            self._update(present=present, absent=absent, complete=complete)
