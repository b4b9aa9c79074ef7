"""Conditional effects: ribbons or draws of the regression line, over the data."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import Field

from bayesd.errors import InputError, listed
from bayesd.expr.tree import backticked
from bayesd.plots.chart import (
    Chart,
    cut_note,
    grid,
    panel,
    panel_size,
    summarized,
)
from bayesd.plots.curves import (
    Panel,
    curve_layers,
    first_panels,
    lines_to_draw,
    panels_of,
    value_label,
)
from bayesd.plots.observations import Observations, observations
from bayesd.posterior.effects.conditional import (
    ConditionalEffects,
    ConditionalEffectsRequest,
    conditional_effects,
    default_effects,
)
from bayesd.posterior.fit import Fit
from bayesd.posterior.predictions.covariates import Covariates, covariates_of
from bayesd.posterior.prior_draws import Source, prior_fit

_USUAL_EFFECTS = 9
_DATA_POINTS = 3000  # in the whole plot
_PRIOR_DRAWS = 2000


class EffectsPlot(ConditionalEffectsRequest):
    """Predictions along some columns, with the others held fixed."""

    plot: Literal["conditional_effects"]
    points: int = Field(50, ge=2, le=500)
    """Along an effect's first column."""
    lines: int = Field(0, ge=0, le=500)
    """Draw this many draws of each regression line (spaghetti), in place of the ribbon."""
    source: Source = "posterior"
    """`prior` shows what the priors alone imply. They must be proper."""
    data: bool = True
    """Show the data too, where it is on the scale of the effect."""


def effects_plot(fit: Fit, request: EffectsPlot) -> Chart:
    request, cut = _with_effects(fit, request)
    drawn = prior_fit(fit, _PRIOR_DRAWS, request.seed) if request.source == "prior" else fit
    answer = conditional_effects(drawn, request)
    covariates = {each.effect: covariates_of(fit, [*each.columns, *request.at]) for each in answer.effects}
    every = [each for effect in answer.effects for each in panels_of(fit, covariates[effect.effect], effect)]
    active = [each for each in every if not _is_idle(fit, covariates[each.effect.effect], each)]
    found, left_out = first_panels(active or every)
    on_scale = request.data and not request.dpar and request.kind != "linear"
    data = [_data_of(fit, covariates[each.effect.effect], each) if on_scale else None for each in found]
    lines = lines_to_draw(found)
    columns, width, height = panel_size(len(found))
    one_scale, panels = len({each.response.name for each in found}) == 1, []
    for position, (each, rows) in enumerate(zip(found, data, strict=True)):
        title = None if one_scale and position % columns else _quantity_title(each, answer)
        layers = curve_layers(each, rows, title, lines, _DATA_POINTS // len(found))
        panels.append(panel(layers, width, height, each.title))
    view = grid(panels, columns, ["y"] * one_scale)
    legends = {each.colored_by or each.response.categories for each in found} - {()}
    view["resolve"]["scale"]["color"] = "shared" if len(legends) == 1 else "independent"
    notes = [*_notes(fit, request, answer, lines), *_data_notes([each for each in data if each])]
    heading = "Conditional effects" + " under the priors" * (request.source == "prior")
    return Chart(heading, " ".join(notes) + (left_out or cut), view, answer.warnings)


def _with_effects(fit: Fit, request: EffectsPlot) -> tuple[EffectsPlot, str]:
    """No more of the default effects than a plot has room for."""
    if request.effects:
        return request, ""
    responses = [fit.response(request.response)] if request.response else fit.plan.responses
    if not (effects := default_effects(covariates_of(fit, list(request.at)), responses)):
        raise InputError("no_effects", "The model has no population-level predictors to plot effects of.")
    texts = tuple(":".join(map(backticked, names)) for names in effects[:_USUAL_EFFECTS])
    cut = cut_note(len(texts), len(effects), "effects")
    return request.model_copy(update={"effects": texts}), cut


def _is_idle(fit: Fit, covariates: Covariates, shown: Panel) -> bool:
    """Whether the effect's columns belong to other responses, so that this one's line is flat."""
    own = {name for term in covariates.terms([shown.response]) for name in term}
    own.update(name for term in fit.plan.group_terms for name in covariates.behind(term.variables))
    return all(name in covariates.fixed and name not in own for name in shown.effect.columns)


def _data_of(fit: Fit, covariates: Covariates, shown: Panel) -> Observations | None:
    observed = fit.observed(shown.response)
    return observations(covariates, shown.response, observed, shown.axes, shown.effect.held)


def _quantity_title(shown: Panel, answer: ConditionalEffects) -> str:
    response = shown.response
    if answer.kind == "linear":
        return f"Linear predictor of {answer.dpar or response.name}"
    if answer.dpar:
        return answer.dpar
    if response.categories:
        return "Share" if response.family == "dirichlet" else "Probability"
    if response.outcomes:
        return f"P({response.name} = {response.outcomes[1]})"
    per_trial = "trials" in response.additions and all(
        each.estimate is None or each.estimate <= 1 for each in shown.effect.points
    )
    return response.name + " per trial" * per_trial


def _notes(fit: Fit, request: EffectsPlot, answer: ConditionalEffects, lines: int) -> Iterator[str]:
    what = {"expected": "Expected values", "predictive": "New responses", "linear": "Link scale"}[answer.kind]
    what += ", with group effects at zero" * (bool(fit.plan.group_terms) and not request.groups)
    yield f"{what}: {summarized(answer)}."
    if lines:
        yield f"Along a number, {lines} draws of the line stand for the interval."
    fixed = {
        name: values[0] if isinstance(values, tuple) else values
        for name, values in request.at.items()
        if not isinstance(values, tuple) or len(values) == 1
    }
    if held := {name: value for each in answer.effects for name, value in each.held.items()} | fixed:
        settings = [f"{name} = {value_label(value)}" for name, value in held.items()]
        yield f"Where not shown, {listed(settings)}."


def _data_notes(data: Sequence[Observations]) -> Iterator[str]:
    if shares := [each.as_held.all() for each in data if each.as_shares]:
        yield f"Diamonds are raw shares of the data{'' if all(shares) else ', in the rows at those levels'}."
    if any(not each.as_held.all() for each in data if not each.as_shares):
        yield "Faint points are at other levels."
    if any(each.observed.censoring is not None for each in data):
        yield "Triangles are censored."
