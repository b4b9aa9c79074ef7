"""Whole data sets simulated from a fit or from its priors, with the parameters that made each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from bayesd.arrays import Floats, Ints
from bayesd.data.description import cells_of
from bayesd.data.study_design import StudyDesign
from bayesd.data.table import Column, Factor, Numeric, Table
from bayesd.errors import InputError, quoted
from bayesd.expr.tree import Name
from bayesd.model.formulas import read_left_sides
from bayesd.model.frame import Frame
from bayesd.model.model_matrices import frame_for
from bayesd.model.response.formula import LeftFormula, column_name
from bayesd.model.response.response import Response
from bayesd.posterior.answer import Answer, caveats, check_result_size
from bayesd.posterior.checks.latent_simulation import in_turn, measurements
from bayesd.posterior.checks.replicates import MAX_REPLICATES
from bayesd.posterior.fit import Block, Fit
from bayesd.posterior.frequencies import are_counts, repeated
from bayesd.posterior.new_levels import NewLevels
from bayesd.posterior.predictions.covariates import Value, covariates_of
from bayesd.posterior.predictions.predictions import ChosenRows
from bayesd.posterior.prior_draws import Source, prior_fit
from bayesd.posterior.truth import by_full_name, from_posterior, from_priors
from bayesd.records import Record
from bayesd.sampling.settings import MAX_SEED
from bayesd.stats.estimates import finite_or_null

SIMULATION_COLUMN = ".simulation"


class SimulationRequest(ChosenRows):
    """Without `rows`, `dataset` or `design`, the rows are those of the fit. Levels of a group may be new."""

    design: StudyDesign | None = None
    """Rows from numbers of subjects and items, and factors. All its groups' levels are new."""
    source: Source = "posterior"
    truth: dict[str, float] = Field({})
    """Values of parameters, under the summary's names, in place of their draws."""
    count: int = Field(1, ge=1, le=MAX_REPLICATES)
    """The number of data sets. Each comes from one draw of the parameters."""
    group_effects: Literal["fitted", "new"] = "fitted"
    """`new` draws every level's effects afresh, as for a new study."""
    seed: int = Field(0, ge=0, le=MAX_SEED)

    @model_validator(mode="after")
    def _one_design(self) -> Self:
        if self.design and (self.rows or self.dataset is not None):
            raise ValueError("give only one of rows, dataset and design")
        return self


class SimulatedValue(Record):
    simulation: int
    """From 1."""
    row: int
    """Counted from 1: in the data for the rows of the fit, and otherwise among the rows given.

    A row whose weight is a count comes that many times.
    """
    values: dict[str, Value | None] = Field({})
    """The row's columns that the model reads."""
    response: str
    value: Value | None
    """Null if it is too large for a number, as wide priors can make it."""


class TrueParameter(Record):
    simulation: int
    name: str
    value: float | None


class Simulations(Answer):
    source: Source
    seed: int
    results: tuple[SimulatedValue, ...]
    parameters: tuple[TrueParameter, ...]


@dataclass(frozen=True, eq=False)
class _Simulated:
    truth: Fit
    table: Table
    numbers: Ints  # of its rows
    responses: dict[str, Column]  # one data set after another
    warnings: list[str]


