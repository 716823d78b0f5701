from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from skimage import data

from eddie_vision.errors import EddieError
from eddie_vision.learning.answer import NOTHING_KNOWN
from eddie_vision.learning.model_file import ModelFile
from eddie_vision.learning.recognizer import Teachable, View
from eddie_vision.objects import description, presets

both_presets = pytest.mark.parametrize("preset", ["default", "paper"])


def taught(view_of, names, preset="default", masked=False):
    recognizer = presets.empty(preset)
    for lesson, name in enumerate(names, 1):
        recognizer.teach(name, [view_of(name, pose, masked) for pose in (0, 1)], lesson)
    return recognizer


@pytest.mark.parametrize("masked", [False, True])
@pytest.mark.parametrize("names", [["cat"], ["cat", "coffee", "astronaut"]])
def test_one_lesson_tells_an_object_from_a_stranger(view_of, names, masked):
    recognizer = taught(view_of, names, masked=masked)
    assert [recognizer.recognize([view_of(name, 5, masked)]).label for name in names] == names
    assert recognizer.recognize([view_of("rocket", 3, masked)]).status == "unknown"


def test_an_object_that_spans_a_fifth_of_a_photo_is_named(view_of):
    recognizer, photo = taught(view_of, ["astronaut", "cat", "coffee"]), data.brick()[:384]
    for name in recognizer.labels:
        card, view = view_of(name, 5, masked=True), np.dstack([photo] * 3)
        small = [
            cv2.resize(x, (150, 150), None, 0, 0, cv2.INTER_AREA) for x in (card.image, card.mask)
        ]
        cv2.copyTo(*small, view[120:270, 190:340])
        assert recognizer.recognize([View(view)]).label == name


def test_a_dask_cluster_gives_the_same_model(
    view_of, make_folder, dask_workers, monkeypatch, tmp_path
):
    folder, question = make_folder(tmp_path, ["cat", "coffee"], (0, 1)), [view_of("cat", 5)]
    with dask_workers(), monkeypatch.context() as patch:
        patch.setattr(description, "look", None)  # only the workers' processes can describe
        remote = presets.train(folder)
    assert remote.recognize(question) == presets.train(folder).recognize(question)


def test_teaching_one_pose_again_and_again_does_not_raise_the_bar(view_of):
    recognizer = presets.empty()
    for lesson in range(1, 7):
        recognizer.teach("coffee", [view_of("coffee", 0)], lesson)
    assert recognizer.recognize([view_of("coffee", 5)]).label == "coffee"


def test_a_grey_view_is_judged_without_colour(view_of):
    recognizer = taught(view_of, ["cat", "coffee"])

    def grey(name):
        return View(np.dstack([cv2.cvtColor(view_of(name, 5).image, cv2.COLOR_BGR2GRAY)] * 3))

    assert recognizer.recognize([grey("coffee")]).label == "coffee"
    assert recognizer.recognize([grey("rocket")]).status != "known"


def test_the_mask_says_which_of_two_objects_is_meant(view_of):
    recognizer = taught(view_of, ["cat", "coffee"])
    views = [view_of(name, 5, masked=True) for name in ("cat", "coffee")]
    image, blank = np.hstack([view.image for view in views]), np.zeros_like(views[0].mask)
    masks = np.hstack([views[0].mask, blank]), np.hstack([blank, views[1].mask])
    assert [recognizer.recognize([View(image, mask)]).best for mask in masks] == ["cat", "coffee"]


@both_presets
def test_each_edit_holds_from_the_next_answer(view_of, preset):
    assert presets.empty(preset).recognize([view_of("cat", 0)]) == NOTHING_KNOWN
    recognizer = taught(view_of, ["astronaut", "coffee", "cat"], preset)
    assert isinstance(recognizer, Teachable)

    def best(name):
        return recognizer.recognize([view_of(name, 4), view_of(name, 5)]).best

    assert best("coffee") == "coffee"
    recognizer.relabel(2, "cup")
    assert best("coffee") == "cup"
    recognizer.rename("astronaut", "cup")
    assert (best("astronaut"), recognizer.labels) == ("cup", ["cat", "cup"])
    recognizer.forget("cup")
    assert best("coffee") == "cat"
    recognizer.forget("cat")
    assert recognizer.recognize([view_of("cat", 0)]) == NOTHING_KNOWN


