"""The services that the object classifier and the location recognizer share."""

import hashlib
import threading
from collections.abc import Callable
from pathlib import Path

from eddie_msgs.srv import Edit, Recognize, Teach
from rclpy.node import Node

from eddie_vision.errors import EddieError
from eddie_vision.learning.recognizer import Recognizer
from eddie_vision.memory.lessons import Lessons
from eddie_vision.memory.store import Store, default_path
from eddie_vision.memory.taught import Taught
from eddie_vision.nodes.answer_messages import answer_msg, views_from_msgs
from eddie_vision.nodes.runtime import serve, start_worker


def open_store(node: Node) -> Store:
    return Store(default_path(node.get_namespace()))


def serve_edits(
    node: Node,
    name: str,
    lock: threading.Lock,
    *,
    rename: Callable[[str, str | None], None],
    relabel: Callable[[int, str], None],
    labels: Callable[[], list[str]],
) -> None:
    def edit(request: Edit.Request, response: Edit.Response) -> None:
        operations: dict[str, Callable[[], object]] = {
            request.LIST: lambda: None,
            request.RENAME: lambda: rename(request.label, request.new_label),
            request.FORGET: lambda: rename(request.label, None),
            request.RELABEL: lambda: relabel(request.id, request.new_label),
        }
        if request.operation not in operations:
            raise EddieError(f"the operation must be one of {', '.join(operations)}")
        with lock:
            operations[request.operation]()
            response.labels = labels()

    serve(node, Edit, name, edit)


class Learner:
    """Serves `<prefix>/{recognize,teach,edit}`. Hold `lock` to use the recognizer directly.

    `model` is the file that the recognizer came from, if any.
    """

    def __init__(
        self, node: Node, kind: str, recognizer: Recognizer, prefix: str, model: Path | None = None
    ) -> None:
        self.lock, self._log = threading.Lock(), node.get_logger()
        digest = hashlib.sha256(model.read_bytes()).hexdigest() if model else ""
        self._taught = taught = Taught(recognizer, Lessons(open_store(node), kind), digest)
        serve(node, Recognize, f"{prefix}/recognize", self._recognize)
        serve(node, Teach, f"{prefix}/teach", self._teach)
        serve_edits(
            node,
            f"{prefix}/edit",
            self.lock,
            rename=taught.rename,
            relabel=taught.relabel,
            labels=taught.labels,
        )
        self.lock.acquire()  # nothing is answered before the stored lessons are learnt
        start_worker(self._relearn)

    def _relearn(self, running: Callable[[], bool]) -> None:
        try:
            self._taught.catch_up(running)
        except EddieError as error:  # every call tries again, and gives the same error
            self._log.error(str(error))
        finally:
            self.lock.release()

    def _recognize(self, request: Recognize.Request, response: Recognize.Response) -> None:
        with self.lock:
            response.answer = answer_msg(self._taught.recognize(views_from_msgs(request.views)))

    def _teach(self, request: Teach.Request, response: Teach.Response) -> None:
        with self.lock:
            response.lesson = self._taught.teach(request.label, views_from_msgs(request.views))
