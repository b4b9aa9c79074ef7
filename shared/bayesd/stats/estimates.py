"""The summary of draws that every result gives: a centre, its error and an interval."""

import math
from typing import Any, Literal, TypedDict

import numpy as np
from pydantic import Field

from bayesd.arrays import Floats
from bayesd.cost import expect
from bayesd.records import Record

MAD_TO_SD = 1.4826
NOT_FINITE = "Some draws of this quantity are infinite or undefined."

Center = Literal["mean", "median"]
Interval = Literal["equal_tailed", "highest_density"]

_SECONDS_A_DRAW = 1e-8


class Summarizing(Record):
    """How draws become `estimate`, `est_error`, `lower` and `upper`."""

    center: Center = "mean"
    """The mean, with the standard deviation as its error; or the median, with the MAD."""
    interval: Interval = "equal_tailed"
    probability: float = Field(default=0.95, gt=0, lt=1)
    """The share of the posterior that the interval holds."""


class Estimate(Record):
    estimate: float | None
    est_error: float | None
    lower: float | None
    upper: float | None
    reason: str | None = None
    """Why a number is null."""


class EstimateFields(TypedDict):
    """An `Estimate` as keywords, for the rows that extend it."""

    estimate: float | None
    est_error: float | None
    lower: float | None
    upper: float | None
    reason: str | None


def estimates(draws: Floats, how: Summarizing) -> list[EstimateFields]:
    """The summary of each quantity of (draws, ...), in row-major order, fit to be sent as JSON."""
    return estimate_fields(summarize(draws, how))


def estimate_fields(summary: Floats) -> list[EstimateFields]:
    """What `summarize` gives, with null and a reason in place of any number that is not finite."""
    numbers = summary.reshape(4, -1).T
    reasons = [None if whole else NOT_FINITE for whole in np.all(np.isfinite(numbers), axis=1).tolist()]
    return [
        {"estimate": center, "est_error": error, "lower": lower, "upper": upper, "reason": reason}
        for (center, error, lower, upper), reason in zip(finite_or_null(numbers), reasons, strict=True)
    ]


def summarize(draws: Floats, how: Summarizing) -> Floats:
    """Centre, error, lower and upper end, (4, ...), of (draws, ...). An undefined draw makes them NaN."""
    expect(draws.size * _SECONDS_A_DRAW)
    runs = np.array(np.moveaxis(draws, 0, -1), dtype=np.float64, order="C")
    size = runs.shape[-1]
    with np.errstate(all="ignore"):
        if how.interval == "equal_tailed":
            ends = [_quantile(runs, (1 - how.probability) / 2), _quantile(runs, (1 + how.probability) / 2)]
        else:
            ends = _narrowest(runs, how.probability)
        undefined = np.isnan(runs.max(axis=-1))
        if how.center == "mean":
            center = runs.mean(axis=-1)
            runs -= center[..., None]
            error = np.sqrt(np.vecdot(runs, runs) / np.float64(size - 1))
        else:
            center = _quantile(runs, 0.5)
            runs = np.abs(runs - center[..., None])
            error = np.where(np.isnan(runs.max(axis=-1)), np.nan, MAD_TO_SD * _quantile(runs, 0.5))
    return np.where(undefined, np.nan, [center, error, *ends])


def _quantile(runs: Floats, probability: float) -> Floats:
    """R's default quantile of (..., draws), which it reorders. NumPy is quick at one rank at a time."""
    position = (runs.shape[-1] - 1) * probability
    rank = math.floor(position)
    runs.partition(rank, axis=-1)
    below = runs[..., rank]
    above = runs[..., rank + 1 :].min(axis=-1) if position > rank else below
    return np.where(below == above, below, below + (position - rank) * (above - below))


def _narrowest(runs: Floats, probability: float) -> list[Floats]:
    """The ends of the narrowest interval that holds this share of (..., draws), which it sorts."""
    runs.sort(axis=-1)
    size = runs.shape[-1]
    span = min(round(probability * size), size - 1)
    first = np.argmin(runs[..., span:] - runs[..., : size - span], axis=-1, keepdims=True)
    return [np.take_along_axis(runs, at, axis=-1)[..., 0] for at in (first, first + span)]


def finite_or_none(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None


def finite_or_null(values: Floats) -> list[Any]:
    """An array as lists that JSON can hold."""
    cells: list[Any] = np.where(np.isfinite(values), values, np.array(None)).tolist()
    return cells
