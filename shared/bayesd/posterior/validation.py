"""Cross-validation that samples again: K-fold, and exact values for the rows where PSIS-LOO fails."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field
from scipy import special

from bayesd.arrays import Floats, Ints
from bayesd.errors import InputError, LimitError, listed
from bayesd.model.checks import refuse_collinear
from bayesd.model.separation import refuse_separation
from bayesd.posterior.answer import Answer, caveats
from bayesd.posterior.comparison import Score, score_from
from bayesd.posterior.evidence.regions import Sampling
from bayesd.posterior.fit import Fit
from bayesd.posterior.folds import MAX_REFITS, Folding, assign_folds
from bayesd.posterior.loo import Criterion, pointwise, rows_in_words, totals_of
from bayesd.records import Record
from bayesd.stats.elpd import total_and_error
from bayesd.stats.estimates import finite_or_none, finite_or_null
from bayesd.stats.psis import reliable_below


class RefitRequest(Record):
    threshold: float | None = Field(None, ge=0)
    """Refit without each row whose Pareto k is above this. The default is that of LOO."""


class HeldOut(Record):
    """What a refit says of the rows that it did not see."""

    rows: tuple[int, ...]  # positions among the rows used
    elpd: tuple[float | None, ...]
    converged: bool


class ValidatedRow(Record):
    row: int
    """Counted from 1 in the data."""
    refit: int | None
    """The fold or refit that held it out, from 1. Null if importance sampling served."""
    elpd: float | None


class Validation(Criterion):
    p: float | None
    """The effective number of parameters: by how much the fit predicts its own rows better."""
    p_se: float | None
    refits: int
    pointwise: tuple[ValidatedRow, ...]


def rows_to_hold_out(fit: Fit, request: Folding | RefitRequest) -> list[Ints]:
    """For each refit, positions among the rows used."""
    if fit.plan.prior_only:
        raise InputError(
            "prior_only", "The fit ignored the response, so a refit to fewer rows would be the same."
        )
    if isinstance(request, Folding):
        folds = assign_folds(fit, request)
        return np.split(np.argsort(folds, kind="stable"), np.cumsum(np.bincount(folds))[:-1])
    threshold = reliable_below(fit.size) if request.threshold is None else request.threshold
    flagged = np.flatnonzero(pointwise(fit).pareto_k > threshold)
    if len(flagged) > MAX_REFITS:
        detail = f"{len(flagged):,} rows would need a refit, and the limit is {MAX_REFITS:,}."
        raise LimitError("too_many_refits", detail, hint="Use K-fold cross-validation.")
    return list(flagged[:, None])


def refit(fit: Fit, rows: Ints, sample: Sampling) -> HeldOut:
    """The plan stays as it is: its priors, its transforms and its levels.

    A level that loses all its rows is still sampled, from its group's distribution, as a new one is.
    """
    training = fit.frame.take(np.delete(np.arange(fit.frame.size), rows))
    try:
        if not training.size:
            raise InputError("no_rows", "No rows are left.")
        refuse_collinear(fit.plan, training)
        refuse_separation(fit.plan, training)
    except InputError as error:
        detail = f"The model cannot be fitted without {rows_in_words(fit, rows)}. {error.detail}"
        raise InputError(error.code, detail, hint=error.hint) from None
    again = replace(fit, sample=sample(fit.plan, training))
    sums = [special.logsumexp(block.log_likelihood(), axis=0) for block in again.blocks(fit.frame.take(rows))]
    return HeldOut(
        rows=tuple(rows.tolist()),
        elpd=tuple(finite_or_null(np.concatenate(sums) - math.log(again.size))),
        converged=again.sample.diagnostics.ok,
    )


def validation(fit: Fit, refits: Sequence[HeldOut]) -> Validation:
    """Rows that no refit held out keep their PSIS-LOO value."""
    found = pointwise(fit)
    elpd, numbers = found.loo.copy(), np.zeros(len(found.loo), dtype=np.int64)
    for number, each in enumerate(refits, 1):
        elpd[list(each.rows)], numbers[list(each.rows)] = _floats(each.elpd), number
    warnings = []
    if failed := [number for number, each in enumerate(refits, 1) if not each.converged]:
        warnings.append(f"These refits did not converge: {listed(failed)}.")
    if len(doubtful := fit.rows[(numbers == 0) & (found.pareto_k > reliable_below(fit.size))] + 1):
        warnings.append(
            f"These rows have a high Pareto k, and were not refitted: {listed(doubtful.tolist())}."
        )
    about = caveats(fit, warnings)
    with np.errstate(invalid="ignore"):
        penalty, penalty_error = map(finite_or_none, total_and_error(found.lpd - elpd))
    by_row = zip((fit.rows + 1).tolist(), numbers.tolist(), finite_or_null(elpd), strict=True)
    return Validation(
        **about | {"converged": about["converged"] and not failed},
        **totals_of(fit, elpd),
        p=penalty,
        p_se=penalty_error,
        refits=len(refits),
        pointwise=tuple(
            ValidatedRow(row=row, refit=number or None, elpd=each) for row, number, each in by_row
        ),
    )


def validated_score(fit: Fit, found: Validation) -> Score:
    score = score_from(fit, _floats([row.elpd for row in found.pointwise]), [])
    return replace(score, answer=Answer(converged=found.converged, warnings=found.warnings))


def _floats(cells: Sequence[float | None]) -> Floats:
    return np.array([-np.inf if cell is None else cell for cell in cells])
