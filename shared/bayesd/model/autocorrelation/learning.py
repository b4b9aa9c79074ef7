"""Learns a response's autocorrelation from the rows of the fit, and sorts any rows into its series."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.data.description import cells_of
from bayesd.data.matrices import KnownMatrix
from bayesd.data.table import Factor, as_factor
from bayesd.design.linear import unsupported
from bayesd.design.rows import ModelRows
from bayesd.errors import InputError, LimitError, Place, in_series, quoted
from bayesd.expr.parser import parse
from bayesd.expr.recoding import cross
from bayesd.expr.tree import deparse
from bayesd.model.autocorrelation.covariances import is_factored
from bayesd.model.plan import Note
from bayesd.model.response.response import Observed, Response
from bayesd.stats.series import Series
from bayesd.terms.autocorrelation import Autocorrelation, AutocorrelationFormula

MAX_TIMES = 30
MAX_FACTORS = 2_000
MAX_CUBED_LENGTHS = 10**7

_NATURAL = ("gaussian", "student")
_EVEN = 1.2  # the longest step over the usual one, which allows for months


@dataclass(frozen=True, eq=False)
class Timing:
    """Where rows lie."""

    labels: list[tuple[str, ...]]  # of each series
    members: Ints  # each row's series
    times: Floats  # each row's time, or its position among the term's `times`


def learn_autocorrelation(
    formula: AutocorrelationFormula, response: Response, rows: ModelRows
) -> Autocorrelation:
    _check_response(formula, response)
    time = rows.column(formula.time) if formula.time else None
    labelled = time is not None and (formula.kind == "unstr" or isinstance(time, Factor))
    term = Autocorrelation(
        kind=formula.kind,
        text=deparse(formula.call),
        resp=response.resp,
        time=formula.time and deparse(formula.time),
        group=tuple(map(deparse, formula.group)),
        p=formula.p,
        q=formula.q,
        cov=formula.cov,
        latent=response.family not in _NATURAL,
        times=as_factor(time).drop_unused().levels if time is not None and labelled else (),
        matrix=_matrix_of(formula, rows),
    )
    place = formula.call.place
    if term.kind == "unstr" and len(term.times) > MAX_TIMES:
        detail = f"'{term.time}' has {len(term.times):,} values, and the limit for unstr() is {MAX_TIMES}."
        raise LimitError("too_many_times", detail, hint="Use ar() or cosy() for many times.", place=place)
    series = Series.of(*series_of(term, rows, place))
    if series.longest <= (lag := max(term.p, term.q, 1)):
        raise InputError(
            "short_series",
            f"{formula.call.function}() needs a series of at least {lag + 1} rows, and the longest has "
            f"{series.longest}.",
            hint="gr names the column that tells whole series apart, such as the subject.",
            place=place,
        )
    if not term.latent:
        check_factors(term, series, has_errors="se" in response.additions, place=place)
    return term


def check_together(responses: Sequence[Response], rescor: bool) -> None:
    terms = [each.autocorrelation for each in responses if each.autocorrelation]
    if len({(each.time, each.group) for each in terms}) > 1:
        raise InputError("bad_term", "The autocorrelation terms of all responses need the same time and gr.")
    if rescor and (text := next((each.text for each in terms if each.cov), None)):
        hint = "Set `rescor` to false, or use ar(), ma() or arma() without cov."
        raise InputError("bad_rescor", f"A model with `rescor` cannot have {text}.", hint=hint)


def check_factors(
    term: Autocorrelation,
    series: Series,
    *,
    has_errors: bool,
    place: Place | None = None,
    hint: str | None = None,
) -> None:
    """Refuses series whose Cholesky factors would cost each gradient too much."""
    if term.matrix or not is_factored(term, series, has_errors=has_errors):
        return
    lengths = series.lengths if has_errors else np.array([rows.shape[1] for rows in series.patterns])
    if len(lengths) > MAX_FACTORS or np.sum(lengths**3.0) > MAX_CUBED_LENGTHS:
        raise LimitError(
            "series_too_long",
            f"{term.text} needs {len(lengths):,} covariance matrices of up to {lengths.max():,} rows. "
            f"The limit is {MAX_FACTORS:,} matrices, with cubed sizes that sum to {MAX_CUBED_LENGTHS:,}.",
            hint=hint,
            place=place,
        )


def with_series(response: Response, observed: Observed, rows: ModelRows) -> Observed:
    """With each row's series and step, if the response has any."""
    if not response.autocorrelation:
        return observed
    members, steps = series_of(response.autocorrelation, rows)
    return replace(observed, series=members, step=steps)


def series_of(term: Autocorrelation, rows: ModelRows, place: Place | None = None) -> tuple[Ints, Ints]:
    """Each row's series and step. As in brms, only the order of times counts, except under `unstr()`."""
    if term.matrix and rows.size != len(term.matrix.labels):
        raise InputError(
            "unknown_covariance",
            f"{term.text} is about the {len(term.matrix.labels):,} rows of the fit, and not {rows.size:,}.",
            hint="Other rows have expected values, but no residuals.",
        )
    timing = timing_of(term, rows)
    order = np.lexsort((timing.times, timing.members))
    members, times = timing.members[order], timing.times[order]
    if len(same := np.flatnonzero((np.diff(members) == 0) & (np.diff(times) == 0))):
        first, second = order[same[0] : same[0] + 2]
        when = cells_of(rows.column(parse(term.time or "")).take(np.array([first])))[0]
        shared = [(term.time, when), *zip(term.group, timing.labels[timing.members[first]], strict=True)]
        raise InputError(
            "repeated_time",
            f"Rows {rows.row_numbers[first]:,} and {rows.row_numbers[second]:,} both have "
            f"{in_series([f'{name} = {value}' for name, value in shared])}.",
            hint=f"In {term.text}, a series has one row at each time. gr tells the series apart, as in "
            "gr = subject or gr = subject:block.",
            place=place,
        )
    if term.kind == "unstr":
        return timing.members, timing.times.astype(np.int64)
    steps = np.empty(rows.size, dtype=np.int64)
    steps[order] = np.arange(rows.size) - np.searchsorted(members, members)
    return timing.members, steps


