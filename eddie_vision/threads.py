"""Splits one answer's work between two cores. The compiled loops release the interpreter's lock."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

A = TypeVar("A")
B = TypeVar("B")

_HELPERS = ThreadPoolExecutor(os.cpu_count())


@cache
def _pools() -> ThreadpoolController:
    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[object]:
    """BLAS's spare threads go on spinning after a product, on the cores that the network needs."""
    return _pools().limit(limits=1, user_api="blas")


def side_by_side(first: Callable[[], A], second: Callable[[], B]) -> tuple[A, B]:
    """Both results. If no helper has begun `second` when `first` is done, this thread runs it."""
    later = _HELPERS.submit(second)
    return first(), second() if later.cancel() else later.result()


def in_halves(work: Callable[[A], B], items: Sequence[A]) -> list[B]:
    """`work` on each item, in order."""
    if len(items) < 2:
        return [*map(work, items)]
    half = len(items) // 2
    early, late = side_by_side(
        lambda: [*map(work, items[:half])], lambda: [*map(work, items[half:])]
    )
    return early + late
