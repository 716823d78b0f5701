"""The binding, against the real headers and the real library."""

import ctypes
import re
import subprocess
from pathlib import Path

import pytest

from eddie_vision.devices import dc1394
from eddie_vision.devices.firewire import LIBRARY_VARIABLE, Bus, why_no_camera
from eddie_vision.devices.flea2 import Flea2
from eddie_vision.devices.flea2_settings import Flea2Settings
from eddie_vision.errors import EddieError

STRUCTURES = {
    "dc1394camera_id_t": dc1394.CameraId,
    "dc1394camera_list_t": dc1394.CameraList,
    "dc1394camera_t": dc1394.CameraHead,
    "dc1394video_frame_t": dc1394.VideoFrame,
}
ENUMS = {
    "COLOR_CODING_": dc1394.CODINGS,
    "VIDEO_MODE_": {name.replace("_mode", "_"): n for name, n in dc1394.MODES.items()},
    "FRAMERATE_": {f"{rate:g}".replace(".", "_"): n for rate, n in dc1394.RATES.items()},
    "ISO_SPEED_": dc1394.SPEEDS,
    "FEATURE_": dc1394.FEATURES,
    "TRIGGER_": dc1394.TRIGGER_MODES | dc1394.TRIGGER_SOURCES | dc1394.TRIGGER_POLARITIES,
    "OPERATION_MODE_": {"LEGACY": dc1394.LEGACY, "1394B": dc1394.B_MODE},
    "FEATURE_MODE_": {"MANUAL": dc1394.MANUAL, "AUTO": dc1394.AUTO},
    "": {
        "FEATURE_MODE_ONE_PUSH_AUTO": dc1394.ONE_PUSH,
        "CAPTURE_POLICY_POLL": dc1394.POLL,
        "CAPTURE_FLAGS_DEFAULT": dc1394.DEFAULT_CAPTURE_FLAGS,
        "USE_MAX_AVAIL": dc1394.USE_MAXIMUM,
        "NO_ISO_CHANNEL": dc1394.NO_CHANNEL,
        "NO_BANDWIDTH": dc1394.NO_BANDWIDTH,
        "LOG_ERROR": dc1394.LOG_ERROR,
        "LOG_WARNING": dc1394.LOG_WARNING,
    },
}


def test_the_compiler_agrees_with_every_offset_and_constant():
    claims = [
        f"offsetof({name}, {field}) == {getattr(structure, field).offset}"
        for name, structure in STRUCTURES.items()
        for field, _ in structure._fields_
        if not field.startswith("_")
    ]
    claims += [f"sizeof(dc1394camera_id_t) == {ctypes.sizeof(dc1394.CameraId)}"]
    claims += [
        f"sizeof(dc1394{name}_t) <= {ctypes.sizeof(dc1394.EnumList)}"
        for name in ("video_modes", "framerates", "color_codings")
    ]
    claims += [
        f"DC1394_{prefix}{re.sub(r'(?<=[0-9])X', 'x', str(name).upper())} == {number}"
        for prefix, table in ENUMS.items()
        for name, number in table.items()
    ]
    source = "#include <stddef.h>\n#include <dc1394/dc1394.h>\n"
    source += "".join(f'_Static_assert({claim}, "");\n' for claim in claims)
    compiled = subprocess.run(["cc", "-fsyntax-only", "-xc", "-"], input=source, text=True)
    assert compiled.returncode == 0


def test_every_signature_is_the_headers():
    def in_header(parameter):
        if "*" in parameter:
            return "pointer"
        return next((kind for kind in ("float", "int64") if kind in parameter), "int32")

    def in_binding(kind):
        plain = {"f": "float", "L": "int64", "i": "int32", "I": "int32"}
        return plain.get(kind._type_, "pointer")

    text = "".join(path.read_text() for path in Path("/usr/include/dc1394").glob("*.h"))
    text = re.sub(r"void\(\*log_handler\)\(.*?\)", "*", text, flags=re.DOTALL)
    for name, (_, arguments) in dc1394.SIGNATURES.items():
        declared = re.search(rf"^\w[\w *]*\bdc1394_{name} ?\(([^)]*)\);", text, re.MULTILINE)
        declared = declared or re.search(rf"^dc1394_{name} ?\(([^)]*)\);", text, re.MULTILINE)
        parameters = [p for p in declared[1].split(",") if p != "void"]
        assert list(map(in_header, parameters)) == list(map(in_binding, arguments)), name


@pytest.mark.skipif(any(Path("/dev").glob("fw*")), reason="it would take over a real camera")
def test_the_real_library_has_every_function_and_finds_no_camera():
    source = Flea2(Flea2Settings())
    with pytest.raises(EddieError, match="no FireWire camera was found: there is no FireWire card"):
        source.open()
    source.close()


def test_a_missing_library_names_its_package(monkeypatch):
    monkeypatch.setenv(LIBRARY_VARIABLE, "/nowhere/libdc1394.so.25")
    with pytest.raises(EddieError, match="apt install libdc1394-25"):
        Bus()


def test_a_card_without_cameras_is_told_from_cameras_without_permission(tmp_path, monkeypatch):
    monkeypatch.setattr("os.access", lambda *_: False)
    (tmp_path / "fw0").touch()
    assert "check the cables" in why_no_camera(tmp_path)
    (tmp_path / "fw1").touch()
    assert "adduser $USER video" in why_no_camera(tmp_path)
