"""Work shared out through joblib: on every core, or on whatever backend the caller has chosen."""

import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from joblib import Parallel, delayed, effective_n_jobs
from threadpoolctl import threadpool_limits
from tqdm import tqdm

T = TypeVar("T")


def progress(items: Iterable[T], what: str, total: int) -> Iterable[T]:
    """A bar on standard error or, where that is not a terminal, an update now and then."""
    pause = 0.1 if sys.stderr.isatty() else 10
    return tqdm(items, what, total, mininterval=pause, maxinterval=30)


def share_out(
    work: Callable[..., T], tasks: Iterable[tuple[Any, ...]], at_once: int = 1
) -> Iterator[T]:
    """`work(*task)` for each task, in order. Holds only `at_once` tasks for each worker.

    Threads suffice on one machine: the compiled loops release the interpreter's lock.
    """
    waiting = iter(tasks)
    with Parallel(n_jobs=-1, prefer="threads") as parallel, threadpool_limits(1):
        while batch := list(islice(waiting, at_once * max(1, effective_n_jobs(-1)))):
            yield from parallel(delayed(work)(*task) for task in batch)
