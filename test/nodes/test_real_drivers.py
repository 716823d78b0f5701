"""The whole graph as it runs on a robot or a laptop. Only the devices are stand-ins."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack, closing, contextmanager

import cv2
import numpy as np
import pytest
from skimage import data as photos

from eddie_vision.devices.calibration import Calibration
from eddie_vision.devices.calibration_files import write_calibration
from eddie_vision.gaze.rig import Lens
from eddie_vision.nodes.calls import wait_until
from eddie_vision.nodes.client import Eddie
from eddie_vision.nodes.environment import dds_profile
from eddie_vision.nodes.graph import Options, live_graph
from eddie_vision.sim.builtin import builtin_scene
from eddie_vision.sim.cameras import SimulatedCameras
from eddie_vision.sim.flea2_emulator import GUIDS, SENSOR_SIZE, Flea2Emulator
from eddie_vision.sim.ptu_emulator import PtuEmulator
from eddie_vision.sim.renderer import BASELINE
from eddie_vision.sim.world import World

EDDIE = [sys.executable, "-m", "eddie_vision.cli.main"]


@contextmanager
def filming(world, unit, cameras):
    """Shows the emulated cameras what lies where the emulated head points."""
    done = threading.Event()

    def film():
        with closing(SimulatedCameras(world, unit.gaze)) as source:
            while not done.is_set():
                if exposure := source.read(0.2):
                    cameras.expose(exposure.left, exposure.right, exposure.stamp)

    thread = threading.Thread(target=film)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def test_a_search_through_the_flea2_and_ptu_drivers(ros, tmp_path):
    lens = Lens.from_field_of_view(*SENSOR_SIZE, np.radians(60))
    for guid, camera in zip(GUIDS, Calibration.from_lens(lens, BASELINE), strict=True):
        write_calibration(tmp_path / f"camera_info/{guid}.yaml", camera, guid)
    world, cameras = World(builtin_scene(), lens=lens), Flea2Emulator(tmp_path)
    with PtuEmulator(tmp_path / "ptu") as unit, filming(world, unit, cameras):
        graph = live_graph(Options(ptu=str(unit.link), speech=False))
        nodes = ros.start(*graph, environment=cameras.environment | {"ROS_HOME": str(tmp_path)})
        eddie = Eddie(ros.node)
        eddie.wait(180, nodes.check)
        for pose in (0, 2):
            world.show_object("cereal", pose)
            eddie.teach("cereal")
        world.show_scene()
        found = eddie.look_around()
    positions = {prop.name: prop.position for prop in world.scene.props}
    nearest = {
        name: min(found, key=lambda entry: np.linalg.norm(entry.shape.position - position))
        for name, position in positions.items()
    }
    for name, entry in nearest.items():
        assert np.linalg.norm(entry.shape.position - positions[name]) < 0.12, name
    assert nearest["cereal"].label == "cereal"


def film_of(path, photo):
    """A hand-held picture that drifts in front of a plain wall."""
    draft = path.with_stem("draft")
    writer = cv2.VideoWriter(str(draft), cv2.VideoWriter_fourcc(*"MJPG"), 10, (640, 480))
    for step in range(10):
        frame = np.full((480, 640, 3), (170, 180, 185), np.uint8)
        frame[130:350, 200 + step : 440 + step] = cv2.resize(photo[..., ::-1], (240, 220))
        writer.write(frame)
    writer.release()
    draft.replace(path)
    return str(path)


@contextmanager
def running(command, environment):
    """The command must end cleanly when asked."""
    with subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.send_signal(signal.SIGTERM)
    assert process.returncode == 0


def test_a_laptop_learns_a_mug_from_its_webcam(ros, tmp_path):
    film = film_of(tmp_path / "webcam.avi", photos.coffee()[:, 90:490])
    command = [*EDDIE, "run", "--camera", "webcam", "--left", film, "--namespace", ros.namespace]
    with running([*command, "--no-speech"], os.environ | ros.environment):
        eddie = Eddie(ros.node)
        eddie.wait(180)
        assert eddie.say("this is my mug").success
        assert eddie.say("what is this").text == "This is the mug."
        film_of(tmp_path / "webcam.avi", photos.astronaut())
        wait_until(lambda: "is the mug" not in eddie.say("what is this").text, 60, "a stranger")


def inside(holder):
    return ["nsenter", "-t", str(holder.pid), "-U", "-n", "-m", "-u", "--preserve-credentials"]


@contextmanager
def two_machines():
    """Commands that enter each: networks, host names and shared memories, joined by one cable."""
    with ExitStack() as stack:
        holders = []
        for name in ("robot", "workstation"):
            setup = (
                f"mount -t tmpfs -o size=2g shm /dev/shm && hostname {name} && ip link set lo up"
            )
            enter = [*inside(holders[0]), "unshare"] if holders else ["unshare", "-r"]
            command = [*enter, "-n", "-m", "-u", "sh", "-c", f"{setup} && echo ready && exec cat"]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            holders.append(stack.enter_context(subprocess.Popen(command, **pipes)))
            if not holders[-1].stdout.readline():
                pytest.skip("needs user namespaces and iproute2")
        cable = f"ip link add cable type veth peer name cable netns {holders[1].pid}"
        if subprocess.run([*inside(holders[0]), *cable.split()]).returncode:
            pytest.skip("needs the kernel's veth")
        for number, holder in enumerate(holders, 1):
            address = f"ip addr add 10.77.0.{number}/24 dev cable && ip link set cable up"
            subprocess.run([*inside(holder), "sh", "-c", address], check=True)

        def running_at(holder):
            return b"state UP" in subprocess.check_output([*inside(holder), "ip", "link"])

        # The kernel takes up to a second, and DDS ignores an interface that comes up after it.
        wait_until(lambda: all(map(running_at, holders)), 30, "the cable")
        yield [inside(holder) for holder in holders]


def test_drivers_and_recognizers_work_together_from_two_machines(tmp_path):
    film = film_of(tmp_path / "webcam.avi", photos.coffee()[:, 90:490])
    run = [*EDDIE, "run", "--camera", "webcam", "--left", film, "--no-speech", "--part"]
    environment = os.environ | dds_profile("robot") | {"ROS_STATIC_PEERS": "10.77.0.1;10.77.0.2"}
    assert environment["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "LOCALHOST"
    with (
        two_machines() as (robot, workstation),
        running([*robot, *run, "drivers"], environment),
        running([*workstation, *run, "recognizers"], environment),
    ):

        def say(text):
            console = [*robot, *EDDIE, "console", text]
            done = subprocess.run(console, env=environment, stdout=subprocess.PIPE, text=True)
            print(done.stdout)
            return done

        wait_until(lambda: say("this is my mug").returncode == 0, 180, "the lesson")
        assert say("what is this").stdout == "This is the mug.\n"
