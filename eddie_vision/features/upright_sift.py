"""Upright SIFT descriptors on a dense grid or at given points, for grey and opponent colour.

A descriptor is 4 x 4 cells of 8 directions. Each pixel's gradient is shared linearly between the
nearest cells and directions, and Lowe's Gaussian window weighs whole cells, as in VLFeat's fast
dense SIFT. On a grid whose step is one cell, neighbouring descriptors share their cells.
"""

from collections.abc import Sequence

import cv2
import numba
import numpy as np

from eddie_vision.arrays import Array, Image

LENGTH = 128
NORM, LARGEST = 256, 127  # of a descriptor, and of one of its values
_OPPONENT_FROM_BGR = (
    np.array([[0, -1, 1], [-2, 1, 1], [1, 1, 1]]) / np.sqrt([[2], [6], [3]])
).astype(np.float32)
_FAINT = 0.5  # grey levels a pixel; a descriptor of weaker gradients fades, as it shows noise
_ALONG = np.exp(-((np.arange(4) - 1.5) ** 2) / 8)
_WINDOW = np.outer(_ALONG, np.repeat(_ALONG, 8)).astype(np.float32)
_STRIP = 8  # patches side by side, whose sums fit the processor's nearest cache

f32 = np.float32


def opponent_channels(image: Image) -> list[Array]:
    """(R-G)/sqrt 2, (R+G-2B)/sqrt 6 and the intensity (R+G+B)/sqrt 3, as float32."""
    return list(cv2.split(cv2.transform(image.astype(np.float32), _OPPONENT_FROM_BGR)))


def dense_centres(shape: tuple[int, ...], cell: int) -> Array:
    """The x and y of each descriptor of `dense_sift`."""
    rows, columns = ((np.arange(_count(size, cell)) + 1.5) * cell for size in shape[:2])
    return np.stack(np.meshgrid(columns, rows), axis=-1).reshape(-1, 2)


def dense_sift(channels: Sequence[Array], cell: int) -> Array:
    """A descriptor every `cell` pixels, row by row: points x channels x 128.

    The channels are float32 images of one size.
    """
    rows, columns = (_count(size, cell) for size in channels[0].shape)
    out = np.empty((rows * columns, len(channels), LENGTH), np.uint8)
    for slot, channel in enumerate(channels):
        _dense(channel, cell, rows, columns, out, slot)
    return out


def sift_at(channels: Sequence[Array], points: Array, cell: int) -> Array:
    """The descriptors centred on whole-pixel x, y points. `cell` is even."""
    out = np.empty((len(points), len(channels), LENGTH), np.uint8)
    for slot, channel in enumerate(channels):
        _sparse(channel, points, cell, out, slot)
    return out


