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
_OPPONENT_FROM_BGR = (
    np.array([[0, -1, 1], [-2, 1, 1], [1, 1, 1]]) / np.sqrt([[2], [6], [3]])
).astype(np.float32)
_FAINT = 0.5  # grey levels a pixel; a descriptor of weaker gradients fades, as it shows noise
_ALONG = np.exp(-((np.arange(4) - 1.5) ** 2) / 8)
_WINDOW = np.outer(_ALONG, np.repeat(_ALONG, 8)).astype(np.float32)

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
    out = np.empty((rows * columns, len(channels), LENGTH), np.float32)
    for slot, channel in enumerate(channels):
        _dense(channel, cell, rows, columns, out, slot)
    return out


def sift_at(channels: Sequence[Array], points: Array, cell: int) -> Array:
    """The descriptors centred on whole-pixel x, y points. `cell` is even."""
    out = np.empty((len(points), len(channels), LENGTH), np.float32)
    for slot, channel in enumerate(channels):
        _sparse(channel, points, cell, out, slot)
    return out


def _count(size: int, cell: int) -> int:
    return max(0, (size - 1) // cell - 2)


@numba.njit(cache=True, nogil=True)
def _dense(channel: Array, cell: int, rows: int, columns: int, out: Array, slot: int) -> None:
    cells, scratch = _cells(channel, 0, 0, rows + 3, columns + 3, cell), np.empty(LENGTH, f32)
    for row in range(rows):
        for column in range(columns):
            _describe(cells, row, column, cell, scratch, out[row * columns + column, slot])


@numba.njit(cache=True, nogil=True)
def _sparse(channel: Array, points: Array, cell: int, out: Array, slot: int) -> None:
    scratch, reach = np.empty(LENGTH, f32), 3 * cell // 2
    for index in range(len(points)):
        cells = _cells(channel, points[index, 1] - reach, points[index, 0] - reach, 4, 4, cell)
        _describe(cells, 0, 0, cell, scratch, out[index, slot])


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
def _cells(channel: Array, top: int, left: int, rows: int, columns: int, cell: int) -> Array:
    """Histograms of the cells centred on (top, left) + cell x (row, column), with a border of one.

    Pixel rows are first summed into rows of cells, a direction at a time, which vectorises.
    """
    height, width = channel.shape
    start, end = max(1, left - cell + 1), min(width - 1, left + columns * cell)
    span = max(0, end - start)
    bands = np.zeros((2, 8, span), f32)  # for the row of cells above a pixel, and the one below
    lengths, angles = np.empty(span, f32), np.empty(span, f32)
    cells = np.zeros((rows + 2, (columns + 2) * 8), f32)
    for row in range(rows + 1):
        upper, lower, first = bands[row % 2], bands[1 - row % 2], top + (row - 1) * cell
        for y in range(max(1, first if row else first + 1), min(height - 1, first + cell)):
            before, after = channel[y, start - 1 : end], channel[y, start + 1 : end + 1]
            above, below = channel[y - 1, start:end], channel[y + 1, start:end]
            for i in range(span):
                dx, dy = after[i] - before[i], below[i] - above[i]
                lengths[i], angles[i] = np.sqrt(dx * dx + dy * dy) * f32(0.5), _direction(dx, dy)
            down = f32(y - first) / f32(cell)
            for direction in range(8):
                for i in range(span):
                    off = abs(angles[i] - f32(direction))
                    share = max(f32(0), max(f32(1) - off, off - f32(7))) * lengths[i]
                    upper[direction, i] += share * (f32(1) - down)
                    lower[direction, i] += share * down
        if row:
            _gather(upper, start - left + cell, cell, cells[row])
        upper[:] = 0
    return cells


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy", inline="always")
def _gather(band: Array, offset: int, cell: int, cells: Array) -> None:
    """Shares each column of a band between its two cells."""
    column, within = divmod(offset, cell)
    for i in range(band.shape[1]):
        right, pair = f32(within) / f32(cell), cells[column * 8 : column * 8 + 16]
        for direction in range(8):
            pair[direction] += band[direction, i] * (f32(1) - right)
            pair[direction + 8] += band[direction, i] * right
        within += 1
        if within == cell:
            column, within = column + 1, 0


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy", inline="always")
def _describe(cells: Array, row: int, column: int, cell: int, raw: Array, out: Array) -> None:
    """Lowe's normalisation: to unit length, clipped at 0.2, to length 512, as whole numbers."""
    energy, clipped = f32(1e-12), f32(1e-12)
    for down in range(4):
        source, target = cells[row + 1 + down, column * 8 + 8 :], raw[down * 32 :]
        weights = _WINDOW[down]
        for i in range(32):
            target[i] = source[i] * weights[i]
    for i in range(LENGTH):
        energy += raw[i] * raw[i]
    length = np.sqrt(energy)
    for i in range(LENGTH):
        raw[i] = min(raw[i], f32(0.2) * length)
        clipped += raw[i] * raw[i]
    scale = f32(512) / np.sqrt(clipped) * min(f32(1), length / f32(_FAINT * cell * cell))
    for i in range(LENGTH):
        out[i] = min(f32(255), np.floor(raw[i] * scale + f32(0.5)))
