"""Seeded changes of viewpoint, light and background, which make easy images hard."""

import cv2
import numpy as np

from eddie_vision.arrays import Array, Image


def relit(image: Image, random: np.random.Generator, strength: float = 1) -> Image:
    """Another exposure, lamp colour, contrast and focus, with sensor noise."""
    gains = np.exp(strength * (random.normal(-0.05, 0.15) + random.normal(0, 0.06, 3)))
    values = (image / 255) ** np.exp(strength * random.normal(0, 0.15)) * gains
    values = cv2.GaussianBlur(values, (0, 0), 0.1 + strength * random.uniform(0, 0.9))
    values += random.normal(0, 0.008 * strength, values.shape)
    return np.clip(values * 255, 0, 255).astype(np.uint8)


def moved(image: Image, random: np.random.Generator, strength: float = 1) -> Image:
    """Turned, foreshortened, scaled and shifted about the centre."""

    def turn(angle: float) -> np.ndarray:
        return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])

    size = np.array(image.shape[1::-1])
    axis = turn(random.uniform(0, np.pi))
    tilt = axis @ np.diag([1, 1 - strength * random.uniform(0, 0.3)]) @ axis.T
    linear = turn(strength * random.normal(0, 0.25)) @ tilt
    linear *= np.exp(strength * random.normal(0.05, 0.12))
    shift = size / 2 - linear @ size / 2 + strength * random.normal(0, 0.03, 2) * size
    matrix = np.column_stack([linear, shift])
    return cv2.warpAffine(image, matrix, tuple(size.tolist()), borderMode=cv2.BORDER_REPLICATE)


def tumbled(image: Image, random: np.random.Generator) -> Image:
    """Squashed and turned to any angle: the nearest that one photo comes to a view from above."""
    size = image.shape[1::-1]
    squash = random.uniform(0.55, 0.9)
    matrix = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), random.uniform(0, 360), 1)
    matrix = matrix @ [[1, 0, 0], [0, squash, size[1] * (1 - squash) / 2], [0, 0, 1]]
    return cv2.warpAffine(image, matrix, size, borderMode=cv2.BORDER_REPLICATE)


def before(image: Image, alpha: np.ndarray, background: Image) -> Image:
    """The part of `image` where `alpha` is 1, in front of another background."""
    size = image.shape[1::-1]
    alpha = cv2.resize(alpha.astype(np.float32), size)[..., None]
    return (alpha * image + (1 - alpha) * cv2.resize(background, size)).astype(np.uint8)


def view_of(panorama: Image, pan: float, tilt: float, width_deg: float, size: int) -> Image:
    """A 4:3 pinhole view, `size` pixels wide, of an equirectangular panorama."""
    rows, columns = np.mgrid[: size * 3 // 4, :size]
    focal = size / 2 / np.tan(np.radians(width_deg) / 2)
    right, down = columns - size / 2, rows - size * 3 / 8
    ahead = focal * np.cos(tilt) + down * np.sin(tilt)
    down = down * np.cos(tilt) - focal * np.sin(tilt)
    x = (np.arctan2(right, ahead) + pan) / (2 * np.pi) % 1 * panorama.shape[1]
    y = (np.arctan2(down, np.hypot(right, ahead)) / np.pi + 0.5) * panorama.shape[0]
    maps = x.astype(np.float32), y.astype(np.float32)
    return cv2.remap(panorama, *maps, cv2.INTER_CUBIC, borderMode=cv2.BORDER_WRAP)


def pasted(
    image: Image, alpha: Array, rooms: list[Image], random: np.random.Generator
) -> tuple[Image, Array]:
    """Near the centre of a room's view, at a third of its size to all of it; and where it is."""
    size = [(400, 300), (300, 400), (348, 348)][random.integers(3)]
    scale = 300 / len(image) * np.exp(random.uniform(-1.2, 0.3))
    matrix = cv2.getRotationMatrix2D((len(image) / 2,) * 2, random.normal(0, 15), scale)
    matrix[:, 2] += np.subtract(size, len(image)) / 2 + random.normal(0, 18, 2)
    image = cv2.warpAffine(cv2.GaussianBlur(image, (0, 0), 0.3 / scale), matrix, size)
    alpha = cv2.warpAffine(cv2.erode(alpha, None), matrix, size)
    gaze = random.uniform((0, -0.9, 35), (7, 0, 65))
    behind = view_of(rooms[random.integers(len(rooms))], gaze[0], gaze[1], gaze[2], 540)
    return relit(before(image, alpha, behind[: size[1], : size[0]]), random, 0.5), alpha


def stepped_aside(image: Image, random: np.random.Generator) -> Image:
    """As from a little further on and to one side: a slanted part of the frame."""
    size = np.array(image.shape[1::-1])
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    share = random.uniform(0.7, 0.95)
    part = corners * share + random.uniform(0, 1 - share, 2) + random.normal(0, 0.03, (4, 2))
    matrix = cv2.getPerspectiveTransform(*((c * size).astype(np.float32) for c in (part, corners)))
    return cv2.warpPerspective(image, matrix, tuple(size.tolist()), borderMode=cv2.BORDER_REFLECT)


def by_night(image: Image, random: np.random.Generator) -> Image:
    """Grey, with a dark sky, pools of lamplight, blur, and the noise of a high gain."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) / 255
    strength = random.uniform(0.2, 1)
    lamps = cv2.resize(
        random.normal(0, 0.7 * strength, (3, 5)), grey.shape[::-1], interpolation=cv2.INTER_CUBIC
    )
    sky = np.clip((cv2.GaussianBlur(grey, (0, 0), 1) - 0.8) * 8, 0, 0.9)
    dim = cv2.GaussianBlur(grey * (1 - sky) * np.exp(lamps), (0, 0), 0.3 + strength)
    noisy = np.clip(dim + random.normal(0, 0.025 * strength, grey.shape), 0, 1) ** 0.6
    return cv2.cvtColor((noisy * 255).astype(np.uint8), cv2.COLOR_GRAY2BGR)
