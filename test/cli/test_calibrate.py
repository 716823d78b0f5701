"""Calibration from pictures of a chessboard, rendered through known lenses."""

import itertools
import subprocess
import sys
import threading
import time
from os import environ

import cv2
import numpy as np
import pytest

from eddie_vision.cli.main import main
from eddie_vision.devices.calibration_files import read_calibration
from eddie_vision.devices.chessboard import Chessboard
from eddie_vision.errors import EddieError
from eddie_vision.nodes.graph import NodeSpec
from eddie_vision.sim.flea2_emulator import GUIDS, Flea2Emulator

BOARD = ["--board", "8x6", "--square", "0.03"]
K = np.array([[600.0, 0, 325], [0, 600, 236], [0, 0, 1]])
D = np.array([-0.2, 0.06, 0, 0])
EYES = [(np.zeros(3), np.zeros(3)), (np.array([0.01, -0.03, 0.02]), np.array([0.08, 0.001, 0]))]
PIXELS = np.mgrid[:640, :480].T.reshape(-1, 1, 2).astype(float)
RAYS = np.dstack([cv2.undistortPoints(PIXELS, K, D).reshape(480, 640, 2), np.ones((480, 640))])
PAPER = np.pad(np.kron(np.indices((7, 9)).sum(0) % 2, np.ones((30, 30))), 30, constant_values=1)


def render(turn, centre):
    """Both cameras' pictures of the board, whose texture has a pixel to the millimetre."""
    texture = cv2.GaussianBlur(np.uint8(30 + 200 * PAPER), (0, 0), 0.8)
    axes, images = cv2.Rodrigues(np.array(turn))[0], []
    for eye_turn, eye in EYES:
        rays = RAYS @ cv2.Rodrigues(eye_turn)[0].T @ axes
        start = (eye - centre) @ axes
        hits = (start - rays * (start[2] / rays[..., 2:]))[..., :2] * 1000 + (164.5, 134.5)
        grey = cv2.remap(texture, np.float32(hits), None, cv2.INTER_LINEAR, borderValue=128)
        images.append(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR))
    return images


def poses(tilt):
    random = np.random.default_rng(1)
    for x, y in itertools.product((-0.07, 0.0, 0.07, 0.14), (-0.09, 0, 0.09)):
        yield random.uniform(-tilt, tilt, 3), np.array([x, y, random.uniform(0.58, 0.7)])


@pytest.fixture(scope="module")
def pairs():
    return [render(*pose) for pose in poses(0.45)]


@pytest.fixture(scope="module")
def folders(pairs, tmp_path_factory):
    folders = [tmp_path_factory.mktemp(side) for side in ("left", "right")]
    for number, pair in enumerate(pairs):
        for folder, image in zip(folders, pair, strict=True):
            cv2.imwrite(str(folder / f"{number}.png"), image)
    return list(map(str, folders))


def test_folders_give_the_true_lenses_and_depths_in_an_unseen_view(folders, tmp_path, capsys):
    command = ["calibrate", *folders, *BOARD, "-o", str(tmp_path)]
    assert main(command) == 0
    left, right = (read_calibration(tmp_path / f"{side}.yaml") for side in ("left", "right"))
    assert np.abs(left.k - K).max() < 3
    assert right.baseline == pytest.approx(0.08, rel=0.005)
    unseen = render([0.0, 0.0, 0.2], np.array([0.03, 0.02, 0.8]))
    corners = Chessboard((8, 6), 0.03).find([left.rectify(unseen[0]), right.rectify(unseen[1])])
    disparity, rise = (corners[0] - corners[1]).T
    assert np.abs(rise).max() < 0.3
    assert left.lens.focal * right.baseline / disparity.mean() == pytest.approx(0.8, rel=0.01)
    assert main(command) == 1
    assert "--force" in capsys.readouterr().err


def test_one_folder_calibrates_one_camera(folders, tmp_path):
    assert main(["calibrate", folders[0], *BOARD, "-o", str(tmp_path)]) == 0
    assert read_calibration(tmp_path / "left.yaml").lens.focal == pytest.approx(600, rel=0.005)
    assert not (tmp_path / "right.yaml").exists()


def test_what_would_give_a_wrong_calibration_is_refused(pairs):
    def calibrate(views):
        board.views.clear()
        for view in filter(None, views):
            board.add(view)
        board.calibrate()

    board = Chessboard((8, 6), 0.03)
    find = board.find
    views = list(filter(None, map(find, pairs)))
    mismatched = [[a[0], b[1]] for a, b in itertools.pairwise(views)]
    cases = {
        "are swapped": [view[::-1] for view in views],
        "1 different views": views[:1] * 20,
        "disagree|side by side|swapped": mismatched,
        "faces the same way": [find(render(*pose)[:1]) for pose in poses(0.0)],
    }
    for message, case in cases.items():
        with pytest.raises(EddieError, match=message):
            calibrate(case)


@pytest.mark.parametrize("wrong", [["--square", "25"], ["--board", "8"], ["--board", "7x7"]])
def test_a_mistyped_board_is_refused(wrong, capsys):
    with pytest.raises(SystemExit):
        main(["calibrate", *BOARD, *wrong])
    assert capsys.readouterr().err.count("\n") == 1


def test_running_cameras_are_calibrated_and_keep_it_under_their_guids(ros, pairs, tmp_path):
    rig, done = Flea2Emulator(tmp_path), threading.Event()
    camera = NodeSpec("camera", {"video_mode": "640x480_mono8"})
    ros.start(camera, environment=rig.environment | {"ROS_HOME": str(tmp_path)})

    def wave_the_board():
        for pair in itertools.cycle(pairs):
            for _ in range(6):
                if done.is_set():
                    return
                rig.expose(*pair, time.time_ns())

    threading.Thread(target=wave_the_board, daemon=True).start()
    command = [sys.executable, "-m", "eddie_vision.cli.main", "calibrate", *BOARD, "--views", "8"]
    command += ["--namespace", ros.namespace]
    run = subprocess.run(command, env=environ | ros.environment, capture_output=True, text=True)
    again = subprocess.run(command, env=environ | ros.environment, capture_output=True, text=True)
    done.set()
    assert run.returncode == 0, run.stderr
    stored = read_calibration(tmp_path / f"camera_info/{GUIDS[1]}.yaml")
    assert stored.baseline == pytest.approx(0.08, rel=0.01)
    assert again.returncode == 1 and "add --force" in again.stderr
