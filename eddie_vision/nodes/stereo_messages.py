"""Between CameraInfo and StereoView messages and the head's geometry."""

from eddie_msgs.msg import StereoView as StereoViewMsg
from sensor_msgs.msg import CameraInfo
from std_msgs.msg import Header

from eddie_vision.devices.calibration import CameraCalibration
from eddie_vision.devices.camera_info import window_of
from eddie_vision.gaze.rig import (
    ASSUMED_BASELINE,
    ASSUMED_FIELD_OF_VIEW,
    Eye,
    Gaze,
    Lens,
    StereoView,
)
from eddie_vision.nodes.image_messages import from_image_msg


def to_camera_info(
    calibration: CameraCalibration | None, size: tuple[int, int], header: Header
) -> CameraInfo:
    """Of a whole image. The matrices of an uncalibrated camera are zero."""
    info = CameraInfo(header=header, width=size[0], height=size[1])
    if calibration:
        info.distortion_model = calibration.model
        info.d = calibration.d.tolist()
        info.k, info.r, info.p = (
            matrix.astype(float).flatten()
            for matrix in (calibration.k, calibration.r, calibration.p)
        )
    return info


def delivered_lens(info: CameraInfo) -> Lens:
    """Of the rectified pixels that came with `info`; assumed if the camera is uncalibrated."""
    if info.k[0] == 0:
        whole = Lens.from_field_of_view(info.width, info.height, ASSUMED_FIELD_OF_VIEW)
    else:
        whole = Lens(float(info.p[0]), float(info.p[2]), float(info.p[6]), info.width, info.height)
    return whole.window(*window_of(info)).binned(max(1, info.binning_x))


def baseline(right_info: CameraInfo) -> float | None:
    """In metres; None unless the cameras were calibrated as a pair."""
    return float(-right_info.p[3] / right_info.p[0]) if right_info.p[3] else None


def stereo_view(message: StereoViewMsg, gaze: Gaze) -> StereoView:
    stamp = message.header.stamp.sec * 10**9 + message.header.stamp.nanosec
    left, left_lens = from_image_msg(message.left), delivered_lens(message.left_info)
    if not message.right.width:
        calibrated = bool(message.left_info.k[0])
        return StereoView(left, Eye(left_lens, gaze), metric=calibrated, stamp=stamp)
    measured = baseline(message.right_info)
    offset = (measured or ASSUMED_BASELINE) / 2
    return StereoView(
        left,
        Eye(left_lens, gaze, offset),
        from_image_msg(message.right),
        Eye(delivered_lens(message.right_info), gaze, -offset),
        metric=measured is not None,
        stamp=stamp,
    )
