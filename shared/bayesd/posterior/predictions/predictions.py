"""Predictions for the rows of the fit, for new rows, or for a grid."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, compress, product
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from bayesd.arrays import Floats
from bayesd.data.table import Table, table_from, table_from_rows
from bayesd.model.frame import Frame
from bayesd.model.latent.density import without_errors
from bayesd.model.model_matrices import frame_for
from bayesd.posterior.answer import SummarizedAnswer, check_result_size, heading
from bayesd.posterior.fit import Block, Fit
from bayesd.posterior.predictions.covariates import MAX_GRID_ROWS, Value, Values, covariates_of
from bayesd.posterior.predictions.forecasts import as_series
from bayesd.posterior.predictions.nesting import possible_grid
from bayesd.posterior.predictions.quantities import Predictand, Predicting, PredictionKind, quantity_of
from bayesd.records import Record
from bayesd.stats.estimates import Estimate, Summarizing, estimates, finite_or_null


class ChosenRows(Record):
    rows: tuple[dict[str, Value | None], ...] | None = Field(None, min_length=1, max_length=MAX_GRID_ROWS)
    dataset: str | None = None
    """The id or name of a data set. All its rows are used: the model's filter does not apply."""
    version: int | None = Field(None, ge=1, le=2**31 - 1)
    """Of `dataset`. The default is the latest."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if sum(getattr(self, name, None) is not None for name in ("rows", "dataset", "grid")) > 1:
            raise ValueError("give only one of rows, dataset and grid")
        if self.version and not self.dataset:
            raise ValueError("version needs a dataset")
        return self

    def given(self, dataset: Table | None) -> Table | None:
        """`dataset` is the table that the request names, if it names one."""
        return dataset or (table_from_rows(self.rows) if self.rows else None)


class RowsRequest(ChosenRows, Predicting):
    """With neither `rows` nor `dataset`, the rows are those of the fit."""

    include_draws: bool = False
    """Give each result's draws beside its summary."""


class PredictionRequest(RowsRequest):
    kind: PredictionKind = "expected"
    """The mean of the response, a new response, or the linear predictor."""
    dpar: str | None = None
    """A distributional parameter such as `sigma`, in place of the response."""
    grid: dict[str, Values] | None = None
    """Values by column, to be crossed. Other numbers stay at their mean, and factors at their first level."""


class _Predicted(Record):
    row: int
    """Counted from 1: in the data for the rows of the fit, and otherwise among the rows given."""
    values: dict[str, Value] | None = None
    """The row's place in a grid."""
    response: str
    category: str | None
    """Of an ordinal or categorical response, whose predictions are probabilities by category."""


class Prediction(Estimate, _Predicted):
    draws: tuple[float | None, ...] | None = None


class Predictions(SummarizedAnswer):
    kind: PredictionKind
    dpar: str | None
    seed: int
    held: dict[str, Value] | None
    """The values of the columns that a grid does not vary."""
    predictions: tuple[Prediction, ...]


def predictions(fit: Fit, request: PredictionRequest, dataset: Table | None = None) -> Predictions:
    quantity = quantity_of(fit, request, request.kind, request.dpar)
    how, held, warnings = quantity.summarizing(request), None, list[str]()
    if request.grid is None:
        frame, numbers = rows_asked(quantity, request, dataset)
        labels: list[dict[str, Any]] = [{"row": number} for number in numbers]
    else:
        covariates = covariates_of(fit, request.grid)
        grid, warnings = possible_grid(covariates, covariates.axes(request.grid))
        frame, held = covariates.frame(grid, request), dict(grid.held)
        labels = [{"row": number, "values": values} for number, values in enumerate(grid.rows(), 1)]
    kept = quantity.fit.size * request.include_draws
    found = tuple(map(Prediction.model_validate, tidy_rows(quantity, frame, labels, how, kept)))
    return Predictions(
        **heading(fit, how, [*warnings, *quantity.warnings]),
        **request.model_dump(include={"kind", "dpar", "seed"}),
        held=held,
        predictions=found,
    )


def rows_asked(
    quantity: Predictand, request: RowsRequest, dataset: Table | None, *, response: bool = False
) -> tuple[Frame, list[int]]:
    """The frame of the rows that a request is about, and their numbers."""
    fit = quantity.fit
    table = request.given(dataset)
    if table is None:
        own = fit.frame if request.groups is True else fit.frame_with(request.groups)
        return own if response else without_errors(fit.plan, own), (fit.rows + 1).tolist()
    check_result_size(table.rows * len(quantity.outcomes), "Ask for fewer rows at once.")
    table = with_idle_additions(quantity, table)
    frame = frame_for(
        fit.plan,
        table,
        response=response,
        groups=request.groups,
        new_levels=bool(request.new_levels),
        series=bool(fit.plan.latent_autocorrelations),
    )
    frame = frame if response else as_series(quantity, without_errors(fit.plan, frame), table, request.groups)
    return frame, list(range(1, table.rows + 1))


def tidy_rows(
    quantity: Predictand,
    frame: Frame,
    labels: Sequence[dict[str, Any]],
    how: Summarizing,
    draws_kept: int = 0,
    draws_of: Callable[[Block], Floats] | None = None,
) -> Iterator[dict[str, Any]]:
    """The fields of a `Prediction` for each row and outcome. `draws_of` takes the place of `quantity.of`."""
    outcomes, draws = [each._asdict() for each in quantity.outcomes], draws_of or quantity.of
    check_result_size(len(labels) * len(outcomes), "Ask for fewer rows or fewer draws.", draws_kept)
    blocks = quantity.fit.map_blocks(
        lambda block: estimates_with_draws(draws(block), how, draws_kept),
        frame,
        quantity.new_levels,
        whole_series=bool(draws_kept),
    )
    rows = zip(product(labels, outcomes), chain.from_iterable(blocks), strict=True)
    for (label, outcome), estimate in compress(rows, quantity.in_subsets(frame).ravel()):
        yield label | outcome | estimate


def estimates_with_draws(draws: Floats, how: Summarizing, draws_kept: int) -> list[Any]:
    """The summary of each quantity of (draws, ...), with some of its draws, evenly spaced."""
    found: list[Any] = estimates(draws, how)
    if draws_kept:
        kept = draws[np.arange(draws_kept) * len(draws) // draws_kept].reshape(draws_kept, -1).T
        for estimate, cells in zip(found, finite_or_null(kept), strict=True):
            estimate["draws"] = cells
    return found


def with_idle_additions(quantity: Predictand, table: Table) -> Table:
    """Rows need no trials, bounds or standard errors that their prediction does not depend on."""
    if not any(response.additions for response in quantity.fit.plan.responses):
        return table
    covariates = covariates_of(quantity.fit)
    truncated = any("trunc" in each.additions for each in quantity.responses)
    idle = {
        name: [covariates.typical(name)] * table.rows
        for name, addition in covariates.additions.items()
        if name not in table.columns and name not in covariates.predictors
        if quantity.kind == "linear"
        or quantity.dpar
        or (quantity.kind == "expected" and addition == "se" and not truncated)
    }
    return table.with_columns(table_from(idle).columns)
