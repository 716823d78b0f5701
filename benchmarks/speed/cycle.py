"""One attend-look-decide cycle."""

import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.scenes import random_scene
from benchmarks.speed.harness import Case, as_in_a_node
from eddie_vision.agent.agent import Agent
from eddie_vision.gaze.rig import Limits
from eddie_vision.sim.direct import DirectRig, direct_agent
from eddie_vision.sim.world import Stage, World

_PLACES = [(0.9, 0.0, 0.0), (1.0, 0.3, -0.1), (0.8, -0.25, 0.0)]


def cases() -> Iterator[Case]:
    scene = random_scene(50)
    as_in_a_node()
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


def _cycle(agent: Agent) -> None:
    body = agent.body
    seen = body.eyes.acquire(agent.cycle.glance(inhibit=False).regions[0])
    assert seen
    answer = body.objects.recognize(seen.views)
    body.map.add(seen, answer.best or "", answer.confidence)
