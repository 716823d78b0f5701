"""The agent's record of its actions and observations."""

import time
from collections import deque
from collections.abc import Callable
from typing import Literal, NamedTuple

Kind = Literal["command", "turn", "saccade", "sighting", "lesson", "fault", "reply"]


class Event(NamedTuple):
    time: float  # seconds since the epoch
    kind: Kind
    text: str


class Record:
    """Keeps the latest events, and hands each new one to a listener."""

    def __init__(self, listener: Callable[[Event], None] = lambda _: None) -> None:
        self.events: deque[Event] = deque(maxlen=1000)
        self._listener = listener

    def note(self, kind: Kind, text: str) -> None:
        event = Event(time.time(), kind, text)
        self.events.append(event)
        self._listener(event)
