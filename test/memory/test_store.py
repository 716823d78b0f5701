import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skimage import data

from eddie_vision.cli.main import main
from eddie_vision.errors import EddieError
from eddie_vision.learning.recognizer import View
from eddie_vision.memory.lessons import Lessons
from eddie_vision.memory.object_map import ObjectMap
from eddie_vision.memory.store import Store, default_path
from eddie_vision.memory.taught import Taught
from eddie_vision.objects import presets

FORMAT_1 = Path(__file__).with_name("format1.sqlite")


def photo(name):
    return [
        View(cv2.resize(getattr(data, name)()[..., ::-1], (96, 96), interpolation=cv2.INTER_AREA))
    ]


def taught(path, recognizer=None, model=""):
    return Taught(recognizer or presets.empty(), Lessons(Store(path), "objects"), model)


def test_a_store_of_format_1_opens_whole(tmp_path):
    path = Path(shutil.copy(FORMAT_1, tmp_path))
    objects = taught(path)
    assert objects.labels() == ["caf\u00e9", "cat"]
    assert objects.recognize(photo("chelsea")).label == "cat"
    assert Lessons(Store(path), "objects").views(1)[0].mask.shape == (96, 96)
    assert list(Lessons(Store(path), "places").labels().values()) == ["launch pad"]
    assert Lessons(Store(path), "objects").model_edits("0" * 64) == [("old", "cat")]
    assert Store(path).setting("head model")["skew"] == [0.0, 0.01, 0.0]
    (entry,) = ObjectMap(Store(path)).entries()
    assert (entry.label, entry.room, entry.shape.position.tolist()) == (
        "cat",
        "launch pad",
        [1, 0.5, 0],
    )


def spoil(path, how):
    if how == "text":
        path.write_text("my notes, which are no database\n" * 9)
    elif how == "foreign":
        with closing(sqlite3.connect(path)) as db:
            db.execute("CREATE TABLE t (x)")
    elif how == "newer":
        shutil.copy(FORMAT_1, path)
        with closing(sqlite3.connect(path)) as db:
            db.execute("PRAGMA user_version = 2")
    else:
        path.write_bytes(FORMAT_1.read_bytes()[:how])


@pytest.mark.parametrize("how", ["text", "foreign", "newer", 1, 50, 8192, -1])
def test_a_newer_truncated_or_foreign_file_is_refused_by_name_and_untouched(tmp_path, how):
    path = tmp_path / "odd.db"
    spoil(path, how)
    before = path.read_bytes()
    with pytest.raises(EddieError, match=r"odd\.db.*(newer|not an Eddie memory)"):
        Store(path)
    assert path.read_bytes() == before


def test_one_damaged_lesson_is_named_and_the_rest_are_learnt(tmp_path, caplog):
    path = Path(shutil.copy(FORMAT_1, tmp_path))
    with Store(path).writing() as db:
        db.execute("UPDATE views SET image = x'00' WHERE lesson = 1")
    assert taught(path).labels() == ["cat"]
    assert "lesson 1" in caplog.text


def test_two_owners_of_one_store_learn_each_others_changes(tmp_path):
    one, other = taught(tmp_path / "m"), taught(tmp_path / "m")
    lesson = one.teach("cat", photo("chelsea"))
    other.teach("cup", photo("coffee"))
    other.relabel(lesson, "kitten")
    assert one.recognize(photo("chelsea")).label == "kitten"
    one.rename("cup", None)
    assert other.labels() == ["kitten"]


def test_edits_to_a_models_names_outlast_a_restart(tmp_path):
    trained = presets.empty()
    for lesson, name in enumerate(["chelsea", "coffee", "rocket"], 1):
        trained.teach(name, photo(name), lesson)
    trained.save(tmp_path / "model")
    first = taught(tmp_path / "m", presets.load(tmp_path / "model"), "digest")
    first.teach("hero", photo("astronaut"))
    first.rename("coffee", "cup")
    first.rename("chelsea", "coffee")
    first.rename("rocket", None)
    again = taught(tmp_path / "m", presets.load(tmp_path / "model"), "digest")
    for objects in (first, again):
        assert objects.labels() == ["coffee", "cup", "hero"]
        assert [objects.recognize(photo(n)).best for n in ("chelsea", "coffee")] == [
            "coffee",
            "cup",
        ]


def test_export_and_import_keep_everything_and_overwrite_nothing(tmp_path, capsys):
    assert (
        main(["memory", "import", str(FORMAT_1)]) == main(["memory", "import", str(FORMAT_1)]) == 0
    )
    assert capsys.readouterr().out == "Added 3 lessons, and the map.\nAdded 0 lessons.\n"
    copy = str(tmp_path / "copy")
    assert [main(["memory", "export", copy]) for _ in range(2)] == [0, 1]
    assert main(["memory", "export", str(default_path()), "--force"]) == 1
    main(["memory", "import", copy, "--namespace", "second"])
    capsys.readouterr()
    main(["memory", "list", "--json", "--namespace", "second"])
    listed = [json.loads(line)["label"] for line in capsys.readouterr().out.splitlines()]
    assert listed == ["caf\u00e9", "cat", "launch pad"]
    assert len(ObjectMap(Store(default_path("second"))).entries()) == 1


NAMES = st.sampled_from(
    ["mug", "-5 degrees", "[[x]]", "../x", "=1+1", "'; DROP TABLE lessons", "007"]
)


@settings(max_examples=20)
@given(st.lists(st.tuples(st.sampled_from(["add", "rename", "forget"]), NAMES, NAMES), max_size=8))
def test_the_store_holds_what_a_dictionary_would(steps):
    with tempfile.TemporaryDirectory() as folder:
        lessons, expected, images = Lessons(Store(Path(folder) / "m"), "objects"), {}, {}
        for seed, (step, name, other) in enumerate(steps):
            if step == "add":
                image = np.random.default_rng(seed).integers(256, size=(5, 7, 3), dtype=np.uint8)
                lesson = lessons.add(name, [View(image)])
                assert lesson not in images
                expected[lesson], images[lesson] = name, image
            else:
                new = other if step == "rename" else None
                lessons.rename(name, new)
                expected = {
                    k: new if v == name else v for k, v in expected.items() if v != name or new
                }
        assert lessons.labels() == expected
        assert all(np.array_equal(lessons.views(k)[0].image, images[k]) for k in expected)
