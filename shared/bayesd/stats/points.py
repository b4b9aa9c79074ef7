"""Distances within a set of points, (points, dimensions), without a matrix of them all."""

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.cost import expect_numbers

_PAIRS_AT_ONCE = 2**20


def distinct_points(points: Floats) -> tuple[Floats, Ints]:
    """In the order in which they first appear, and each point's position among them."""
    _, first, position = np.unique(points + 0.0, axis=0, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return points[first[order]], np.argsort(order)[position.ravel()]


def greatest_distance(points: Floats) -> float:
    """Only points far from the centre can beat the distance from the farthest one."""
    radii = np.linalg.norm(points - (points.min(axis=0) + points.max(axis=0)) / 2, axis=1)
    best = np.linalg.norm(points - points[radii.argmax()], axis=1).max()
    outer = points[radii + radii.max() >= best]
    for part in np.array_split(outer, 1 + len(outer) * outer.size // _PAIRS_AT_ONCE):
        expect_numbers(len(part) * outer.size)
        best = np.linalg.norm(part[:, None] - outer, axis=2).max(initial=best)
    return float(best)


def least_distance(points: Floats) -> float:
    from scipy.spatial import KDTree  # slow to import

    return float(np.min(np.asarray(KDTree(points).query(points, k=[2])[0])))


def farthest_first(points: Floats) -> Ints:
    """An order of distinct points in which each is the farthest from all those before it."""
    order, gaps = [], np.full(len(points), np.inf)
    for _ in points:
        order.append(at := int(gaps.argmax()))
        gaps = np.minimum(gaps, np.linalg.norm(points - points[at], axis=1))
        gaps[at] = -1
    return np.array(order)
