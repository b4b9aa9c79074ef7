"""How well a fit predicts observations that it has not seen: PSIS-LOO and WAIC."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.errors import InputError, listed
from bayesd.posterior.answer import Answer, caveats
from bayesd.posterior.comparison.moment_matching import moment_matched
from bayesd.posterior.frequencies import counts_of, log_likelihood_of_one, whole_row_warnings
from bayesd.posterior.program_fit import AnyFit, ProgramFit
from bayesd.records import Record
from bayesd.stats.elpd import PointwiseElpd, joined, pointwise_elpd, total_and_error
from bayesd.stats.estimates import finite_or_none, finite_or_null
from bayesd.stats.psis import reliable_below

MOST_ROWS_TO_REFIT = 10
_LARGEST_WAIC_PENALTY = 0.4


class CriterionRequest(Record):
    pointwise: bool = False
    """Give each row's share too."""


class LooRequest(CriterionRequest):
    moment_match: bool = False
    """Improve the rows whose Pareto k is too high, by moving the draws. Nothing is sampled again."""


class ParetoSummary(Record):
    threshold: float
    """The k above which a row's estimate is not reliable: 0.7, or less with under 2,200 draws."""
    good: int
    bad: int
    """Rows with k above the threshold, up to 1."""
    very_bad: int
    rows: tuple[int, ...]
    """The rows above the threshold, counted from 1 in the data."""


class ScoredRow(Record):
    row: int
    """Counted from 1 in the data."""
    count: int = 1
    """The observations that it stands for, where weights are counts. Its scores are sums over them."""
    elpd: float | None


class LooRow(ScoredRow):
    mcse: float | None
    p_loo: float | None
    pareto_k: float | None
    """Null where no tail could be fitted. The row is then among `pareto_k.rows`, unless it needed none."""
    ess: float | None
    matched: bool = False
    """Whether its values come from moment matching."""


class WaicRow(ScoredRow):
    p_waic: float | None


class Criterion(Answer):
    rows: int
    observations: int | None = None
    """How many were predicted: the rows, or the sum of their weights where those are counts."""
    elpd: float | None
    """The expected log predictive density. Higher is better."""
    se: float | None
    reason: str | None
    """Why `elpd` or `se` is null."""


class Loo(Criterion):
    p_loo: float | None
    """The effective number of parameters."""
    p_loo_se: float | None
    looic: float | None
    """−2 elpd."""
    mcse: float | None
    """The Monte Carlo error of elpd. Null if any Pareto k is above the threshold."""
    pareto_k: ParetoSummary
    matched: tuple[int, ...] = ()
    """The rows whose values come from moment matching, counted from 1 in the data."""
    pointwise: tuple[LooRow, ...] | None


class Waic(Criterion):
    p_waic: float | None
    p_waic_se: float | None
    waic: float | None
    """−2 elpd."""
    pointwise: tuple[WaicRow, ...] | None


def pointwise(fit: AnyFit) -> PointwiseElpd:
    """Of one observation in each row."""

    def compute() -> PointwiseElpd:
        if isinstance(fit, ProgramFit):
            return joined(pointwise_elpd(block, fit.chains) for block in fit.log_likelihoods())
        counts = counts_of(fit)
        return joined(
            fit.map_blocks(lambda block: pointwise_elpd(log_likelihood_of_one(block, counts), fit.chains))
        )

    return fit.remember(PointwiseElpd, compute)


def unreliable_rows(fit: AnyFit) -> Ints:
    """The positions, among the rows of the fit, at which importance sampling failed."""
    return np.flatnonzero(pointwise(fit).pareto_k > reliable_below(fit.size))


def with_moments_matched(fit: AnyFit) -> AnyFit:
    """The same fit, whose `pointwise` has been through moment matching."""
    if not len(flagged := unreliable_rows(fit)):
        return fit
    if isinstance(fit, ProgramFit):
        detail = "Moment matching needs a formula, since a Stan program's density is not known apart."
        raise InputError("needs_formula", detail, hint="Fit the program without those rows.")
    matched = fit.with_draws(fit.draws)
    found = fit.remember(moment_matched, lambda: moment_matched(fit, pointwise(fit), flagged))
    matched.remember(PointwiseElpd, lambda: found)
    return matched


