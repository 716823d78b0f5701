"""The pixel formats of ROS images, raw and compressed, without ROS.

The messages may be rclpy's or rosbags': only their fields are used.
"""

import io
import re
from typing import Any

import cv2
import numpy as np
import PIL.Image
from rosbags.image import ImageError
from rosbags.image.image import convert_color, to_cvtype

from eddie_vision.arrays import Array, Image
from eddie_vision.datasets.images import MAX_PIXELS
from eddie_vision.errors import EddieError

JPEG_QUALITY = 95  # image_transport's default

_MEANT_BY = {
    "8UC1": "mono8",
    "8UC3": "bgr8",
    "8UC4": "bgra8",
    "16UC1": "mono16",
    "16UC3": "bgr16",
    "16UC4": "bgra16",
}
_PLANAR = ("nv12", "nv21")  # full-size luma, then half as many rows of chroma


def raw_pixels(message: Any) -> tuple[Array, str]:
    """The pixels of a sensor_msgs/Image, without padding and in native order, and their encoding.

    The array shares the message's memory where it can.
    """
    encoding = _MEANT_BY.get(message.encoding, message.encoding)
    dtype, channels = _layout(encoding)
    data = np.frombuffer(message.data, np.uint8)
    rows, width = message.height, message.width
    _check_size(width, rows)
    row_bytes = width * channels * dtype.itemsize
    step = message.step or row_bytes
    if encoding in _PLANAR and data.size >= step * rows * 3 // 2:  # `height` counts luma alone
        rows = rows * 3 // 2
    if step < row_bytes or data.size < step * (rows - 1) + row_bytes:
        raise EddieError(
            f"a {width} x {message.height} {encoding} image with rows of {step} bytes "
            f"cannot be held in {data.size} bytes; its publisher fills the message wrongly"
        )
    stored = dtype.newbyteorder(">" if message.is_bigendian else "<")
    strides = (step, channels * dtype.itemsize, dtype.itemsize)
    pixels = np.ndarray((rows, width, channels), stored, data, strides=strides)
    return np.ascontiguousarray(pixels[..., 0] if channels == 1 else pixels, dtype), encoding


def compressed_pixels(message: Any) -> tuple[Array, str]:
    """The pixels of a sensor_msgs/CompressedImage, and their encoding."""
    if "compressedDepth" in message.format:
        raise EddieError("the images hold depths, not a picture; name a colour or grey topic")
    damaged = EddieError(f"a compressed image of format {message.format!r} cannot be decoded")
    try:
        with PIL.Image.open(io.BytesIO(message.data)) as header:
            _check_size(*header.size)
    except (OSError, ValueError, PIL.Image.DecompressionBombError):
        raise damaged from None
    pixels = cv2.imdecode(np.frombuffer(message.data, np.uint8), cv2.IMREAD_UNCHANGED)
    if pixels is None or pixels.dtype not in (np.uint8, np.uint16):
        raise damaged
    bits = pixels.dtype.itemsize * 8
    if pixels.ndim == 3:
        stored = re.search(r"compressed (rgba?)\d+", message.format)
        order = stored[1][:3] if stored else "bgr"
        return pixels, f"{order}{'a' if pixels.shape[2] == 4 else ''}{bits}"
    mosaic = re.match(r"bayer_[rgb]{4}", message.format)
    return pixels, f"{mosaic[0] if mosaic else 'mono'}{bits}"


def to_bgr(pixels: Array, encoding: str) -> Image:
    """8-bit colour. It is `pixels` itself if they are that already."""
    return _converted(pixels, encoding, "bgr")


def to_mono(pixels: Array, encoding: str) -> Image:
    """8-bit grey. It is `pixels` itself if they are that already."""
    return _converted(pixels, encoding, "mono")


def any_pixels(message: Any) -> tuple[Array, str]:
    """The pixels of an Image or a CompressedImage, and their encoding."""
    return (compressed_pixels if hasattr(message, "format") else raw_pixels)(message)


def decode(message: Any) -> Image:
    """An Image or a CompressedImage as 8-bit colour."""
    return to_bgr(*any_pixels(message))


def plain_encoding(image: Image) -> str:
    return "mono8" if image.ndim == 2 else "bgr8"


def image_size(pixels: Array, encoding: str) -> tuple[int, int]:
    """Width and height."""
    rows, width = pixels.shape[:2]
    return width, rows * 2 // 3 if encoding in _PLANAR else rows


def compress(image: Image, kind: str = "jpeg", quality: int = JPEG_QUALITY) -> tuple[bytes, str]:
    """The `data` and `format` that image_transport gives a colour or grey image."""
    options = {"jpeg": [cv2.IMWRITE_JPEG_QUALITY, quality], "png": []}[kind]
    encoding = plain_encoding(image)
    data = cv2.imencode(f".{kind}", image, options)[1]
    return data.tobytes(), f"{encoding}; {kind} compressed {encoding}"


def _converted(pixels: Array, encoding: str, colours: str) -> Image:
    bits = pixels.dtype.itemsize * 8
    try:
        image = convert_color(pixels, encoding, f"{colours}{bits}")
    except (cv2.error, ImageError):
        width, height = image_size(pixels, encoding)
        raise EddieError(f"a {encoding} image cannot be {width} x {height}") from None
    return image if bits == 8 else cv2.convertScaleAbs(image, alpha=255 / 65535)


def _layout(encoding: str) -> tuple[np.dtype[Any], int]:
    try:
        _, colours, dtype, channels = to_cvtype(encoding)
        if colours.name != "GENERIC":
            return np.dtype(dtype), channels
    except ImageError:
        pass
    raise EddieError(
        f"the encoding {encoding!r} is not a picture that Eddie reads; it reads mono, rgb, bgr, "
        "rgba, bgra and bayer in 8 or 16 bits, yuv422, yuv422_yuy2, nv12 and nv21"
    )


def _check_size(width: int, height: int) -> None:
    if not 0 < width * height <= MAX_PIXELS:
        raise EddieError(
            f"an image has from 1 pixel to {MAX_PIXELS // 10**6} megapixels, not {width} x {height}"
        )
