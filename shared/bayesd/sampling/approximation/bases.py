"""The bases in which the search holds the effects of terms whose levels are related.

The data's information between those effects is dense, so such a term belongs to the elimination's front.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from bayesd.arrays import Floats
from bayesd.model.frame import Frame
from bayesd.model.plan import Plan
from bayesd.sampling.compression import rotates_rows
from bayesd.sampling.coordinates.matrices import Matrix, as_dense
from bayesd.sampling.coordinates.rotation import Rotation, with_rotated_rows
from bayesd.sampling.coordinates.scalars import Scalars

_ALIGNED = 0.05  # the root mean square, over levels, of their multiple correlations with the others
_WIDEST_SPREAD = 3  # the ratio of the whitened precision's eigenvalues that is left to the sampler


def rotations_of(plan: Plan, rows: Frame, term_order: Sequence[int]) -> list[Rotation | None]:
    """For each term, in that order."""
    terms = [plan.groups[position] for position in term_order]
    found = [Rotation(*term.related.basis(term.levels)) if term.related else None for term in terms]
    if rotates_rows(plan, rows) and (only := found[0]):
        return [with_rotated_rows(only.basis, rows) or only]
    return found


class Bases:
    """Vectors hold the effects of all terms, level by level. Methods that take `q` change it in place."""

    def __init__(
        self, scalars: Scalars, shapes: Sequence[tuple[int, int]], rotations: Sequence[Rotation | None]
    ) -> None:
        self._scalars, self._shapes, self.rotations = scalars, shapes, list(rotations)
        self._edges = np.cumsum([0, *(J * M for J, M in shapes)])
        self._dense = [t for t, each in enumerate(rotations) if each and not each.rows]
        self.front_terms = len(shapes) if len(shapes) - 1 in self._dense else max(len(shapes) - 1, 0)

    def to_levels(self, q: Floats) -> Floats:
        u = q.copy()
        for t, rotation, own in self._each():
            u[own] = rotation.to_levels(q[own].reshape(self._shapes[t])).ravel()
        return u

    def from_levels(self, u: Sequence[Floats]) -> Floats:
        parts = (each.from_levels(own) if each else own for each, own in zip(self.rotations, u, strict=True))
        return np.concatenate([part.ravel() for part in parts])

    def derivatives(self, by_levels: Matrix, first: int) -> Matrix:
        """From derivatives by u to those by q, along the last axis. There the effects start at `first`."""
        if not self._dense:
            return by_levels
        found = np.array(as_dense(by_levels))
        for t, rotation, own in self._each():
            part = found[..., first + own.start : first + own.stop]
            by_level = part.reshape(*part.shape[:-1], *self._shapes[t])
            part[:] = np.tensordot(by_level, rotation.basis, (-2, 0)).mT.reshape(part.shape)
        return found

    def level_variances(self, variances: Sequence[Floats]) -> list[Floats]:
        """By term, those of u from those of independent q: (levels, columns, columns)."""
        found = list(variances)
        for t, rotation, _ in self._each():
            found[t] = np.tensordot(rotation.basis**2, variances[t], 1)
        return found

    def follow(self, coordinates: Floats, q: Floats) -> None:
        """Makes each basis a root of the covariance that its structure has at these coordinates."""
        for t, rotation, own in self._each():
            if rotation.slopes is not None:
                value = self._scalars.values(coordinates)[self._scalars.terms[t].shape]
                q[own] /= rotation.scales(value)
                self.rotations[t] = rotation.at(value)

    def align(self, coordinates: Floats, upper: Floats, q: Floats) -> bool:
        """Turns each basis that is free to turn onto the precision's axes. Says whether any had to.

        `upper` is the factor of the effects' precision. With several columns, their precisions are summed.
        """
        turned = False
        for t, rotation, own in self._each():
            if rotation.slopes is not None:
                continue
            levels, width = self._shapes[t]
            root = self._scalars.covariance_root(self._scalars.terms[t], coordinates)
            factor = (root.T @ upper[own, own].reshape(levels, width, -1)).reshape(levels, -1)
            precision = factor @ factor.T
            diagonal = np.diag(precision)
            if np.sum(precision**2 / diagonal / diagonal[:, None]) / levels - 1 > _ALIGNED**2:
                axes = np.linalg.eigh(precision).eigenvectors
                self.rotations[t], turned = replace(rotation, basis=rotation.basis @ axes), True
                q[own] = (axes.T @ q[own].reshape(levels, width)).ravel()
        return turned

    def _each(self) -> Iterator[tuple[int, Rotation, slice]]:
        for t in self._dense:
            rotation = self.rotations[t]
            assert rotation
            yield t, rotation, slice(self._edges[t], self._edges[t + 1])


def mixing_for(white_root: Floats) -> Floats | None:
    """The inverse root of the whitened precision `white_root @ white_root.T`, if it is worth its product."""
    values, vectors = np.linalg.eigh(white_root @ white_root.T)
    return None if values[-1] < _WIDEST_SPREAD * values[0] else (vectors / np.sqrt(values)) @ vectors.T