def simulations(fit: Fit, request: SimulationRequest, dataset: Table | None) -> Simulations:
    made = _simulate(fit, request, dataset)
    names = [row.name for row in fit.plan.parameters.reported]
    check_result_size(len(names) * request.count, "Ask for fewer data sets.")
    cells = {name: cells_of(column) for name, column in made.responses.items()}
    size, numbers = len(made.numbers), made.numbers.tolist()
    read = {each.name for each in fit.plan.inputs} - covariates_of(fit).outcomes
    design = {name: cells_of(made.table.columns[name]) for name in made.table.columns if name in read}
    check_result_size(size * request.count, "Ask for fewer data sets.", len(design))
    rows = [{name: column[row] for name, column in design.items()} for row in range(size)]
    results = [
        {"simulation": at // size + 1, "row": numbers[at % size], "values": rows[at % size]}
        | {"response": name, "value": values[at]}
        for at in range(request.count * size)
        for name, values in cells.items()
    ]
    truth = finite_or_null(np.transpose([made.truth.values[name] for name in names]))
    parameters = [
        {"simulation": number, "name": name, "value": value}
        for number, values in enumerate(truth, 1)
        for name, value in zip(names, values, strict=True)
    ]
    about = caveats(fit, made.warnings)
    asked = request.model_dump(include={"source", "seed"})
    return Simulations.model_validate(about | asked | {"results": results, "parameters": parameters})


def simulated_columns(fit: Fit, request: SimulationRequest, dataset: Table | None) -> dict[str, Column]:
    """The rows, once for each data set, with simulated responses in place of the real ones."""
    made, covariates = _simulate(fit, request, dataset), covariates_of(fit)
    given = {*covariates.predictors, *covariates.additions} - {each.variable for each in fit.plan.latents}
    if both := sorted(given & made.responses.keys()):
        raise InputError(
            "unsupported",
            f"Responses are simulated given the real {quoted(both)}, so a file cannot hold simulated ones.",
            hint="Give trials() a column of its own, and write a mediator as m | mi() ~ ... and mi(m).",
        )
    check_result_size(
        made.table.rows * request.count, "Ask for fewer data sets.", len(made.table.columns) // 10
    )
    copied = made.table.take(np.tile(np.arange(made.table.rows), request.count))
    numbers = Numeric(np.repeat(np.arange(1.0, request.count + 1), made.table.rows))
    # Beside a simulated `log(y)`, the real `y` would be fitted by mistake.
    real = covariates.outcomes | {SIMULATION_COLUMN}
    kept = {name: copied.columns[name] for name in copied.columns if name not in real}
    return {SIMULATION_COLUMN: numbers} | kept | made.responses


def _simulate(fit: Fit, request: SimulationRequest, dataset: Table | None) -> _Simulated:
    given = request.design.table() if request.design else request.given(dataset)
    if request.design and given:  # elsewhere, a group without its column stands for one new level
        for name in (
            name for term in fit.plan.group_terms for each in term.variables for name in each.inputs
        ):
            given.column(name)
    table, numbers = (given, np.arange(1, given.rows + 1)) if given else (fit.table, fit.rows + 1)
    frame = frame_for(fit.plan, given, new_levels=True, series=True) if given else fit.frame
    column, counts = _count_column(fit, table)
    check_result_size(int(counts.sum()) * request.count * len(fit.plan.responses), "Ask for fewer data sets.")
    additions = {name for each in fit.plan.responses for name in each.additions}
    warnings = ["The simulated responses are not censored."] * ("cens" in additions)
    if column:
        rows = np.repeat(np.arange(table.rows), counts)
        table = table.take(rows).with_columns({column: Numeric(np.ones(len(rows)))})
        frame, numbers = repeated(frame, rows), numbers[rows]
    elif "weights" in additions:
        warnings.append("Each row is simulated once, since its weight is not a column of counts.")
    rng = np.random.default_rng([request.seed, 1])
    truth = _truth(fit, request, rng)
    return _Simulated(truth, table, numbers, simulated_responses(truth, frame, request.seed, rng), warnings)


def simulated_responses(truth: Fit, frame: Frame, seed: int, rng: np.random.Generator) -> dict[str, Column]:
    """A data set for each draw, one after another. `seed` is for the effects of new levels."""
    lefts = read_left_sides(truth.plan.spec)
    blocks = truth.blocks(frame.without_responses(), levels := NewLevels("gaussian", seed), whole_series=True)
    parts = [list(_simulated_in(*in_turn(truth, block, levels, rng), lefts, rng)) for block in blocks]
    measured: dict[str, Column] = {
        name: Numeric(x.ravel()) for name, x in measurements(truth, frame, seed, rng)
    }
    return measured | {
        own[0][0]: _as_column(np.hstack([values for _, values, _ in own]).ravel(), own[0][2])
        for own in zip(*parts, strict=True)
    }


def _simulated_in(
    block: Block, simulated: Sequence[Floats], lefts: Sequence[LeftFormula], rng: np.random.Generator
) -> Iterator[tuple[str, Floats, Response | None]]:
    """Each column's name, its values as (draws, rows), and the response if the column is all of one."""
    for response, left, own, y in zip(
        block.plan.responses, lefts, block.frame.observed, simulated, strict=True
    ):
        outside = 0 if own.in_subset is None else np.where(own.in_subset == 1, 0, np.nan)
        if columns := left.columns:
            yield from (
                (column_name(node), y[:, :, response.categories.index(label)] + outside, None)
                for label, node in columns.items()
            )
            continue
        yield response.name, y + outside, response
        if decision := left.decision:
            yield (
                column_name(decision),
                block.likelihood(response).simulate_decisions(block.dpars, y, rng) + outside,
                None,
            )


def _count_column(fit: Fit, table: Table) -> tuple[str | None, Ints]:
    """The column, if any, that does nothing but count each row's observations; and the counts."""
    plan, covariates = fit.plan, covariates_of(fit)
    if plan.autocorrelations:
        return None, np.ones(table.rows, dtype=np.int64)
    nodes = [
        left.additions["weights"][1]["x"] if "weights" in left.additions else None
        for left in read_left_sides(plan.spec)
    ]
    name, *others = {node.name if isinstance(node, Name) else None for node in nodes}
    taken = {*plan.spec.derived, *covariates.predictors, *covariates.additions, *covariates.outcomes}
    if name and not others and name not in taken and all(each.weight_scale == 1 for each in plan.responses):
        column = table.columns.get(name)
        if (
            isinstance(column, Numeric)
            and are_counts(column.values)
            and column.values.min() >= 0 < column.values.max()
        ):
            return name, column.values.astype(np.int64)
    return None, np.ones(table.rows, dtype=np.int64)


def _truth(fit: Fit, request: SimulationRequest, rng: np.random.Generator) -> Fit:
    plan, seed, given = fit.plan, request.seed, by_full_name(fit.plan, request.truth)
    if request.source == "prior" and not plan.prior_only:
        if given:
            return fit.with_draws(from_priors(plan, given, request.count, seed))
        return prior_fit(fit, request.count, seed)
    chain = fit.taking(rng.choice(fit.size, request.count, replace=request.count > fit.size)).draws
    new_effects = request.group_effects == "new" or request.design is not None
    return fit.with_draws(from_posterior(plan, chain, given, seed, new_effects=new_effects))


def _as_column(y: Floats, response: Response | None) -> Column:
    if response and (labels := response.categories or response.outcomes):
        codes = np.nan_to_num(y, nan=-1).astype(np.int64)
        return Factor(codes, labels, ordered=response.definition.outcome == "ordinal")
    return Numeric(np.where(np.isfinite(y), y, np.nan))
