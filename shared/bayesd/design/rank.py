"""Finds columns of a matrix that are linear combinations of one another."""

from collections.abc import Callable

import numpy as np

from bayesd.arrays import Floats
from bayesd.cost import expect, expect_numbers

_TOLERANCE = 1e-7  # R's, in lm()
_CLEARLY_APART = 1e-4  # a distance that the cross product, which squares it, still measures well
_NUMBERS_AT_ONCE = 2**21
_PRODUCTS_A_SECOND = 5e9


def dependent_columns(take: Callable[[slice], Floats], rows: int, centers: Floats) -> list[int]:
    """The first column that earlier ones explain, after those that explain it; nothing if there is none.

    `take` gives some rows of the matrix, so that it is never copied whole. `centers` was subtracted from it.
    """
    width = len(centers)
    step = max(width, _NUMBERS_AT_ONCE // width)
    parts = [slice(start, start + step) for start in range(0, rows, step)]
    expect_numbers(4 * width**2)
    expect(rows * width**2 / _PRODUCTS_A_SECOND)
    cross_product = sum((block.T @ block for block in map(take, parts)), start=np.zeros((width, width)))
    lengths = np.sqrt(cross_product.diagonal())
    # Centring leaves rounding error of a constant column.
    if (empty := lengths <= 1e-13 * np.abs(centers) * rows**0.5).any():
        return [int(empty.argmax())]
    try:
        if (np.linalg.cholesky(cross_product / np.outer(lengths, lengths)).diagonal() > _CLEARLY_APART).all():
            return []
    except np.linalg.LinAlgError:
        pass
    expect(4 * rows * width**2 / _PRODUCTS_A_SECOND)
    triangle = np.zeros((0, width))
    for block in map(take, parts):
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, block / lengths]), mode="r"))
    distances = np.zeros(len(lengths))
    distances[: len(triangle)] = np.abs(triangle.diagonal())
    if (distances > _TOLERANCE).all():
        return []
    first = int((distances <= _TOLERANCE).argmax())
    weights = np.linalg.solve(triangle[:first, :first], triangle[:first, first])
    return [*np.flatnonzero(np.abs(weights) > 1e-6).tolist(), first]
