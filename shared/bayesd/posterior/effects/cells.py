"""The rows of marginal means and of averages, and the hypotheses between them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from pydantic import Field

from bayesd.arrays import Floats
from bayesd.data.labels import label_of
from bayesd.errors import LimitError
from bayesd.posterior.answer import check_result_size
from bayesd.posterior.effects.integration import Integrating
from bayesd.posterior.hypotheses import MAX_HYPOTHESES, HypothesesRequest, Hypothesis, between_rows
from bayesd.posterior.predictions.covariates import Value
from bayesd.posterior.predictions.predictions import estimates_with_draws
from bayesd.posterior.predictions.quantities import Outcome, Predictand
from bayesd.records import Record
from bayesd.stats.estimates import Center, Estimate, finite_or_null

MAX_DRAWS_OF_MEANS = 25_000_000


class CellsRequest(Integrating):
    dpar: str | None = None
    """A distributional parameter such as `sigma`, in place of the response."""
    hypotheses: tuple[str, ...] = Field((), max_length=MAX_HYPOTHESES, examples=[["b2 > b1"]])
    """About the means or averages: `b1` is the first row, `b2` the second, and so on."""
    alpha: float = Field(0.05, ge=1e-9, lt=0.5)
    """Of the hypotheses. Their intervals hold 1 − alpha, and for one-sided tests 1 − 2 alpha."""
    include_draws: bool = False
    """Give each result's draws beside its summary."""
    center: Center = "median"


class _Cell(Record):
    label: str
    values: dict[str, Value | None]
    """Of the columns that set the rows apart."""
    response: str
    category: str | None


class MarginalEstimate(Estimate, _Cell):
    prob_positive: float | None
    """The probability that it is above 0, or for a ratio above 1."""
    draws: tuple[float | None, ...] | None = None


def cell_rows(
    draws: Floats,
    labels: Sequence[Mapping[str, Any]],
    outcomes: Sequence[Outcome],
    request: CellsRequest,
    null: float,
) -> Iterator[dict[str, Any]]:
    """The fields of a `MarginalEstimate` for each cell and outcome of (draws, cells, outcomes)."""
    shares = np.where(np.isnan(draws).any(axis=0), np.nan, (draws > null).mean(axis=0))
    found = estimates_with_draws(draws, request, len(draws) * request.include_draws)
    parts = zip(product(labels, outcomes), found, finite_or_null(shares.ravel()), strict=True)
    for (label, outcome), estimate, share in parts:
        yield {**label, **outcome._asdict(), **estimate, "prob_positive": share}


def cell_hypotheses(draws: Floats, request: CellsRequest) -> tuple[Hypothesis, ...]:
    if not request.hypotheses:
        return ()
    asked = HypothesesRequest(**request.model_dump(include={"hypotheses", "alpha", "center", "interval"}))
    return between_rows(draws.reshape(len(draws), -1), asked)


def cell_label(values: Mapping[str, Value | None]) -> str:
    return ", ".join(f"{name} = {'NA' if each is None else label_of(each)}" for name, each in values.items())


def check_cell_count(cells: int, quantity: Predictand, request: CellsRequest) -> None:
    means, draws = cells * len(quantity.outcomes), quantity.fit.size
    if means * draws > MAX_DRAWS_OF_MEANS:
        raise LimitError(
            "result_too_large",
            f"{means:,} means of {draws:,} draws each are over {MAX_DRAWS_OF_MEANS:,} in all.",
            hint="Ask for fewer means, or set `draws`.",
        )
    check_result_size(means, "Ask for fewer means, or set `draws`.", draws * request.include_draws)
