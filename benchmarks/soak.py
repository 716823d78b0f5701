"""Runs the graph hard, watching what it holds: `python -m benchmarks.soak [MINUTES]`.

It ends by leaving the graph idle, and measuring what that costs.
"""

import itertools
import sys
import tempfile
import time
from pathlib import Path

import psutil
from eddie_msgs.srv import Stage

from eddie_vision.nodes.calls import Service
from eddie_vision.nodes.client import Eddie, connect
from eddie_vision.nodes.environment import private_environment
from eddie_vision.nodes.graph import Options, live_graph
from eddie_vision.nodes.processes import Processes

_IDLE_TIME = 30.0
_ROUND = (
    "look around",
    "where is the coffee",
    "find the cereal",
    "what do you see",
    "where are we",
)


def holdings(nodes: dict[str, psutil.Process]) -> str:
    """Proportional memory counts a page that processes share once."""
    memory = {name: node.memory_full_info().pss / 1e6 for name, node in nodes.items()}
    segments = {m.path for n in nodes.values() for m in n.memory_maps() if "/dev/shm" in m.path}
    shared = sum(Path(path).stat().st_size for path in segments if Path(path).exists()) / 1e6
    threads = sum(node.num_threads() for node in nodes.values())
    files = sum(node.num_fds() for node in nodes.values())
    total = sum(memory.values())
    return f"{total:.0f} | {memory['simulator']:.0f} | {threads} | {files} | {shared:.0f}"


def work(eddie: Eddie, stage: Service) -> int:
    """One round, in which the objects go and come back. Returns how many commands failed."""
    stage(stage="bare", name="kitchen")
    replies = [eddie.say("look around")]
    stage(stage="scene")
    replies += [eddie.say(text) for text in _ROUND]
    for reply in replies:
        if not reply.success or "failed" in reply.text:
            print(reply.text, file=sys.stderr)
    return sum(not reply.success for reply in replies)


def idle(nodes: dict[str, psutil.Process]) -> None:
    before = {name: sum(node.cpu_times()[:2]) for name, node in nodes.items()}
    time.sleep(_IDLE_TIME)
    shares = {n: (sum(node.cpu_times()[:2]) - before[n]) / _IDLE_TIME for n, node in nodes.items()}
    print("Idle, as shares of one core:", ", ".join(f"{n} {s:.1%}" for n, s in shares.items()))
    print(f"In all {sum(shares.values()):.1%}")


def main(minutes: float = 30) -> None:
    specs = live_graph(Options(camera="sim"))
    with (
        private_environment() as private,
        tempfile.TemporaryDirectory() as home,
        Processes(specs, environment=private | {"EDDIE_HOME": home}) as processes,
        connect(environment=private) as eddie,
    ):
        eddie.wait(180, processes.check)
        stage = Service(eddie.node, Stage, "sim/stage")
        eddie.teach_room("kitchen")
        for name, pose in itertools.product(("coffee", "cereal"), range(4)):
            stage(stage="show", name=name, pose=pose)
            eddie.teach(name)
        nodes = {name: psutil.Process(p.pid) for name, p in processes.running.items()}
        print("| Minute | MB | Of that, simulator | Threads | Files | Shared MB | Map | Failed |")
        start = time.monotonic()
        while (minute := (time.monotonic() - start) / 60) < minutes:
            failed = work(eddie, stage)
            print(
                f"| {minute:.0f} | {holdings(nodes)} | {len(eddie.objects())} | {failed} |",
                flush=True,
            )
        idle(nodes)
        print({name: round(node.memory_full_info().pss / 1e6) for name, node in nodes.items()})


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
