"""What a user may set on a Flea2. The names and meanings are those of ROS's camera1394."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple


class Control(IntEnum):
    OFF = 0
    QUERY = 1  # leave it as it is
    AUTO = 2
    MANUAL = 3
    ONE_PUSH = 4


class Feature(NamedTuple):
    control: Control
    values: tuple[int, ...] = ()  # in the camera's own units; none keeps those it has


DEFAULT_FEATURES = {
    "brightness": Feature(Control.QUERY),
    "exposure": Feature(Control.QUERY),
    "gamma": Feature(Control.QUERY),
    "shutter": Feature(Control.AUTO),
    "gain": Feature(Control.AUTO),
    "white_balance": Feature(Control.AUTO),
}


@dataclass(frozen=True)
class Flea2Settings:
    guid_left: str = ""
    guid_right: str = ""
    video_mode: str = "format7_mode0"
    frame_rate: float = 15.0
    iso_speed: int = 400  # a 1394b camera accepts 800 even on a card that cannot receive it
    num_dma_buffers: int = 8
    reset_on_open: bool = False
    bayer_pattern: str = ""
    format7_color_coding: str = ""
    format7_packet_size: int = 0
    roi_width: int = 0
    roi_height: int = 0
    x_offset: int = 0
    y_offset: int = 0
    external_trigger: bool = False
    trigger_mode: str = "mode_0"
    trigger_source: str = "source_0"
    trigger_polarity: str = "active_low"
    time_offset: float = 0.0
    features: Mapping[str, Feature] = field(default_factory=DEFAULT_FEATURES.copy)
