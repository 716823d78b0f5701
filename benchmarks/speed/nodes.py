"""The nodes' services and topics, beside the same calls in-process; and the simulated robot."""

import itertools
import tempfile
import threading
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
from eddie_msgs.srv import Stage

from benchmarks import walks
from benchmarks.speed.harness import Case, as_in_a_node
from benchmarks.speed.recognition import fresh, photos
from eddie_vision.agent.body import Memory
from eddie_vision.datasets.frames import Frame
from eddie_vision.learning.recognizer import View
from eddie_vision.memory.lessons import Lessons
from eddie_vision.memory.store import Store
from eddie_vision.memory.taught import Taught
from eddie_vision.nodes.calls import Service
from eddie_vision.nodes.client import connect
from eddie_vision.nodes.environment import private_environment
from eddie_vision.nodes.graph import Options, live_graph
from eddie_vision.nodes.processes import Processes
from eddie_vision.nodes.remote_body import remote_body
from eddie_vision.nodes.replay import replaying
from eddie_vision.objects import presets as objects
from eddie_vision.places import default as places

_LOCAL = "the same call in-process"


def cases() -> Iterator[Case]:
    as_in_a_node()
    with tempfile.TemporaryDirectory() as folder:
        yield from _location_topic(Path(folder, "rooms"))
        yield from _graph(Path(folder))


def _location_topic(model: Path) -> Iterator[Case]:
    walk = walks.Walk(walks.photos(4), 20)
    rooms, stamps = places.train([walk]), itertools.count(10**9, 10**8)
    rooms.save(model)
    with replaying(walk, model, None, None) as replay:

        def case(size: tuple[int, int]) -> Case:
            take = fresh([cv2.resize(frame.left, size) for frame in walk])
            return Case(
                f"`stereo/left/image_raw` to `location`, {size[0]} x {size[1]}",
                lambda: replay.answers(Frame("", next(stamps), take())),
                _LOCAL,
                lambda: rooms.observe(take(), None, next(stamps)),
                "10 ms more",
                25,
            )

        yield from map(case, [(320, 240), (1280, 960)])


def _graph(home: Path) -> Iterator[Case]:
    specs, store = live_graph(Options(camera="sim", speech=False)), Store(home / "local.sqlite")
    with (
        private_environment() as private,
        Processes(specs, environment=private | {"EDDIE_HOME": str(home)}) as processes,
        connect(environment=private) as eddie,
    ):
        eddie.wait(180, processes.check)
        body = remote_body(eddie.node, threading.Event())
        Service(eddie.node, Stage, "sim/stage")(stage="scene")
        yield from _memory(
            "objects", body.objects, Taught(objects.empty(), Lessons(store, "objects"))
        )
        yield from _memory(
            "location", body.places, Taught(places.empty(), Lessons(store, "places"))
        )
        yield Case(
            "`saliency/attend`, with the wait for a new exposure", partial(body.attend, False)
        )
        region = body.attend(False).regions[0]
        yield Case(
            "`gaze/acquire` of a centred thing, likewise", partial(body.eyes.acquire, region)
        )
        yield Case("`command`: where are we", partial(eddie.say, "where are we"))
        yield Case("`command`: look around, simulated PTU-D46", eddie.look_around, repeats=2)


def _memory(prefix: str, remote: Memory, local: Memory) -> Iterator[Case]:
    shown = photos(5, 4)
    take, names = fresh([view.image for _, _, view in shown]), map(str, itertools.count())

    def teach(memory: Memory) -> None:
        memory.teach(next(names), [View(take()) for _ in range(4)])
        memory.recognize([View(take())])

    def ask(memory: Memory, size: tuple[int, int]) -> None:
        memory.recognize([View(cv2.resize(take(), size))])

    work = f"`{prefix}/teach` of 4 views, and the next answer"
    yield Case(work, partial(teach, remote), _LOCAL, partial(teach, local), "1 s", 9)
    for size in ((348, 348), (1280, 960)):
        calls = [partial(ask, memory, size) for memory in (remote, local)]
        work = f"`{prefix}/recognize`, {size[0]} x {size[1]}"
        yield Case(work, calls[0], _LOCAL, calls[1], "10 ms more", 25)
