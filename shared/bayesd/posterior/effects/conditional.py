"""Conditional effects, as brms makes them: predictions along some columns, with the others held fixed."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

from pydantic import Field

from bayesd.errors import InputError, LimitError
from bayesd.expr.parser import parse
from bayesd.expr.tree import Name, backticked, operands
from bayesd.model.response.response import Response
from bayesd.posterior.answer import SummarizedAnswer, check_result_size, heading
from bayesd.posterior.fit import Fit
from bayesd.posterior.predictions.covariates import (
    MAX_GRID_ROWS,
    Axes,
    Covariates,
    Grid,
    Value,
    Values,
    covariates_of,
)
from bayesd.posterior.predictions.nesting import possible_grid
from bayesd.posterior.predictions.predictions import tidy_rows
from bayesd.posterior.predictions.quantities import GroupChoice, Predicting, PredictionKind, quantity_of
from bayesd.records import Record
from bayesd.stats.estimates import Center, Estimate

MAX_EFFECTS = 200


class ConditionalEffectsRequest(Predicting):
    effects: tuple[str, ...] | None = Field(None, min_length=1, max_length=MAX_EFFECTS, examples=[["x:f"]])
    """Columns, alone or joined by `:`. The default is every main effect and two-way interaction."""
    at: dict[str, Values] = Field({})
    """Values by column. For a column of the effect they are its points, and for another its conditions."""
    points: int = Field(100, ge=2, le=10_000)
    """Along an effect's first column. A later number is taken at its mean and one SD to either side."""
    lines: int = Field(0, ge=0, le=10_000)
    """Give this many draws at each point. The nth draws of all points make one regression line."""
    kind: PredictionKind = "expected"
    dpar: str | None = None
    """A distributional parameter such as `sigma`, in place of the response."""
    groups: GroupChoice = False
    """The group terms to use, as for predictions. Name the group's level in `at` or in the effect."""
    center: Center = "median"


class _Point(Record):
    values: dict[str, Value]
    """Of the effect's columns, and of those in `at`."""
    response: str
    category: str | None


class EffectPoint(Estimate, _Point):
    draws: tuple[float | None, ...] | None = None


class ConditionalEffect(Record):
    effect: str
    columns: tuple[str, ...]
    held: dict[str, Value]
    """The other columns: a number at its mean, and a factor at its first level."""
    points: tuple[EffectPoint, ...]


class ConditionalEffects(SummarizedAnswer):
    kind: PredictionKind
    dpar: str | None
    seed: int
    effects: tuple[ConditionalEffect, ...]


def conditional_effects(fit: Fit, request: ConditionalEffectsRequest) -> ConditionalEffects:
    known = {*fit.table.columns, *fit.plan.spec.derived}
    asked = [_columns_of(text, known) for text in request.effects or ()]
    quantity = quantity_of(fit, request, request.kind, request.dpar)
    how, warnings = quantity.summarizing(request), []
    effects = asked or default_effects(covariates_of(fit, request.at), fit.plan.responses)
    if not effects:
        warnings.append("The model has no population-level predictors, so it has no effects to show.")
    if len(effects) > MAX_EFFECTS:
        warnings.append(f"These are the first {MAX_EFFECTS} of {len(effects):,} effects. Name any others.")
    covariates = {names: covariates_of(fit, [*names, *request.at]) for names in effects[:MAX_EFFECTS]}
    grids = {}
    for names, own in covariates.items():
        grids[names], about_nesting = possible_grid(own, _axes(own, names, request))
        warnings += about_nesting
    lines = min(request.lines, quantity.fit.size)
    check_grids(grids.values(), len(quantity.outcomes), lines)
    results = []
    for names, grid in grids.items():
        labels: list[dict[str, Any]] = [{"values": values} for values in grid.rows()]
        rows = tidy_rows(quantity, covariates[names].frame(grid, request), labels, how, lines)
        points = map(EffectPoint.model_validate, rows)
        effect = ":".join(map(backticked, names))
        results.append(
            ConditionalEffect(effect=effect, columns=names, held=dict(grid.held), points=tuple(points))
        )
    return ConditionalEffects(
        **heading(fit, how, dict.fromkeys([*warnings, *quantity.warnings])),
        **request.model_dump(include={"kind", "dpar", "seed"}),
        effects=tuple(results),
    )


def check_grids(grids: Iterable[Grid], outcomes: int, lines: int) -> None:
    size, hint = sum(grid.size for grid in grids), "Ask for fewer effects, points or lines."
    if size > MAX_GRID_ROWS:
        detail = f"The effects would have {size:,} points in all, and the limit is {MAX_GRID_ROWS:,}."
        raise LimitError("grid_too_large", detail, hint=hint)
    check_result_size(size * outcomes, hint, lines)


def default_effects(covariates: Covariates, responses: Sequence[Response]) -> list[tuple[str, ...]]:
    """Every column, then every pair that shares a term, with a number before a factor."""
    found: dict[frozenset[str], tuple[str, ...]] = {}
    terms = covariates.terms(responses)
    for size in (1, 2):
        for names in (names for term in terms for names in combinations(term, size)):
            found.setdefault(
                frozenset(names), tuple(sorted(names, key=lambda name: bool(covariates.levels(name))))
            )
    return list(found.values())


def _columns_of(effect: str, known: set[str]) -> tuple[str, ...]:
    if effect in known:
        return (effect,)
    if known.issuperset(parts := effect.split(":")):
        return tuple(dict.fromkeys(parts))
    names = []
    for node in operands(parse(effect, "effect"), ":"):
        if not isinstance(node, Name):
            hint = "Write x for log(x) or s(x), and x:f for x * f."
            raise InputError("bad_effect", "An effect is columns joined by ':'.", hint=hint, place=node.place)
        names.append(node.name)
    return tuple(dict.fromkeys(names))


def _axes(covariates: Covariates, names: Sequence[str], request: ConditionalEffectsRequest) -> Axes:
    covariates.check(names)
    usual = {name: covariates.span(name, request.points if name == names[0] else None) for name in names}
    return usual | covariates.axes(request.at)
