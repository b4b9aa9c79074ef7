"""Applies a plan to rows: those of the fit, or new ones."""

from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.cost import expect_numbers
from bayesd.data.table import Numeric, Table
from bayesd.design.matrix import check_size, model_matrix, offset_of
from bayesd.design.rows import ModelRows
from bayesd.expr.parser import parse
from bayesd.model.autocorrelation.latent import latent_rows
from bayesd.model.autocorrelation.learning import with_series
from bayesd.model.formulas import read_formulas, read_left_sides
from bayesd.model.frame import Frame, GroupRows
from bayesd.model.latent.rows import LatentModel, with_fitted_latents, with_new_latents
from bayesd.model.plan import Plan
from bayesd.model.predictors.group_rows import Effect, chosen_effects, group_rows, new_level_error
from bayesd.model.predictors.predictors import GroupTerm, Predictor
from bayesd.model.response.encoding import observe_rows
from bayesd.model.response.response import Observed
from bayesd.model.selection import new_rows, select_rows
from bayesd.terms.nonlinear import Nonlinear


def used_rows(plan: Plan, table: Table) -> Ints:
    """The positions of the rows of the fit in its table, from 0."""
    if plan.rows.used == table.rows:
        return np.arange(table.rows)
    return select_rows(plan.spec, read_formulas(plan.spec, list(table.columns)), table)[0].row_numbers - 1


def frame_for(
    plan: Plan,
    table: Table,
    *,
    response: bool = False,
    groups: bool | str | Sequence[str] = True,
    new_levels: bool = False,
    series: bool = False,
    fitted: bool = False,
    subsets: bool = True,
) -> Frame:
    """The frame of every row of `table`, which has the data's own columns. No filter applies.

    `groups` chooses the group terms: all, none, those of a formula such as `(1 | g)`, or those of the groups
    that it names. With `new_levels`, a group's label may be unknown or missing, and its column absent.
    Autocorrelation counts only with `response` or `series`: the rows of a grid are each by itself.
    `fitted` says that the rows are those of the fit, whose latent values were sampled.
    Without `subsets`, every row has every response.
    """
    if new_levels:
        inputs = {name for term in plan.groups for factor in term.factors for name in factor.inputs}
        absent = Numeric(np.full(table.rows, np.nan))
        table = table.with_columns(dict.fromkeys(inputs - table.columns.keys(), absent))
    rows, lefts = new_rows(plan, table), read_left_sides(plan.spec)
    rows.subsets = rows.subsets if subsets else {}
    observed = tuple(
        observe_rows(learned, left, rows, with_y=response)
        for learned, left in zip(plan.responses, lefts, strict=True)
    )
    if response or series:
        observed = tuple(with_series(*pair, rows) for pair in zip(plan.responses, observed, strict=True))
    predictors = [each for each in plan.predictors if each.kind != "latent"]
    terms = [term for term in plan.groups if not term.latent]
    frame = build_frame(
        predictors,
        terms,
        plan.nonlinear,
        observed,
        rows,
        chosen_effects(plan.group_terms, groups),
        series=response or series,
    )
    model = LatentModel(plan.latents, plan.predictors, plan.groups[len(terms) :], plan.responses, lefts)
    frame = (
        with_fitted_latents(model, frame, rows)
        if fitted
        else with_new_latents(model, frame, rows, table.columns)
    )
    for term, found in zip(plan.groups, frame.groups, strict=True):
        if found.new_levels and not new_levels:
            raise new_level_error(term, found)
    return frame


def build_frame(
    predictors: Sequence[Predictor],
    groups: Sequence[GroupTerm],
    nonlinear: Sequence[Nonlinear],
    observed: tuple[Observed, ...],
    rows: ModelRows,
    effects: Collection[Effect] | None = None,
    *,
    series: bool = True,
) -> Frame:
    """Has the group effects that are among `effects`, or all."""
    # The categories of a response share one matrix.
    keys = [(each.design, each.special, each.centers, each.resp * bool(rows.subsets)) for each in predictors]
    distinct = dict(zip(keys, predictors, strict=True))
    widths = [len(each.columns) for each in distinct.values()]
    widths += [len(term.columns) * (len(term.factors) if term.membership else 1) for term in groups]
    check_size(rows.size, sum(widths))
    expect_numbers(rows.size * sum(widths))
    built = {key: _columns(predictor, rows.filled([predictor.resp])) for key, predictor in distinct.items()}
    processes = (
        own
        for each in predictors
        for term in each.special
        for own in term.process_rows(rows.filled([each.resp]))
    )
    blocks = chain(
        (GroupRows(np.zeros(rows.size, dtype=np.int64), block) for key in keys for block in built[key][1]),
        (GroupRows(each.level, each.values, points=each.points) for each in processes),
        (latent_rows(term.series, rows, series=series) for term in groups if term.series),
    )
    covariates: dict[str, list[str]] = {}  # with the responses that need each
    for each in nonlinear:
        for variable in each.covariates.values():
            covariates.setdefault(variable.text, []).append(each.resp)
    return Frame(
        size=rows.size,
        matrices={each.dpar_name: built[key][0] for each, key in zip(predictors, keys, strict=True)},
        offsets={
            each.dpar_name: offset_of(each.design, rows.filled([each.resp]))
            for each in predictors
            if each.design.offsets
        },
        groups=tuple(next(blocks) if term.smooth else group_rows(term, rows, effects) for term in groups),
        observed=observed,
        covariates={text: rows.filled(resps).numbers(parse(text)) for text, resps in covariates.items()},
    )


def _columns(predictor: Predictor, rows: ModelRows) -> tuple[Floats, list[Floats]]:
    """A predictor's centred matrix, and its penalised blocks."""
    special = [term.columns(rows) for term in predictor.special_by_column]
    matrix = model_matrix(predictor.design, rows)
    matrix = np.concatenate([matrix.T, *(own.T for own, _ in special)]).T if special else matrix
    matrix -= predictor.centers
    return matrix, [block for _, blocks in special for block in blocks]
