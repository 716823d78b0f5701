"""Work shared out through joblib: on every core, or on whatever backend the caller has chosen."""

import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from joblib import Parallel, delayed, effective_n_jobs
from threadpoolctl import threadpool_limits
from tqdm import tqdm

T = TypeVar("T")

MEMORY = 2_500_000_000  # bytes, for all the tasks that run at one time


def progress(items: Iterable[T], what: str, total: int) -> Iterator[T]:
    """A bar on standard error or, where that is not a terminal, an update now and then."""
    pause = 0.1 if sys.stderr.isatty() else 10
    yield from tqdm(items, what, total, mininterval=pause, maxinterval=30)


def share_out(
    work: Callable[..., T], tasks: Iterable[tuple[Any, ...]], at_once: int = 1, memory: int = 1
) -> Iterator[T]:
    """`work(*task)` for each task, in order. Holds only `at_once` tasks for each worker.

    `memory` is the bytes that one task needs. Threads suffice on one machine: the compiled loops
    release the interpreter's lock.
    """
    waiting, workers = iter(tasks), max(1, min(effective_n_jobs(-1), MEMORY // memory))
    n_jobs = -1 if workers == effective_n_jobs(-1) else workers
    with Parallel(n_jobs=n_jobs, prefer="threads") as parallel, threadpool_limits(1):
        while batch := list(islice(waiting, at_once * workers)):
            yield from parallel(delayed(work)(*task) for task in batch)
