"""Copying a memory out to a file, and merging one in."""

import sqlite3
from contextlib import closing
from pathlib import Path

from eddie_vision.errors import EddieError
from eddie_vision.files import replacing
from eddie_vision.memory.store import Store


def export_memory(store: Store, path: Path) -> None:
    """A whole, consistent copy, even while Eddie runs."""
    if path.exists() and path.samefile(store.path):
        raise EddieError(f"{path} is the memory itself")
    with replacing(path) as draft, store.reading() as db, closing(sqlite3.connect(draft)) as copy:
        db.backup(copy)


def import_memory(store: Store, other: Store) -> tuple[int, bool]:
    """Adds the lessons that the store lacks, all or none.

    A store with no map takes the other's. The head's calibration stays with its own head.
    Returns how many lessons were added, and whether the map was.
    """
    if other.path.samefile(store.path):
        raise EddieError(f"{other.path} is the memory itself")
    with other.reading() as theirs:
        verdict = theirs.execute("PRAGMA quick_check(1)").fetchone()[0]
    if verdict != "ok":
        raise EddieError(f"{other.path} is damaged: {' '.join(verdict.split())}")
    with other.reading() as theirs, store.writing() as ours:
        added = _add_lessons(ours, theirs)
        query = "SELECT model, label, new_label FROM model_edits ORDER BY id"
        made = set(ours.execute(query))
        edits = [edit for edit in theirs.execute(query) if edit not in made]
        ours.executemany("INSERT INTO model_edits VALUES (NULL, ?, ?, ?)", edits)
        entries = theirs.execute("SELECT * FROM map").fetchall()
        takes_map = bool(entries) and not ours.execute("SELECT 1 FROM map").fetchone()
        if takes_map:
            ours.executemany(f"INSERT INTO map VALUES (?{', ?' * (len(entries[0]) - 1)})", entries)
    return added, takes_map


def _add_lessons(ours: sqlite3.Connection, theirs: sqlite3.Connection) -> int:
    """A lesson is known by its moment, which a change of name does not alter."""
    held = set(ours.execute("SELECT kind, time FROM lessons"))
    lessons = theirs.execute("SELECT id, kind, label, time FROM lessons ORDER BY id").fetchall()
    lacking = [lesson for lesson in lessons if (lesson[1], lesson[3]) not in held]
    for number, *values in lacking:
        new = ours.execute("INSERT INTO lessons VALUES (NULL, ?, ?, ?)", values).lastrowid
        query = "SELECT ?, image, mask FROM views WHERE lesson = ? ORDER BY rowid"
        ours.executemany("INSERT INTO views VALUES (?, ?, ?)", theirs.execute(query, (new, number)))
    return len(lacking)
