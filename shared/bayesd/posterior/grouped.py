"""The levels of a group: their deviations (brms's `ranef`) and their own coefficients (`coef`)."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from bayesd.arrays import Floats
from bayesd.cost import expect_numbers, expect_records
from bayesd.design.layout import INTERCEPT, respell
from bayesd.errors import InputError, Place, suggest
from bayesd.model.parameters.parameters import threshold_names
from bayesd.model.plan import Plan
from bayesd.posterior.answer import SummarizedAnswer, heading
from bayesd.posterior.fit import Fit
from bayesd.posterior.names import COEFFICIENT_CLASSES, Names, Weights, draws_of, group_coefficients
from bayesd.posterior.summary import group_levels
from bayesd.records import Record
from bayesd.stats.estimates import Estimate, Summarizing, estimates
from bayesd.terms.target import Target

GroupScope = Literal["ranef", "coef"]

# brms gives these families' intercepts as the linear predictor minus the threshold.
_PREDICTOR_MINUS_THRESHOLD = ("cratio", "acat")


class GroupEffectsRequest(Summarizing):
    scope: GroupScope = "ranef"
    """Each level's deviation from the population's coefficient, or the sum of the two."""
    group: str | None = None
    """The default is all groups."""


class _GroupEffectName(Record):
    group: str
    level: str
    coef: str
    """As a hypothesis names it: `Intercept`, `x`, `sigma_Intercept`."""


class GroupEffect(Estimate, _GroupEffectName):
    pass


class GroupEffects(SummarizedAnswer):
    scope: GroupScope
    results: tuple[GroupEffect, ...]


@dataclass(frozen=True)
class ByLevel:
    """A coefficient of every level of a group: a population part, plus weighted columns of its terms."""

    population: Weights = field(default_factory=dict)
    columns: dict[tuple[int, int], float] = field(default_factory=dict)  # by term and column


class Group:
    """The coefficients that one group has in a scope."""

    def __init__(self, plan: Plan, group: str, scope: GroupScope) -> None:
        levels = group_levels(plan)
        if group not in levels:
            raise InputError(
                "unknown_group", f"The model has no group '{group}'.", hint=suggest(group, levels)
            )
        self.name, self.levels = group, levels[group]
        self._plan, self._names, self._scope = plan, Names(plan), scope
        self._deviations: dict[str, dict[tuple[int, int], float]] = {}
        for number, term in enumerate(plan.group_terms):
            for (target, name), weights in group_coefficients(term).items() if term.group == group else ():
                columns = self._deviations.setdefault(target.qualified(name), {})
                columns |= {(number, column): weight for column, weight in weights.items()}
        self._thresholds = dict(self._shifted_thresholds()) if scope == "coef" else {}

    @property
    def coefficients(self) -> list[str]:
        """Those that brms lists. In the scope `coef` they include the ones that do not vary."""
        terms = (term for term in self._plan.group_terms if term.group == self.name)
        varying = [column.qualified(column.coefficient) for term in terms for column in term.columns]
        if self._scope == "ranef":
            return list(dict.fromkeys(varying))
        reported = self._plan.parameters.reported
        shared = [row.name.partition("_")[2] for row in reported if row.class_ in COEFFICIENT_CLASSES]
        replaced = {name.partition("[")[0] for name in self._thresholds}
        return [name for name in dict.fromkeys(shared + varying) if name not in replaced]

    def find(self, name: str, place: Place | None = None) -> ByLevel:
        if name in self._thresholds:
            return self._thresholds[name]
        columns = self._deviations.get(name) or self._deviations.get(respell(name))
        if self._scope == "coef":
            try:
                population = self._names.find(name, place=place)
            except InputError:
                if not columns:
                    raise
                population = {}
            return ByLevel(population, columns or self._deviations.get(name.removeprefix("b_"), {}))
        if not columns:
            detail = f"'{name}' does not vary by '{self.name}'."
            raise InputError("unknown_parameter", detail, hint=suggest(name, self._deviations), place=place)
        return ByLevel(columns=columns)

    def draws(self, fit: Fit, coefficient: ByLevel) -> Floats:
        """(draws, levels)."""
        expect_numbers(fit.size * len(self.levels))
        total = np.tile(draws_of(fit, coefficient.population), (len(self.levels), 1))
        position = {level: at for at, level in enumerate(self.levels)}
        for (term, column), weight in coefficient.columns.items():
            own = [position[level] for level in self._plan.groups[term].levels]
            total[own] += weight * fit.effects[term][:, column]
        return total.T

    def _shifted_thresholds(self) -> Iterator[tuple[str, ByLevel]]:
        """A varying intercept moves all of an ordinal response's thresholds, the opposite way."""
        for response in self._plan.responses:
            sign = -1.0 if response.family in _PREDICTOR_MINUS_THRESHOLD else 1.0
            shift = self._deviations.get(Target(dpar_name="", resp=response.resp).qualified(INTERCEPT), {})
            for name in threshold_names(response):
                yield name.removeprefix("b_"), ByLevel({name: sign}, dict.fromkeys(shift, -sign))


def group_effects(fit: Fit, request: GroupEffectsRequest) -> GroupEffects:
    results = []
    for name in group_levels(fit.plan) if request.group is None else [request.group]:
        group = Group(fit.plan, name, request.scope)
        expect_records(len(group.levels) * len(group.coefficients))
        for coefficient in group.coefficients:
            found = estimates(group.draws(fit, group.find(coefficient)), request)
            results += [
                GroupEffect(group=name, level=level, coef=coefficient, **estimate)
                for level, estimate in zip(group.levels, found, strict=True)
            ]
    return GroupEffects(**heading(fit, request), scope=request.scope, results=tuple(results))
