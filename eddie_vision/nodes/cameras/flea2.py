"""The Flea2 pair, with the parameter names of ROS's camera1394."""

import re
from typing import Any

from rclpy.node import Node

from eddie_vision.devices import dc1394
from eddie_vision.devices.flea2 import Flea2
from eddie_vision.devices.flea2_settings import DEFAULT_FEATURES, Control, Feature, Flea2Settings
from eddie_vision.devices.flea2_stream import BAYER_PATTERNS
from eddie_vision.errors import EddieError
from eddie_vision.nodes.parameters import declare

_PIXELS = {"between": (0, 65535)}
_PARAMETERS: dict[str, tuple[str, dict[str, Any]]] = {
    "guid_left": ("16 hex digits; empty takes the lower GUID", {}),
    "guid_right": ("16 hex digits; empty with guid_left set means one camera", {}),
    "video_mode": ("A fixed mode or a Format7 one", {"choices": list(dc1394.MODES)}),
    "frame_rate": ("Frames a second", {"between": (1, 240)}),
    "iso_speed": ("Mb/s; 800 needs a 1394b card and cables", {"choices": list(dc1394.SPEEDS)}),
    "num_dma_buffers": ("Frames that may wait to be read", {"between": (2, 64)}),
    "reset_on_open": ("Restore the factory settings first", {}),
    "bayer_pattern": ("Empty asks the camera", {"choices": ["", *BAYER_PATTERNS]}),
    "format7_color_coding": ("Empty is raw8 if offered", {"choices": ["", *dc1394.CODINGS]}),
    "format7_packet_size": ("Bytes; 0 is enough for the frame rate", {"between": (0, 9792)}),
    "roi_width": ("In Format7; 0 is all", _PIXELS),
    "roi_height": ("In Format7; 0 is all", _PIXELS),
    "x_offset": ("In Format7; even", _PIXELS),
    "y_offset": ("In Format7; even", _PIXELS),
    "external_trigger": ("Expose on a signal", {}),
    "trigger_mode": ("As in IIDC", {"choices": list(dc1394.TRIGGER_MODES)}),
    "trigger_source": ("The pin", {"choices": list(dc1394.TRIGGER_SOURCES)}),
    "trigger_polarity": ("Of the signal", {"choices": list(dc1394.TRIGGER_POLARITIES)}),
    "time_offset": ("Seconds added to each stamp", {"between": (-1, 1)}),
}


def create(node: Node) -> Flea2:
    values = {
        name: declare(node, name, getattr(Flea2Settings, name), description, **valid)
        for name, (description, valid) in _PARAMETERS.items()
    }
    for name in ("guid_left", "guid_right"):
        if values[name] and not re.fullmatch(r"(0x)?[0-9a-f]{1,16}", values[name], re.IGNORECASE):
            raise EddieError(f"{name} is 16 hex digits, not {values[name]!r}; see `eddie doctor`")
        values[name] = values[name] and f"{int(values[name], 16):016x}"
    if values["guid_left"] == values["guid_right"] != "":
        raise EddieError("guid_left and guid_right name the same camera")
    if values["x_offset"] % 2 or values["y_offset"] % 2:
        raise EddieError("x_offset and y_offset must be even, or the Bayer order would change")
    features = {name: _declare_feature(node, name) for name in DEFAULT_FEATURES}
    return Flea2(Flea2Settings(**values, features=features))


def _declare_feature(node: Node, name: str) -> Feature:
    keys = [f"{name}_BU", f"{name}_RV"] if name == "white_balance" else [name]
    values = tuple(
        declare(node, key, -1, "In the camera's units; -1 is unset", between=(-1, 4095))
        for key in keys
    )
    if min(values) < 0 <= max(values):
        raise EddieError(f"set both {' and '.join(keys)}, or neither")
    given = values if values[0] >= 0 else ()
    default = Control.MANUAL if given else DEFAULT_FEATURES[name].control
    meanings = "0 off, 1 as it is, 2 automatic, 3 manual, 4 automatic once"
    control = Control(declare(node, f"auto_{name}", int(default), meanings, between=(0, 4)))
    return Feature(control, given if control == Control.MANUAL else ())
