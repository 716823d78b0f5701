"""The attend-look-decide cycle."""

import threading
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import TypeVar

import numpy as np

from eddie_vision.agent.body import Body
from eddie_vision.agent.record import Record
from eddie_vision.attention.regions import Glance, Region
from eddie_vision.attention.scan import by_travel, scan_path
from eddie_vision.errors import EddieError, InterruptedWorkError
from eddie_vision.gaze.ports import MAX_PAIRS
from eddie_vision.gaze.rig import Gaze
from eddie_vision.learning.answer import Answer
from eddie_vision.memory.object_map import Observation
from eddie_vision.memory.shape import Shape
from eddie_vision.names import given_name, unnamed_identity

T = TypeVar("T")
_ATTEMPTS = 2  # at each step of a search
_MOST_FAULTS = 4  # in one search


@dataclass(frozen=True, eq=False)
class Sighting:
    observation: Observation
    answer: Answer
    identity: str  # a name, an unnamed identity, or empty if undecided
    entry: int  # on the map

    @property
    def label(self) -> str | None:
        return given_name(self.identity)


class Cycle:
    def __init__(self, body: Body, record: Record, stop: threading.Event) -> None:
        self.faults: list[str] = []  # the failed steps of the last search
        self._body, self._record, self._stop = body, record, stop
        self.confirmed: list[int] = []  # the map entries that the last glance confirmed
        self._seen: list[Shape] = []  # in this search
        self._field: tuple[float, float] | None = None

    def survey(self) -> None:
        """The whole search. No find ends it, so the head moves on while each is recognized."""
        for _ in self.search(lambda _: True, linger=False):
            pass

    def search(
        self, promising: Callable[[Region], bool], linger: bool = True
    ) -> Iterator[Sighting]:
        """Covers the head's range. What is not promising waits until the end."""
        self.faults, self._seen, postponed = [], [], []
        here = self.glance()
        path = scan_path(self._body.eyes.limits(), here.field, here.gaze)
        for gaze, then in zip_longest(path, path[1:]):
            glance = self._surviving(self.glance, gaze)
            regions = by_travel(glance.regions, gaze) if glance else []
            postponed += [region for region in regions if not promising(region)]
            yield from self._examine_each(list(filter(promising, regions)), linger, then)
        yield from self._examine_each(postponed[::-1], linger, None)
        self._body.map.review([], [], complete=True)

    def glance(self, gaze: Gaze | None = None, inhibit: bool = True) -> Glance:
        """Attend: what is worth a look from here, and does the map still hold?"""
        if gaze is not None:
            self.turn(gaze)
        glance = self._body.attend(inhibit)
        self._body.map.review(glance.present, glance.absent)
        self.confirmed, self._field = glance.present, glance.field
        return glance

    def examine(self, region: Region, then: Gaze | None = None) -> Sighting | None:
        """Look, again until sure, decide and map. Meanwhile the head leaves for `then`."""
        seen = self.look(region)
        if seen is None:
            return None
        if then:
            self._body.eyes.turn(then, set_off=True)
        answer = self._body.objects.recognize(seen.views)
        for taken in range(1, MAX_PAIRS):
            if answer.status != "uncertain":
                break
            self._check_stop()
            if more := self._body.eyes.acquire(Region.of_shape(seen.shape), 1, taken):
                seen = Observation(seen.views + more.views, seen.shape)
                answer = self._body.objects.recognize(seen.views)
        if answer.status == "unknown":
            identity, confidence = self._remember(seen), 0.0
        elif answer.best and (answer.label or answer.confidence > 0.5):  # likelier than not
            identity, confidence = answer.best, answer.confidence
        else:
            identity, confidence = "", 0.0
        entry = self._body.map.add(seen, identity, confidence)
        sighting = Sighting(seen, answer, identity, entry)
        self._record.note("sighting", f"object {entry}: {sighting.label or 'unnamed'}")
        return sighting

    def look(self, region: Region, pairs: int = 1) -> Observation | None:
        self._check_stop()
        self._record.note("saccade", _angles(region.bearing))
        return self._body.eyes.acquire(region, pairs)

    def turn(self, gaze: Gaze, relative: bool = False) -> Gaze:
        self._check_stop()
        reached = self._body.eyes.turn(gaze, relative)
        self._record.note("turn", _angles(reached))
        return reached

    def field(self) -> tuple[float, float]:
        """Of view. Unlike a glance this leaves the map alone, as the room may have changed."""
        self._field = self._field or self._body.attend(True).field
        return self._field

    def _remember(self, stranger: Observation) -> str:
        """Learns a stranger under a private name, so that it is known when it is met again."""
        identity = unnamed_identity(uuid.uuid4().hex[:12])
        try:
            self._body.objects.teach(identity, stranger.views)
        except EddieError as error:  # it still goes on the map
            self._record.note("fault", str(error))
            return ""
        return identity

    def _examine_each(
        self, regions: list[Region], linger: bool, last: Gaze | None
    ) -> Iterator[Sighting]:
        """A region without range must first be found again, for which the head must be still."""
        onward = [region.bearing if region.ranged else None for region in regions[1:]]
        for region, then in zip(regions, [*onward, last], strict=False):
            if any(shape.covers(region.position, region.ranged) for shape in self._seen):
                continue
            if sighting := self._surviving(self.examine, region, None if linger else then):
                self._seen.append(sighting.observation.shape)
                yield sighting

    def _surviving(self, step: Callable[..., T], *arguments: object) -> T | None:
        """A node that died is back within seconds, so one failed step need not end a search."""
        for _ in range(_ATTEMPTS):
            try:
                return step(*arguments)
            except InterruptedWorkError:
                raise
            except EddieError as error:
                self._record.note("fault", str(error))
                self.faults.append(str(error))
                if len(self.faults) >= _MOST_FAULTS:
                    raise
        return None

    def _check_stop(self) -> None:
        if self._stop.is_set():
            raise InterruptedWorkError("stopped")


def _angles(gaze: Gaze) -> str:
    return f"pan {np.degrees(gaze.pan):.1f}, tilt {np.degrees(gaze.tilt):.1f} degrees"
