import os
import pickle
import subprocess
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skimage import data as photos

from eddie_vision.devices import encodings
from eddie_vision.errors import EddieError
from eddie_vision.nodes.image_messages import to_compressed_msg, to_image_msg

PHOTO = np.ascontiguousarray(photos.astronaut()[40:160, 160:320, ::-1])
CHANNELS = {"mono": 1, "rgb": 3, "bgr": 3, "rgba": 4, "bgra": 4}
CHANNELS |= {f"bayer_{order}": 1 for order in ("rggb", "bggr", "gbrg", "grbg")}
LAYOUTS = {f"{name}{bits}": (n, bits) for name, n in CHANNELS.items() for bits in (8, 16)}
LAYOUTS |= {"yuv422": (2, 8), "yuv422_yuy2": (2, 8)}

# Runs in Debian's Python, where cv_bridge is.
CV_BRIDGE = """
import pickle, sys
import cv2, numpy as np
from cv_bridge import CvBridge
from sensor_msgs.msg import CompressedImage, Image

bridge = CvBridge()

def fields(message):
    return {name: getattr(message, name) for name in message.__slots__ if name != "header"}

def plain(image):
    return image.tobytes(), image.shape

def read(given, encoding="bgr8"):
    if "format" in given:
        return plain(bridge.compressed_imgmsg_to_cv2(CompressedImage(**given)))
    return plain(bridge.imgmsg_to_cv2(Image(**given), encoding))

def write(data, dtype, shape, encoding):
    image = np.frombuffer(data, dtype).reshape(shape)
    if encoding in ("jpg", "png"):
        message = bridge.cv2_to_compressed_imgmsg(image, encoding)
    else:
        message = bridge.cv2_to_imgmsg(image, encoding)
    return fields(message), read(fields(message))

calls = pickle.load(sys.stdin.buffer)
pickle.dump([globals()[name](*arguments) for name, *arguments in calls], sys.stdout.buffer)
"""


def cv_bridge(calls):
    python, environment = "/usr/bin/python3", {"PATH": os.defpath}
    probe = [python, "-c", "import cv_bridge, sensor_msgs.msg"]
    done = subprocess.run(
        [python, "-c", CV_BRIDGE], input=pickle.dumps(calls), env=environment, capture_output=True
    )
    if done.returncode and subprocess.run(probe, env=environment).returncode:
        pytest.skip("needs Debian's python3-cv-bridge and python3-sensor-msgs")
    assert done.returncode == 0, done.stderr.decode()
    return pickle.loads(done.stdout)


def array(data, shape):
    return np.frombuffer(data, np.uint8).reshape(shape)


def noise(encoding, height=6, width=8, seed=0):
    channels, bits = LAYOUTS[encoding]
    shape = (height, width) if channels == 1 else (height, width, channels)
    return np.random.default_rng(seed).integers(0, 2**bits, shape, f"uint{bits}")


def message(pixels, encoding, padding=0, big_endian=False):
    stored = pixels.astype(pixels.dtype.newbyteorder(">" if big_endian else "<"))
    rows = [row.tobytes() + b"\xee" * padding for row in stored]
    size = {"height": len(rows), "width": pixels.shape[1], "step": len(rows[0])}
    return SimpleNamespace(data=b"".join(rows), encoding=encoding, is_bigendian=big_endian, **size)


def compressed(pixels, name, kind=".png"):
    return SimpleNamespace(data=cv2.imencode(kind, pixels)[1].tobytes(), format=name)


def test_what_cv_bridge_writes_is_read_as_cv_bridge_reads_it():
    images = {name: noise(name, 48, 64) for name in LAYOUTS if name != "yuv422_yuy2"}  # too new
    images |= {"png": PHOTO, "jpg": PHOTO}
    results = cv_bridge(
        [("write", i.tobytes(), i.dtype.str, i.shape, e) for e, i in images.items()]
    )
    for name, (fields, theirs) in zip(images, results, strict=True):
        assert np.array_equal(encodings.decode(SimpleNamespace(**fields)), array(*theirs)), name


def test_cv_bridge_reads_what_we_write_as_we_read_it():
    ours = [to_image_msg(noise(e, 48, 64), encoding=e) for e in LAYOUTS if e != "yuv422_yuy2"]
    ours += [to_image_msg(PHOTO[::2, ::2]), to_image_msg(PHOTO[..., 0])]
    ours += [to_compressed_msg(PHOTO), to_compressed_msg(PHOTO, kind="png")]
    ours += [message(noise("mono16"), "mono16", big_endian=True)]  # it cannot read padded rows
    names = ("height", "width", "step", "encoding", "is_bigendian", "format")
    fields = [
        {n: getattr(m, n) for n in names if hasattr(m, n)} | {"data": bytes(m.data)} for m in ours
    ]
    for sent, theirs in zip(ours, cv_bridge([("read", f) for f in fields]), strict=True):
        assert np.array_equal(encodings.decode(sent), array(*theirs))


