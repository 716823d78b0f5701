"""Kills the object classifier at random moments of teaching: `python -m benchmarks.kills [N]`."""

import json
import os
import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from eddie_msgs.srv import Teach
from rclpy.node import Node
from skimage import data

from eddie_vision.learning.recognizer import View
from eddie_vision.memory.lessons import Lessons
from eddie_vision.memory.store import Store
from eddie_vision.nodes.answer_messages import view_msgs
from eddie_vision.nodes.calls import wait_until
from eddie_vision.nodes.environment import private_environment
from eddie_vision.nodes.graph import NodeSpec
from eddie_vision.nodes.processes import Processes
from eddie_vision.nodes.runtime import client_node

_KILLS_A_STORE = 5
_PHOTO = data.astronaut()


def lesson(label: str) -> list[View]:
    corners = np.random.default_rng(int(label)).integers(200, size=(2, 2))
    return [View(_PHOTO[y : y + 300, x : x + 300].copy()) for x, y in corners]


def teach_until_killed(
    node: Node, home: Path, environment: Mapping[str, str], seed: int
) -> list[str]:
    """The labels that were confirmed. Each life has its own namespace, linked to the one store."""
    chance, namespace = random.Random(seed), f"life{seed}"
    confirmed: list[str] = []
    (home / namespace).symlink_to(home)
    variables = {**environment, "EDDIE_HOME": str(home)}
    specs = [NodeSpec("object_classifier")]
    with Processes(specs, namespace=namespace, environment=variables) as nodes:
        client = node.create_client(Teach, f"/{namespace}/objects/teach")
        wait_until(client.service_is_ready, 120, "the classifier", nodes.check)
        deadline = float("inf")  # set by the first answer, which waits for the stored lessons
        while time.monotonic() < deadline:
            label = str(1000 * seed + len(confirmed))
            call = client.call_async(Teach.Request(label=label, views=view_msgs(lesson(label))))
            patience = time.monotonic() + 120
            while not call.done() and time.monotonic() < min(deadline, patience):
                time.sleep(0.0005)
            if not call.done():
                break
            if call.result().error:
                raise RuntimeError(call.result().error)
            confirmed.append(label)
            deadline = min(deadline, time.monotonic() + chance.uniform(0, 0.15))
        nodes.running["object_classifier"].kill()
    node.destroy_client(client)
    return confirmed


def kills(node: Node, count: int, environment: Mapping[str, str]) -> Counter[str]:
    tally: Counter[str] = Counter()
    for first in range(0, count, _KILLS_A_STORE):
        with tempfile.TemporaryDirectory() as folder:
            path, confirmed = Path(folder) / "memory.sqlite", []
            for seed in range(first, min(first + _KILLS_A_STORE, count)):
                confirmed += teach_until_killed(node, path.parent, environment, seed)
                tally["kills"] += 1
                tally["kills inside a write"] += os.path.lexists(f"{path}-journal")
            lessons = Lessons(Store(path), "objects")
            stored = {label: lessons.views(number) for number, label in lessons.labels().items()}
        tally["confirmed"] += len(confirmed)
        tally["lost"] += len(set(confirmed) - set(stored))
        tally["incomplete"] += sum(
            not np.array_equal([v.image for v in views], [v.image for v in lesson(label)])
            for label, views in stored.items()
        )
    return tally


if __name__ == "__main__":
    with private_environment() as private, client_node("teacher", environment=private) as teacher:
        print(
            json.dumps(kills(teacher, int(sys.argv[1]) if sys.argv[1:] else 200, private)),
            flush=True,
        )
