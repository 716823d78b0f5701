"""One attend-look-decide cycle, a node's round trip, and the command line's start."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from eddie_msgs.srv import Recognize

from benchmarks.scenes import random_scene
from benchmarks.speed.harness import Case
from eddie_vision.agent.agent import Agent
from eddie_vision.gaze.rig import Limits
from eddie_vision.learning.recognizer import View
from eddie_vision.memory.lessons import Lessons
from eddie_vision.memory.store import Store
from eddie_vision.nodes.answer_messages import view_msgs
from eddie_vision.nodes.calls import Service
from eddie_vision.nodes.environment import private_environment
from eddie_vision.nodes.graph import NodeSpec
from eddie_vision.nodes.processes import Processes
from eddie_vision.nodes.runtime import client_node
from eddie_vision.sim.direct import DirectRig, direct_agent
from eddie_vision.sim.world import Stage, World

_PLACES = [(0.9, 0.0, 0.0), (1.0, 0.3, -0.1), (0.8, -0.25, 0.0)]


def cases() -> Iterator[Case]:
    yield Case("`eddie --help`", partial(_run, "--help"), target="0.3 s")
    scene = random_scene(50)
    os.environ["OMP_NUM_THREADS"] = "1"  # as in a node
    for preset in ("default", "paper"):
        with closing(World(scene)) as world, tempfile.TemporaryDirectory() as folder:
            memory = Path(folder) / "memory.sqlite"
            agent = direct_agent(DirectRig(world, Limits()), memory, preset)  # so, one render
            for name in scene.taught:
                for pose in range(3):
                    world.show_object(name, pose)
                    agent.hear(f"this object is {name}")
            taught = [prop for prop in scene.props if prop.taught]
            for count in (1, 3):
                props = [
                    replace(p, position=at) for p, at in zip(taught, _PLACES[:count], strict=False)
                ]
                world.stage = Stage(scene.room, props, scene.light)
                work = f"One cycle, `{preset}`, 1280 x 960 pair, {count} in view"
                yield Case(work, partial(_cycle, agent), target="150 ms", repeats=15)
            if preset == "default":
                yield from _round_trip(agent, memory)


def _cycle(agent: Agent) -> None:
    body = agent.body
    seen = body.eyes.acquire(agent.cycle.glance(inhibit=False).regions[0])
    assert seen
    answer = body.objects.recognize(seen.views)
    body.map.add(seen, answer.best or "", answer.confidence)


def _round_trip(agent: Agent, memory: Path) -> Iterator[Case]:
    view = Lessons(Store(memory), "objects").views(1)[0]
    random = np.random.default_rng(0)

    def fresh() -> list[View]:  # the recognizer remembers an image that it has just seen
        return [
            View(view.image ^ random.integers(2, size=view.image.shape, dtype=np.uint8), view.mask)
        ]

    with private_environment() as private:
        environment = private | {"EDDIE_HOME": str(memory.parent)}
        with (
            Processes([NodeSpec("object_classifier")], environment=environment),
            client_node("timer", environment=private) as node,
        ):
            recognize = Service(node, Recognize, "objects/recognize")
            yield Case(
                "Recognition through the `objects/recognize` service",
                lambda: recognize(views=view_msgs(fresh())),
                "the same call in-process",
                lambda: agent.body.objects.recognize(fresh()),
                "10 ms more",
                repeats=25,
            )


def _run(*arguments: str) -> None:
    subprocess.run(
        [Path(sys.executable).with_name("eddie"), *arguments], check=True, capture_output=True
    )
