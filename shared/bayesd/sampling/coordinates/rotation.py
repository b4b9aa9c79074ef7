"""Related levels as independent ones in another basis: effects u = B q, where q has a plain term's prior.

Any root B of the levels' covariance will do, so it is chosen to make the data's information diagonal too.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import linalg

from bayesd.arrays import Floats
from bayesd.model.frame import Frame, GroupRows
from bayesd.model.response.response import Observed


@dataclass(frozen=True, eq=False)
class Rotation:
    basis: Floats  # B, (levels, levels)
    slopes: Floats | None = None  # as in `Basis`
    power: float = 0
    reference: float = 0  # the value of the structure's parameter that B is the root for
    mixing: Floats | None = None  # z is first multiplied by this, where the information is far from diagonal
    rows: Frame | None = None  # of a gaussian model, rotated too, so that each depends on one q

    def scales(self, value: Floats) -> Floats:
        """What each q's SD is multiplied by, (..., levels), at (..., 1) of the structure's parameter."""
        assert self.slopes is not None
        return np.asarray(((1 + value * self.slopes) / (1 + self.reference * self.slopes)) ** self.power)

    def at(self, value: Floats) -> Self:
        return replace(self, basis=self.basis * self.scales(value), reference=float(value[0]))

    def to_levels(self, q: Floats) -> Floats:
        """Both are (..., levels, columns)."""
        return np.moveaxis(np.tensordot(q, self.basis, (-2, 1)), -1, -2)

    def from_levels(self, u: Floats) -> Floats:
        return np.moveaxis(np.tensordot(u, self._inverse, (-2, 1)), -1, -2)

    def mix(self, z: Floats, *, undo: bool = False) -> Floats:
        if self.mixing is None:
            return z
        return np.asarray(np.linalg.solve(self.mixing, z.T).T if undo else z @ self.mixing)

    @cached_property
    def log_mixing(self) -> float:
        return 0.0 if self.mixing is None else float(np.linalg.slogdet(self.mixing).logabsdet)

    @cached_property
    def _inverse(self) -> Floats:
        return np.asarray(np.linalg.inv(self.basis), dtype=np.float64)


def with_rotated_rows(root: Floats, frame: Frame) -> Rotation | None:
    """For a least-squares model whose one term has one column. None if the weights sum to too little.

    Each level's rows are projected onto one, with the value s. If diag(s) root = U D V', then in the basis
    root V, the k-th of the rows rotated by U' depends on q[k] alone, through D[k].
    """
    (observed,), (group,) = frame.observed, frame.groups
    assert observed.y is not None
    weights = observed.row_weights
    values = np.sqrt(weights) * group.values[:, 0]
    rest = np.column_stack([frame.matrices["mu"], observed.y - frame.offsets.get("mu", 0.0)])
    rest *= np.sqrt(weights)[:, None]
    sizes = np.sqrt(np.bincount(group.index, values**2, len(root)))
    units = values / np.where(sizes > 0, sizes, 1)[group.index]
    projected = np.column_stack([np.bincount(group.index, units * each, len(root)) for each in rest.T])
    seen = np.flatnonzero(sizes)
    _, singular, directions = np.linalg.svd(
        rest - units[:, None] * projected[group.index], full_matrices=False
    )
    residuals = (singular[:, None] * directions)[: np.count_nonzero(weights) - len(seen)]
    if (spare := weights.sum() - len(seen) - len(residuals)) < 0 or not len(seen):
        return None
    left, diagonal, right = linalg.svd(sizes[seen, None] * root[seen])
    # A last row of zeros stands for all the others, so that sigma counts them.
    rows = np.concatenate([left.T @ projected[seen], residuals, np.zeros((int(spare > 0), rest.shape[1]))])
    size, padding = len(rows), (0, len(rows) - len(seen))
    rotated = Frame(
        size=size,
        matrices={"mu": rows[:, :-1]},
        offsets={},
        groups=(GroupRows(np.pad(np.arange(len(seen)), padding), np.pad(diagonal, padding)[:, None]),),
        observed=(Observed(size, y=rows[:, -1], weights=np.r_[np.ones(size - 1), spare or 1]),),
    )
    return Rotation(root @ right.T, rows=rotated)
