"""Effects for the levels of a group that the fit has not seen."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Literal

import numpy as np

from bayesd.arrays import Floats
from bayesd.model.frame import GroupRows
from bayesd.model.parameters.parameters import correlation_matrices
from bayesd.model.predictors.predictors import GroupTerm

NewLevelMethod = Literal["uncertainty", "gaussian", "old_levels"]
Relatives = Callable[[np.random.Generator], Mapping[str, Floats]]
"""By label, the effects of the new levels that a known covariance relates to the fitted ones."""


@dataclass(frozen=True)
class NewLevels:
    """A new level's effects depend on the seed and its label alone, so all its rows share them.

    It serves the draws of one fit.
    """

    method: NewLevelMethod = "gaussian"
    seed: int = 0
    _roots: dict[str, Floats] = field(default_factory=dict, init=False, repr=False, compare=False)
    _relatives: dict[str, Mapping[str, Floats]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def extend(
        self,
        term: GroupTerm,
        rows: GroupRows,
        effects: Floats,
        values: Mapping[str, Floats],
        relatives: Relatives | None = None,
    ) -> tuple[GroupRows, Floats]:
        """The effects (levels, columns, draws) of just the levels in `rows`, and the rows indexed by them."""
        if relatives and self.method == "gaussian" and term.columns[0].sd not in self._relatives:
            self._relatives[term.columns[0].sd] = relatives(self.shared_generator(term))
        present, index = np.unique([member.index for member in rows.members], return_inverse=True)
        known = len(term.levels)
        chosen = [
            effects[level]
            if level < known
            else self._draw(term, rows.new_levels[level - known], effects, values)
            for level in present.tolist()
        ]
        first, *others = (
            GroupRows(at, member.values) for at, member in zip(index, rows.members, strict=True)
        )
        return replace(first, others=tuple(others)), np.array(chosen)

    def _draw(
        self, term: GroupTerm, label: str | None, effects: Floats, values: Mapping[str, Floats]
    ) -> Floats:
        """(columns, draws)."""
        levels, columns, draws = effects.shape
        if (related := self._relatives.get(term.columns[0].sd, {}).get(label or "")) is not None:
            return related
        if self.method == "gaussian":
            rng = self.generator(term.columns[0].sd, label)
            normal = rng.standard_normal((columns, draws)) * term.level_variance**0.5
            if term.df:
                normal *= np.sqrt(values[term.df] / rng.chisquare(values[term.df]))
            if term.correlated:
                normal = np.einsum("dij,jd->id", self._root(term, values), normal)
            return np.asarray([values[column.sd] for column in term.columns] * normal)
        # Seeded by the group, so that all of its terms borrow from the same level.
        rng = self.generator(term.group, label)
        if self.method == "old_levels":
            return np.asarray(effects[rng.integers(levels)])
        return np.asarray(effects[rng.integers(levels, size=draws), :, np.arange(draws)].T)

    def shared_generator(self, term: GroupTerm) -> np.random.Generator:
        """For all of a term's levels at once. The strata of `by` get the same one."""
        return self.generator(f"{term.group} {term.columns[0].qualified(term.columns[0].coefficient)}", None)

    def generator(self, owner: str, label: str | None) -> np.random.Generator:
        return np.random.default_rng(
            [self.seed, int.from_bytes(sha256(ascii((owner, label)).encode()).digest())]
        )

    def _root(self, term: GroupTerm, values: Mapping[str, Floats]) -> Floats:
        """Square roots of the correlation matrices. Rounding can make one too singular for Cholesky's."""
        if (key := term.columns[0].sd) not in self._roots:
            variances, axes = np.linalg.eigh(correlation_matrices(term, values))
            self._roots[key] = axes * np.sqrt(np.maximum(variances, 0))[:, None, :]
        return self._roots[key]
