"""Compares fits by how well they predict, once it is sure that they predict the same thing."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Literal, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from bayesd.arrays import Floats, Ints
from bayesd.errors import InputError
from bayesd.posterior.answer import Answer, caveats
from bayesd.posterior.comparability import Predicted, check_comparable, predicted_by
from bayesd.posterior.comparison.loo import (
    loo_warnings,
    pointwise,
    undefined_reason,
    waic_warnings,
    with_moments_matched,
)
from bayesd.posterior.folds import Folding
from bayesd.posterior.frequencies import counts_of
from bayesd.posterior.program_fit import TITLE, AnyFit, ProgramFit
from bayesd.records import Record
from bayesd.stats.elpd import stacking_weights, total_and_error
from bayesd.stats.estimates import finite_or_none

MAX_FITS = 100

Criterion = Literal["loo", "waic", "kfold", "reloo"]

_UNCHECKED = (
    "Of a Stan program, only the length of log_lik is checked. It must hold the same observations in the "
    "same order, with normalising constants."
)
_UNEVEN_SERIES = (
    "A term with `cov`, such as cosy() or unstr(), predicts a row from later rows too, and ar() or ma() "
    "without it only from earlier ones. That favours the first kind. Set cov = TRUE, or use Bayes factors."
)


class FitsRequest(Record):
    fits: tuple[str, ...] = Field(min_length=2, max_length=MAX_FITS)

    @field_validator("fits")
    @classmethod
    def _distinct(cls, fits: tuple[str, ...]) -> tuple[str, ...]:
        if len(set(fits)) < len(fits):
            raise ValueError("a fit is listed twice")
        return fits


class ComparisonRequest(FitsRequest):
    criterion: Criterion = "loo"
    """`kfold` and `reloo` sample again. `reloo` is LOO with a refit for each row whose Pareto k is high."""
    folding: Folding = Folding()
    """How `kfold` splits the rows."""
    moment_match: bool = False
    """For `loo`: improve the rows whose Pareto k is too high, by moment matching."""

    @model_validator(mode="after")
    def _options_are_used(self) -> Self:
        if self.folding != Folding() and self.criterion != "kfold":
            raise ValueError("folding needs the criterion 'kfold'")
        if self.moment_match and self.criterion != "loo":
            raise ValueError("moment_match needs the criterion 'loo'")
        return self


class Compared(Record):
    fit: str
    formula: str
    family: str
    converged: bool
    elpd: float
    se: float | None
    elpd_diff: float
    """From the best fit."""
    se_diff: float | None
    weight: float
    """Its share in the mixture of these fits that predicts best (stacking)."""


class Comparison(Answer):
    criterion: str
    rows: int
    results: tuple[Compared, ...]
    """Best first."""


@dataclass(frozen=True, eq=False)
class Score:
    predicted: Predicted
    formula: str
    counts: Ints  # of the observations that share each value
    elpd: Floats
    answer: Answer


def score(fit: AnyFit, criterion: Criterion, *, moment_match: bool = False) -> Score:
    if criterion == "loo":
        fit = with_moments_matched(fit) if moment_match else fit
        warnings = loo_warnings(fit, matched=moment_match)
        return score_from(fit, fit.rows + 1, counts_of(fit), pointwise(fit).loo, warnings)
    return score_from(fit, fit.rows + 1, counts_of(fit), pointwise(fit).waic, waic_warnings(fit))


def score_from(fit: AnyFit, rows: Ints, counts: Ints, elpd: Floats, warnings: list[str]) -> Score:
    """Each value of `elpd` is of one observation in its row, which is counted from 1 in the data."""
    formula = TITLE if isinstance(fit, ProgramFit) else fit.plan.spec.formula
    if reason := undefined_reason(rows, elpd):
        raise InputError("undefined_elpd", f"'{formula}' cannot be compared. {reason}")
    return Score(predicted_by(fit), formula, counts, elpd, Answer(**caveats(fit, warnings)))


def compare_fits(request: ComparisonRequest, load: Callable[[str], AnyFit]) -> Comparison:
    scored = partial(score, criterion=request.criterion, moment_match=request.moment_match)
    return compare({name: scored(load(name)) for name in request.fits}, request.criterion)


def compare(scores: Mapping[str, Score], criterion: str) -> Comparison:
    """`scores` is by the fits' ids."""
    check_comparable({name: each.predicted for name, each in scores.items()})
    ranked = sorted(scores, key=lambda name: -(scores[name].counts @ scores[name].elpd))
    best = scores[ranked[0]]
    weights = stacking_weights(np.column_stack([scores[name].elpd for name in ranked]), best.counts)
    results = []
    for name, weight in zip(ranked, weights.tolist(), strict=True):
        each = scores[name]
        elpd, error = total_and_error(each.elpd, each.counts)
        difference, difference_error = total_and_error(each.elpd - best.elpd, each.counts)
        results.append(
            Compared(
                fit=name,
                formula=each.formula,
                family=", ".join(part.response.family for part in each.predicted.responses),
                converged=each.answer.converged,
                elpd=elpd,
                se=finite_or_none(error),
                elpd_diff=difference,
                se_diff=finite_or_none(difference_error),
                weight=weight,
            )
        )
    warnings = [f"{name}: {warning}" for name in ranked for warning in scores[name].answer.warnings]
    if not all(each.predicted.responses for each in scores.values()):
        warnings.append(_UNCHECKED)
    terms = (part.response.autocorrelation for each in scores.values() for part in each.predicted.responses)
    if len({term.cov for term in terms if term}) > 1:
        warnings.append(_UNEVEN_SERIES)
    return Comparison(
        converged=all(each.converged for each in results),
        warnings=tuple(warnings),
        criterion=criterion,
        rows=len(best.predicted.rows),
        results=tuple(results),
    )
