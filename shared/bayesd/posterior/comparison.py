"""Compares fits by how well they predict, after making sure that they predict the same thing."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, field_validator, model_validator

from bayesd.arrays import Floats, Ints
from bayesd.data.labels import number_label
from bayesd.errors import InputError, listed, quoted
from bayesd.model.likelihood import Likelihood
from bayesd.posterior.answer import Answer, caveats
from bayesd.posterior.folds import Folding
from bayesd.posterior.loo import loo_warnings, pointwise, undefined_reason, waic_warnings
from bayesd.posterior.program_fit import TITLE, AnyFit, ProgramFit
from bayesd.records import Record
from bayesd.stats.elpd import stacking_weights, total_and_error
from bayesd.stats.estimates import finite_or_none

MAX_FITS = 100

Criterion = Literal["loo", "waic", "kfold", "reloo"]

_SAME_ROWS_HINT = (
    "Give the models the same filter, and add !is.na(x) for each column that only one of them uses."
)
_UNCHECKED = (
    "Of a Stan program, only the length of log_lik is checked. It must hold the same observations in the "
    "same order, with normalising constants."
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

    @model_validator(mode="after")
    def _folding_is_used(self) -> Self:
        if self.folding != Folding() and self.criterion != "kfold":
            raise ValueError("folding needs the criterion 'kfold'")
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
class Predicted:
    """What a fit predicts. It holds no draws, so that many fits can be compared in little memory."""

    total_rows: int
    rows: Ints  # counted from 1 in the data
    responses: tuple[Likelihood, ...]  # none for a Stan program


@dataclass(frozen=True, eq=False)
class Score:
    predicted: Predicted
    formula: str
    elpd: Floats  # (rows,)
    answer: Answer


def predicted_by(fit: AnyFit) -> Predicted:
    if isinstance(fit, ProgramFit):
        return Predicted(fit.observations, fit.rows + 1, ())
    return Predicted(
        fit.data.rows, fit.rows + 1, tuple(map(Likelihood, fit.plan.responses, fit.frame.observed))
    )


def score(fit: AnyFit, criterion: Criterion) -> Score:
    if criterion == "loo":
        return score_from(fit, pointwise(fit).loo, loo_warnings(fit))
    return score_from(fit, pointwise(fit).waic, waic_warnings(fit))


def score_from(fit: AnyFit, elpd: Floats, warnings: list[str]) -> Score:
    formula = TITLE if isinstance(fit, ProgramFit) else fit.plan.spec.formula
    if reason := undefined_reason(fit, elpd):
        raise InputError("undefined_elpd", f"'{formula}' cannot be compared. {reason}")
    return Score(predicted_by(fit), formula, elpd, Answer(**caveats(fit, warnings)))


def compare_fits(request: ComparisonRequest, load: Callable[[str], AnyFit]) -> Comparison:
    return compare({name: score(load(name), request.criterion) for name in request.fits}, request.criterion)


def compare(scores: Mapping[str, Score], criterion: str) -> Comparison:
    """`scores` is by the fits' ids."""
    check_comparable({name: each.predicted for name, each in scores.items()})
    ranked = sorted(scores, key=lambda name: -scores[name].elpd.sum())
    weights = stacking_weights(np.column_stack([scores[name].elpd for name in ranked]))
    results = []
    for name, weight in zip(ranked, weights.tolist(), strict=True):
        each = scores[name]
        elpd, error = total_and_error(each.elpd)
        difference, difference_error = total_and_error(each.elpd - scores[ranked[0]].elpd)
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
    warnings += mixed_scale_warnings(each.predicted for each in scores.values())
    if not all(each.predicted.responses for each in scores.values()):
        warnings.append(_UNCHECKED)
    return Comparison(
        converged=all(each.converged for each in results),
        warnings=tuple(warnings),
        criterion=criterion,
        rows=len(scores[ranked[0]].elpd),
        results=tuple(results),
    )


def mixed_scale_warnings(predicted: Iterable[Predicted]) -> list[str]:
    if len({_discreteness(each) for each in predicted if each.responses}) <= 1:
        return []
    return [
        "Some fits give probabilities and others densities. "
        "These compare only roughly, and only where the response moves in steps of 1."
    ]


def check_comparable(fits: Mapping[str, Predicted]) -> None:
    """Refuses fits, given by id, that differ in their rows or their response."""
    (first, own), *others = sorted(fits.items(), key=lambda item: not item[1].responses)
    for name, other in others:
        _check_rows(first, own, name, other)
        if not other.responses:
            continue
        names = [[part.response.name for part in each.responses] for each in (own, other)]
        if len(own.responses) != len(other.responses):
            raise InputError(
                "different_response", f"{first} predicts {quoted(names[0])}, and {name} {quoted(names[1])}."
            )
        ordered = (sorted(each.responses, key=lambda part: part.response.name) for each in (own, other))
        for one, another in zip(*ordered, strict=True):
            _check_response(f"{first} and {name}", own.rows, one, another)


def _check_rows(first: str, own: Predicted, second: str, other: Predicted) -> None:
    same_data = bool(other.responses) and own.total_rows == other.total_rows
    if len(own.rows) == len(other.rows) and (not same_data or np.array_equal(own.rows, other.rows)):
        return
    detail = f"{first} was fitted to {len(own.rows):,} rows, and {second} to {len(other.rows):,}."
    for name, one, another in ((first, own, other), (second, other, own)) if same_data else ():
        if len(extra := np.setdiff1d(one.rows, another.rows)):
            detail += f" Only {name} has these rows of the data: {listed(extra.tolist())}."
    raise InputError(
        "different_rows", detail, hint=_SAME_ROWS_HINT if same_data else "Fit both to one data set."
    )


def _check_response(both: str, rows: Ints, one: Likelihood, another: Likelihood) -> None:
    labels = [_labels(one), _labels(another)]
    if len(differing := np.flatnonzero(labels[0] != labels[1])):
        at = differing[0]
        raise InputError(
            "different_response",
            f"{both} predict different values in {len(differing):,} rows. In row {rows[at]:,}, "
            f"'{one.response.name}' is {labels[0][at]} in one and "
            f"'{another.response.name}' is {labels[1][at]} in the other.",
            hint=None
            if one.response.name == another.response.name
            else "Model the same response in both: the family lognormal, for example, in place of log(y).",
        )
    for name, default in (("weights", 1), ("censoring", 0), ("y_upper", None), ("trials", None)):
        first, second = (getattr(each.observed, name) for each in (one, another))
        first, second = default if first is None else first, default if second is None else second
        if first is None or second is None:
            continue
        if len(differing := np.flatnonzero(~np.isclose(first, second, rtol=1e-12, atol=0))):
            what = "censoring" if name == "y_upper" else name
            raise InputError(
                "different_response", f"{both} differ in their {what}, first in row {rows[differing[0]]:,}."
            )


def _labels(likelihood: Likelihood) -> NDArray[np.str_]:
    """Each row's response as text, so that a count, a category and a truth value can be the same."""
    response = likelihood.response
    distinct, positions = np.unique(likelihood.y, return_inverse=True)
    if names := response.categories or response.outcomes:
        texts = [{"FALSE": "0", "TRUE": "1"}.get(names[int(code)], names[int(code)]) for code in distinct]
    else:
        texts = [number_label(value) for value in distinct.tolist()]
    return np.array(texts)[positions]


def _discreteness(predicted: Predicted) -> int:
    return sum(each.response.definition.support.discrete for each in predicted.responses)
