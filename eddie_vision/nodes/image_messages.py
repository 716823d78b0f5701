"""Between arrays and image messages, as cv_bridge and image_transport do it."""

import numpy as np
from sensor_msgs.msg import CompressedImage
from sensor_msgs.msg import Image as ImageMsg
from std_msgs.msg import Header

from eddie_vision.arrays import Array, Image
from eddie_vision.devices import encodings


def to_image_msg(image: Array, header: Header | None = None, encoding: str = "") -> ImageMsg:
    """A message in bgr8 or mono8, unless `encoding` says that the pixels are something else."""
    pixels = np.ascontiguousarray(image, image.dtype.newbyteorder("<"))
    message = ImageMsg(header=header or Header())
    message.encoding = encoding or encodings.plain_encoding(image)
    message.width, message.height = encodings.image_size(pixels, message.encoding)
    message.step = pixels[:1].nbytes
    message.data.frombytes(pixels.reshape(-1).view(np.uint8).data)
    return message


def from_image_msg(message: ImageMsg | CompressedImage) -> Image:
    """8-bit colour, from any encoding. A bgr8 image shares the message's memory."""
    return encodings.decode(message)


def mono_from_image_msg(message: ImageMsg) -> Image:
    """8-bit grey, such as a mask."""
    return encodings.to_mono(*encodings.raw_pixels(message))


def to_compressed_msg(
    image: Image,
    header: Header | None = None,
    kind: str = "jpeg",
    quality: int = encodings.JPEG_QUALITY,
) -> CompressedImage:
    """`kind` is jpeg or png."""
    data, name = encodings.compress(image, kind, quality)
    message = CompressedImage(header=header or Header(), format=name)
    message.data.frombytes(data)
    return message
