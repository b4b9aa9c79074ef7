"""Each smooth term by itself, as brms's `conditional_smooths` gives it: a curve or a surface about zero."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from pydantic import Field

from bayesd.arrays import Floats
from bayesd.errors import InputError, quoted, suggest
from bayesd.expr.parser import parse
from bayesd.expr.tree import Name, deparse
from bayesd.model.predictors.predictors import Predictor
from bayesd.model.selection import new_rows
from bayesd.posterior.answer import SummarizedAnswer, heading
from bayesd.posterior.effects.conditional import MAX_EFFECTS, ConditionalEffect, EffectPoint, check_grids
from bayesd.posterior.fit import CELLS_AT_ONCE, Fit
from bayesd.posterior.predictions.covariates import Covariates, Grid, Values, covariates_of
from bayesd.posterior.predictions.predictions import estimates_with_draws
from bayesd.stats.estimates import Center, Summarizing
from bayesd.terms.smooth import Smooth

_CURVE_POINTS, _SURFACE_POINTS = 100, 30


class SmoothsRequest(Summarizing):
    smooths: tuple[str, ...] | None = Field(None, min_length=1, max_length=MAX_EFFECTS, examples=[["s(x)"]])
    """As in the formula, with or without their options. The default is all, of every formula."""
    at: dict[str, Values] = Field({})
    """Values by column, in place of the usual points."""
    surface: bool = True
    """Cross two variables in full. Otherwise the second is taken at its mean and one SD to either side."""
    points: int | None = Field(None, ge=2, le=10_000)
    """Along a curve, by default 100, or along each side of a surface, by default 30."""
    lines: int = Field(0, ge=0, le=10_000)
    """Give this many draws at each point. The nth draws of all points make one curve."""
    center: Center = "median"


class ConditionalSmooth(ConditionalEffect):
    """Its `effect` is the term, and its points are on the scale of the linear predictor."""

    dpar: str | None
    """The distributional or non-linear parameter whose formula has the term, unless that is the mean."""
    surface: bool
    """Whether the first two columns are crossed in full."""


class ConditionalSmooths(SummarizedAnswer):
    effects: tuple[ConditionalSmooth, ...]


@dataclass(frozen=True, eq=False)
class _Term:
    predictor: Predictor
    smooth: Smooth

    @property
    def spellings(self) -> tuple[str, str]:
        """As it is written, and without its options."""
        variables = ", ".join(variable.text for variable in self.smooth.variables)
        return self.smooth.label, f"{self.smooth.label.partition('(')[0]}({variables})"

    def draws(self, fit: Fit, columns: Floats) -> Iterator[Floats]:
        """(draws, some rows), at columns (rows, free and then penalised)."""
        name = self.predictor.qualified
        blocks = {term.group: own[0] for term, own in zip(fit.plan.groups, fit.effects, strict=True)}
        coefficients = np.vstack(
            [fit.values[f"bs_{name(each.name)}"] for each in self.smooth.column_names]
            + [blocks[name(each)] for each in self.smooth.blocks_by_name]
        )
        step = max(1, CELLS_AT_ONCE // fit.size)
        for start in range(0, len(columns), step):
            yield (columns[start : start + step] @ coefficients).T


def conditional_smooths(fit: Fit, request: SmoothsRequest) -> ConditionalSmooths:
    terms = _chosen(fit, request.smooths)
    covariates = smooth_covariates(fit)
    used = list(dict.fromkeys(name for each in terms for name in covariates.behind(each.smooth.arguments)))
    if idle := [name for name in request.at if name not in used]:
        detail = f"These smooths do not depend on {quoted(idle)}."
        raise InputError("unknown_column", detail, hint=suggest(idle[0], used))
    grids, lines = [_grid(covariates, each.smooth, request) for each in terms], min(request.lines, fit.size)
    check_grids(grids, 1, lines)
    results = []
    for term, grid in zip(terms, grids, strict=True):
        free, blocks = term.smooth.columns(new_rows(covariates.plan, grid.table))
        drawn = term.draws(fit, np.hstack([free, *blocks]))
        found = (estimate for draws in drawn for estimate in estimates_with_draws(draws, request, lines))
        response = fit.response(term.predictor.resp or None).name
        results.append(
            ConditionalSmooth(
                effect=term.smooth.label,
                columns=tuple(grid.axes),
                held={},
                points=tuple(
                    EffectPoint(values=values, response=response, category=None, **estimate)
                    for values, estimate in zip(grid.rows(), found, strict=True)
                ),
                dpar=term.predictor.dpar or term.predictor.nlpar or None,
                surface=_is_surface(covariates, term.smooth, request),
            )
        )
    return ConditionalSmooths(**heading(fit, request), effects=tuple(results))


def smooth_covariates(fit: Fit) -> Covariates:
    """A smooth of a derived column runs along that column, and not along those that it is made from."""
    nodes = (parse(variable.text) for each in _terms(fit) for variable in each.smooth.arguments)
    return covariates_of(fit, [node.name for node in nodes if isinstance(node, Name)])


def _terms(fit: Fit) -> list[_Term]:
    return [_Term(predictor, smooth) for predictor in fit.plan.predictors for smooth in predictor.smooths]


def _chosen(fit: Fit, texts: Sequence[str] | None) -> list[_Term]:
    if not (terms := _terms(fit)):
        hint = "For other terms, bs() and ns() among them, ask for conditional effects."
        raise InputError("no_smooths", "The model has no term s() or t2().", hint=hint)
    asked = [deparse(parse(text, "smooth")) for text in texts or ()]
    for text in asked:
        if not any(text in each.spellings for each in terms):
            hint = f"It has {quoted(list(dict.fromkeys(each.smooth.label for each in terms)))}."
            raise InputError("unknown_smooth", f"The model has no smooth '{text}'.", hint=hint)
    return (
        list(dict.fromkeys(each for text, each in product(asked, terms) if text in each.spellings)) or terms
    )


def _is_surface(covariates: Covariates, smooth: Smooth, request: SmoothsRequest) -> bool:
    sides = covariates.behind(smooth.variables)[:2]
    return (
        request.surface and sum(not covariates.levels(name) and name not in request.at for name in sides) == 2
    )


def _grid(covariates: Covariates, smooth: Smooth, request: SmoothsRequest) -> Grid:
    names, surface = covariates.behind(smooth.arguments), _is_surface(covariates, smooth, request)
    given = covariates.axes({name: values for name, values in request.at.items() if name in names})
    points = request.points or (_SURFACE_POINTS if surface else _CURVE_POINTS)
    swept = names[: 1 + surface]
    return Grid(
        {name: covariates.span(name, points if name in swept else None) for name in names} | given, {}
    )
