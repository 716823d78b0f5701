"""Calibrations in the YAML of ROS's camera_info_manager."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import yaml

from eddie_vision.devices.calibration import CameraCalibration
from eddie_vision.errors import EddieError
from eddie_vision.files import replacing

DEFAULT_URL = "file://${ROS_HOME}/camera_info/${NAME}.yaml"

_MATRICES = {
    "camera_matrix": ("k", (3, 3)),
    "distortion_coefficients": ("d", (-1,)),
    "rectification_matrix": ("r", (3, 3)),
    "projection_matrix": ("p", (3, 4)),
}


def calibration_path(url: str, name: str) -> Path:
    """The file that a camera_info_url, or a plain path, means for the camera of that name."""
    home = os.environ.get("ROS_HOME") or "~/.ros"
    place = (url or DEFAULT_URL).replace("${ROS_HOME}", home).replace("${NAME}", name)
    scheme, separator, rest = place.partition("://")
    if not separator:
        return Path(place).expanduser()
    if scheme.lower() == "file":
        return Path(unquote(rest)).expanduser()
    if scheme.lower() == "package":
        package, _, inside = rest.partition("/")
        for prefix in os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep):
            if (share := Path(prefix, "share", package)).is_dir():
                return share / inside
        raise EddieError(f"{url}: there is no package {package}; source its workspace")
    raise EddieError(f"{url}: a calibration is at a path, a file:// or a package:// address")


def read_calibration(path: Path) -> CameraCalibration:
    try:
        stored = yaml.safe_load(path.read_bytes())
        fields: dict[str, Any] = {
            field: np.array(stored[key]["data"], float).reshape(shape)
            for key, (field, shape) in _MATRICES.items()
        }
        size = int(stored["image_width"]), int(stored["image_height"])
        return CameraCalibration(*size, model=stored.get("distortion_model", "plumb_bob"), **fields)
    except OSError as error:
        raise EddieError(f"{path}: {error.strerror}") from error
    except KeyError as error:
        raise EddieError(f"{path} is not a camera calibration: it has no {error}") from error
    except (EddieError, TypeError, ValueError, yaml.YAMLError) as error:
        cause = " ".join(str(error).split())
        raise EddieError(f"{path} is not a camera calibration: {cause}") from error


def write_calibration(path: Path, calibration: CameraCalibration, name: str) -> None:
    stored: dict[str, object] = {
        "image_width": calibration.width,
        "image_height": calibration.height,
        "camera_name": name,
        "distortion_model": calibration.model,
    }
    for key, (field, _) in _MATRICES.items():
        matrix = np.atleast_2d(getattr(calibration, field))
        rows, columns = matrix.shape
        stored[key] = {"rows": rows, "cols": columns, "data": matrix.ravel().tolist()}
    with replacing(path) as draft:
        draft.write_text(yaml.safe_dump(stored, sort_keys=False, default_flow_style=None))
