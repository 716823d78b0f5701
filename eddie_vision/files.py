"""Writing files without harming what is there."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from eddie_vision.errors import EddieError


def check_output(path: Path, *, force: bool) -> None:
    """Refuses a path that is taken. Call it before the work, so that none is wasted."""
    if path.exists() and not force:
        raise EddieError(f"{path} exists; name another, or add --force to replace it")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to write, which takes the place of `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
