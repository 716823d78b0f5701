"""The recognizers' nodes in a private graph, fed one frame at a time from this process."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from eddie_msgs.srv import Edit, Recognize
from rclpy.node import Node

from eddie_vision.datasets.frames import Frame, FrameSequence
from eddie_vision.errors import EddieError
from eddie_vision.learning.answer import Answer
from eddie_vision.nodes.answer_messages import answer_from_msg, view_msgs
from eddie_vision.nodes.calls import Service, wait_until
from eddie_vision.nodes.environment import private_environment
from eddie_vision.nodes.graph import NodeSpec
from eddie_vision.nodes.playback import PATIENCE, Playback
from eddie_vision.nodes.processes import Processes
from eddie_vision.nodes.runtime import client_node
from eddie_vision.places.recognizer import views_of


class Replay:
    def __init__(self, node: Node, sequence: FrameSequence, processes: Processes) -> None:
        self._processes = processes
        self._started = dict(processes.running)
        self._playback = Playback(node, sequence, self._check)
        self._edit = Service(node, Edit, "location/edit", PATIENCE)
        self._recognize = Service(node, Recognize, "objects/recognize", PATIENCE)

    def rooms(self) -> list[str]:
        wait_until(self._edit.ready, PATIENCE, "the location recognizer", self._check)
        return list(self._edit(operation=Edit.Request.LIST).labels)

    def answers(self, frame: Frame) -> tuple[Answer, Answer | None]:
        """The location and, if the object classifier runs, the object."""
        location = self._playback.ask(frame)
        if "object_classifier" not in self._started:
            return location, None
        wait_until(self._recognize.ready, PATIENCE, "the object classifier", self._check)
        views = view_msgs(views_of(frame.left, None))
        return location, answer_from_msg(self._recognize(views=views).answer)

    def _check(self) -> None:
        """A node that starts again has forgotten the earlier frames, so the replay ends."""
        for name, process in self._started.items():
            if process.poll() is not None:
                self._processes.check()
                raise EddieError(f"the {name} node stopped in the middle of the replay")


@contextmanager
def replaying(
    sequence: FrameSequence, places: Path | None, objects: Path | None, combine: str | None
) -> Iterator[Replay]:
    """Given a model, the nodes have an empty memory of their own, and not the user's."""
    parameters = {
        "model": str(places or ""),
        "combine": combine or "",
        "frames": "pairs" if sequence.stereo else "left",
    }
    specs = [NodeSpec("location_recognizer", parameters)]
    specs += [NodeSpec("object_classifier", {"model": str(objects)})] if objects else []
    with ExitStack() as stack:
        environment = stack.enter_context(private_environment())
        if places or objects:
            environment["EDDIE_HOME"] = stack.enter_context(tempfile.TemporaryDirectory())
        processes = stack.enter_context(Processes(specs, environment=environment))
        node = stack.enter_context(client_node("player", environment=environment))
        yield Replay(node, sequence, processes)
