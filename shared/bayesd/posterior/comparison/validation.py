"""Cross-validation that samples again: K-fold, and exact values for the rows where PSIS-LOO fails."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field
from scipy import special

from bayesd.arrays import Floats, Ints
from bayesd.errors import InputError, LimitError, listed
from bayesd.model.autocorrelation.holding_out import without_rows
from bayesd.model.checks import refuse_collinear
from bayesd.model.frame import Frame
from bayesd.model.imputations import refuse_pooled
from bayesd.model.separation import refuse_separation
from bayesd.posterior.answer import Answer, caveats
from bayesd.posterior.comparison.comparison import Score, score_from
from bayesd.posterior.comparison.loo import (
    Criterion,
    ScoredRow,
    pointwise,
    rows_in_words,
    totals_of,
    unreliable_rows,
)
from bayesd.posterior.evidence.preconditioned import Sampling
from bayesd.posterior.fit import Fit
from bayesd.posterior.folds import MAX_REFITS, Fold, Folding, folds_of
from bayesd.posterior.frequencies import counts_of, log_likelihood_of_one, whole_row_warnings
from bayesd.records import Record
from bayesd.stats.elpd import total_and_error
from bayesd.stats.estimates import finite_or_none, finite_or_null
from bayesd.stats.psis import reliable_below


class RefitRequest(Record):
    threshold: float | None = Field(None, ge=0)
    """Refit without one observation of each row whose Pareto k is above this. The default is that of LOO."""


class HeldOut(Record):
    """What a refit says of the observations that it did not see."""

    rows: tuple[int, ...]  # positions among the rows used
    counts: tuple[int, ...] | None = None  # how many observations of each; by default all
    elpd: tuple[float | None, ...]  # of one observation
    converged: bool


class ValidatedRow(ScoredRow):
    """A row whose observations fell into several folds has an entry for each."""

    refit: int | None
    """The fold or refit that held it out, from 1. Null if importance sampling served."""


class Validation(Criterion):
    p: float | None
    """The effective number of parameters: by how much the fit predicts its own rows better."""
    p_se: float | None
    refits: int
    pointwise: tuple[ValidatedRow, ...]


def rows_to_hold_out(fit: Fit, request: Folding | RefitRequest) -> list[Fold]:
    """A fold for each refit."""
    refuse_pooled(fit.plan, "Cross-validation")
    if fit.plan.prior_only:
        raise InputError(
            "prior_only", "The fit ignored the response, so a refit to fewer rows would be the same."
        )
    if isinstance(request, Folding):
        return folds_of(fit, request)
    threshold = reliable_below(fit.size) if request.threshold is None else request.threshold
    flagged = np.flatnonzero(pointwise(fit).pareto_k > threshold)
    if len(flagged) > MAX_REFITS:
        detail = f"{len(flagged):,} rows would need a refit, and the limit is {MAX_REFITS:,}."
        raise LimitError("too_many_refits", detail, hint="Use K-fold cross-validation.")
    return [Fold(row, np.ones(1, dtype=np.int64)) for row in flagged[:, None]]


def refit(fit: Fit, fold: Fold, sample: Sampling) -> HeldOut:
    """The plan stays as it is: its priors, its transforms and its levels.

    A level that loses all its rows is still sampled, from its group's distribution, as a new one is.
    """
    rows, counts = fold.rows, counts_of(fit)
    try:
        training = without_rows(fit.plan, fit.frame, rows) or _without(fit, counts, fold)
        if not training.size:
            raise InputError("no_rows", "No rows are left.")
        refuse_collinear(fit.plan, training)
        refuse_separation(fit.plan, training)
    except InputError as error:
        detail = f"The model cannot be fitted without {rows_in_words(fit, rows)}. {error.detail}"
        raise InputError(error.code, detail, hint=error.hint) from None
    again = replace(fit, sample=sample(fit.plan, training))
    held_out = again.blocks(fit.frame.among_others(rows))
    sums = [special.logsumexp(log_likelihood_of_one(block, counts[rows]), axis=0) for block in held_out]
    return HeldOut(
        rows=tuple(rows.tolist()),
        counts=tuple(fold.counts.tolist()),
        elpd=tuple(finite_or_null(np.concatenate(sums) - math.log(again.size))),
        converged=again.sample.diagnostics.ok,
    )


def _without(fit: Fit, counts: Ints, fold: Fold) -> Frame:
    frame, left = fit.frame, counts.copy()
    left[fold.rows] -= fold.counts
    if fit.plan.latents:  # the rows stay, for their measurements and for the priors of their missing values
        shares = left / np.maximum(counts, 1)
        observed = (replace(each, weights=shares * each.row_weights) for each in frame.observed)
        return replace(frame, observed=tuple(observed))
    if counts.max() > 1:
        observed = (replace(each, weights=left.astype(np.float64)) for each in frame.observed)
        frame = replace(frame, observed=tuple(observed))
    return frame.take(np.flatnonzero(left))


def validation(fit: Fit, refits: Sequence[HeldOut]) -> Validation:
    """Rows that no refit held out keep their PSIS-LOO value."""
    found = pointwise(fit)
    rows, numbers, counts, elpd = _entries(fit, refits)
    warnings = whole_row_warnings(fit)
    if failed := [number for number, each in enumerate(refits, 1) if not each.converged]:
        warnings.append(f"These refits did not converge: {listed(failed)}.")
    if len(doubtful := fit.rows[np.intersect1d(rows[numbers == 0], unreliable_rows(fit))] + 1):
        warnings.append(
            f"These rows have a high Pareto k, and were not refitted: {listed(doubtful.tolist())}."
        )
    first = rows[numbers == 1]
    if fit.frame.has_series and len(first) > 1 and without_rows(fit.plan, fit.frame, first) is None:
        warnings.append(
            "As in brms, the rows of a series that is held out are still predicted from one another. "
            "That favours this fit over one that has only a group term."
        )
    about = caveats(fit, warnings)
    with np.errstate(invalid="ignore"):
        penalty, penalty_error = map(finite_or_none, total_and_error(found.lpd[rows] - elpd, counts))
        shares = finite_or_null(counts * elpd)
    by_row = zip((fit.rows[rows] + 1).tolist(), numbers.tolist(), counts.tolist(), shares, strict=True)
    return Validation(
        **about | {"converged": about["converged"] and not failed},
        **totals_of(fit, elpd, counts, rows),
        p=penalty,
        p_se=penalty_error,
        refits=len(refits),
        pointwise=tuple(
            ValidatedRow(row=row, refit=number or None, count=count, elpd=share)
            for row, number, count, share in by_row
        ),
    )


def _entries(fit: Fit, refits: Sequence[HeldOut]) -> tuple[Ints, Ints, Ints, Floats]:
    """For each row and each refit that held it out: the row, the refit, a count, and the elpd of one."""
    whole, parts = counts_of(fit), []
    for number, each in enumerate(refits, 1):
        held = np.array(each.rows)
        parts.append((held, np.full(len(held), number), each.counts or whole[held], _floats(each.elpd)))
    rest = np.setdiff1d(np.arange(len(whole)), [row for each in refits for row in each.rows])
    parts.append((rest, np.zeros_like(rest), whole[rest], pointwise(fit).loo[rest]))
    rows, numbers, counts, elpd = (np.concatenate(column) for column in zip(*parts, strict=True))
    # The observations of a row are alike, so a refit without one of them speaks for all.
    counts = np.where(np.bincount(rows)[rows] == 1, whole[rows], counts)
    order = np.argsort(rows, kind="stable")
    return rows[order], numbers[order], counts[order], elpd[order]


def validated_score(fit: Fit, found: Validation) -> Score:
    rows, counts = np.array([(each.row, each.count) for each in found.pointwise]).T
    elpd = _floats([each.elpd for each in found.pointwise]) / np.maximum(counts, 1)
    score = score_from(fit, rows, counts, elpd, [])
    return replace(score, answer=Answer(converged=found.converged, warnings=found.warnings))


def _floats(cells: Sequence[float | None]) -> Floats:
    return np.array([-np.inf if cell is None else cell for cell in cells])
