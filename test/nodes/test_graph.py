"""The real processes on the simulator, driven through the `command` service."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import cv2
import numpy as np
import psutil
import pytest
from eddie_msgs.msg import Event, ObjectMap
from eddie_msgs.srv import Stage
from nav_msgs.msg import Odometry
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from eddie_vision.errors import EddieError
from eddie_vision.nodes.calls import Service, wait_until
from eddie_vision.nodes.client import Eddie
from eddie_vision.nodes.graph import Options, ReplayOptions, live_graph, replay_graph
from eddie_vision.nodes.processes import Processes
from eddie_vision.nodes.runtime import LATCHED, client_node
from eddie_vision.sim.builtin import builtin_scene

EDDIE = [sys.executable, "-m", "eddie_vision.cli.main"]


@pytest.fixture(scope="module")
def graph(ros_environment, tmp_path_factory):
    """One graph for the module, taught the room and two objects."""
    environment = ros_environment | {"EDDIE_HOME": str(tmp_path_factory.mktemp("home"))}
    specs = live_graph(Options(camera="sim", namespace="one", speech=False))
    with ExitStack() as stack:
        processes = stack.enter_context(Processes(specs, namespace="one", environment=environment))
        node = stack.enter_context(client_node("test", "one", environment))
        heard = {"agent/events": [], "speech": [], "joint_states": []}
        for kind, topic in zip((Event, String, JointState), heard, strict=True):
            node.create_subscription(kind, topic, heard[topic].append, 1000)
        eddie, stage = Eddie(node), Service(node, Stage, "sim/stage")
        eddie.wait(180, processes.check)
        stage(stage="bare", name="kitchen")
        eddie.teach_room("kitchen")
        for name in ("coffee", "cereal"):
            for pose in range(3):
                stage(stage="show", name=name, pose=pose)
                assert eddie.say(f"this is my {name}").success
        stage(stage="scene")
        yield SimpleNamespace(
            eddie=eddie, processes=processes, heard=heard, environment=environment
        )


def kinds(graph, since):
    return [event.kind for event in graph.heard["agent/events"][since:]]


def test_a_search_maps_the_scene_though_a_node_is_killed_in_the_middle(graph):
    since = len(graph.heard["agent/events"])
    with ThreadPoolExecutor() as pool:
        search = pool.submit(graph.eddie.say, "look around")
        wait_until(lambda: kinds(graph, since).count("turn") >= 3, 120, "the search")
        graph.processes.running["saliency"].kill()
        reply = search.result()
    assert reply.success
    assert "two things that I do not know" in reply.text
    entries = [entry for entry in graph.eddie.objects() if entry.current]
    for prop, label in zip(builtin_scene().props, ["coffee", None, "cereal", None], strict=True):
        entry = min(entries, key=lambda e: np.linalg.norm(e.shape.position - prop.position))
        assert np.linalg.norm(entry.shape.position - prop.position) < 0.05
        assert (entry.label, entry.room) == (label, "kitchen")


def test_where_is_answers_in_text_and_speech_and_in_the_console(graph):
    graph.eddie.find("coffee")
    reply = graph.eddie.say("Where is the coffee?").text
    assert reply.startswith("The coffee is in the kitchen, 1.0 metres ahead and to my left")
    wait_until(lambda: reply in [m.data for m in graph.heard["speech"]], 30, "speech")
    console = subprocess.run(
        [*EDDIE, "console", "--namespace", "one"],
        input="where are we\n\nwher is it\n",
        env=os.environ | graph.environment,
        capture_output=True,
        text=True,
    )
    assert console.returncode == 1
    assert console.stdout.splitlines() == [
        "We are in the kitchen.",
        'I do not understand that. Did you mean "where is <name>"?',
    ]


def test_stop_halts_the_head_and_a_second_task_is_refused_meanwhile(graph):
    joints, since = graph.heard["joint_states"], len(graph.heard["agent/events"])
    graph.eddie.say("look ahead")
    with ThreadPoolExecutor() as pool:
        search = pool.submit(graph.eddie.say, "look around")
        wait_until(lambda: kinds(graph, since).count("command") == 2, 60, "the command")
        assert "still busy" in graph.eddie.say("look left").text
        wait_until(lambda: abs(joints[-1].velocity[0]) > 0.5, 60, "motion")
        graph.eddie.stop()
        assert search.result().text == "I stopped before I had finished."
    wait_until(lambda: not np.any([m.velocity for m in joints[-10:]]), 30, "rest")
    assert graph.eddie.say("look ahead").success


def test_with_odometry_the_published_map_follows_the_base(graph):
    node, maps = graph.eddie.node, []
    node.create_subscription(ObjectMap, "object_map", maps.append, LATCHED)
    odometry = node.create_publisher(Odometry, "odom", 5)
    pose = Odometry()
    timer = node.create_timer(0.1, lambda: odometry.publish(pose))
    found = graph.eddie.find("cereal")
    pose.pose.pose.position.x = 0.5

    def ahead():
        return next(o.shape.position.x for o in maps[-1].objects if o.id == found.id)

    wait_until(lambda: abs(ahead() - (found.shape.position[0] - 0.5)) < 0.001, 30, "the moved map")
    timer.cancel()
    assert maps[-1].header.frame_id == "one/ptu_base_link"


def test_lessons_and_the_map_outlive_their_nodes(graph):
    before = [(entry.id, entry.label) for entry in graph.eddie.objects()]
    killed = [graph.processes.running[name] for name in ("object_map", "object_classifier")]
    for process in killed:
        process.kill()
    wait_until(lambda: not set(killed) & set(graph.processes.running.values()), 60, "the restart")
    after = []

    def answers():
        with suppress(EddieError):  # DDS takes a while to tell a dead node from its successor
            after[:] = graph.eddie.names(), [(e.id, e.label) for e in graph.eddie.objects()]
        return after

    wait_until(answers, 120, "the new nodes")
    assert after == [["cereal", "coffee", "kitchen"], before]


def test_each_graph_has_the_nodes_that_its_options_call_for(tmp_path):
    def names(**options):
        return {spec.name for spec in live_graph(Options(**options))}

    assert names() - names(camera="webcam") == names() - names(ptu="external") == {"ptu_driver"}
    assert names(part="drivers") | names(part="recognizers") == names()
    cv2.imwrite(str(tmp_path / "1.png"), np.zeros((9, 9, 3), np.uint8))
    replay = replay_graph(ReplayOptions(bag=str(tmp_path)))
    assert all(spec.parameters["use_sim_time"] for spec in replay)
    ports = {
        s.parameters.get("port") for s in live_graph(Options(camera="sim", ptu="/dev/ttyUSB0"))
    }
    assert "/dev/ttyUSB0" not in ports


def test_a_second_eddie_leaves_the_first_alone_and_two_interrupts_end_it_cleanly(graph, ros):
    joints, since = graph.heard["joint_states"], len(graph.heard["joint_states"])
    command = [*EDDIE, "run", "--camera", "sim", "--no-speech", "--namespace", ros.namespace]
    run = subprocess.Popen(
        command,
        env=os.environ | graph.environment,
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    try:
        eddie = Eddie(ros.node)
        eddie.wait(180)
        assert eddie.say("look left").success
        assert eddie.names() == []
        assert len({tuple(message.position) for message in joints[since:]}) == 1
        nodes = psutil.Process(run.pid).children(recursive=True)
    finally:
        run.send_signal(signal.SIGINT)
        run.send_signal(signal.SIGINT)
        errors = run.communicate(timeout=60)[1]
    assert (run.returncode, "Traceback" in errors) == (0, False), errors
    assert len(nodes) >= 10
    assert not [node for node in nodes if node.is_running()]
