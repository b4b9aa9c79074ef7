"""Latent residuals as a group term, and the place in it of any row."""

import hashlib

import numpy as np

from bayesd.arrays import Bools, Ints
from bayesd.cost import expect, expect_numbers
from bayesd.design.rows import ModelRows
from bayesd.errors import InputError, LimitError, Place
from bayesd.model.autocorrelation.learning import series_of, timing_of
from bayesd.model.frame import GroupRows
from bayesd.model.predictors.predictors import GroupColumn, GroupTerm
from bayesd.model.response.response import Response
from bayesd.terms.autocorrelation import Autocorrelation
from bayesd.terms.latent_residuals import SeriesKernel

MAX_LATENT_STEPS = 100
MAX_LATENT_CELLS = 10**7

_SECONDS_A_SERIES = 1e-4


def latent_term(term: Autocorrelation, response: Response, rows: ModelRows, place: Place) -> GroupTerm:
    timing, steps = timing_of(term, rows), series_of(term, rows)[1]
    order, lengths = np.lexsort((steps, timing.members)), np.bincount(timing.members)
    times = np.split((timing.times if term.time else steps)[order], np.cumsum(lengths)[:-1])
    kernel = SeriesKernel(
        parameters=term.parameter_names,
        term=term,
        labels=tuple(timing.labels),
        times=tuple(each.tolist() for each in times),
    )
    levels = len(kernel.series.order) // kernel.width
    if kernel.width > MAX_LATENT_STEPS or levels * kernel.width**2 > MAX_LATENT_CELLS:
        raise LimitError(
            "series_too_long",
            f"{term.text} needs {levels:,} covariance matrices of {kernel.width:,} rows. In this family, the "
            f"limit is {MAX_LATENT_STEPS} rows, and {MAX_LATENT_CELLS:,} entries in all.",
            hint=None if kernel.divisible else "ar() with p = 1 takes longer series.",
            place=place,
        )
    target = {"dpar_name": response.dpar_name("mu"), "resp": response.resp, "sd": term.name("sderr")}
    return GroupTerm(
        group=term.name("err"),
        levels=tuple(str(number + 1) for number in range(levels)),
        columns=tuple(GroupColumn(**target, coefficient=str(step + 1)) for step in range(kernel.width)),
        correlated=False,
        smooth=term.text,
        structure=kernel,
    )


def latent_rows(kernel: SeriesKernel, rows: ModelRows, *, series: bool) -> GroupRows:
    """Zeros, unless the rows are `series`. A row at a fitted time of a fitted series has its residual.

    For a row that was not sampled, `points` has 1; its series among the fitted ones, or else a negative
    code; its step; and the number of steps in its series.
    """
    expect_numbers(rows.size * kernel.width)
    index, values = np.zeros(rows.size, dtype=np.int64), np.zeros((rows.size, kernel.width))
    if not series:
        return GroupRows(index, values)
    term, timing = kernel.term, timing_of(kernel.term, rows)
    expect(_SECONDS_A_SERIES * len(timing.labels))
    steps, points = series_of(term, rows)[1], np.zeros((rows.size, 4))
    width, whole = kernel.width, kernel.series
    position_of = {label: at for at, label in enumerate(kernel.labels)}
    order = np.lexsort((steps, timing.members))
    by_series = np.split(order, np.cumsum(np.bincount(timing.members))[:-1])
    for label, own in zip(timing.labels, by_series, strict=True):
        position = position_of.get(label)
        # With no times, only the number of its rows can show a series to be the fitted one.
        if position is None or (not term.time and len(own) != len(kernel.times[position])):
            code = -1 - int.from_bytes(hashlib.sha256(ascii(label).encode()).digest()[:6])
            points[own] = np.transpose(np.broadcast_arrays(1, code, steps[own], steps[own].max() + 1))
            continue
        if term.time and term.kind != "unstr":
            known, times = np.array(kernel.times[position]), timing.times[own]
            new = ~np.isin(times, known)
            _check_new(term, rows.row_numbers[own[new]], times[new] > known[-1])
            steps[own] = np.where(new, len(known) + np.cumsum(new) - 1, np.searchsorted(known, times))
        sampled, beyond = (
            own[steps[own] < whole.lengths[position]],
            own[steps[own] >= whole.lengths[position]],
        )
        index[sampled], columns = np.divmod(whole.starts[position] + steps[sampled], width)
        values[sampled, columns] = 1
        points[beyond] = np.transpose(np.broadcast_arrays(1, position, steps[beyond], steps[own].max() + 1))
    return GroupRows(index, values, points=points if points.any() else None)


def _check_new(term: Autocorrelation, numbers: Ints, later: Bools) -> None:
    if term.kind == "arma" and not later.all():
        raise InputError(
            "new_time",
            f"Row {numbers[later.argmin()]:,} is at a time that its series skips or has not begun by.",
            hint=f"{term.text} counts rows, so it has the times of the fit, and those after the last.",
        )
    if len(numbers) and term.p > 1:
        detail = f"Row {numbers[0]:,} is at a new time, and latent residuals go on only where p is 1."
        raise InputError("new_time", detail)
