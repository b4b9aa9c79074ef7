"""Unordered categories. Each but the first has a linear predictor: its log odds against the first."""

from dataclasses import dataclass

from bayesd.arrays import Floats
from bayesd.families.categories import Categories, normalized, stacked
from bayesd.families.family import COUNT, Family, FamilyParameter, Support


@dataclass(frozen=True, eq=False)
class Categorical(Categories):
    log_odds: tuple[Floats, ...]

    def log_probabilities(self) -> Floats:
        return normalized(stacked([0.0, *self.log_odds]))


CATEGORICAL = Family(
    "categorical",
    (FamilyParameter("mu", "for each category but the first, its log odds against the first", ("logit",)),),
    Categorical,
    Support("labels or whole numbers", COUNT.holds, discrete=True),
    lambda y: {},
    additions=frozenset({"weights"}),
    outcome="categorical",
)
