"""Object permanence: which sighting is which object, and what has moved or gone."""

import sqlite3
import time
from collections.abc import Collection
from dataclasses import dataclass, replace

import cv2
import numpy as np

from eddie_vision.arrays import Array
from eddie_vision.datasets.images import shrink
from eddie_vision.errors import EddieError
from eddie_vision.learning.recognizer import View
from eddie_vision.memory.map_entry import Entry, read_entries, write_entry
from eddie_vision.memory.shape import Shape, colour_distance
from eddie_vision.memory.store import Store

MAX_GONE_STRANGERS = 50  # unnamed things that have gone; the oldest are dropped
_THUMBNAIL = 128


@dataclass(frozen=True, eq=False)
class Observation:
    """The foveal views of one thing, and its shape in the head's base frame."""

    views: list[View]
    shape: Shape


class ObjectMap:
    """Lives in the store. Shapes go in and come out in the head's base frame. Not thread-safe."""

    def __init__(self, store: Store) -> None:
        self.odom_from_head: Array | None = None  # 4 x 4; None without odometry
        self._store = store
        self._room: str = store.setting("room") or ""
        self._fresh: set[int] = set()  # new since the last whole search: may be others, moved

    def room(self) -> str:
        return self._room

    def enter(self, room: str) -> None:
        """The head is now in that room; the empty name is an unknown one."""
        if room != self._room:
            self._store.set_setting("room", room)
            self._room = room

    def entries(self) -> list[Entry]:
        with self._store.reading() as db:
            return [self._for_head(entry) for entry in read_entries(db)]

    def add(self, observation: Observation, identity: str, confidence: float) -> int:
        """Records a sighting, and returns the id of the object that it is."""
        shape = observation.shape
        thumbnail = cv2.imencode(".jpg", shrink(observation.views[0].image, _THUMBNAIL))[1]
        seen = Entry(0, identity, confidence, self._room, time.time(), shape, thumbnail.tobytes())
        if self.odom_from_head is not None and shape.metric and shape.ranged:
            seen = replace(seen, shape=shape.moved(self.odom_from_head), anchored=True)
        with self._store.writing() as db:
            entries = [self._for_head(entry) for entry in read_entries(db)]
            in_its_place = [e for e in entries if e.current and _overlap(e.shape, shape)]
            same = _same_object(identity, shape, in_its_place, entries)
            if same and same.identity and not identity:
                seen = replace(seen, identity=same.identity, confidence=same.confidence)
            number = write_entry(db, replace(seen, id=same.id if same else 0))
            if not same:
                self._fresh.add(number)
            for ousted in in_its_place:
                if ousted is not same and _coincide(ousted.shape, shape):
                    self._lose(db, ousted.id)
        return number

    def review(
        self, present: Collection[int], absent: Collection[int], complete: bool = False
    ) -> None:
        """Takes in which entries a view confirmed and missed, and whether a search has ended."""
        if present or absent:
            with self._store.writing() as db:
                now = time.time()
                db.executemany(
                    "UPDATE map SET last_seen = ? WHERE id = ?", [(now, n) for n in present]
                )
                for number in absent:
                    self._lose(db, number)
        if complete:
            self._fresh.clear()

    def relabel(self, number: int, label: str) -> None:
        with self._store.writing() as db:
            query = "UPDATE map SET identity = ?, confidence = 1 WHERE id = ?"
            if not db.execute(query, (label, number)).rowcount:
                raise EddieError(f"the map has no object {number}")

    def rename(self, label: str, new_label: str | None) -> None:
        """Renames every object of that name, or with None removes them."""
        with self._store.writing() as db:
            if new_label is None:
                db.execute("DELETE FROM map WHERE identity = ?", (label,))
            else:
                db.execute("UPDATE map SET identity = ? WHERE identity = ?", (new_label, label))

    def rename_room(self, room: str, new_room: str | None) -> None:
        """Renames a room. With None it is forgotten, and so is what lay in it, unless we do."""
        with self._store.writing() as db:
            if new_room is None and room != self._room:
                db.execute("DELETE FROM map WHERE room = ? AND NOT anchored", (room,))
            db.execute("UPDATE map SET room = ? WHERE room = ?", (new_room or "", room))
        if room == self._room:
            self.enter(new_room or "")

    def _lose(self, db: sqlite3.Connection, number: int) -> None:
        """Its place is empty. If its like has just turned up elsewhere, it has moved there."""
        entries = {entry.id: entry for entry in read_entries(db)}
        lost = entries.get(number)
        if lost is None or lost.gone:
            return
        arrivals = [entries[n] for n in sorted(self._fresh) if n > number and n in entries]
        moved = [e for e in arrivals if e.identity and e.identity == lost.identity and not e.gone]
        write_entry(db, replace(moved[0], id=number) if moved else replace(lost, gone=True))
        strangers = [e for e in entries.values() if e.gone and not e.label]
        stale = sorted(strangers, key=lambda entry: entry.last_seen)[:-MAX_GONE_STRANGERS]
        db.executemany("DELETE FROM map WHERE id = ?", [(e.id,) for e in moved[:1] + stale])

    def _for_head(self, entry: Entry) -> Entry:
        if not entry.anchored:
            return replace(entry, here=entry.room in ("", self._room))
        if self.odom_from_head is None:
            return replace(entry, here=False)
        return replace(entry, shape=entry.shape.moved(np.linalg.inv(self.odom_from_head)))


def _overlap(one: Shape, other: Shape) -> bool:
    return one.covers(other.position, other.ranged) or other.covers(one.position, one.ranged)


def _touch_flat(one: Shape, other: Shape) -> bool:
    """Without range a region is often a part of a thing, so namesakes that touch are one."""
    gap = np.linalg.norm(one.position - other.position) - one.radius - other.radius
    return bool(gap < 0 and not one.ranged and not other.ranged)


def _coincide(one: Shape, other: Shape) -> bool:
    """Closer than two things could stand side by side."""
    offset = one.position - other.position
    heights = [np.ptp(shape.points[:, 2]) for shape in (one, other)]
    level = abs(offset[2]) < 0.4 * sum(heights)  # one may stand on the other
    return bool(level and np.hypot(*offset[:2]) < 0.6 * max(one.radius, other.radius))


def _same_object(
    identity: str, shape: Shape, in_its_place: list[Entry], entries: list[Entry]
) -> Entry | None:
    """By name and place; else by place and looks; else the one of that name that went missing."""
    namesakes = [entry for entry in entries if identity and entry.identity == identity]
    unmoved = [e for e in namesakes if _overlap(e.shape, shape) or _touch_flat(e.shape, shape)]
    alike = [
        entry
        for entry in in_its_place
        if not (identity and entry.label)
        and _coincide(entry.shape, shape)
        and colour_distance(entry.shape.colour, shape.colour) < 0.2
    ]
    missing = sorted((e for e in namesakes if e.gone), key=lambda entry: -entry.last_seen)
    unmoved.sort(key=lambda e: (not e.current, np.linalg.norm(e.shape.position - shape.position)))
    return next(iter(unmoved + alike + missing), None)
