"""Serves `command`, and publishes the replies on `speech` and the record on `agent/events`."""

import threading
import traceback

from eddie_msgs import msg
from eddie_msgs.srv import Command
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.time import Time
from std_msgs.msg import String

from eddie_vision.agent.agent import Agent, Reply
from eddie_vision.agent.record import Event, Record
from eddie_vision.nodes.health import Health
from eddie_vision.nodes.remote_body import remote_body
from eddie_vision.nodes.runtime import in_thread


class AgentNode(Node):
    def __init__(self) -> None:
        super().__init__("agent")
        self._health = Health(self)
        self._speech = self.create_publisher(String, "speech", 10)
        self._events = self.create_publisher(msg.Event, "agent/events", 100)
        stop = threading.Event()
        self._agent = Agent(remote_body(self, stop), Record(self._publish), stop)
        self.create_service(
            Command, "command", self._command, callback_group=ReentrantCallbackGroup()
        )

    def destroy_node(self) -> None:
        self._agent.stop.set()
        super().destroy_node()

    async def _command(
        self, request: Command.Request, response: Command.Response
    ) -> Command.Response:
        try:
            reply = await in_thread(self, lambda: self._agent.hear(request.text))
        except Exception as error:  # a fault of ours; the next command may well work
            self.get_logger().error(traceback.format_exc())
            reply = Reply(False, f"Sorry: the agent failed: {error!r}.")
        response.success, response.reply = reply
        self._speech.publish(String(data=reply.text.splitlines()[0]))
        return response

    def _publish(self, event: Event) -> None:
        stamp = Time(seconds=event.time).to_msg()
        self._events.publish(msg.Event(stamp=stamp, kind=event.kind, text=event.text))
        self._health.values[f"last {event.kind}"] = event.text


NODE = AgentNode