def _count(size: int, cell: int) -> int:
    return max(0, (size - 1) // cell - 2)


@numba.njit(cache=True, nogil=True)
def _dense(channel: Array, cell: int, rows: int, columns: int, out: Array, slot: int) -> None:
    cells, scratch = _cells(channel, 0, rows + 3, columns + 3, cell), np.empty(LENGTH, f32)
    for row in range(rows):
        for column in range(columns):
            _describe(cells, row, column, cell, scratch, out[row * columns + column, slot])


@numba.njit(cache=True, nogil=True)
def _sparse(channel: Array, points: Array, cell: int, out: Array, slot: int) -> None:
    """Patches are copied side by side and summed as one image, as long rows vectorise."""
    (height, width), side, pitch = channel.shape, 5 * cell + 1, 6 * cell
    strip, scratch = np.zeros((side, _STRIP * pitch), f32), np.empty(LENGTH, f32)
    for first in range(0, len(points), _STRIP):
        some = points[first : first + _STRIP]
        for index in range(len(some)):
            left, top = some[index, 0] - side // 2, some[index, 1] - side // 2
            for y in range(side):
                source, target = (
                    channel[min(max(top + y, 0), height - 1)],
                    strip[y, index * pitch :],
                )
                for x in range(side):
                    target[x] = source[np.uint64(min(max(left + x, 0), width - 1))]
        cells = _cells(strip, cell, 4, 6 * len(some) - 2, cell)
        for index in range(len(some)):
            _describe(cells, 0, 6 * index, cell, scratch, out[first + index, slot])


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy", inline="always")
def _direction(dx: np.float32, dy: np.float32) -> np.float32:
    """atan2 in eighths of a turn, from 0 to 8, within 0.1 degree. It has no branch."""
    across, down = abs(dx), abs(dy)
    ratio = min(across, down) / (max(across, down) + f32(1e-12))
    angle = ratio + ratio * (f32(1) - ratio) * (f32(0.3116) + f32(0.0844) * ratio)
    angle = f32(2) - angle if down > across else angle
    angle = f32(4) - angle if dx < 0 else angle
    return f32(8) - angle if dy < 0 else angle


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _cells(channel: Array, margin: int, rows: int, columns: int, cell: int) -> Array:
    """Histograms of the cells centred on margin + cell x (row, column): rows x (columns x 8).

    Pixel rows are first summed into a band for a row of cells, a direction at a time.
    """
    (height, width), lead = channel.shape, cell - margin
    span = min(width - 1, margin + columns * cell) - 1
    bands = np.zeros((2, 8, (columns + 1) * cell), f32)  # above a pixel, and below it
    lengths, angles = np.empty(span, f32), np.empty(span, f32)
    cells = np.empty((rows, columns * 8), f32)
    for row in range(rows + 1):
        upper, lower, first = bands[row % 2], bands[1 - row % 2], row * cell - lead
        for y in range(max(1, first), min(height - 1, first + cell)):
            before, after = channel[y], channel[y, 2:]
            above, below = channel[y - 1, 1:], channel[y + 1, 1:]
            for i in range(span):
                dx, dy = after[i] - before[i], below[i] - above[i]
                lengths[i], angles[i] = np.sqrt(dx * dx + dy * dy) * f32(0.5), _direction(dx, dy)
            down = f32(y - first) / f32(cell)
            for direction in range(8):
                high, low = upper[direction, lead + 1 :], lower[direction, lead + 1 :]
                for i in range(span):
                    off = abs(angles[i] - f32(direction))
                    share = max(f32(0), max(f32(1) - off, off - f32(7))) * lengths[i]
                    high[i] += share * (f32(1) - down)
                    low[i] += share * down
        if row:
            _gather(upper, cell, cells[row - 1])
        upper[:] = 0
    return cells


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _gather(band: Array, cell: int, cells: Array) -> None:
    """Sums a band into its cells, with weights that fall linearly from each cell's centre."""
    smooth, flat = np.zeros(band.size - 2 * cell + 1, f32), band.reshape(-1)
    for tap in range(1, 2 * cell):
        weight, source = f32(1) - f32(abs(tap - cell)) / f32(cell), flat[tap:]
        for i in range(len(smooth)):
            smooth[i] += weight * source[i]
    for direction in range(8):
        source = smooth[direction * band.shape[1] :]
        for column in range(len(cells) // 8):
            cells[np.uint64(column * 8 + direction)] = source[np.uint64(column * cell)]


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy", inline="always")
def _describe(cells: Array, row: int, column: int, cell: int, raw: Array, out: Array) -> None:
    """Lowe's normalisation: to unit length, clipped at 0.2, to length NORM, as whole numbers."""
    energy, clipped = f32(1e-12), f32(1e-12)
    for down in range(4):
        source, target = cells[row + down, column * 8 :], raw[down * 32 :]
        weights = _WINDOW[down]
        for i in range(32):
            target[i] = source[i] * weights[i]
    for i in range(LENGTH):
        energy += raw[i] * raw[i]
    length = np.sqrt(energy)
    for i in range(LENGTH):
        raw[i] = min(raw[i], f32(0.2) * length)
        clipped += raw[i] * raw[i]
    scale = f32(NORM) / np.sqrt(clipped) * min(f32(1), length / f32(_FAINT * cell * cell))
    for i in range(LENGTH):
        out[i] = np.int32(min(f32(LARGEST), raw[i] * scale + f32(0.5)))
