"""Finds variances and covariances of group effects that the rows cannot tell apart.

With the effects integrated out, a linear predictor's covariance over the rows is a sum of known matrices,
each times one of these. They are told apart only if those matrices are linearly independent, which shows in
their products with a few random vectors.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from bayesd.arrays import Floats
from bayesd.design.rank import dependent_columns
from bayesd.model.frame import Frame, GroupRows
from bayesd.model.parameters.parameters import correlation_names, correlation_pairs
from bayesd.model.plan import Plan
from bayesd.model.response.response import Observed, Response

_FEWEST_ROWS = 2_000
_MOST_CELLS = 2**24
_MOST_COMPONENTS = 200


class _Component(NamedTuple):
    name: str
    term: int | None = None  # None for the residuals
    columns: tuple[int, int] = (0, 0)


def confounded_variances(plan: Plan, frame: Frame) -> Iterator[list[str]]:
    """For each linear predictor, one set of them if it has any."""
    for response, observed in zip(plan.responses, frame.observed, strict=True):
        counted = np.flatnonzero(observed.row_weights)
        for predictor in (each for each in plan.predictors if each.resp == response.resp):
            components = list(_of_groups(plan, predictor.dpar_name))
            if predictor.dpar_name == response.dpar_name("mu"):
                components = [*_of_residuals(plan, response, observed), *components]
            if not 1 < len(components) <= _MOST_COMPONENTS:
                continue
            # What some rows tell apart, all do.
            found = _dependent(components, [each.take(counted[:_FEWEST_ROWS]) for each in frame.groups])
            if found and len(counted) > _FEWEST_ROWS:
                affordable = len(counted) * len(components) <= _MOST_CELLS
                found = (
                    _dependent(components, [each.take(counted) for each in frame.groups])
                    if affordable
                    else []
                )
            if len(found) > 1:
                yield [components[at].name for at in found if components[at].name]


def _of_groups(plan: Plan, dpar_name: str) -> Iterator[_Component]:
    free = set(plan.parameters.free_names)
    for position, term in enumerate(plan.group_terms):
        own = [at for at, each in enumerate(term.columns) if each.dpar_name == dpar_name and each.sd in free]
        names = {(at, at): term.columns[at].sd for at in own}
        names |= zip(correlation_pairs(term), correlation_names(term), strict=True)
        for pair in () if term.structure or term.df else combinations_with_replacement(own, 2):
            if pair in names:
                yield _Component(names[pair], position, pair)


def _of_residuals(plan: Plan, response: Response, observed: Observed) -> Iterator[_Component]:
    """Those of a latent response have no parameter: all the others are on their scale."""
    if response.autocorrelation or (observed.weights is not None and observed.weights.max() > 1):
        return
    sigma = response.dpar_name("sigma")
    if response.family in ("gaussian", "lognormal") and response.link == "identity":
        if sigma in plan.parameters.free_names:
            yield _Component(sigma)
    elif response.family in ("bernoulli", "cumulative"):
        yield _Component("")


def _dependent(components: Sequence[_Component], groups: Sequence[GroupRows]) -> list[int]:
    used = [groups[each.term] for each in components if each.term is not None]
    # Each vector shows a term's covariances once in each of its levels.
    count = 1 + max(-(-each.values.shape[1] // len(np.unique(each.index))) for each in used)
    vectors = np.random.default_rng(0).normal(size=(count, len(used[0].index)))
    products = np.column_stack(
        [np.concatenate([_times(each, groups, vector) for vector in vectors]) for each in components]
    )
    return dependent_columns(products.__getitem__, len(products), np.zeros(len(components)))


def _times(component: _Component, groups: Sequence[GroupRows], vector: Floats) -> Floats:
    if component.term is None:
        return vector
    members, total = groups[component.term].members, np.zeros(len(vector))
    levels = 1 + max(int(each.index.max()) for each in members)
    for a, b in (component.columns, component.columns[::-1]):
        sums = np.sum(
            [np.bincount(each.index, each.values[:, a] * vector, levels) for each in members], axis=0
        )
        for each in members:
            total += each.values[:, b] * sums[each.index]
    return total
