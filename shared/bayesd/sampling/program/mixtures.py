"""The likelihood of a mixture. Each component's factors add up row by row, and then the components do."""

from collections.abc import Mapping

import numpy as np

from bayesd.arrays import Floats
from bayesd.model.response.likelihood import Likelihood
from bayesd.model.response.response import EXACT
from bayesd.sampling.program.factors import LikelihoodFactor, WeightedRows, call
from bayesd.sampling.program.numeric import NumericLikelihood
from bayesd.sampling.program.parts import Parts, Value


def add_mixture(
    parts: Parts, likelihood: Likelihood, rows: WeightedRows, values: Mapping[str, Value], suffix: str
) -> None:
    """`values` holds the dpars. Weights with formulas are log odds, and one of them is left out."""
    response = likelihood.response
    weights = [values.get(response.dpar_name(name)) for name in response.mixing_weights]
    once = WeightedRows(rows.positions, np.ones(len(rows.positions)), rows.whole)
    sums = []
    for k, (own, weight) in enumerate(zip(likelihood.components, weights, strict=True), 1):
        parts.comment(
            f"In each row, the log of the weight of component {k}, and then of its likelihood.", "model"
        )
        log_weight = (weight or Value("0")) if response.has_weight_formulas else Value(f"log({weight})")
        constant = parts.given(f"constant{k}{suffix}", _omitted(own), "N")
        sums.append(parts.let(f"component{k}{suffix}", Value(f"{log_weight.spread('N')} + {constant}", "N")))
        given = {name: values[own.response.dpar_name(name)] for name in own.response.definition.by_name}
        _Component(parts, own, given, f"{k}{suffix}", sums[-1]).add(once)
    factor = LikelihoodFactor(parts, f"mixture{suffix}", rows, "The mixture.")
    parts.add("families/mixture.stan")
    total, *others = map(factor.on_rows, sums)
    for k, each in enumerate(others, 2):
        total = factor.let(f"up_to_{k}", call("log_add", [total, each]))
    if response.has_weight_formulas:
        total += f" - log({' + '.join(f'exp({factor.on_rows(each)})' for each in weights if each)} + 1)"
    factor.add(total)


@np.errstate(all="ignore")
def _omitted(component: Likelihood) -> Floats:
    """What its Stan density leaves out, (rows,). Other components may leave out something else."""
    codes, omits = component.observed.censoring, component.response.definition.stan_omits
    exact = np.ones(component.observed.size, dtype=np.bool_) if codes is None else codes == EXACT
    return np.where(exact, omits(component.y), 0.0)


class _Component(NumericLikelihood):
    def __init__(
        self, parts: Parts, likelihood: Likelihood, given: Mapping[str, Value], suffix: str, total: Value
    ) -> None:
        super().__init__(parts, likelihood, given, suffix)
        self._total = total

    def _factor(self, name: str, rows: WeightedRows, comment: str) -> LikelihoodFactor:
        return LikelihoodFactor(self._parts, name + self._suffix, rows, comment, into=self._total)

    def _outcomes(
        self, name: str, chance: str, happened: WeightedRows, failed: WeightedRows, comment: str
    ) -> None:
        """Each kind by itself, since a factor that adds to rows can have each only once."""
        for rows, sign in ((happened, 1.0), (failed, -1.0)):
            self._chances(name, chance, rows, np.full(len(rows.positions), sign), comment)
