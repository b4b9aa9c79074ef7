"""What a refit sees of a series when some of its rows are held out."""

from dataclasses import replace

import numpy as np

from bayesd.arrays import Ints
from bayesd.errors import InputError
from bayesd.model.autocorrelation.learning import check_factors
from bayesd.model.frame import Frame
from bayesd.model.plan import Plan

_HINT = "Hold out whole series, by naming their column as `group`."


def without_rows(plan: Plan, frame: Frame, rows: Ints) -> Frame | None:
    """None if no series is split, so that the rows can simply be dropped.

    Under `cov` the rows are integrated out, and leave gaps. Otherwise they lose their densities, and stay as
    the past of later rows. Either way, it is the posterior that importance sampling aims at.
    """
    kept = np.isin(np.arange(frame.size), rows, invert=True)
    members = next((each.series for each in frame.observed if each.series is not None), None)
    if members is None or not np.isin(members[rows], members[kept]).any():
        return None
    if not any(term.cov for term in plan.autocorrelations):
        observed = (replace(each, weights=kept * each.row_weights) for each in frame.observed)
        return replace(frame, observed=tuple(observed))
    if not all(term.cov for term in plan.autocorrelations):
        raise InputError("split_series", "Only some of its autocorrelation terms have `cov`.", hint=_HINT)
    training = frame.take(kept)
    for response, each in zip(plan.responses, training.observed, strict=True):
        if response.autocorrelation and each.layout:
            check_factors(response.autocorrelation, each.layout, has_errors=each.se is not None, hint=_HINT)
    return training
