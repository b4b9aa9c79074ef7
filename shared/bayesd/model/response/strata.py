"""What `thres()` and `bhaz()` say: the thresholds or the baseline hazard, perhaps for each level of `gr`."""

from typing import Any

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.data.table import Factor, as_factor
from bayesd.errors import InputError, LimitError, Place, quoted
from bayesd.families.cox import Baseline
from bayesd.families.family import COUNT
from bayesd.model.response.additions import numbers, refuse_rows
from bayesd.model.response.formula import LeftSide
from bayesd.model.response.response import RIGHT, Observed, Response

MAX_THRESHOLDS = 1_000
MAX_BASELINES, MAX_SPLINES = 30, 30

_MARGIN = 0.02  # of the range of the times, between them and the outer knots


def learn_strata(left: LeftSide) -> tuple[str, ...]:
    return found[0].drop_unused().levels if (found := _grouping(left)) else ()


def stratum_of(response: Response, left: LeftSide) -> Ints | None:
    """Each row's position among the response's strata."""
    if not (found := _grouping(left)):
        return None
    factor, place = found
    codes = factor.with_levels(response.strata).codes.astype(np.int64)
    rule = f"The group must be one that the fit has: {quoted(response.strata)}"
    refuse_rows(left, codes < 0, factor, rule, place=place)
    return codes


def threshold_counts(response: Response, left: LeftSide, y: Floats, stratum: Ints) -> tuple[int, ...]:
    """For each stratum, as many as `thres()` states, or else as its highest category needs."""
    place, counts = left.additions["thres"].place, np.zeros(len(response.strata))
    np.maximum.at(counts, stratum, y - response.hurdles)
    if (stated := numbers(left, "thres", "x")) is not None:
        needed, counts[stratum] = counts[stratum], stated
        rule = "thres() needs one whole number for each group, that is enough for its highest category"
        wrong = ~COUNT.holds(stated) | (stated != counts[stratum]) | (stated < needed)
        refuse_rows(left, wrong, stated, rule, place=place)
    if lacking := [label for label, count in zip(response.strata, counts, strict=True) if not count]:
        raise InputError(
            "impossible_response",
            f"'{left.name}' never passes its lowest category in {quoted(lacking)}, so that has no threshold.",
            hint=f"State how many there are, as in thres({response.thresholds}, gr = ...).",
            place=place,
        )
    if counts.sum() > MAX_THRESHOLDS:
        raise LimitError(
            "too_many_levels",
            f"The groups have {counts.sum():,.0f} thresholds in all, and the limit is {MAX_THRESHOLDS:,}.",
            hint="Share the thresholds, and give the groups a term such as (1 | item).",
            place=place,
        )
    return tuple(map(int, counts))


def learn_baseline(left: LeftSide, y: Floats, strata: int) -> Baseline:
    """Inner knots lie at quantiles of the times, censored ones too, or evenly if ties make those meet."""
    degree, intercept = _option(left, "degree", 3, 0, 5), bool(_option(left, "intercept", 1, 0, 1))
    least = degree + intercept
    inner = _option(left, "df", max(5, least), max(2, least), MAX_SPLINES) - least
    if strata > MAX_BASELINES:
        raise LimitError(
            "too_many_levels",
            f"bhaz() takes at most {MAX_BASELINES} groups, and is given {strata:,}.",
            hint="Share the baseline hazard, and give the groups a term such as (1 | center).",
            place=left.additions["bhaz"].place,
        )
    if not (margin := _MARGIN * float(np.ptp(y))):
        raise InputError("impossible_response", f"'{left.name}' is the same in every row.", place=left.place)
    knots: Any = np.quantile(y, np.linspace(0, 1, inner + 2))
    knots[[0, -1]] = max(knots[0] - margin, 0), knots[-1] + margin
    if not np.diff(knots).all():
        knots = np.linspace(knots[0], knots[-1], inner + 2)
    return Baseline(knots=tuple(knots.tolist()), degree=degree, intercept=intercept)


def with_baseline(response: Response, baseline: Baseline, observed: Observed) -> Response:
    """Each stratum is given one further event, at the last knot, so that none of its numbers is zero."""
    assert observed.y is not None
    stratum = np.zeros(observed.size, dtype=np.int64) if observed.stratum is None else observed.stratum
    weights = observed.row_weights
    events = 1 + np.bincount(stratum, weights * (observed.censoring != RIGHT))
    exposures = 1 + np.transpose(
        [np.bincount(stratum, weights * each) for each in baseline.cumulative(observed.y).T]
    )
    found = {"events": tuple(events.tolist()), "exposures": tuple(map(tuple, exposures.tolist()))}
    return response.model_copy(update={"baseline": baseline, **found})


def _grouping(left: LeftSide) -> tuple[Factor, Place] | None:
    found = (each for each in left.additions.values() if "gr" in each.arguments)
    return next(((as_factor(each.arguments["gr"], place=each.place), each.place) for each in found), None)


def _option(left: LeftSide, name: str, default: int, lowest: int, highest: int) -> int:
    if (values := numbers(left, "bhaz", name)) is None:
        return default
    if np.ptp(values) or values[0] not in range(lowest, highest + 1):
        wanted = "TRUE or FALSE" if highest == 1 else f"one whole number from {lowest} to {highest}"
        raise InputError(
            "bad_addition", f"In bhaz(), {name} must be {wanted}.", place=left.additions["bhaz"].place
        )
    return int(values[0])