@settings(max_examples=200)
@given(st.sampled_from(list(LAYOUTS)), st.integers(1, 5), st.integers(0, 7), st.booleans())
def test_padding_and_byte_order_change_no_pixel(encoding, size, padding, big_endian):
    pixels = noise(encoding, 2 * size + 2, 2 * size + 4, size)
    read, _ = encodings.raw_pixels(message(pixels, encoding, padding, big_endian))
    assert np.array_equal(read, pixels)
    assert np.array_equal(encodings.raw_pixels(to_image_msg(read, encoding=encoding))[0], pixels)
    assert encodings.to_bgr(read, encoding).shape == (*pixels.shape[:2], 3)
    assert encodings.to_mono(read, encoding).shape == pixels.shape[:2]


@settings(max_examples=500)
@given(
    st.sampled_from([*LAYOUTS, "nv12", "nv21", "8UC3", "32FC1", "8UC9", ""]),
    *[st.integers(0, 7)] * 2,
    st.integers(0, 30),
    st.integers(0, 200),
)
def test_any_message_gives_a_picture_or_a_clear_error(encoding, height, width, step, length):
    size = {"height": height, "width": width, "step": step}
    sent = SimpleNamespace(data=bytes(length), encoding=encoding, is_bigendian=0, **size)
    try:
        image = encodings.decode(sent)
    except EddieError as error:
        assert "\n" not in str(error)
    else:
        assert image.dtype == np.uint8 and image.shape[1:] == (width, 3)


@given(st.integers(0, 2000), st.binary(max_size=8), st.sampled_from([".png", ".jpg"]))
def test_a_damaged_compressed_image_gives_a_picture_or_a_clear_error(cut, junk, kind):
    sent = compressed(PHOTO, "", kind)
    sent.data = sent.data[:cut] + junk
    try:
        assert encodings.decode(sent).shape == PHOTO.shape
    except EddieError as error:
        assert "cannot be decoded" in str(error)


@pytest.mark.parametrize("order", ["rggb", "bggr", "gbrg", "grbg"])
@pytest.mark.parametrize("bits", [8, 16])
def test_bayer_names_mean_the_top_left_pixels_raw_and_compressed(order, bits):
    colour = {"b": 10, "g": 100, "r": 200}
    tile = np.reshape([colour[letter] for letter in order], (2, 2)) * (257 if bits == 16 else 1)
    mosaic, name = np.tile(tile, (4, 4)).astype(f"uint{bits}"), f"bayer_{order}{bits}"
    for sent in (message(mosaic, name), compressed(mosaic, f"{name}; png compressed ")):
        assert (encodings.decode(sent) == (10, 100, 200)).all()


@pytest.mark.parametrize(
    "name", ["", "png", "rgb8; png compressed bgr8", "bayer_rggb8; png compressed bgr8"]
)
def test_image_transports_formats_all_hold_blue_first(name):
    assert np.array_equal(encodings.decode(compressed(PHOTO, name)), PHOTO)


def test_our_formats_are_image_transports():
    assert to_compressed_msg(PHOTO).format == "bgr8; jpeg compressed bgr8"
    assert to_compressed_msg(PHOTO[..., 0], kind="png").format == "mono8; png compressed mono8"


def test_yuv_byte_orders():
    y, u, v = 81, 90, 240  # red, in ITU-R BT.601
    packed = {"uyvy": [u, y, v, y], "yuyv": [y, u, y, v]}
    packed |= {"yuv422": packed["uyvy"], "yuv422_yuy2": packed["yuyv"]}
    sent = [message(np.uint8(row).reshape(1, 2, 2), name) for name, row in packed.items()]
    for name, chroma in {"nv12": [u, v], "nv21": [v, u]}.items():
        sent.append(to_image_msg(np.uint8([[y, y], [y, y], chroma]), encoding=name))
        assert sent[-1].height == 2
    for each in sent:
        assert np.abs(encodings.decode(each).astype(int) - (0, 0, 255)).max() <= 1


def test_depth_and_oversized_images_are_refused_by_name():
    with pytest.raises(EddieError, match="depths, not a picture"):
        encodings.decode(SimpleNamespace(format="16UC1; compressedDepth png", data=b""))
    with pytest.raises(EddieError, match="'32FC1' is not a picture"):
        encodings.decode(message(np.zeros((2, 2), np.float32), "32FC1"))
    huge = message(noise("mono8"), "mono8")
    huge.width = huge.height = 10**5
    with pytest.raises(EddieError, match="80 megapixels"):
        encodings.decode(huge)
