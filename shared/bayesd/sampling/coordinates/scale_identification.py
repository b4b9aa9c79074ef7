"""Scale identification in an ordinal model whose log(disc) has an intercept d.

The likelihood depends on the thresholds and on mu's coefficients, effects and SDs only through their products
with exp(d), so the posterior lies along a curved ridge. The program samples those products instead, and d
then enters only their priors.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayesd.arrays import Floats
from bayesd.model.frame import Frame
from bayesd.model.parameters.parameters import has_intercept, spacing_names
from bayesd.model.plan import Plan
from bayesd.model.predictors.predictors import GroupTerm


@dataclass(frozen=True)
class ScaleIdentification:
    intercept: str  # d
    dpar_name: str  # of disc, whose first coefficient is d
    scaled_dpars: frozenset[str]
    scaled: frozenset[str]  # the parameters that are sampled multiplied by exp(d)

    def without_intercept(self, frame: Frame) -> Frame:
        return self._with_column(frame, 0)

    def with_intercept(self, frame: Frame) -> Frame:
        """The rows that go with parameters on the model's own scale."""
        return self._with_column(frame, 1)

    def _with_column(self, frame: Frame, value: float) -> Frame:
        matrix = frame.matrices[self.dpar_name].copy()
        matrix[:, 0] = value
        return replace(frame, matrices={**frame.matrices, self.dpar_name: matrix})

    def effect_scales(self, term: GroupTerm, parameters: Mapping[str, Floats]) -> Floats:
        """What each column of a term is sampled multiplied by, (..., 1, columns)."""
        scaled = np.array([[column.dpar_name in self.scaled_dpars for column in term.columns]])
        return np.asarray(np.exp(parameters[self.intercept][..., None, None] * scaled))

    def recenter(
        self, parameters: Mapping[str, Floats], terms: Sequence[GroupTerm], effects: Sequence[Floats]
    ) -> dict[str, Floats]:
        """Move the mean of disc's group intercepts into d. The effects, (levels, columns), change in place.

        That mean lies along the same ridge, where a search for the mode would drift far from the mass.
        """
        shift = 0.0
        for term, own in zip(terms, effects, strict=True):
            for column, values in zip(term.columns, own.T, strict=True):
                if (column.dpar_name, column.coefficient) == (self.dpar_name, "Intercept"):
                    shift += values.mean()
                    values -= values.mean()
        for term, own in zip(terms, effects, strict=True):
            own *= self.effect_scales(term, {self.intercept: np.array(shift)})
        return {**parameters, self.intercept: parameters[self.intercept] + shift}


def identification_of(plan: Plan, frame: Frame) -> ScaleIdentification | None:
    """None if the model has no such ridge, or if an offset, a constant or a bound fixes the scale."""
    response = next((each for each in plan.responses if each.links.get("disc") == "log"), None)
    if response is None or plan.parameters.definitions or plan.nonlinear or plan.prior_only:
        return None
    disc = next(each for each in plan.predictors if each.dpar_name == response.dpar_name("disc"))
    dpars = frozenset((*response.mean_dpars, *response.cs_dpars))
    if not has_intercept(disc) or dpars & frame.offsets.keys():
        return None
    scaled = {*response.threshold_dpars, *spacing_names(response)}
    scaled.update(name for each in plan.predictors if each.dpar_name in dpars for name in each.coefficients)
    scaled.update(column.sd for term in plan.groups for column in term.columns if column.dpar_name in dpars)
    for each in plan.parameters.sampled:
        if each.name in scaled and (each.constant is not None or each.lower or each.upper):
            return None
    return ScaleIdentification(disc.coefficients[0], disc.dpar_name, dpars, frozenset(scaled))
