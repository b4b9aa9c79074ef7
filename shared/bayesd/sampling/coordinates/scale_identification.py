"""An ordinal model whose `disc` has an intercept d, which the data cannot tell from the scale of the rest.

The likelihood sees only exp(d) times the thresholds and mu's coefficients, effects and SDs, so the posterior
lies along a curved ridge. The program samples those products instead, and d then enters only their priors.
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
class Gauge:
    intercept: str  # d
    channel: str  # that it is the first coefficient of
    scaled_channels: frozenset[str]
    scaled: frozenset[str]  # the parameters that are held multiplied by exp(d)

    def without_intercept(self, frame: Frame) -> Frame:
        return self._with_column(frame, 0)

    def with_intercept(self, frame: Frame) -> Frame:
        """The rows that go with parameters on the model's own scale."""
        return self._with_column(frame, 1)

    def _with_column(self, frame: Frame, value: float) -> Frame:
        matrix = frame.matrices[self.channel].copy()
        matrix[:, 0] = value
        return replace(frame, matrices={**frame.matrices, self.channel: matrix})

    def effect_scales(self, term: GroupTerm, parameters: Mapping[str, Floats]) -> Floats:
        """What each column of a term is held multiplied by, (..., 1, columns)."""
        scaled = np.array([[column.channel in self.scaled_channels for column in term.columns]])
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
                if (column.channel, column.coefficient) == (self.channel, "Intercept"):
                    shift += values.mean()
                    values -= values.mean()
        for term, own in zip(terms, effects, strict=True):
            own *= self.effect_scales(term, {self.intercept: np.array(shift)})
        return {**parameters, self.intercept: parameters[self.intercept] + shift}


def gauge_of(plan: Plan, frame: Frame) -> Gauge | None:
    """None if the model has no such ridge, or if an offset, a constant or a bound fixes the scale."""
    response = next((each for each in plan.responses if each.links.get("disc") == "log"), None)
    if response is None or plan.parameters.definitions or plan.nonlinear or plan.prior_only:
        return None
    disc = next(each for each in plan.predictors if each.channel == response.channel("disc"))
    channels = frozenset((*response.mean_channels, *response.cs_channels))
    if not has_intercept(disc) or channels & frame.offsets.keys():
        return None
    scaled = {*response.threshold_channels, *(spacing_names(response) if response.equidistant else ())}
    scaled.update(name for each in plan.predictors if each.channel in channels for name in each.coefficients)
    scaled.update(column.sd for term in plan.groups for column in term.columns if column.channel in channels)
    for each in plan.parameters.sampled:
        if each.name in scaled and (each.constant is not None or each.lower or each.upper):
            return None
    return Gauge(disc.coefficients[0], disc.channel, channels, frozenset(scaled))
