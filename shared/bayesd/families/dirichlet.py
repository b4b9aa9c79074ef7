"""Shares of a whole, by their means and a precision."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from bayesd.arrays import Floats
from bayesd.families.beta import BETA
from bayesd.families.categorical import CATEGORICAL, ByCategory
from bayesd.families.family import PRECISION, PROPORTION, Shape
from bayesd.families.links import Linked


@dataclass(frozen=True, eq=False)
class Dirichlet(ByCategory):
    phi: Linked

    @property
    def _shapes(self) -> Floats:
        return np.exp(self.log_shares + self.phi.log[..., None])

    def log_density(self, y: Floats) -> Floats:
        shapes = self._shapes
        by_category = (shapes - 1) * np.log(y) - special.gammaln(shapes)
        return np.asarray(by_category.sum(axis=-1) + special.gammaln(self.phi.value))

    def mean(self) -> Floats:
        return np.exp(self.log_shares)

    def draw(self, rng: np.random.Generator, shape: Shape) -> Floats:
        """Gammas over their sum. They are drawn as logarithms, since small shapes would give zeros."""
        shapes = np.broadcast_to(np.maximum(self._shapes, 1e-300), (*shape, len(self.log_odds) + 1))
        logs = np.log(rng.standard_gamma(shapes + 1)) - rng.standard_exponential(shapes.shape) / shapes
        return np.asarray(np.clip(special.softmax(logs, axis=-1), 1e-300, 1 - 2**-53))


DIRICHLET = replace(
    CATEGORICAL,
    name="dirichlet",
    parameters=(*CATEGORICAL.parameters, PRECISION),
    distribution=Dirichlet,
    support=replace(PROPORTION, description="columns of shares strictly between 0 and 1"),
    start=lambda y: {"phi": BETA.start(y[:, 0])["phi"]},
    in_columns=True,
)