@both_presets
def test_a_saved_model_answers_alike_and_can_be_taught_further(view_of, preset, tmp_path):
    recognizer, question = taught(view_of, ["astronaut", "cat"], preset), [view_of("cat", 5)]
    recognizer.save(tmp_path / "model")
    loaded = presets.load(tmp_path / "model")
    assert loaded.recognize(question) == recognizer.recognize(question)
    loaded.teach("coffee", [view_of("coffee", 0)], 1)
    loaded.relabel(1, "cup")  # the file's own first lesson is another
    assert loaded.labels == ["astronaut", "cat", "cup"]
    assert loaded.recognize([view_of("coffee", 3)]).best == "cup"


@both_presets
def test_a_model_with_other_cues_is_learnt_again_from_its_pictures(view_of, preset, tmp_path):
    taught(view_of, ["astronaut", "cat"], preset, masked=True).save(tmp_path / "model")
    file = ModelFile.load(tmp_path / "model", "objects")
    kept = {name: x for name, x in file.arrays.items() if "picture" in name or name == "lessons"}
    replace(file, settings={**file.settings, "cues": 0}, arrays=kept).save(tmp_path / "model")
    assert presets.load(tmp_path / "model").recognize([view_of("cat", 5)]).best == "cat"


@both_presets
def test_a_model_of_the_first_format_opens(view_of, preset):
    recognizer = presets.load(Path(__file__).parent / f"fixtures/{preset}1.model")
    assert recognizer.labels == ["astronaut", "cat"]
    assert recognizer.recognize([view_of("cat", 3)]).best == "cat"


@both_presets
@pytest.mark.parametrize("field", ["lessons", "learnt.weights", "cue."])
def test_a_model_that_lacks_a_part_is_refused_by_name(view_of, preset, field, tmp_path):
    file = ModelFile.load(Path(__file__).parent / f"fixtures/{preset}1.model", "objects")
    blank = presets.empty(preset)
    settings = {**file.settings, "cues": [blank.version, *blank.cues]}
    arrays = {name: x for name, x in file.arrays.items() if not name.startswith(field)}
    replace(file, settings=settings, arrays=arrays).save(tmp_path / "odd")
    with pytest.raises(EddieError, match="odd is not an Eddie model"):
        presets.load(tmp_path / "odd")


@both_presets
@pytest.mark.filterwarnings("error")
def test_blank_and_oddly_shaped_views_give_answers(view_of, preset, tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (900, 900, 3), np.uint8)
    dot = np.zeros((900, 900), np.uint8)
    dot[1, 1] = 1
    blank = [View(np.full((60, 60, 3), level, np.uint8)) for level in (0, 255)]
    odd = [View(noise[:1, :1]), View(noise[:2]), View(noise[:, :3]), View(noise, dot)]
    recognizer = presets.empty(preset)
    recognizer.save(tmp_path / "empty")
    assert presets.load(tmp_path / "empty").labels == []
    for lesson, view in enumerate(blank + odd, 1):
        recognizer.teach(f"thing {lesson % 2}", [view], lesson)
        assert 0 <= recognizer.recognize([view]).confidence <= 1
    cat = taught(view_of, ["cat", "coffee"], preset)
    assert all(cat.recognize([view]).status != "known" for view in blank)


def test_a_lesson_that_fails_leaves_nothing_behind(view_of):
    recognizer = presets.empty()
    with pytest.raises(EddieError, match="empty"):
        recognizer.teach("cat", [view_of("cat", 0), View(np.empty((0, 0, 3), np.uint8))], 1)
    assert recognizer.labels == []
