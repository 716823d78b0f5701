import pytest

from eddie_vision.cli import doctor
from eddie_vision.cli.main import main
from eddie_vision.nodes import checkup
from eddie_vision.nodes.calls import wait_until
from eddie_vision.nodes.environment import applied
from eddie_vision.nodes.health import Health
from eddie_vision.sim.flea2_emulator import GUIDS, Flea2Emulator
from eddie_vision.sim.ptu_emulator import PtuEmulator


@pytest.fixture
def rig(tmp_path):
    return Flea2Emulator(tmp_path)


@pytest.fixture
def examine(ros, rig, tmp_path, capsys, monkeypatch):
    """Runs the doctor with an empty cache, and gives its lines by subject."""
    monkeypatch.setattr(checkup, "_LISTENING", 0.0)

    def run(*options):
        with applied(ros.environment | rig.environment | {"EDDIE_CACHE": str(tmp_path / "cache")}):
            options += ("--namespace", ros.namespace, "--device", str(tmp_path / "video"))
            assert main(["doctor", *options]) == 1
        lines = capsys.readouterr().out.splitlines()
        return {line[7:].split("  ")[0]: line for line in lines}

    return run


def test_working_devices_pass_and_missing_ones_get_a_cure(examine, rig, tmp_path):
    with PtuEmulator(tmp_path / "ptu") as unit:
        found = examine("--camera", "flea2", "--ptu-port", str(unit.link))
        assert unit.gaze() == (0, 0)
    assert found["install"].startswith("ok")
    assert found["FireWire"].startswith("ok") and GUIDS[1] in found["FireWire"]
    assert "1032 x 776 bayer_rggb8" in found["FireWire"]
    assert found["pan-tilt unit"].startswith("ok") and "185.143 arc" in found["pan-tilt unit"]
    assert found["weights"].startswith("FAULT") and "eddie fetch" in found["weights"]
    assert "none runs" in found["graph"]

    rig.left.plugged = rig.right.plugged = 0
    found = examine("--ptu-port", str(tmp_path / "ptu"))
    assert found["FireWire"].startswith("note")
    assert found["pan-tilt unit"].startswith("FAULT") and "plug in" in found["pan-tilt unit"]


def test_a_running_nodes_fault_is_passed_on_as_plain_text(ros, examine, tmp_path, monkeypatch):
    Health(ros.node).fault("lens", "the cap is \x1b[2Jon")
    monkeypatch.setattr(checkup, "_LISTENING", 1.5)
    name, port, found = f"/{ros.namespace}/test", str(tmp_path / "ptu"), {}
    wait_until(lambda: found.update(examine("--ptu-port", port)) or name in found, 60, "a report")
    assert found[name].startswith("FAULT") and found[name].endswith("the cap is  [2Jon")


def test_a_missing_package_is_named_with_its_cure(examine, monkeypatch):
    monkeypatch.setitem(doctor._PACKAGES, "no_such_package", "pip install it")
    assert "no_such_package does not load" in examine()["install"]
