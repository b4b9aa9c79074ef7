"""A plan applied to rows: the arrays that sampling and prediction work on."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from bayesd.arrays import Bools, Floats, Ints
from bayesd.model.response.response import Observed

Rows = Ints | Bools | slice


@dataclass(frozen=True, eq=False)
class GroupRows:
    index: Ints  # (rows,): each row's level. From `len(term.levels)` on, it counts through `new_levels`
    values: Floats  # (rows, columns); zeros in the columns that were not asked for
    new_levels: tuple[str | None, ...] = ()  # None stands for all rows that have no label
    others: tuple["GroupRows", ...] = ()  # with mm(), the further memberships. Weights are in the values
    points: Floats | None = None  # as in `ProcessRows`
    dpar_name: str | None = None  # of the predictor that a further member adds to, if not the columns' own

    @property
    def members(self) -> tuple["GroupRows", ...]:
        """A term adds up its effects over these."""
        return self, *self.others

    def take(self, rows: Rows) -> Self:
        return replace(
            self,
            index=self.index[rows],
            values=self.values[rows],
            points=None if self.points is None else self.points[rows],
            others=tuple(each.take(rows) for each in self.others),
        )


@dataclass(frozen=True, eq=False)
class Frame:
    size: int
    matrices: Mapping[str, Floats]  # by linear predictor: (rows, coefficients), centred
    offsets: Mapping[str, Floats]  # by linear predictor, for those that have any: (rows,)
    groups: tuple[GroupRows, ...]  # one for each group term of the plan
    observed: tuple[Observed, ...]  # one for each response
    covariates: Mapping[str, Floats] = field(default_factory=dict)  # of non-linear formulas: (rows,)
    beside: "Frame | None" = None  # other rows of the same series, which are given and not asked about

    @property
    def has_series(self) -> bool:
        """Whether rows depend on one another."""
        return any(each.series is not None for each in self.observed)

    def independent(self) -> "Frame":
        """The same rows, each by itself."""
        if not self.has_series:
            return self
        observed = tuple(replace(each, series=None, step=None) for each in self.observed)
        return replace(self, observed=observed, beside=None)

    def without_responses(self) -> "Frame":
        """For simulating whole series, which would otherwise follow the responses that are known."""
        observed = tuple(replace(each, y=None) if each.layout else each for each in self.observed)
        return replace(self, observed=observed)

    def among_others(self, rows: Ints) -> "Frame":
        """These rows, still given the other rows of their series. `take` would leave those out."""
        others = np.delete(np.arange(self.size), rows)
        return replace(self.take(rows), beside=self.take(others) if self.has_series else None)

    def take(self, rows: Rows) -> "Frame":
        chosen = np.arange(*rows.indices(self.size)) if isinstance(rows, slice) else rows
        chosen = np.flatnonzero(chosen) if chosen.dtype == np.bool_ else chosen
        return Frame(
            size=len(chosen),
            matrices={dpar: matrix[rows] for dpar, matrix in self.matrices.items()},
            offsets={dpar: offset[rows] for dpar, offset in self.offsets.items()},
            groups=tuple(group.take(rows) for group in self.groups),
            observed=tuple(observed.take(chosen) for observed in self.observed),
            covariates={text: values[rows] for text, values in self.covariates.items()},
        )
