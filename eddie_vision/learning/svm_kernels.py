"""The distances under the chi-square and RBF kernels: each kernel is exp(-gamma x distance)."""

import numba
import numpy as np

from eddie_vision.arrays import Array

_BLOCK = 32  # rows that stay in the processor's cache


def distances(rows: Array, columns: Array, *, chi_square: bool) -> Array:
    """Sums of (x - y)^2 / (x + y), or of (x - y)^2. One array twice is half the work."""
    if rows.shape[1] != columns.shape[1]:  # the compiled loop would read past the end
        raise ValueError(f"vectors of {rows.shape[1]} and {columns.shape[1]} values")
    first = np.ascontiguousarray(rows, np.float32)
    second = first if columns is rows else np.ascontiguousarray(columns, np.float32)
    return _distances(first, second, chi_square, columns is rows)


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _distances(rows: Array, columns: Array, chi_square: bool, symmetric: bool) -> Array:
    out = np.empty((len(rows), len(columns)), np.float32)
    for start in range(0, len(rows), _BLOCK):
        for column in range(start if symmetric else 0, len(columns)):
            for row in range(
                start, min(start + _BLOCK, column + 1 if symmetric else len(rows), len(rows))
            ):
                x, y, total = rows[row], columns[column], np.float32(0)
                if chi_square:
                    for i in range(len(x)):  # the small term makes 0 / 0 count as 0
                        total += (x[i] - y[i]) * (x[i] - y[i]) / (x[i] + y[i] + np.float32(1e-20))
                else:
                    for i in range(len(x)):
                        total += (x[i] - y[i]) * (x[i] - y[i])
                out[row, column] = total
                if symmetric:
                    out[column, row] = total
    return out
