import numpy as np
import pytest

from eddie_vision.errors import EddieError
from eddie_vision.learning import model_file
from eddie_vision.learning.model_file import ModelFile

MODEL = ModelFile("objects", "paper", {"labels": ["mugg på bordet"]}, {"a": np.arange(5000)})


def test_a_model_loads_as_it_was_saved(tmp_path):
    MODEL.save(tmp_path / "m")
    loaded = ModelFile.load(tmp_path / "m", "objects")
    assert (loaded.preset, loaded.settings) == (MODEL.preset, MODEL.settings)
    assert np.array_equal(loaded.arrays["a"], MODEL.arrays["a"])
    assert [path.name for path in tmp_path.iterdir()] == ["m"]


@pytest.mark.parametrize("kept", [0, 10, 20000])
def test_a_truncated_model_is_refused_by_name(tmp_path, kept):
    path = tmp_path / "short"
    MODEL.save(path)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(EddieError, match="short is not an Eddie model"):
        ModelFile.load(path, "objects")


def test_a_newer_model_and_one_of_another_kind_are_refused(tmp_path, monkeypatch):
    MODEL.save(tmp_path / "m")
    with pytest.raises(EddieError, match="model of objects, not of places"):
        ModelFile.load(tmp_path / "m", "places")
    monkeypatch.setattr(model_file, "FORMAT", 0)
    with pytest.raises(EddieError, match="newer Eddie"):
        ModelFile.load(tmp_path / "m", "objects")


def test_a_pickle_in_a_model_is_never_loaded(tmp_path):
    ModelFile("objects", "paper", {}, {"a": np.array([print], object)}).save(tmp_path / "m")
    with pytest.raises(EddieError, match="not an Eddie model"):
        ModelFile.load(tmp_path / "m", "objects")
