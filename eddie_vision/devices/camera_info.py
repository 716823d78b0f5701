"""What a sensor_msgs/CameraInfo says, without ROS. It may be rclpy's message or rosbags'."""

from typing import Any

import numpy as np

from eddie_vision.devices.calibration import CameraCalibration
from eddie_vision.gaze.rig import Box


def from_camera_info(info: Any) -> CameraCalibration | None:
    """The calibration of the pixels delivered, after the ROI and binning; None if there is none."""
    if info.k[0] == 0:
        return None
    k, r, p = (np.array(matrix).reshape(3, -1) for matrix in (info.k, info.r, info.p))
    whole = CameraCalibration(
        info.width,
        info.height,
        k,
        np.array(info.d, float),
        r if r.any() else np.eye(3),  # drivers of one camera often leave these two out
        p if p.any() else np.column_stack([k, np.zeros(3)]),
        info.distortion_model or "plumb_bob",
    )
    return whole.part(*window_of(info), max(1, info.binning_x))


def window_of(info: Any) -> Box:
    roi = info.roi
    return roi.x_offset, roi.y_offset, roi.width or info.width, roi.height or info.height
