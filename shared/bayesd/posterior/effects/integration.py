"""Predictions that are integrated over the distribution of new groups.

The effects of a new group add a normal vector to a row's linear predictors. So the integral has a dimension
for each predictor that varies, however many terms and slopes there are.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy import special

from bayesd.arrays import Floats, Ints
from bayesd.cost import expect_cells
from bayesd.errors import InputError, quoted
from bayesd.model.frame import Frame, GroupRows
from bayesd.model.joint import with_nonlinear
from bayesd.model.parameters.parameters import correlation_matrices
from bayesd.model.plan import Plan
from bayesd.model.predictors.group_rows import chosen_effects
from bayesd.model.predictors.predictors import GroupTerm
from bayesd.posterior.fit import Block, Fit
from bayesd.posterior.predictions.quantities import (
    GroupChoice,
    Predictand,
    Predicting,
    PredictionKind,
    quantity_of,
)

# Of Gauss–Hermite rules. Even ones would agree with each other on a step between their middle nodes.
_ORDERS = (1, 3, 5, 9, 13, 19, 27, 41, 61, 91, 135)
_MOST_NODES = 1024
_TOLERANCE = 1e-4  # of a row's posterior SD
_ROUNDING = 1e-7  # of its size
_TRIAL_ROWS, _TRIAL_DRAWS = 16, 100


class Integrating(Predicting):
    integrate: bool | tuple[str, ...] = False
    """Average over the whole population of new groups: for every group term, or for those of these groups.
    `groups` says what becomes of the others."""


class Rule(NamedTuple):
    """For the mean over a standard normal vector."""

    nodes: Floats  # (nodes, dimensions)
    weights: Floats  # (nodes,)


def integrated_groups(plan: Plan, request: Integrating) -> tuple[str, ...]:
    if request.integrate is True:
        return tuple(dict.fromkeys(term.group for term in plan.group_terms))
    return request.integrate or ()


def fitted_groups(plan: Plan, request: Integrating) -> GroupChoice:
    """The group terms whose effects are as fitted."""
    new = integrated_groups(plan, request)
    if request.groups is True and new:
        return tuple(term.group for term in plan.group_terms if term.group not in new)
    chosen = chosen_effects(plan.group_terms, request.groups) or ()
    if both := sorted({group for group, _ in chosen if group in new}):
        raise InputError("bad_request", f"Both `groups` and `integrate` name {quoted(both)}.")
    return request.groups


@dataclass(frozen=True, eq=False)
class Integrated(Predictand):
    """Its fit has, for each of `terms`, a single level whose effects are zero."""

    terms: tuple[int, ...] = ()  # positions in the plan
    _rules: list[Rule] = field(default_factory=list, init=False, repr=False)

    def prepared(self, frame: Frame, with_groups: Callable[[tuple[str, ...]], Frame]) -> Frame:
        """Puts all rows in new groups. The first frame settles the rule, so that slopes are smooth.

        `with_groups` frames the same rows with the terms of some groups, whose levels may be new.
        """
        if not self.terms:
            return frame
        new = with_groups(tuple(self.fit.plan.groups[at].group for at in self.terms)).groups
        groups = (in_new_groups(new[at]) if at in self.terms else own for at, own in enumerate(frame.groups))
        frame = replace(frame, groups=tuple(groups))
        if not self._rules:
            self._rules.append(self._rule_for(frame))
        return frame

    @property
    def passes(self) -> int:
        """How many predictions each row takes."""
        return len(self._rules[0].weights) if self._rules else 1

    def of(self, block: Block) -> Floats:
        return self._under(self._rules[0], block) if self.terms else super().of(block)

    @np.errstate(all="ignore")
    def _under(self, rule: Rule, block: Block) -> Floats:
        root, total = self._root(block.frame), np.zeros(())
        linear = self._linear_fit.dpars(block.frame, self.new_levels) if block.plan.nonlinear else block.dpars
        for node, weight in zip(*rule, strict=True):
            moved = {
                name: linear[name] + sum(z * entry for z, entry in zip(node, row, strict=False))
                for name, row in zip(self._dpars, root, strict=True)
            }
            dpars = with_nonlinear(block.plan, block.frame, {**linear, **moved})
            total = total + weight * super().of(replace(block, dpars=dpars))
        return total

    @cached_property
    def _linear_fit(self) -> Fit:
        """Without the non-linear steps, which may overwrite a linear predictor."""
        return replace(self.fit, plan=self.fit.plan.model_copy(update={"nonlinear": ()}))

    @cached_property
    def _dpars(self) -> list[str]:
        """The linear predictors that vary. The mean comes first, as it most often is all that matters."""
        varying = {column.dpar_name for at in self.terms for column in self.fit.plan.groups[at].columns}
        return [each.dpar_name for each in self.fit.plan.predictors if each.dpar_name in varying]

    @cached_property
    def _covariances(self) -> list[Floats]:
        return [effect_covariances(self.fit.plan.groups[at], self.fit.values) for at in self.terms]

    def _covariance(self, frame: Frame, first: str, second: str) -> Floats:
        """Of what the new groups add to two linear predictors: (draws, rows)."""
        total = np.zeros((frame.size, self.fit.size))
        for at, covariance in zip(self.terms, self._covariances, strict=True):
            dpars = np.array([column.dpar_name for column in self.fit.plan.groups[at].columns])
            left, right = dpars == first, dpars == second
            for member in frame.groups[at].members:
                pairs = member.values[:, left, None] * member.values[:, None, right]
                total += np.tensordot(pairs, covariance[left][:, right])
        return total.T

    def _root(self, frame: Frame) -> list[list[Floats]]:
        """Cholesky's factor of that covariance, by rows. It is singular where a slope's column is zero."""
        root: list[list[Floats]] = []
        for name in self._dpars:
            row: list[Floats] = []
            root.append(row)
            for other, above in zip(self._dpars, root, strict=False):
                rest = self._covariance(frame, name, other) - sum(
                    a * b for a, b in zip(row, above, strict=False)
                )
                if above is row:
                    row.append(np.sqrt(np.maximum(rest, 0)))
                else:
                    row.append(np.where(above[-1] > 0, rest / above[-1], 0))
        return root

    def _rule_for(self, frame: Frame) -> Rule:
        """Raises each dimension's order until the next makes no difference, on some rows and draws."""
        new_levels = self.new_levels and replace(self.new_levels)  # each serves the draws of one fit
        trial = replace(self, fit=self.fit.thinned(_TRIAL_DRAWS), new_levels=new_levels)
        widest = [np.abs(frame.groups[at].values).argmax(axis=0) for at in self.terms]
        spaced = np.arange(_TRIAL_ROWS) * frame.size // _TRIAL_ROWS
        rows = frame.take(np.unique(np.concatenate([spaced, *widest])))
        block = Block(self.fit.plan, slice(0, rows.size), rows, trial.fit.dpars(rows, new_levels))

        def under(rule: Rule) -> Floats:
            expect_cells(len(rule.weights) * rows.size * trial.fit.size)
            return trial._under(rule, block)

        steps = np.zeros(len(self._dpars), dtype=np.int64)
        found, settled, axis = under(_gauss_hermite(steps)), 0, 0
        while settled < len(steps):
            finer = steps + (np.arange(len(steps)) == axis)
            if finer[axis] == len(_ORDERS) or math.prod(_ORDERS[step] for step in finer) > 2 * _MOST_NODES:
                rule, other = (_sobol(len(steps), seed) for seed in range(2))
                if (error := _error(under(rule), under(other))) > 100 * _TOLERANCE:
                    self._beyond.add(
                        "The integral over new groups is approximate: its error for a row may reach "
                        f"{error:.0%} of the posterior SD."
                    )
                return rule
            if _error(found, better := under(_gauss_hermite(finer))) > _TOLERANCE:
                steps, found, settled = finer, better, 0
            else:
                settled, axis = settled + 1, (axis + 1) % len(steps)
        return _gauss_hermite(steps)


