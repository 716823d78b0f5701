import json
import os
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np

from eddie_vision.cli.main import main
from eddie_vision.sim.builtin import builtin_scene


def test_the_demo_tells_its_story_and_leaves_the_users_memory_alone(tmp_path):
    command = [
        sys.executable,
        "-m",
        "eddie_vision.cli.main",
        "demo",
        "--headless",
        "--report",
        "r.json",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
    assert "one thing that I do not know" in done.stdout
    report = json.loads((tmp_path / "r.json").read_text())
    found = {thing["label"]: thing["position"] for thing in report["objects"]}
    assert len(report["objects"]) == 4 <= report["saccades"]
    for prop in builtin_scene().props:
        assert np.allclose(found[prop.name if prop.taught else None], prop.position, atol=0.05)
    assert report["location"] == "kitchen"
    assert cv2.imread(str(tmp_path / "eddie-demo.png")).std() > 20
    assert not Path(os.environ["EDDIE_HOME"]).exists()


def test_the_demo_refuses_a_bad_scene_and_a_users_file_before_it_starts(tmp_path, capsys):
    notes = tmp_path / "notes.txt"
    notes.write_text("mine")
    assert main(["demo", "--scene", str(notes)]) == main(["demo", "--report", str(notes)]) == 1
    first, second = capsys.readouterr().err.splitlines()
    assert "must be a mapping" in first
    assert "exists" in second
    assert notes.read_text() == "mine"
