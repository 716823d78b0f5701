import json
import subprocess
import sys
from dataclasses import replace

import cv2
import pytest

from benchmarks.walks import Walk, photos
from eddie_vision.cli.main import main
from eddie_vision.learning.model_file import ModelFile

ROOMS = dict(zip(["=1+1", "$a$ [[x]]", "-5 degrees", "new"], photos(4).values(), strict=True))


def save(frames, folder):
    for side in ("left", "right"):
        (folder / side).mkdir(parents=True)
    with (folder / "labels.txt").open("w") as labels:
        for number, frame in enumerate(frames):
            cv2.imwrite(str(folder / f"left/{number}.jpg"), frame.left)
            cv2.imwrite(str(folder / f"right/{number}.jpg"), frame.right)
            print(f"{number}.jpg {frame.room}", file=labels)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("places")
    save(Walk(dict(list(ROOMS.items())[:3]), 8, size=(160, 64), stereo=True), folder / "train")
    save(Walk(ROOMS, 3, size=(160, 64), stereo=True, seed=1), folder / "test")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EDDIE_CACHE", str(folder / "cache"))
        patch.chdir(folder)
        command = "places train train -o model --preset picsom --cameras separate"
        assert main(command.split()) == 0
        yield folder


@pytest.fixture
def eddie(folder, capsys):
    def run(command, status=0):
        capsys.readouterr()
        assert main(command.split()) == status
        return capsys.readouterr()

    return run


def test_recognize_gives_a_line_a_frame_in_natural_order(eddie):
    lines = list(map(json.loads, eddie("places recognize model test --json").out.splitlines()))
    assert [line["image"] for line in lines] == [f"{number}.jpg" for number in range(12)]
    assert [line["label"] for line in lines[:9:3]] == list(ROOMS)[:3]
    assert eddie("places recognize model test/left/0.jpg").out.startswith("0.jpg\t=1+1")


def test_evaluate_and_tables_agree(eddie, folder):
    result = json.loads(eddie("places evaluate model test -o results --json").out)
    assert result["frames"] == 12 and result["right"] >= 9
    assert (folder / "results/run.txt").read_text().startswith("1 =1+1\n")
    assert "exists" in eddie("places evaluate model test -o results", 1).err
    text = eddie("places tables --train train --test test -o tables").out
    first, second = (part.replace(" ", "") for part in text.split("## ")[1:3])
    assert f"|separate|fusion|{result['score']:.1f}(" in first and "|both|single|" in first
    assert sum(line.startswith(("|both|", "|left|")) for line in second.splitlines()) == 10
    assert cv2.imread(str(folder / "tables/figure4_1.png")).std() > 10


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("places train train -o model", "model exists"),
        ("places train train/left -o other", "names no rooms"),
        ("places train train -o other --cameras both", "needs --preset picsom"),
        ("places recognize model missing", "no such file"),
        ("places recognize train/labels.txt test", "not an Eddie model"),
        ("replay model --places model", "not a sequence"),
        ("replay test --places missing", "no such model"),
        ("bag convert test -o train --force", "not just a bag"),
    ],
)
def test_a_mistake_gets_one_line(eddie, command, cause):
    (line,) = eddie(command, 1).err.strip().splitlines()
    assert cause in line


def replay(arguments):
    command = [sys.executable, "-m", "eddie_vision.cli.main", "replay", *arguments.split()]
    return subprocess.run(command, capture_output=True, text=True, timeout=200)


def test_a_frame_that_gets_no_answer_ends_the_replay(folder):
    model = ModelFile.load(folder / "model", "places")
    cut = {name: a[:, :9] if name.startswith("words") else a for name, a in model.arrays.items()}
    replace(model, arrays=cut).save(folder / "damaged")
    ended = replay("test --places damaged --json")
    assert (ended.returncode, ended.stdout) == (1, "") and "gave no answer" in ended.stderr


def test_a_replayed_bag_gives_the_offline_answers(eddie, tmp_path):
    eddie("bag convert test -o bag")
    ended = replay("bag --places model --combine max --json")
    assert ended.returncode == 0, ended.stderr
    assert ended.stdout == eddie("places recognize model test --combine max --json").out
    assert eddie("places evaluate model test --combine max").out.splitlines()[-1] in ended.stderr
    assert not (tmp_path / "home").exists()
