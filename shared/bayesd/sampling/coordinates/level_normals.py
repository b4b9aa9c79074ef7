"""The normal of each level's standardised effects v, given what comes before their term.

v = C⁻ᵀ(C⁻¹ s + noise), where s = ρ Λ'g is the scaled score, C C' = I + ρ Λ'HΛ, and Λ is the root of the
effects' covariance. Arrays are (draws, columns, levels), and `root` is √ρ Λ.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.sampling.coordinates.matrices import inverse_roots

WIDEST_BY_LEVEL = 4
"""A factor C for each level costs the cube of the columns. In a wider term, classes of levels share one."""


@dataclass(frozen=True)
class NormalByLevel:
    scaled_score: Floats
    factor: list[list[Floats]]  # C's lower triangle, each entry (draws, levels)

    @classmethod
    def of(cls, scaled_score: Floats, root: Floats, information_roots: Floats) -> "NormalByLevel":
        levels, width, _ = information_roots.shape
        stacked = information_roots.transpose(1, 2, 0).reshape(width, -1)
        seen = [(root[:, :, i] @ stacked).reshape(-1, width, levels) for i in range(width)]
        factor: list[list[Floats]] = []
        for i in range(width):
            row: list[Floats] = []
            factor.append(row)
            for k in range(i + 1):
                rest = np.einsum("dml,dml->dl", seen[i], seen[k])
                for m in range(k):
                    rest -= row[m] * factor[k][m]
                row.append(np.sqrt(rest + 1) if k == i else rest / factor[k][k])
        return cls(scaled_score, factor)

    @property
    def log_scale(self) -> Floats:
        """The log determinant of the map from noise to v, (draws,)."""
        return np.asarray(-sum(np.log(row[-1]).sum(axis=1) for row in self.factor))

    def forward(self, noise: Floats) -> Floats:
        v = self._whitened_score() + noise
        for i in reversed(range(len(self.factor))):
            v[:, i] /= self.factor[i][i]
            for m in range(i):
                v[:, m] -= self.factor[i][m] * v[:, i]
        return v

    def backward(self, v: Floats) -> Floats:
        noise = -self._whitened_score()
        for i, row in enumerate(self.factor):
            for m, entry in enumerate(row):
                noise[:, m] += entry * v[:, i]
        return noise

    def _whitened_score(self) -> Floats:
        solved = self.scaled_score.copy()
        for i, row in enumerate(self.factor):
            for m in range(i):
                solved[:, i] -= row[m] * solved[:, m]
            solved[:, i] /= row[i]
        return solved


@dataclass(frozen=True)
class NormalByClass:
    scaled_score: Floats
    classes: list[tuple[slice, Floats]]  # the levels of each, and its C⁻¹
    log_scale: Floats

    @classmethod
    def of(cls, scaled_score: Floats, root: Floats, information: Floats, edges: Ints) -> "NormalByClass":
        shrunk = inverse_roots(np.eye(root.shape[-1]) + root.mT[:, None] @ information @ root[:, None])
        log_scale = np.log(np.diagonal(shrunk, axis1=2, axis2=3)).sum(axis=2) @ np.diff(edges)
        return cls(
            scaled_score, [(slice(*own), shrunk[:, c]) for c, own in enumerate(pairwise(edges))], log_scale
        )

    def forward(self, noise: Floats) -> Floats:
        parts = [S.mT @ (S @ self.scaled_score[:, :, own] + noise[:, :, own]) for own, S in self.classes]
        return np.concatenate(parts, axis=2)

    def backward(self, v: Floats) -> Floats:
        parts = [
            np.linalg.solve(S.mT, v[:, :, own]) - S @ self.scaled_score[:, :, own] for own, S in self.classes
        ]
        return np.concatenate(parts, axis=2)
