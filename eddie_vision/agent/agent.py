"""The agent: takes a sentence, does the work, and replies."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from eddie_vision.agent.body import Body
from eddie_vision.agent.cycle import Cycle
from eddie_vision.agent.language import near_miss, parse, resolve
from eddie_vision.agent.orientation import Orientation
from eddie_vision.agent.record import Record
from eddie_vision.attention.regions import Region
from eddie_vision.errors import EddieError, InterruptedWorkError
from eddie_vision.names import is_unnamed


class Reply(NamedTuple):
    success: bool
    text: str


class Agent:
    """`hear` may be called from several threads; one command at a time moves the head."""

    def __init__(self, body: Body, record: Record, stop: threading.Event) -> None:
        self.body, self.record, self.stop = body, record, stop
        self.cycle = Cycle(body, record, stop)
        self.orientation = Orientation(body, self.cycle, record)
        self.focus: Region | None = None  # where a camera that cannot turn is "looking"
        self.correct: Callable[[str], str] | None = None  # puts right the last name given or said
        self._busy = threading.Lock()
        self._task = ""

    def hear(self, text: str) -> Reply:
        try:
            reply = Reply(True, self._obey(text))
        except InterruptedWorkError:
            reply = Reply(False, "I stopped before I had finished.")
        except EddieError as error:
            message = str(error)
            ending = "" if message.endswith((".", "?")) else "."
            reply = Reply(
                False, message if message.startswith("I ") else f"Sorry: {message}{ending}"
            )
        self.record.note("reply", reply.text)
        return reply

    def is_fixed(self) -> bool:
        """Whether the cameras have no pan-tilt unit."""
        return self.body.eyes.limits().fixed

    def object_names(self) -> list[str]:
        return [label for label in self.body.objects.labels() if not is_unnamed(label)]

    def known(self, name: str, labels: list[str]) -> str:
        """The label that a name means, or an error that suggests one."""
        label = resolve(name, labels)
        if label is None:
            close = near_miss(name, labels)
            hint = (
                f"Did you mean the {close}?" if close else f'Show me, and type "this is a {name}".'
            )
            raise EddieError(f"I do not know the {name}. {hint}")
        return label

    def _obey(self, text: str) -> str:
        command, names = parse(text)
        self.record.note("command", text)
        if command.any_time:
            return command.handler(self, *names)
        # Work that was told to stop needs a moment to wind down.
        if not self._busy.acquire(timeout=10 if self.stop.is_set() else 0):
            raise EddieError(f'I am still busy with "{self._task}". Wait, or type "stop".')
        try:
            self._task = " ".join(text.split())
            self.stop.clear()
            return command.handler(self, *names)
        finally:
            self._busy.release()