def timing_of(term: Autocorrelation, rows: ModelRows) -> Timing:
    labels: list[tuple[str, ...]] = [()]
    members = np.zeros(rows.size, dtype=np.int64)
    if term.group:
        for text in term.group:
            rows.value(parse(text))  # refuses a row that lacks it
        factors = [rows.labels(parse(text)) for text in term.group]
        members, combinations = cross(factors)
        labels = [
            tuple(factor.levels[code] for factor, code in zip(factors, each, strict=True))
            for each in combinations.tolist()
        ]
    if term.time is None:
        return Timing(labels, members, np.arange(rows.size, dtype=np.float64))
    column = rows.column(parse(term.time))
    if not term.times and not isinstance(column, Factor):
        return Timing(labels, members, column.values)
    factor = as_factor(column)
    codes = factor.with_levels(term.times).codes
    if codes[row := int(codes.argmin())] < 0:
        raise InputError(
            "new_time",
            f"Row {rows.row_numbers[row]:,} has '{factor.levels[factor.codes[row]]}' for "
            f"'{term.time}', and {term.text} knows only {quoted(term.times)}.",
        )
    return Timing(labels, members, codes.astype(np.float64))


def timing_notes(terms: Sequence[Autocorrelation], rows: ModelRows) -> Iterator[Note]:
    """Where the steps of an ARMA process may not be what the times suggest."""
    term = next((each for each in terms if each.kind == "arma" and each.time), None)
    if term is None:
        return
    if term.times:
        yield Note(code="time_order", message=f"{term.text} takes the order {quoted(term.times)}.")
    timing = timing_of(term, rows)
    order = np.lexsort((timing.times, timing.members))
    steps = np.diff(timing.times[order])[np.diff(timing.members[order]) == 0]
    if count := np.count_nonzero(steps > _EVEN * np.median(steps)):
        message = (
            f"'{term.time}' has gaps: {count:,} of its steps are longer than usual. As in brms, {term.text} "
            "takes each row to be one step after the last."
        )
        yield Note(code="uneven_times", message=message)


def _check_response(formula: AutocorrelationFormula, response: Response) -> None:
    name, place = f"{formula.call.function}()", formula.call.place
    if response.family not in _NATURAL:
        _check_latent(formula, response)
        return
    if response.link != "identity":
        raise unsupported(f"Terms with {name} under the {response.link} link", place)
    allowed = ("weights", "cens", "trunc") if not formula.cov else () if formula.matrix else ("se",)
    if addition := next((each for each in response.additions if each not in allowed), None):
        hint = None
        if formula.kind == "arma" and addition in ("se", "weights", "cens", "trunc"):
            hint = f"It needs cov = {'FALSE' if formula.cov else 'TRUE'}."
        detail = f"A response with {addition}() cannot have {deparse(formula.call)}."
        raise InputError("bad_addition", detail, hint=hint, place=place)
    if response.constants.get("sigma") == 0:
        hint = "Write se(..., sigma = TRUE)."
        raise InputError("bad_addition", f"{name} needs a sigma above 0.", hint=hint, place=place)
    if formula.cov and "nu" in response.links:
        detail = f"Under {deparse(formula.call)} a series has one nu, so nu can have no formula."
        raise InputError("bad_term", detail, place=place)


def _check_latent(formula: AutocorrelationFormula, response: Response) -> None:
    name, place = f"{formula.call.function}()", formula.call.place
    if formula.matrix or response.mean_parameters != ("mu",):
        raise unsupported(f"Terms with {name} in the {response.family} family", place)
    if "subset" in response.additions:
        raise unsupported(f"Responses with subset() and {name}", place)
    if formula.q and not formula.cov:
        detail = f"In the {response.family} family, a moving average needs cov = TRUE."
        raise InputError("bad_argument", detail, place=place)


def _matrix_of(formula: AutocorrelationFormula, rows: ModelRows) -> KnownMatrix | None:
    """Its labels are the numbers of the data's rows. Those of the rows in use are kept, in their order."""
    if not formula.matrix:
        return None
    whole, labels = rows.matrix(formula.matrix), list(map(str, rows.row_numbers.tolist()))
    if absent := [label for label in labels if label not in whole.position_of]:
        raise InputError(
            "level_not_in_matrix",
            f"The matrix '{whole.name}' has no row for {quoted(absent)}.",
            hint="The labels of the matrix of fcor() are the numbers of the data's rows, from 1.",
            place=formula.matrix.place,
        )
    matrix = KnownMatrix.of(whole.name, labels, whole.among(whole.positions(labels, "row")))
    matrix.model_copy().check_positive_definite(formula.matrix.place)
    return matrix
