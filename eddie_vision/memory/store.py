"""The SQLite file that holds the lessons, the object map and the head's calibration."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from eddie_vision import paths
from eddie_vision.errors import EddieError

FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"Eddi", "big")
_BUSY_TIME = 20.0  # seconds to wait for another process's write

_TABLES = (
    """CREATE TABLE lessons (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL,   -- objects or places
        label TEXT NOT NULL,
        time REAL NOT NULL    -- seconds since the epoch
    )""",
    """CREATE TABLE views (
        lesson INTEGER NOT NULL REFERENCES lessons ON DELETE CASCADE,
        image BLOB NOT NULL,  -- PNG
        mask BLOB             -- PNG
    )""",
    "CREATE INDEX views_by_lesson ON views (lesson)",
    """CREATE TABLE model_edits (  -- changes to the names in a model file, which stays as it is
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        model TEXT NOT NULL,       -- the file's SHA-256
        label TEXT NOT NULL,
        new_label TEXT             -- NULL: forgotten
    )""",
    """CREATE TABLE map (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        identity TEXT NOT NULL,
        confidence REAL NOT NULL,
        room TEXT NOT NULL,
        last_seen REAL NOT NULL,   -- seconds since the epoch
        gone INTEGER NOT NULL,
        anchored INTEGER NOT NULL, -- 1: in the odometry frame; 0: in the head's base frame
        ranged INTEGER NOT NULL,
        metric INTEGER NOT NULL,
        position BLOB NOT NULL,    -- x, y, z as little-endian float32
        points BLOB NOT NULL,      -- the same for each point
        colours BLOB NOT NULL,     -- a byte each of blue, green and red for each point
        thumbnail BLOB NOT NULL    -- JPEG
    )""",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",  # JSON values
)


def default_path(namespace: str = "") -> Path:
    """Each ROS namespace has a store of its own."""
    return paths.home() / namespace.strip("/") / "memory.sqlite"


class Store:
    """Safe for any number of threads and processes. A finished write is on disk."""

    def __init__(self, path: Path, *, create: bool = True) -> None:
        self.path = path
        if not create and not path.is_file():
            raise EddieError(f"{path}: no such memory file")
        path.parent.mkdir(parents=True, exist_ok=True)
        with self.reading() as db:
            blank = self._check(db)
        if blank and not create:
            raise EddieError(f"{path} is empty, not an Eddie memory")
        if blank:
            with self.writing() as db:
                if self._check(db):  # another process may have been quicker
                    for statement in _TABLES:
                        db.execute(statement)
                    db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                    db.execute(f"PRAGMA user_version = {FORMAT}")

    def reading(self) -> Any:
        return self._transaction("BEGIN")

    def writing(self) -> Any:
        return self._transaction("BEGIN IMMEDIATE")

    def setting(self, name: str) -> Any:
        with self.reading() as db:
            row = db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return json.loads(row[0]) if row else None

    def set_setting(self, name: str, value: object) -> None:
        with self.writing() as db:
            db.execute("REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, _BUSY_TIME, isolation_level=None)) as db:
                for pragma in ("foreign_keys = ON", "synchronous = EXTRA", "secure_delete = ON"):
                    db.execute(f"PRAGMA {pragma}")
                db.execute(begin)
                yield db
                db.execute("COMMIT")
        except sqlite3.OperationalError as error:
            raise EddieError(f"cannot use the memory {self.path}: {error}") from error
        except sqlite3.DatabaseError as error:
            raise self._damaged(str(error)) from error

    def _check(self, db: sqlite3.Connection) -> bool:
        """Refuses what this release must not touch. True for a file that is still blank."""
        owner, version, pages, page_size = (
            db.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("application_id", "user_version", "page_count", "page_size")
        )
        size = self.path.stat().st_size
        if size == 0:
            return True
        if owner != _APPLICATION_ID:
            raise self._damaged("it belongs to another program")
        if version > FORMAT:
            raise EddieError(
                f"{self.path} has format {version}, from a newer Eddie; "
                f"this one reads up to {FORMAT}"
            )
        if size < pages * page_size:
            raise self._damaged("it is cut short")
        return False

    def _damaged(self, cause: str) -> EddieError:
        return EddieError(f"{self.path} is not an Eddie memory, or is damaged: {cause}")
