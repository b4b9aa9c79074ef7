"""A fit's model with one parameter that is no coefficient held at a point, or bounded to an interval.

The posterior mass of such a region is its prior mass, times the restricted model's marginal likelihood over
the fit's. The restricted model is a model like any other, so it can be sampled.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayesd.model.frame import Frame, GroupRows
from bayesd.model.parameters.parameters import correlation_names
from bayesd.model.plan import Plan
from bayesd.posterior.evidence.marginal_likelihood import marginal_likelihood
from bayesd.posterior.evidence.preconditioned import (
    FIRST_DRAWS,
    MOST_DRAWS,
    Preconditioned,
    Sampling,
    wants_more_draws,
)
from bayesd.posterior.evidence.sums import Region, prior_mass_of_one
from bayesd.posterior.fit import Fit
from bayesd.priors.prior import Prior
from bayesd.priors.sampled import Sampled
from bayesd.sampling.approximation.preconditioning import precondition
from bayesd.stats.integrals import LogEstimate, by_bridging, by_weighting, standard_normal


class Restriction:
    """A correlation can be held only at zero, and only if it is its term's one."""

    def __init__(self, fit: Fit, region: Region) -> None:
        self.factor = prior_mass_of_one(fit.plan, region).over(marginal_likelihood(fit))
        plan, self.frame = _restricted(fit.plan, fit.frame, region)
        self.model = Preconditioned(fit, plan, *precondition(plan, self.frame))

    def weigh(self) -> LogEstimate:
        for count in (FIRST_DRAWS, MOST_DRAWS):
            normal = standard_normal(count, self.model.transport.size, np.random.default_rng(0))
            found = by_weighting(self.model.log_density(normal.draws) - normal.at_draws)
            if not wants_more_draws(found):
                break
        return found.times(self.factor)

    def bridge(self, sample: Sampling) -> LogEstimate:
        drawn = sample(self.model.plan, self.frame)
        own = self.model.drawn(drawn.draws)
        normal = standard_normal(len(own.draws), self.model.transport.size, np.random.default_rng(0))
        found = by_bridging(own, normal).times(self.factor)
        return found if drawn.diagnostics.ok else found.model_copy(update={"reliable": False})


def with_columns(plan: Plan, frame: Frame, kept: Sequence[Sequence[int]]) -> tuple[Plan, Frame]:
    """With these columns of each group term, in this order, under the prior that they have in the whole."""
    terms, groups, shapes = [], [], []
    for term, rows, eta, own in zip(plan.groups, frame.groups, plan.parameters.lkj, kept, strict=True):
        if own:
            columns = tuple(term.columns[at] for at in own)
            terms.append(
                term.model_copy(update={"columns": columns, "correlated": term.correlated and len(own) > 1})
            )
            groups.append(_take_columns(rows, own))
            # Each column that is left out of an LKJ matrix adds a half to the shape of the rest.
            shapes.append(eta + (len(term.columns) - len(own)) / 2)
    before, after = (
        {name for term in each for name in (term.df, *(column.sd for column in term.columns))}
        for each in (plan.groups, terms)
    )
    sampled = tuple(each for each in plan.parameters.sampled if each.name not in before - after)
    parameters = plan.parameters.model_copy(update={"sampled": sampled, "lkj": tuple(shapes)})
    return (
        plan.model_copy(update={"groups": tuple(terms), "parameters": parameters}),
        replace(frame, groups=tuple(groups)),
    )


def _take_columns(rows: GroupRows, kept: Sequence[int]) -> GroupRows:
    others = tuple(_take_columns(each, kept) for each in rows.others)
    return replace(rows, values=rows.values[:, list(kept)], others=others)


def _restricted(plan: Plan, frame: Frame, region: Region) -> tuple[Plan, Frame]:
    name = region.pivot
    if any(name in correlation_names(term) for term in plan.groups):
        terms = (
            term.model_copy(update={"correlated": False}) if name in correlation_names(term) else term
            for term in plan.groups
        )
        return plan.model_copy(update={"groups": tuple(terms)}), frame
    if region.ends == (0, 0) and any(column.sd == name for term in plan.groups for column in term.columns):
        kept = [[at for at, column in enumerate(term.columns) if column.sd != name] for term in plan.groups]
        return with_columns(plan, frame, kept)

    def held(own: Sampled) -> Sampled:
        if region.is_point:
            return Sampled(name=name, prior=Prior(kind="constant", arguments=region.ends[:1]))
        return own.model_copy(update={"lower": region.lower, "upper": region.upper})

    sampled = tuple(held(each) if each.name == name else each for each in plan.parameters.sampled)
    return plan.model_copy(
        update={"parameters": plan.parameters.model_copy(update={"sampled": sampled})}
    ), frame
