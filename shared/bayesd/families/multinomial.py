"""How many of a row's trials fell in each of some unordered categories."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from bayesd.arrays import Floats
from bayesd.families.categorical import CATEGORICAL, ByCategory
from bayesd.families.family import COUNT, Shape


@dataclass(frozen=True, eq=False)
class Multinomial(ByCategory):
    trials: Floats

    def log_density(self, y: Floats) -> Floats:
        log_ways = special.gammaln(self.trials + 1) - special.gammaln(y + 1).sum(axis=-1)
        return np.asarray(log_ways + np.vecdot(y, self.log_shares))

    def mean(self) -> Floats:
        return self.trials[..., None] * np.exp(self.log_shares)

    def draw(self, rng: np.random.Generator, shape: Shape) -> Floats:
        trials = np.broadcast_to(self.trials.astype(np.int64), shape)
        return rng.multinomial(trials, np.exp(self.log_shares)).astype(np.float64)


MULTINOMIAL = replace(
    CATEGORICAL,
    name="multinomial",
    distribution=Multinomial,
    support=replace(COUNT, description="columns of counts"),
    additions=frozenset({"weights", "trials"}),
    in_columns=True,
)
