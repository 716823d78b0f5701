"""The part of libdc1394 2.2 that the Flea2 driver needs, through ctypes."""

import ctypes as c
from functools import cache
from typing import Any

from eddie_vision.errors import EddieError

_FIXED_MODES = """
    160x120_yuv444 320x240_yuv422 640x480_yuv411 640x480_yuv422 640x480_rgb8 640x480_mono8
    640x480_mono16 800x600_yuv422 800x600_rgb8 800x600_mono8 1024x768_yuv422 1024x768_rgb8
    1024x768_mono8 800x600_mono16 1024x768_mono16 1280x960_yuv422 1280x960_rgb8 1280x960_mono8
    1600x1200_yuv422 1600x1200_rgb8 1600x1200_mono8 1280x960_mono16 1600x1200_mono16
"""
CODINGS = {"mono8": 352, "yuv422": 354, "rgb8": 356, "mono16": 357, "raw8": 361, "raw16": 362}
MODES = {
    name: 64 + index
    for index, name in enumerate(_FIXED_MODES.split())
    if name.partition("_")[2] in CODINGS
} | {f"format7_mode{index}": 88 + index for index in range(8)}
RATES = {1.875 * 2**index: 32 + index for index in range(8)}
SPEEDS = {100: 0, 200: 1, 400: 2, 800: 3}
FEATURES = {
    "brightness": 416,
    "exposure": 417,
    "white_balance": 419,
    "gamma": 422,
    "shutter": 423,
    "gain": 424,
    "trigger": 428,
    "frame_rate": 431,
}
TRIGGER_MODES = {f"mode_{n}": 384 + index for index, n in enumerate((0, 1, 2, 3, 4, 5, 14, 15))}
TRIGGER_SOURCES = {f"source_{index}": 576 + index for index in range(4)}
TRIGGER_POLARITIES = {"active_low": 704, "active_high": 705}
LEGACY, B_MODE = 480, 481
MANUAL, AUTO, ONE_PUSH = 736, 737, 738
POLL = 673
DEFAULT_CAPTURE_FLAGS = 4
USE_MAXIMUM = -2
NO_CHANNEL, NO_BANDWIDTH = -7, -8
LOG_ERROR, LOG_WARNING = 768, 769

u32, u64, enum = c.c_uint32, c.c_uint64, c.c_int


class CameraId(c.Structure):
    _fields_ = (("unit", c.c_uint16), ("guid", u64))


class CameraList(c.Structure):
    _fields_ = (("num", u32), ("ids", c.POINTER(CameraId)))


class CameraHead(c.Structure):
    """The start of dc1394camera_t."""

    _fields_ = (
        ("guid", u64),
        ("_directory", u32 * 7),
        ("_registers", u64 * 12),
        ("iidc_version", enum),
        ("vendor", c.c_char_p),
        ("model", c.c_char_p),
        ("vendor_id", u32),
        ("model_id", u32),
        ("bmode_capable", enum),
    )


class EnumList(c.Structure):
    """Large enough for dc1394video_modes_t, dc1394framerates_t and dc1394color_codings_t."""

    _fields_ = (("num", u32), ("values", enum * 32))


class VideoFrame(c.Structure):
    """The start of dc1394video_frame_t."""

    _fields_ = (
        ("image", c.POINTER(c.c_uint8)),
        ("size", u32 * 2),
        ("position", u32 * 2),
        ("color_coding", enum),
        ("color_filter", enum),
        ("yuv_byte_order", u32),
        ("data_depth", u32),
        ("stride", u32),
        ("video_mode", enum),
        ("total_bytes", u64),
        ("image_bytes", u32),
        ("padding_bytes", u32),
        ("packet_size", u32),
        ("packets_per_frame", u32),
        ("timestamp", u64),
    )


# After the camera, each function takes these arguments, and then pointers to these results.
CAMERA_CALLS: dict[str, tuple[list[Any], list[Any]]] = {
    "camera_reset": ([], []),
    "video_get_supported_modes": ([], [EnumList]),
    "video_get_supported_framerates": ([enum], [EnumList]),
    "video_set_operation_mode": ([enum], []),
    "video_set_iso_speed": ([enum], []),
    "video_set_mode": ([enum], []),
    "video_set_framerate": ([enum], []),
    "video_set_transmission": ([enum], []),
    "video_get_transmission": ([], [enum]),
    "video_get_bandwidth_usage": ([], [u32]),
    "format7_get_color_codings": ([enum], [EnumList]),
    "format7_get_image_size": ([enum], [u32, u32]),
    "format7_get_packet_parameters": ([enum], [u32, u32]),
    "format7_set_packet_size": ([enum, u32], []),
    "format7_set_roi": ([enum, enum, *[c.c_int32] * 5], []),
    "feature_is_present": ([enum], [enum]),
    "feature_is_switchable": ([enum], [enum]),
    "feature_has_absolute_control": ([enum], [enum]),
    "feature_get_power": ([enum], [enum]),
    "feature_set_power": ([enum, enum], []),
    "feature_set_mode": ([enum, enum], []),
    "feature_get_boundaries": ([enum], [u32, u32]),
    "feature_get_value": ([enum], [u32]),
    "feature_set_value": ([enum, u32], []),
    "feature_whitebalance_get_value": ([], [u32, u32]),
    "feature_whitebalance_set_value": ([u32, u32], []),
    "feature_set_absolute_control": ([enum, enum], []),
    "feature_get_absolute_boundaries": ([enum], [c.c_float, c.c_float]),
    "feature_get_absolute_value": ([enum], [c.c_float]),
    "feature_set_absolute_value": ([enum, c.c_float], []),
    "external_trigger_set_power": ([enum], []),
    "external_trigger_set_mode": ([enum], []),
    "external_trigger_set_source": ([enum], []),
    "external_trigger_set_polarity": ([enum], []),
    "capture_setup": ([u32, u32], []),
    "capture_dequeue": ([enum], [c.POINTER(VideoFrame)]),
    "capture_enqueue": ([c.POINTER(VideoFrame)], []),
    "capture_stop": ([], []),
}
_CAMERA = c.POINTER(CameraHead)
SIGNATURES: dict[str, tuple[Any, list[Any]]] = {
    "new": (c.c_void_p, []),
    "free": (None, [c.c_void_p]),
    "error_get_string": (c.c_char_p, [enum]),
    "log_register_handler": (enum, [enum, c.c_void_p, c.c_void_p]),
    "camera_enumerate": (enum, [c.c_void_p, c.POINTER(c.POINTER(CameraList))]),
    "camera_free_list": (None, [c.POINTER(CameraList)]),
    "camera_new": (_CAMERA, [c.c_void_p, u64]),
    "camera_free": (None, [_CAMERA]),
    "capture_get_fileno": (c.c_int, [_CAMERA]),
    "get_control_registers": (enum, [_CAMERA, u64, c.POINTER(u32), u32]),
}
SIGNATURES |= {
    name: (enum, [_CAMERA, *arguments, *map(c.POINTER, results)])
    for name, (arguments, results) in CAMERA_CALLS.items()
}


@cache
def load(path: str) -> c.CDLL:
    try:
        library = c.CDLL(path)
    except OSError:
        raise EddieError(f"{path} is not installed (sudo apt install libdc1394-25)") from None
    for name, (result, arguments) in SIGNATURES.items():
        function = getattr(library, f"dc1394_{name}")
        function.restype, function.argtypes = result, arguments
    for level in (LOG_ERROR, LOG_WARNING):  # it would print again at every retry
        library.dc1394_log_register_handler(level, None, None)
    return library
