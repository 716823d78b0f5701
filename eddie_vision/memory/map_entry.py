"""One object on the map, and its row in the store."""

import sqlite3
from dataclasses import dataclass

import numpy as np

from eddie_vision.memory.shape import Shape
from eddie_vision.names import given_name


@dataclass(frozen=True, eq=False)
class Entry:
    id: int
    identity: str  # the recognizer's label; empty if it could not decide
    confidence: float
    room: str  # empty if not known
    last_seen: float  # seconds since the epoch
    shape: Shape
    thumbnail: bytes = b""  # JPEG
    gone: bool = False
    anchored: bool = False  # whether the store has it in the odometry frame
    here: bool = True  # whether its shape is in the frame that the head has now

    @property
    def label(self) -> str | None:
        return given_name(self.identity)

    @property
    def current(self) -> bool:
        return self.here and not self.gone


def read_entries(db: sqlite3.Connection) -> list[Entry]:
    db.row_factory = sqlite3.Row
    return [_entry(row) for row in db.execute("SELECT * FROM map ORDER BY id")]


def write_entry(db: sqlite3.Connection, entry: Entry) -> int:
    """Writes over the row of that id or, for id 0, adds one. Returns the id."""
    shape = entry.shape
    values = (
        *(entry.id or None, entry.identity, entry.confidence, entry.room, entry.last_seen),
        *(entry.gone, entry.anchored, shape.ranged, shape.metric),
        *(array.astype("<f4").tobytes() for array in (shape.position, shape.points)),
        *(shape.colours.astype(np.uint8).tobytes(), entry.thumbnail),
    )
    return db.execute(f"REPLACE INTO map VALUES (?{', ?' * 12})", values).lastrowid or 0


def _entry(row: sqlite3.Row) -> Entry:
    shape = Shape(
        np.frombuffer(row["position"], "<f4").astype(float),
        np.frombuffer(row["points"], "<f4").reshape(-1, 3).astype(float),
        np.frombuffer(row["colours"], np.uint8).reshape(-1, 3),
        bool(row["ranged"]),
        bool(row["metric"]),
    )
    plain = {name: row[name] for name in ("id", "identity", "confidence", "room", "last_seen")}
    gone, anchored = bool(row["gone"]), bool(row["anchored"])
    return Entry(**plain, shape=shape, thumbnail=row["thumbnail"], gone=gone, anchored=anchored)
