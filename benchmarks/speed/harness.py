"""Times two ways of doing one job, turn and turn about."""

import os
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

from threadpoolctl import threadpool_limits


@dataclass(frozen=True)
class Case:
    """`ours` and `peer` do the same work once. Set-up belongs outside them."""

    work: str  # with the input's size and the interface
    ours: Callable[[], object]
    beside: str = ""
    peer: Callable[[], object] | None = None
    target: str = ""
    repeats: int = 9  # with more than one, an untimed call comes first
    note: Callable[[], str] = str  # called last, for a figure such as the distortion

    def row(self) -> str:
        """A Markdown table row of median times."""
        calls = [call for call in (self.ours, self.peer) if call]
        rounds = [[_seconds(c) for c in calls] for _ in range(self.repeats + (self.repeats > 1))]
        ours, *peer = map(statistics.median, zip(*rounds[-self.repeats :], strict=True))
        against = [_shown(peer[0]), f"{peer[0] / ours:.1f}x"] if peer else ["", ""]
        cells = [self.work, _shown(ours), self.beside, *against, self.target, self.note()]
        return f"| {' | '.join(cells)} |"


HEADER = "| Work | Eddie | Beside | Its time | Ratio | Target | Note |\n" + "|---" * 7 + "|"


def as_in_a_node() -> None:
    """Keeps the libraries to one thread, from before the network's first use."""
    os.environ["OMP_NUM_THREADS"] = "1"
    threadpool_limits(1)


def _seconds(call: Callable[[], object]) -> float:
    time.sleep(0.05)  # the other side's thread pool stops spinning
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def _shown(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"
