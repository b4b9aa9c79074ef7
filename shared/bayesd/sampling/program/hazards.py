"""The likelihood of the cox family, in which a time counts through the baseline hazard there."""

from collections.abc import Mapping

import numpy as np

from bayesd.arrays import Floats
from bayesd.model.response.likelihood import Likelihood
from bayesd.sampling.program.factors import LikelihoodFactor, WeightedRows
from bayesd.sampling.program.numeric import NumericLikelihood
from bayesd.sampling.program.parts import Parts, Value


class HazardLikelihood(NumericLikelihood):
    """`shares` holds those of each stratum in turn."""

    def __init__(
        self, parts: Parts, likelihood: Likelihood, given: Mapping[str, Value], suffix: str, shares: Value
    ) -> None:
        super().__init__(parts, likelihood, given, suffix)
        assert likelihood.response.baseline
        self._baseline, self._shares = likelihood.response.baseline, shares

    def _response_values(
        self, factor: LikelihoodFactor, name: str, values: Floats, rows: WeightedRows
    ) -> str:
        return self._weighted(factor, name, self._baseline.cumulative(values[rows.positions]), rows)

    def _of_base(self, factor: LikelihoodFactor, measure: str, known: list[str], rows: WeightedRows) -> str:
        if measure == "density":
            hazards = self._baseline.hazards(self._likelihood.y[rows.positions])
            known = [*known, self._weighted(factor, "hazard", hazards, rows)]
        return super()._of_base(factor, measure, known, rows)

    def _weighted(self, factor: LikelihoodFactor, name: str, splines: Floats, rows: WeightedRows) -> str:
        if (stratum := self._observed.stratum) is not None:
            own = np.eye(len(self._response.strata)).repeat(self._baseline.size, axis=1)
            splines = np.tile(splines, len(own)) * own[stratum[rows.positions]]
        return factor.let(name, f"{factor.matrix(name, splines)} * {self._shares}")
