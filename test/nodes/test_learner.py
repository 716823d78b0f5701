"""Faults of storage, against the real object classifier."""

import json
import resource
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from eddie_msgs.srv import Edit, Teach

from benchmarks.kills import lesson
from eddie_vision.errors import EddieError
from eddie_vision.memory.lessons import Lessons
from eddie_vision.memory.store import Store, default_path
from eddie_vision.nodes.answer_messages import view_msgs
from eddie_vision.nodes.calls import Service, wait_until
from eddie_vision.nodes.graph import NodeSpec


def teach(service, label):
    wait_until(service.ready, 120, "the classifier")
    return service(label=label, views=view_msgs(lesson(label)))


def test_kills_during_teaching_lose_no_confirmed_lesson():
    # In a process of its own: Fast DDS may crash as it closes after its peer was killed.
    command, root = [sys.executable, "-m", "benchmarks.kills", "4"], Path(__file__).parents[2]
    tally = json.loads(subprocess.run(command, cwd=root, stdout=subprocess.PIPE).stdout)
    assert tally["confirmed"] >= tally["kills"] == 4
    assert (tally["lost"], tally["incomplete"]) == (0, 0)


def test_a_full_disk_fails_the_lesson_by_name_and_loses_nothing(ros):
    pid = ros.start(NodeSpec("object_classifier")).running["object_classifier"].pid
    teacher, edit = (
        Service(ros.node, Teach, "objects/teach"),
        Service(ros.node, Edit, "objects/edit"),
    )
    teach(teacher, "1")
    room = default_path(ros.namespace).stat().st_size + 10_000
    before = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (room, before[1]))
    with pytest.raises(EddieError, match=r"cannot use the memory .*memory\.sqlite: .*disk"):
        teach(teacher, "2")
    assert edit(operation="list").labels == ["1"]
    resource.prlimit(pid, resource.RLIMIT_FSIZE, before)
    teach(teacher, "3")
    assert edit(operation="list").labels == ["1", "3"]


def test_without_weights_stored_lessons_give_an_error_and_not_an_empty_memory(ros, tmp_path):
    Lessons(Store(default_path(ros.namespace)), "objects").add("mug", lesson("1"))
    no_weights = {"EDDIE_CACHE": str(tmp_path / "cache"), "EDDIE_WEIGHTS": str(tmp_path)}
    ros.start(NodeSpec("object_classifier"), environment=no_weights)
    edit = Service(ros.node, Edit, "objects/edit")
    wait_until(edit.ready, 120, "the classifier")
    with pytest.raises(EddieError, match="safetensors: no such file"):
        edit(operation="list")


def test_two_processes_share_one_store(ros):
    store = default_path(ros.namespace).parent
    store.mkdir(parents=True)
    sides = ("a", "b")
    for side in sides:
        (store / side).symlink_to(store)
        ros.start(NodeSpec("object_classifier", namespace=side))
    teachers = [Service(ros.node, Teach, f"{side}/objects/teach") for side in sides]
    labels = [str(number) for number in range(8)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(teach, teachers * 4, labels))
    for side in sides:
        assert Service(ros.node, Edit, f"{side}/objects/edit")(operation="list").labels == labels


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [({"preset": "best"}, "the parameter preset must be one of"), ({}, "not an Eddie memory")],
)
def test_a_node_that_cannot_start_says_why_once(ros, capfd, parameters, cause):
    path = default_path(ros.namespace)
    path.parent.mkdir(parents=True)
    shutil.copy(__file__, path)
    processes = ros.start(NodeSpec("object_classifier", parameters))
    with pytest.raises(EddieError, match="could not start"):
        wait_until(lambda: False, 120, "the refusal", processes.check)
    (line,) = capfd.readouterr().err.splitlines()
    assert cause in line
