"""Whether fits predict the same thing: the same rows, values and weights, on the same measure."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from bayesd.arrays import Bools, Floats, Ints
from bayesd.data.labels import number_label
from bayesd.errors import InputError, listed, quoted
from bayesd.model.joint import likelihoods_of
from bayesd.model.response.likelihood import Likelihood
from bayesd.model.response.response import EXACT, INTERVAL, LEFT, RIGHT
from bayesd.posterior.frequencies import counts_of
from bayesd.posterior.program_fit import AnyFit, ProgramFit

_SAME_ROWS_HINT = (
    "Give the models the same filter, and add !is.na(x) for each column that only one of them uses."
)


@dataclass(frozen=True, eq=False)
class Predicted:
    """What a fit predicts. It holds no draws, so that many fits can be compared in little memory."""

    total_rows: int
    rows: Ints  # counted from 1 in the data
    counts: Ints  # of each row's observations
    responses: tuple[Likelihood, ...]  # none for a Stan program


def predicted_by(fit: AnyFit) -> Predicted:
    if isinstance(fit, ProgramFit):
        return Predicted(fit.observations, fit.rows + 1, counts_of(fit), ())
    return Predicted(fit.data.rows, fit.rows + 1, counts_of(fit), tuple(likelihoods_of(fit.plan, fit.frame)))


def check_comparable(fits: Mapping[str, Predicted]) -> None:
    """Refuses fits, given by id, whose likelihoods are not of the same events."""
    (first, own), *others = sorted(fits.items(), key=lambda item: not item[1].responses)
    for name, other in others:
        _check_rows(first, own, name, other)
        if not other.responses:
            _check_same(f"{first} and {name}", own.rows, "weights", own.counts, other.counts)
            continue
        names = [[part.response.name for part in each.responses] for each in (own, other)]
        if len(own.responses) != len(other.responses):
            raise InputError(
                "different_response", f"{first} predicts {quoted(names[0])}, and {name} {quoted(names[1])}."
            )
        ordered = (sorted(each.responses, key=lambda part: part.response.name) for each in (own, other))
        for one, another in zip(*ordered, strict=True):
            _check_response((first, name), own.rows, one, another)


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


@dataclass(frozen=True, eq=False)
class _Events:
    """What each row's likelihood is of, in one form for models that say the same in different ways."""

    likelihood: Likelihood
    censoring: Floats
    is_probability: Bools  # and not a density

    @classmethod
    def of(cls, likelihood: Likelihood) -> "_Events":
        family, observed, y = likelihood.response.definition, likelihood.observed, likelihood.y
        codes = np.full(observed.size, float(EXACT)) if observed.censoring is None else observed.censoring
        discrete = family.support.discrete or family.outcome != "number"
        if not discrete and _is_rounded(likelihood):
            whole = replace(observed, y=y + 0.5, censoring=None, y_upper=None)
            likelihood, codes, discrete = replace(likelihood, observed=whole), np.zeros_like(codes), True
        elif not discrete and family.base:
            # A point mass at an end of the support is the event that censoring at that end gives.
            lowest, highest = ((codes == EXACT) & (y == end) for end in family.support.ends)
            codes = np.select([lowest, highest], [LEFT, RIGHT], codes)
        return cls(likelihood, codes, discrete | (codes != EXACT))


def _is_rounded(likelihood: Likelihood) -> bool:
    """Whether each row is censored to the numbers that round to one whole number."""
    observed, y = likelihood.observed, likelihood.y
    return bool(np.all((observed.censoring == INTERVAL) & (observed.y_upper == y + 1) & (y % 1 == 0.5)))


def _check_response(names: tuple[str, str], rows: Ints, one: Likelihood, another: Likelihood) -> None:
    both, events = " and ".join(names), (_Events.of(one), _Events.of(another))
    _check_values(both, rows, *(each.likelihood for each in events))
    first, second = (each.likelihood.observed for each in events)
    _check_same(both, rows, "weights", first.row_weights, second.row_weights)
    counted = first.row_weights > 0
    if first.censoring is not None or second.censoring is not None:
        _check_same(both, rows, "censoring", *(counted * each.censoring for each in events))
        _check_same(both, rows, "censoring", first.y_upper, second.y_upper)
    _check_measure(names, rows, events, counted)
    if (first.decision is None) != (second.decision is None):
        detail = f"Of {both}, only one predicts a decision as well as '{one.response.name}'."
        raise InputError("different_response", detail)
    _check_same(both, rows, "decisions", first.decision, second.decision)
    _check_same(both, rows, "trials", first.trials, second.trials)


def _check_values(both: str, rows: Ints, one: Likelihood, another: Likelihood) -> None:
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


def _check_measure(
    names: tuple[str, str], rows: Ints, events: tuple[_Events, _Events], counted: Bools
) -> None:
    if not len(differing := np.flatnonzero(counted & (events[0].is_probability != events[1].is_probability))):
        return
    at = differing[0]
    mass, density = (0, 1) if events[0].is_probability[at] else (1, 0)
    fits = [f"{name} ({each.likelihood.response.family})" for name, each in zip(names, events, strict=True)]
    y = events[density].likelihood.response.name
    if events[mass].is_probability.all():
        hint = f'Give whole numbers a probability in both: {y} - 0.5 | cens("interval", {y} + 0.5).'
    else:
        hint = (
            "Give those rows a probability in both: with a hurdle or inflated family, or by the same cens()."
        )
    raise InputError(
        "different_response",
        f"In {len(differing):,} rows, first in row {rows[at]:,}, {fits[mass]} gives '{y}' a probability and "
        f"{fits[density]} a density. Which is higher depends on the units of '{y}'.",
        hint=hint,
    )


def _check_same(
    both: str, rows: Ints, what: str, one: Floats | Ints | None, other: Floats | Ints | None
) -> None:
    if one is None or other is None:
        return
    if len(differing := np.flatnonzero(~np.isclose(one, other, rtol=1e-12, atol=0))):
        detail = f"{both} differ in their {what}, first in row {rows[differing[0]]:,}."
        raise InputError("different_response", detail)


def _labels(likelihood: Likelihood) -> NDArray[np.str_]:
    """Each row's response as text, so that a count, a category and a truth value can be the same."""
    response = likelihood.response
    if response.definition.in_columns:
        order = np.argsort(response.categories)
        return np.array([", ".join(map(number_label, row)) for row in likelihood.y[:, order].tolist()])
    distinct, positions = np.unique(likelihood.y, return_inverse=True)
    if names := response.categories or response.outcomes:
        texts = [{"FALSE": "0", "TRUE": "1"}.get(names[int(code)], names[int(code)]) for code in distinct]
    else:
        texts = [number_label(value) for value in distinct.tolist()]
    return np.array(texts)[positions]
