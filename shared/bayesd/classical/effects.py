"""The group effects as Z Λ u, with u standard normal, and their precision (Bates et al., 2015).

Λ has a lower triangular block for each group. Its entries are free to be negative, so that a singular fit is
an ordinary minimum and lies on no bound.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, product

import numpy as np
from scipy import linalg, sparse

from bayesd.arrays import Bools, Floats, Ints
from bayesd.model.frame import Frame
from bayesd.model.plan import Plan
from bayesd.model.predictors.predictors import GroupTerm
from bayesd.sampling.approximation.elimination import Elimination
from bayesd.sampling.coordinates.matrices import as_dense, inverse_roots

_RIDGE = 1e-10  # keeps a term's whitening finite where its columns are collinear


@dataclass(frozen=True, eq=False)
class Group:
    """All terms of one group, side by side."""

    terms: Sequence[GroupTerm]
    index: Ints  # (rows,)
    values: Floats  # (rows, columns), whitened within each term so that Λ has no units
    whitener: Floats  # (columns, columns), which did that
    free: Bools  # (columns, columns): the entries of Λ

    @property
    def width(self) -> int:
        return len(self.free)

    @property
    def size(self) -> int:
        return len(self.terms[0].levels) * self.width


def groups_of(plan: Plan, frame: Frame) -> list[Group]:
    """The one with the most effects comes last."""
    by_name: dict[str, list[int]] = {}
    for position, term in enumerate(plan.groups):
        by_name.setdefault(term.group, []).append(position)
    groups = []
    for positions in by_name.values():
        terms = [plan.groups[at] for at in positions]
        values = np.hstack([frame.groups[at].values for at in positions])
        shapes = [(np.tri if term.correlated else np.eye)(len(term.columns)) for term in terms]
        free = np.asarray(linalg.block_diag(*shapes) > 0)
        sizes = np.sqrt(np.mean(values**2, axis=0))
        scaled = values / (sizes := np.where(sizes, sizes, 1))
        products = (scaled.T @ scaled / frame.size) * (free | free.T)
        np.fill_diagonal(products, 1 + _RIDGE)
        whitener = inverse_roots(products).T / sizes[:, None]
        groups.append(Group(terms, frame.groups[positions[0]].index, values @ whitener, whitener, free))
    return sorted(groups, key=lambda group: group.size)


@dataclass(frozen=True, eq=False)
class Effects:
    """At one value of Λ. A row's slots are the effects that it has: those of its level in each group."""

    groups: Sequence[Group]
    rows: int
    theta: Floats  # the inverse hyperbolic sines of Λ's entries, so that large ones are reached quickly

    @cached_property
    def roots(self) -> list[Floats]:
        entries, roots = iter(np.sinh(self.theta)), [np.zeros(group.free.shape) for group in self.groups]
        for group, root in zip(self.groups, roots, strict=True):
            root[group.free] = np.fromiter(entries, float, int(group.free.sum()))
        return roots

    @cached_property
    def slots(self) -> Ints:
        """Positions in u: (rows, slots)."""
        starts = accumulate((group.size for group in self.groups), initial=0)
        parts = (
            start + group.width * group.index[:, None] + np.arange(group.width)
            for start, group in zip(starts, self.groups, strict=False)
        )
        return np.hstack([np.zeros((self.rows, 0), dtype=np.int64), *parts])

    @cached_property
    def entries(self) -> Floats:
        """Of Z Λ: (rows, slots)."""
        parts = (group.values @ root for group, root in zip(self.groups, self.roots, strict=True))
        return np.hstack([np.zeros((self.rows, 0)), *parts])

    @cached_property
    def matrix(self) -> sparse.csr_array:
        """Z Λ."""
        return self._sparse(self.entries)

    def eliminated(self, weights: Floats, fixed: Floats) -> Elimination:
        """The precision of the coefficients of `fixed`, under flat priors, and of u, in that order."""
        weighted = sparse.csr_array(self._sparse(self.entries * weights[:, None]).T)
        width, last = (self.groups[-1].width, self.groups[-1].size) if self.groups else (1, 0)
        split = self.matrix.shape[1] - last
        with_fixed, with_front = weighted @ fixed, weighted @ self._front
        front = np.block(
            [
                [fixed.T @ (weights[:, None] * fixed), with_fixed[:split].T],
                [with_fixed[:split], as_dense(with_front[:split]) + np.eye(split)],
            ]
        )
        blocks = np.tile(np.eye(width), (last // width, 1, 1))
        for a, b in product(range(-width, 0), repeat=2) if last else ():
            products = weights * self.entries[:, a] * self.entries[:, b]
            blocks[:, a, b] += np.bincount(self.groups[-1].index, products, len(blocks))
        cross = sparse.hstack([sparse.csr_array(with_fixed[split:]), with_front[split:]], "csr")
        return Elimination.of(front, sparse.csr_array(cross), blocks)

    def covariances(self, elimination: Elimination, fixed: int) -> Floats:
        """Of each row's Z Λ u with its own effects, given the `fixed` coefficients: (rows, slots)."""
        found = np.zeros(self.entries.shape)
        if not self.groups:
            return found
        root, width = elimination.root[fixed:, fixed:], self.groups[-1].width
        regression = elimination.regression[:, fixed:]
        front = root @ root.T
        cross = -np.asarray(regression @ front)
        whitener = inverse_roots(elimination.blocks)
        last = whitener.mT @ whitener
        for a, b in product(range(width), repeat=2):
            last[:, a, b] -= (regression[a::width] * cross[b::width]).sum(axis=1)
        earlier = self.slots[:, :-width]
        for at, slot in enumerate(earlier.T):
            with_last = cross[self.slots[:, -width:] - len(front), slot[:, None]]
            found += np.hstack([front[earlier, slot[:, None]], with_last]) * self.entries[:, [at]]
            found[:, at] += np.vecdot(with_last, self.entries[:, -width:])
        for at in range(-width, 0):
            found[:, -width:] += last[self.groups[-1].index, at] * self.entries[:, [at]]
        return found

    def gradient(self, by_entries: Floats) -> Floats:
        """By `theta`, from the derivatives by `entries`."""
        starts = accumulate((group.width for group in self.groups), initial=0)
        parts = (
            (group.values.T @ by_entries[:, start : start + group.width])[group.free]
            for start, group in zip(starts, self.groups, strict=False)
        )
        return np.asarray(np.concatenate([[], *parts]) * np.cosh(self.theta))

    @cached_property
    def _front(self) -> sparse.csr_array:
        return self.matrix[:, : sum(group.size for group in self.groups[:-1])]

    def _sparse(self, entries: Floats) -> sparse.csr_array:
        starts = entries.shape[1] * np.arange(self.rows + 1)
        shape = self.rows, sum(group.size for group in self.groups)
        return sparse.csr_array((entries.ravel(), self.slots.ravel(), starts), shape=shape)


def log_determinant(elimination: Elimination, skipped: int = 0) -> float:
    """Of the precision without its first rows and columns."""
    front = 2 * np.log(elimination.upper.diagonal()[skipped:]).sum()
    return float(front + np.linalg.slogdet(elimination.blocks).logabsdet.sum())