def loo(fit: AnyFit, request: CriterionRequest) -> Loo:
    plain, matching = pointwise(fit), isinstance(request, LooRequest) and request.moment_match
    fit = with_moments_matched(fit) if matching else fit
    found, flagged, counts = pointwise(fit), unreliable_rows(fit), counts_of(fit)
    with np.errstate(invalid="ignore"):
        penalty = found.lpd - found.loo
    totals, very_bad = totals_of(fit, found.loo, counts), int(np.count_nonzero(found.pareto_k > 1))
    p_loo, p_loo_se = map(finite_or_none, total_and_error(penalty, counts))
    errors = counts.astype(np.float64) * np.sqrt(found.monte_carlo_variance)
    columns: dict[str, Floats] = {
        "elpd": found.loo * counts,
        "mcse": errors,
        "p_loo": penalty * counts,
        "pareto_k": found.pareto_k,
        "ess": found.effective_draws,
    }
    matched = found.pareto_k < plain.pareto_k
    by_row = zip(_by_row(fit, columns), matched.tolist(), strict=True)
    return Loo(
        **caveats(fit, loo_warnings(fit, matched=matching)),
        matched=tuple((fit.rows[matched] + 1).tolist()),
        **totals,
        p_loo=p_loo,
        p_loo_se=p_loo_se,
        looic=finite_or_none(-2 * float(counts @ found.loo)),
        mcse=None if len(flagged) else finite_or_none(float(np.linalg.norm(errors))),
        pareto_k=ParetoSummary(
            threshold=reliable_below(fit.size),
            good=len(penalty) - len(flagged),
            bad=len(flagged) - very_bad,
            very_bad=very_bad,
            rows=tuple((fit.rows[flagged] + 1).tolist()),
        ),
        pointwise=tuple(LooRow(**row, matched=moved) for row, moved in by_row) if request.pointwise else None,
    )


def waic(fit: AnyFit, request: CriterionRequest) -> Waic:
    found, counts = pointwise(fit), counts_of(fit)
    with np.errstate(invalid="ignore"):
        penalty = found.lpd - found.waic
    p_waic, p_waic_se = map(finite_or_none, total_and_error(penalty, counts))
    columns = {"elpd": counts * found.waic, "p_waic": counts * penalty}
    return Waic(
        **caveats(fit, waic_warnings(fit)),
        **totals_of(fit, found.waic, counts),
        p_waic=p_waic,
        p_waic_se=p_waic_se,
        waic=finite_or_none(-2 * float(counts @ found.waic)),
        pointwise=tuple(WaicRow(**row) for row in _by_row(fit, columns)) if request.pointwise else None,
    )


def loo_warnings(fit: AnyFit, *, matched: bool = False) -> list[str]:
    if not len(flagged := unreliable_rows(fit)):
        return whole_row_warnings(fit)
    if pointwise(fit).pareto_k.max() <= reliable_below(10**9):
        advice = "More draws would settle it."
    elif isinstance(fit, ProgramFit):
        advice = "Fit the program without them for exact values."
    elif len(flagged) <= MOST_ROWS_TO_REFIT:
        advice = "Refit without each of them for exact values."
    else:
        advice = "Use K-fold cross-validation."
    if not matched and not isinstance(fit, ProgramFit):
        advice += " Moment matching is quicker, and often enough."
    where = rows_in_words(fit, flagged)
    return [
        f"Pareto k is above {reliable_below(fit.size):.2g} in {where}, so LOO may be optimistic. {advice}",
        *whole_row_warnings(fit),
    ]


def waic_warnings(fit: AnyFit) -> list[str]:
    found = pointwise(fit)
    count = np.count_nonzero(found.lpd > found.waic + _LARGEST_WAIC_PENALTY)
    doubt = f"p_waic is above {_LARGEST_WAIC_PENALTY} in {count:,} of the rows. LOO is more reliable."
    return [doubt] * bool(count) + whole_row_warnings(fit)


def rows_in_words(fit: AnyFit, positions: Ints) -> str:
    """`rows 3, 17`: as they are counted in the data, from positions among the rows of the fit."""
    return f"{'rows' if len(positions) > 1 else 'row'} {listed((fit.rows[positions] + 1).tolist())}"


def undefined_reason(rows: Ints, elpd: Floats) -> str | None:
    """`rows` has the number in the data of each value's row."""
    if len(impossible := np.unique(rows[~np.isfinite(elpd)])):
        return f"Under some draws the response is impossible in these rows: {listed(impossible.tolist())}."
    return None


def totals_of(
    fit: AnyFit, elpd: Floats, counts: Ints, positions: Ints | slice = slice(None)
) -> dict[str, Any]:
    """The fields of a `Criterion`. Each value is of `counts` observations in the row at its position."""
    total, error = map(finite_or_none, total_and_error(elpd, counts))
    reason = undefined_reason(fit.rows[positions] + 1, elpd)
    reason = reason or (None if error is not None else "One row has no standard error.")
    sizes = {"rows": len(fit.rows), "observations": int(counts.sum())}
    return sizes | {"elpd": total, "se": error, "reason": reason}


def _by_row(fit: AnyFit, columns: Mapping[str, Floats]) -> Iterator[dict[str, Any]]:
    numbers, counts = (fit.rows + 1).tolist(), counts_of(fit).tolist()
    for row, count, *cells in zip(numbers, counts, *map(finite_or_null, columns.values()), strict=True):
        yield {"row": row, "count": count, **dict(zip(columns, cells, strict=True))}
