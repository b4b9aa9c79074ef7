"""Unordered categories. Each but the first has a linear predictor: its log odds against the first."""

from dataclasses import dataclass

import numpy as np

from bayesd.arrays import Floats
from bayesd.families.categories import Categories, normalized, stacked
from bayesd.families.family import COUNT, Distribution, Family, FamilyParameter, Support


@dataclass(frozen=True, eq=False)
class Categorical(Categories):
    log_odds: tuple[Floats, ...]

    def log_probabilities(self) -> Floats:
        return normalized(stacked([0.0, *self.log_odds]))


@dataclass(frozen=True, eq=False)
class ByCategory(Distribution):
    """A number for each category, along a last axis."""

    log_odds: tuple[Floats, ...]

    @property
    def log_shares(self) -> Floats:
        """(..., categories)."""
        return np.moveaxis(Categorical(self.log_odds).log_probabilities(), 0, -1)

    def log_tail(self, y: Floats, above: bool) -> Floats:
        raise NotImplementedError("such responses have no order")


CATEGORICAL = Family(
    "categorical",
    (FamilyParameter("mu", "for each category but the first, its log odds against the first", ("logit",)),),
    Categorical,
    Support("labels or whole numbers", COUNT.holds, discrete=True),
    lambda y: {},
    additions=frozenset({"weights"}),
    outcome="categorical",
)
