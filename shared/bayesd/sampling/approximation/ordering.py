"""The order in which group terms are mapped. The last is eliminated level by level, and the rest densely."""

import numpy as np

from bayesd.model.frame import Frame
from bayesd.model.plan import Plan

_CHEAP_FRONT = 1_500  # effects


def term_order_of(plan: Plan, frame: Frame) -> list[int]:
    """By their numbers of levels, where each latent residual counts as one.

    A series ties together the levels that its rows have. So a term whose levels hold whole series goes last.
    """
    sizes = [len(term.levels) * len(term.columns) for term in plan.groups]
    order = sorted(
        range(len(sizes)), key=lambda t: sizes[t] if plan.groups[t].series else len(plan.groups[t].levels)
    )
    series = next((each.layout for each in frame.observed if each.layout), None)
    for t in reversed(order) if series and not any(term.latent for term in plan.groups) else ():
        assert series
        changes = np.diff(frame.groups[t].index[series.order])[series.positions[1:] > 0]
        if not (plan.groups[t].smooth or changes.any()) and sum(sizes) - sizes[t] <= _CHEAP_FRONT:
            return [*(each for each in order if each != t), t]
    return order
