import json

import cv2
import numpy as np
import pytest
from skimage import data

from eddie_vision.cli.main import main


def eddie(*words):
    return main(list(map(str, words)))


def write(path, image):
    path.parent.mkdir(exist_ok=True)
    cv2.imwrite(str(path), image)
    return path


def test_images_with_one_stem_each_get_their_own_grey_map(tmp_path):
    names = ["x/a.png", "y/a.jpg", "y/a-2.png", "y/A.bmp"]
    images = [write(tmp_path / n, data.coffee()[: 50 + i, :90]) for i, n in enumerate(names)]
    assert eddie("saliency", *images, "-o", tmp_path / "maps", "--method", "icl") == 0
    maps = {p.name: cv2.imread(str(p), -1).shape for p in (tmp_path / "maps").iterdir()}
    assert maps == {
        "a.png": (50, 90),
        "a-3.png": (51, 90),
        "a-2.png": (52, 90),
        "A-4.png": (53, 90),
    }


def test_a_map_replaces_a_file_only_when_forced_and_an_input_never(tmp_path, capsys):
    image = write(tmp_path / "a.png", data.coffee())
    old = write(tmp_path / "maps/a.png", data.coins())
    before = image.read_bytes(), old.read_bytes()
    assert eddie("saliency", image, "-o", old.parent) == 1
    assert eddie("saliency", image, "-o", tmp_path, "--force") == 1
    assert (image.read_bytes(), old.read_bytes()) == before
    assert len(capsys.readouterr().err.splitlines()) == 2
    assert eddie("saliency", image, "-o", old.parent, "--force", "--method", "icl") == 0
    assert old.read_bytes() != before[1]


def test_a_damaged_image_fails_the_command_but_not_the_other_images(tmp_path, caplog):
    write(tmp_path / "in/b.png", data.coins())
    (tmp_path / "in/a.jpg").write_text("no picture")
    assert eddie("saliency", tmp_path / "in", "-o", tmp_path / "maps", "--method", "icl") == 1
    assert [path.name for path in (tmp_path / "maps").iterdir()] == ["b.png"]
    assert "a.jpg" in caplog.text


@pytest.fixture
def pair(tmp_path):
    left = data.coffee()
    left[:100] = 90
    return write(tmp_path / "l.png", left), write(tmp_path / "r.png", np.roll(left, -12, axis=1))


def test_match_prints_a_line_for_each_region_in_order(pair, capsys):
    assert eddie("match", *pair, "--roi", "200,200,64,64", "--roi", "90,9,40,40", "--json") == 0
    assert list(map(json.loads, capsys.readouterr().out.splitlines())) == [
        {"roi": [200, 200, 64, 64], "disparity": pytest.approx(12, abs=0.05)},
        {"roi": [90, 9, 40, 40], "disparity": None},
    ]


def test_match_names_a_region_that_is_outside_and_prints_no_result(pair, capsys):
    assert eddie("match", *pair, "--roi", "200,200,64,64", "590,0,40,40", "--json") == 1
    assert capsys.readouterr() == (
        "",
        "eddie: the region 590,0,40,40 is not inside the 600 x 400 left image\n",
    )
