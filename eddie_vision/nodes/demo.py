"""The demo's story, told through the same services that a user has. It sets the stage too."""

from collections.abc import Callable

from eddie_msgs.msg import Event
from eddie_msgs.srv import Edit, Stage

from eddie_vision.nodes.calls import Service, wait_until
from eddie_vision.nodes.client import Eddie
from eddie_vision.sim.scene import Scene
from eddie_vision.sim.world import TEACHING_POSES

_START_TIME = 180.0  # seconds; the first start compiles some kernels


class Demo:
    def __init__(self, eddie: Eddie, scene: Scene, narrate: Callable[[str], None]) -> None:
        self._eddie, self._scene, self._narrate = eddie, scene, narrate
        self._stage = Service(eddie.node, Stage, "sim/stage")
        self._room = Service(eddie.node, Edit, "object_map/room")
        self._events: list[Event] = []
        eddie.node.create_subscription(Event, "agent/events", self._events.append, 1000)

    def wait(self, check: Callable[[], None]) -> None:
        self._eddie.wait(_START_TIME, check)
        wait_until(self._stage.ready, _START_TIME, "the simulator", check)

    def teach(self) -> None:
        for room in self._scene.rooms:
            self._narrate(f"\n[Eddie stands in the {room}.]")
            self._stage(stage=Stage.Request.BARE, name=room)
            self._say(f"this room is {_quoted(room)}")
        for name in self._scene.taught:
            self._narrate(f"\n[Eddie is shown the {name} from {len(TEACHING_POSES)} sides.]")
            for pose in range(len(TEACHING_POSES)):
                self._stage(stage=Stage.Request.SHOW, name=name, pose=pose)
                self._say(f"this object is {_quoted(name)}", quiet=pose > 0)

    def search(self) -> dict[str, object]:
        """Returns the report."""
        self._narrate("\n[The objects move, and any strangers appear.]")
        self._stage(stage=Stage.Request.SCENE)
        self._say("look around")
        kinds = self._kinds_since("look around")
        objects = [
            {"label": entry.label, "position": entry.shape.position.round(3).tolist()}
            for entry in self._eddie.objects()
            if entry.current
        ]
        for name in self._scene.taught:
            self._say(f"where is {_quoted(name)}")
        self._say("where are we")
        return {
            "objects": objects,
            "saccades": kinds.count("saccade"),
            "turns": kinds.count("turn"),
            "location": self._room(operation=Edit.Request.LIST).labels[0] or None,
        }

    def _say(self, text: str, quiet: bool = False) -> None:
        if not quiet:
            self._narrate(f"> {text}")
        reply = self._eddie.say(text)
        if not (quiet and reply.success):
            self._narrate(f"Eddie: {reply.text}")

    def _kinds_since(self, command: str) -> list[str]:
        """Of the events from that command to its reply, which may come after the response."""

        def since() -> list[str]:
            events = list(self._events)
            texts = [event.text for event in events]
            return [e.kind for e in events[texts.index(command) :]] if command in texts else []

        wait_until(lambda: "reply" in since(), 30, "the agent's record")
        return since()


def _quoted(name: str) -> str:
    plain = name.replace(" ", "").isalpha() and name.split()[0].lower() not in ("a", "an", "the")
    return f"the {name}" if plain else f'"{name}"'