def integrated_quantity(fit: Fit, request: Integrating, kind: PredictionKind, dpar: str | None) -> Integrated:
    plain, names = quantity_of(fit, request, kind, dpar), integrated_groups(fit.plan, request)
    chosen_effects(fit.plan.group_terms, names)  # refuses an unknown group
    fit, terms = plain.fit, tuple(at for at, term in enumerate(fit.plan.group_terms) if term.group in names)
    for term in (fit.plan.groups[at] for at in terms):
        if term.df:
            raise InputError(
                "cannot_integrate",
                f"The effects of '{term.group}' are Student's t, and only normal ones are integrated over.",
                hint="Average over rows that name many new levels, with `new_levels`.",
            )
    if terms:
        effects = (
            np.zeros_like(each[:, :, :1]) if at in terms else each
            for at, each in enumerate(fit.draws.group_effects)
        )
        fit = fit.with_draws(replace(fit.draws, group_effects=tuple(effects)))
    return Integrated(fit, kind, plain.dpar, plain.responses, plain.new_levels, plain.seed, terms)


def effect_covariances(term: GroupTerm, values: Mapping[str, Floats]) -> Floats:
    """(columns, columns, draws)."""
    sds = np.array([values[column.sd] for column in term.columns])
    correlations = correlation_matrices(term, values) if term.correlated else np.eye(len(sds))
    return np.asarray(np.atleast_3d(correlations.T) * sds * sds[:, None] * term.level_variance)


def in_new_groups(rows: GroupRows) -> GroupRows:
    """Under `mm()`, the memberships of a row that name one level are of one new group."""
    values = [member.values.copy() for member in rows.members]
    last = max(member.index.max() for member in rows.members)
    unnamed = last if None in rows.new_levels else -1
    for later, member in enumerate(rows.members):
        for earlier in range(later):
            same = (member.index == rows.members[earlier].index) & (member.index != unnamed)
            values[earlier][same] += values[later][same]
            values[later][same] = 0
    first, *others = (GroupRows(np.zeros_like(rows.index), each) for each in values)
    return replace(first, others=tuple(others))


def _gauss_hermite(steps: Ints) -> Rule:
    nodes, weights = zip(*(hermegauss(_ORDERS[step]) for step in steps), strict=True)
    products = np.prod(list(product(*weights)), axis=1)
    return Rule(np.array(list(product(*nodes))), products / products.sum())


def _sobol(dimensions: int, seed: int) -> Rule:
    from scipy.stats import qmc  # slow to import, and seldom needed

    points = qmc.Sobol(dimensions, seed=seed).random(_MOST_NODES)
    return Rule(special.ndtri(points), np.full(_MOST_NODES, 1 / _MOST_NODES))


@np.errstate(all="ignore")
def _error(found: Floats, better: Floats) -> float:
    """The largest of any row, in its posterior SDs. Rows that are undefined do not count."""
    scale = better.std(axis=0) + _ROUNDING / _TOLERANCE * np.abs(better).mean(axis=0)
    return float(np.nan_to_num(np.abs(found - better).mean(axis=0) / scale).max())
