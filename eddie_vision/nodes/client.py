"""Eddie from a script.

with connect() as eddie:
    eddie.teach("mug")
    print(eddie.say("where is the mug").text)
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from os import getpid

from eddie_msgs.msg import Location
from eddie_msgs.srv import Command, Edit, UpdateMap
from rclpy.node import Node

from eddie_vision.agent.agent import Reply
from eddie_vision.agent.language import resolve
from eddie_vision.errors import EddieError
from eddie_vision.learning.answer import NOTHING_KNOWN, Answer
from eddie_vision.memory.map_entry import Entry
from eddie_vision.names import is_unnamed
from eddie_vision.nodes.answer_messages import answer_from_msg
from eddie_vision.nodes.calls import DISCOVERY_TIME, Service, wait_until
from eddie_vision.nodes.map_messages import entry_from_msg
from eddie_vision.nodes.runtime import LATCHED, client_node

_LONGEST_TASK = 1800.0  # seconds


class Eddie:
    """Each method returns when Eddie has finished. All but `say` raise EddieError on failure."""

    def __init__(self, node: Node) -> None:
        """The node must be spinning in another thread."""
        self.node = node
        self._command = Service(node, Command, "command", _LONGEST_TASK)
        self._memories = [Service(node, Edit, f"{p}/edit") for p in ("objects", "location")]
        self._update = Service(node, UpdateMap, "object_map/update")
        self._location = NOTHING_KNOWN
        node.create_subscription(Location, "location", self._on_location, LATCHED)

    def wait(
        self, timeout: float = DISCOVERY_TIME, check: Callable[[], None] | None = None
    ) -> None:
        """Until the agent and its memories are up."""
        name = self.node.resolve_service_name("command")
        what = f"Eddie at {name}; does `eddie run` run, in this ROS_DOMAIN_ID?"
        services = [self._command, *self._memories, self._update]
        wait_until(lambda: all(service.ready() for service in services), timeout, what, check)

    def say(self, text: str) -> Reply:
        response = self._command(text=text)
        return Reply(response.success, response.reply)

    def teach(self, name: str) -> None:
        """Teaches the object in front of the head."""
        self._do(f'this object is "{name}"')

    def teach_room(self, name: str) -> None:
        self._do(f'this room is "{name}"')

    def look_around(self) -> list[Entry]:
        self._do("look around")
        return [entry for entry in self.objects() if entry.current]

    def find(self, name: str) -> Entry:
        self._do(f'find "{name}"')
        label = resolve(name, self.names())
        return max((e for e in self.objects() if e.label == label), key=lambda e: e.last_seen)

    def stop(self) -> None:
        self._do("stop")

    def objects(self) -> list[Entry]:
        """The whole map, with what has gone and what is in other rooms."""
        return [entry_from_msg(entry) for entry in self._update().map.objects]

    def names(self) -> list[str]:
        """Of the objects and then the rooms that Eddie knows."""
        lists = [memory(operation=Edit.Request.LIST).labels for memory in self._memories]
        return [label for labels in lists for label in labels if not is_unnamed(label)]

    def location(self) -> Answer:
        """The latest answer on `location`."""
        return self._location

    def _do(self, text: str) -> None:
        reply = self.say(text)
        if not reply.success:
            raise EddieError(reply.text)

    def _on_location(self, message: Location) -> None:
        self._location = answer_from_msg(message.answer)


@contextmanager
def connect(namespace: str = "", environment: Mapping[str, str] | None = None) -> Iterator[Eddie]:
    """A client with a node of its own. `environment` can name a ROS domain for it alone."""
    with client_node(f"eddie_client_{getpid()}", namespace, environment) as node:
        yield Eddie(node)
