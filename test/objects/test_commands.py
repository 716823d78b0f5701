import json
import shutil
import unicodedata

import numpy as np
import PIL.Image
import pytest

from eddie_vision.cli.main import main
from eddie_vision.datasets.object_folder import ObjectFolder
from eddie_vision.errors import EddieError

NAMES = ["astronaut", "cat", "coffee"]


@pytest.fixture(scope="module")
def home(tmp_path_factory, make_folder):
    home = tmp_path_factory.mktemp("objects")
    make_folder(home / "train", NAMES, (0, 3, 6))
    make_folder(home / "test", [*NAMES, "rocket"], (4, 5))
    for preset in ("default", "paper"):
        assert eddie("train", home / "train", "-o", home / preset, "--preset", preset) == 0
    return home


def eddie(*words):
    return main(["objects", *map(str, words)])


def records(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_recognize_prints_one_record_an_image_in_order(home, capsys):
    paths = home / "test/rocket/4.png", home / "test/cat"
    assert eddie("recognize", home / "default", *paths, "--json") == 0
    stranger, *cats = records(capsys)
    assert list(stranger) == ["image", "status", "label", "best", "confidence"]
    assert (stranger["status"], stranger["label"]) == ("unknown", None)
    assert [(cat["image"][-5:], cat["label"]) for cat in cats] == [
        ("4.png", "cat"),
        ("5.png", "cat"),
    ]
    eddie("recognize", home / "default", paths[1], "--json", "--together")
    assert [record["label"] for record in records(capsys)] == ["cat"]


def test_evaluate_gives_figures_tables_and_plots(home, capsys, tmp_path):
    assert eddie("evaluate", home / "default", home / "test", "--json", "-o", tmp_path) == 0
    (record,) = records(capsys)
    figures = record["one_view"]
    assert (figures["questions"], figures["accuracy"], figures["auroc"]) == (8, 1, 1)
    assert record["five_views"]["questions"] == 4
    assert "rocket (not taught)" in (tmp_path / "tables.md").read_text()
    assert PIL.Image.open(tmp_path / "plots1.png").width > 500
    assert eddie("evaluate", home / "default", home / "test", "-o", tmp_path) == 1


def test_the_paper_preset_gives_table_one(home, capsys):
    assert eddie("evaluate", home / "paper", home / "train", "--json") == 0
    rows = records(capsys)[-1]["table_one"]
    assert rows["one view, LOOCV"]["NCM"] > 0.8
    assert rows["five views, LOOCV"] == {"NCM": None, "KNN": None}  # it would leave no photo
    assert rows[f"five views, {home / 'train'}"] == {"NCM": 1, "KNN": 1}


def test_train_does_not_overwrite(home, capsys):
    before = (home / "default").read_bytes()
    assert eddie("train", home / "train", "-o", home / "default") == 1
    assert "--force" in capsys.readouterr().err
    assert (home / "default").read_bytes() == before


def test_photos_as_people_have_them_give_the_same_answer(home, capsys, tmp_path):
    photo = PIL.Image.open(home / "test/cat/4.png")
    turned = PIL.Image.Exif()
    turned[0x112] = 6
    photo.save(tmp_path / "0 clean.png")
    photo.convert("RGBA").save(tmp_path / "alpha.PNG")
    photo.rotate(90).save(tmp_path / "turned é.JPG", exif=turned, quality=98)
    photo.resize((3500, 3500), PIL.Image.Resampling.BILINEAR).save(tmp_path / "large.jpeg")
    grey = np.asarray(photo.convert("L"))
    PIL.Image.fromarray(grey).save(tmp_path / "z8.png")
    PIL.Image.fromarray(grey.astype(np.uint16) * 257).save(tmp_path / "z16.png")
    for litter in ("Thumbs.db", ".DS_Store", "._alpha.PNG"):
        (tmp_path / litter).write_bytes(b"\0\5")
    assert eddie("recognize", home / "default", tmp_path, "--json") == 0
    found = records(capsys)
    assert [record["label"] for record in found] == ["cat"] * 6
    confidences = [record["confidence"] for record in found]
    assert confidences[:4] == pytest.approx([confidences[0]] * 4, abs=0.03)
    assert confidences[4] == confidences[5]


def test_broken_images_are_named_and_counted(home, capsys, caplog, tmp_path):
    folder = shutil.copytree(home / "test", tmp_path / "photos")
    (folder / "cat/empty.jpg").touch()
    (folder / "cat/cut.png").write_bytes((folder / "cat/4.png").read_bytes()[:3000])
    PIL.Image.open(folder / "cat/4.png").save(folder / "cat/cut.jpg")
    (folder / "cat/cut.jpg").write_bytes((folder / "cat/cut.jpg").read_bytes()[:3000])
    assert eddie("recognize", home / "default", folder / "cat", "--json") == 1
    assert len(records(capsys)) == 2
    assert all(text in caplog.text for text in ("empty.jpg", "cut.png", "cut.jpg", "3 of 5"))
    assert eddie("evaluate", home / "default", folder, "--json") == 0
    assert records(capsys)[0]["broken"] == 3


def test_folders_give_labels_and_poses(home, tmp_path, caplog):
    names = ["-5 degrees", "=1+1", "[[x]]", unicodedata.normalize("NFD", "café"), "__MACOSX"]
    for path in [*(f"{n}/a.png" for n in names), "mug/left/1.png", "mug/left/2.png", "loose.png"]:
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(home / "test/cat/4.png", tmp_path / path)
    (tmp_path / "phone").mkdir()
    (tmp_path / "phone/a.HEIC").touch()
    photos = list(ObjectFolder(tmp_path))
    assert {photo.label for photo in photos} == {"-5 degrees", "=1+1", "[[x]]", "café", "mug"}
    assert len({photo.pose for photo in photos}) == len(photos) - 1 == 5
    assert all(text in caplog.text for text in ("loose.png", "phone holds no images", "a.HEIC"))
    with pytest.raises(EddieError, match="a folder of its own"):
        ObjectFolder(tmp_path / "mug/left")
