import os
import subprocess
import sys

import cv2
import numpy as np
import pytest
import skimage.data
from hypothesis import given
from hypothesis import strategies as st

from eddie_vision.cli.main import main
from eddie_vision.errors import EddieError
from eddie_vision.features import embedding, weights
from eddie_vision.features.embedding import Embedder, embedder, grid_for
from eddie_vision.features.foreground import foreground
from eddie_vision.features.vectors import unit

CAT = cv2.resize(skimage.data.chelsea()[..., ::-1], (14 * 15, 14 * 10))


@pytest.fixture(scope="module")
def snapshot():
    from huggingface_hub import try_to_load_from_cache

    embedder()
    path = os.environ.get("EDDIE_WEIGHTS") or try_to_load_from_cache(
        weights.REPOSITORY, weights.FILE
    )
    if not isinstance(path, str):
        pytest.skip("needs the published weights, and only the network built from them is here")
    return path if os.path.isdir(path) else os.path.dirname(path)  # noqa: PTH112, PTH120


def test_the_network_agrees_with_the_pytorch_reference(snapshot, monkeypatch, tmp_path):
    torch, transformers = map(pytest.importorskip, ("torch", "transformers"))
    from safetensors.torch import load_file

    config = transformers.Dinov2Config(hidden_size=384, num_attention_heads=6, image_size=518)
    config._attn_implementation = "eager"
    state = load_file(f"{snapshot}/{weights.FILE}")
    reference = transformers.Dinov2Model.from_pretrained(None, config=config, state_dict=state)
    pixels = (CAT[..., ::-1] / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
    with torch.inference_mode():
        batch = torch.tensor(pixels.transpose(2, 0, 1)[None]).float()
        true = reference(batch, output_attentions=True, output_hidden_states=True)
    tokens, seventh = true.last_hidden_state[0].numpy(), true.hidden_states[7][0, 1:].numpy()

    quantised = embedder().embed(CAT, (10, 15))
    assert unit(quantised.token) @ unit(tokens[0]) > 0.98
    assert (unit(quantised.patches.reshape(150, -1)) * unit(tokens[1:])).sum(axis=1).mean() > 0.98

    monkeypatch.setenv("EDDIE_CACHE", str(tmp_path))  # the graph that a GPU gets, on the CPU
    files = weights.network_files(quantised=False)
    monkeypatch.setattr(embedding, "network_files", lambda **_: files)
    exact = Embedder().embed(CAT, (10, 15))
    np.testing.assert_allclose(exact.token, tokens[0], atol=2e-3)
    np.testing.assert_allclose(exact.middle[1].reshape(150, -1), seventh, atol=2e-3)
    attention = true.attentions[-1][0, :, 0, 1:].numpy()
    np.testing.assert_allclose(exact.attention.reshape(6, -1), attention, atol=1e-4)


def test_processes_that_start_at_once_build_from_a_folder_and_then_need_none(snapshot, tmp_path):
    offline = {"EDDIE_CACHE": str(tmp_path), "HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}

    def fetch(*options):
        command = [sys.executable, "-m", "eddie_vision.cli.main", "fetch", *options]
        environment = os.environ | offline | {"EDDIE_WEIGHTS": "", "HF_HUB_CACHE": str(tmp_path)}
        return subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True)

    refusal = fetch().communicate()[1]
    assert refusal.count("\n") == 1
    assert all(advice in refusal for advice in ("eddie fetch --from", "--preset paper"))
    for group in ([("--from", snapshot)] * 2, [()]):
        for process in [fetch(*options) for options in group]:
            assert (process.communicate()[1], process.returncode) == ("", 0)


def test_other_weights_and_a_damaged_cache_are_refused(tmp_path, monkeypatch, capsys):
    real = embedder().folder
    monkeypatch.setenv("EDDIE_CACHE", str(tmp_path))
    (tmp_path / weights.FILE).write_bytes(b"other")
    assert main(["fetch", "--from", str(tmp_path)]) == 1
    assert "is not the model.safetensors of" in capsys.readouterr().err
    for name in ("int8.onnx", "positions.npy"):
        (tmp_path / real.name / name).write_bytes((real / name).read_bytes()[:5000])
    with pytest.raises(EddieError, match="is damaged; delete it"):
        Embedder()


def test_a_missing_provider_is_named_beside_those_present(monkeypatch):
    monkeypatch.setenv("EDDIE_PROVIDER", "Abacus")
    with pytest.raises(EddieError, match=r"no Abacus; it has .*CPUExecutionProvider"):
        Embedder()


@given(st.integers(1, 5000), st.integers(1, 5000))
def test_a_grid_has_about_the_patches_asked_for(height, width):
    rows, columns = grid_for(np.broadcast_to(0, (height, width)), 196)
    assert 130 <= rows * columns <= 262


def test_the_foreground_leaves_out_the_hand_from_either_side(data):
    photo = cv2.imread(str(min((data / "objects/grocery/easy").glob("Alpro-Shelf*/*"))))
    thumb, carton = np.s_[6:10, 3:6], np.s_[4:11, 7:9]
    for way in (1, -1):
        found = foreground(embedder().embed(photo[:, ::way], (14, 14)), None)[:, ::way]
        assert found[carton].mean() > 0.7 > 0.2 > found[thumb].mean()


def test_the_foreground_is_the_central_object():
    image = np.dstack([skimage.data.brick()[:196, :196]] * 3)
    image[42:154, 56:140] = cv2.resize(CAT, (84, 112))
    card, face = np.zeros((14, 14), bool), np.s_[3:10, 5:9]
    card[3:11, 4:10] = True
    found = foreground(embedder().embed(image, (14, 14)), None)
    assert found[face].mean() > 0.8 > 0.02 > found[~card].mean()
