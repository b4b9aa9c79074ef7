"""Ordered categories, after one that stands outside their order, such as "don't know"."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bayesd.arrays import Floats
from bayesd.families.categories import Categories, stacked
from bayesd.families.family import inside_unit
from bayesd.families.inflation import HURDLE
from bayesd.families.links import Linked
from bayesd.families.ordinal import CUMULATIVE, Cumulative


@dataclass(frozen=True, eq=False)
class HurdleCumulative(Categories):
    hu: Linked
    rest: Cumulative

    def log_probabilities(self) -> Floats:
        return stacked([self.hu.log, *(self.hu.log1m + self.rest.log_probabilities())])

    def log_density(self, y: Floats) -> Floats:
        return np.where(y == 0, self.hu.log, self.hu.log1m + self.rest.log_density(np.maximum(y - 1, 0)))


def _distribution(hu: Linked, **others: Any) -> HurdleCumulative:
    return HurdleCumulative(hu, Cumulative(**others))


HURDLE_CUMULATIVE = replace(
    CUMULATIVE,
    name="hurdle_cumulative",
    parameters=(CUMULATIVE.by_name["mu"], HURDLE, CUMULATIVE.by_name["disc"]),
    distribution=_distribution,
    support=replace(CUMULATIVE.support, description="an ordered factor, or whole numbers from 0"),
    start=lambda y: CUMULATIVE.start(y) | {"hu": inside_unit(float(np.mean(y == 0)))},
    base=CUMULATIVE,
)
