"""What a report holds, and in what order."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from pydantic import Field, model_validator

from bayesd.errors import InputError, in_series
from bayesd.model.plan import Plan
from bayesd.plots.catalog import PlotOfDraws, plot_of_draws
from bayesd.plots.chart import MOST_PANELS
from bayesd.plots.checks import CheckPlot
from bayesd.plots.effects import EffectsPlot
from bayesd.plots.groups import GroupEffectsPlot
from bayesd.plots.parameters import ParameterPlot
from bayesd.plots.smooths import SmoothsPlot
from bayesd.plots.validation import pareto_plot
from bayesd.posterior.comparison.loo import Loo
from bayesd.posterior.effects.averages import AveragesRequest
from bayesd.posterior.effects.marginal import MarginalMeansRequest
from bayesd.posterior.evidence.indices import IndicesRequest, default_parameters, indices
from bayesd.posterior.fit import Fit
from bayesd.posterior.hypotheses import MAX_HYPOTHESES
from bayesd.posterior.summary import Summary, summary
from bayesd.report.document import (
    Block,
    Equations,
    Heading,
    Listing,
    Paragraph,
    ReportFormat,
    ReportTable,
    write,
)
from bayesd.report.equations import equations
from bayesd.report.results import estimate_tables, paper_paragraph, prior_table
from bayesd.report.wording import counted, in_words
from bayesd.sampling.verdict import MAX_RHAT, MAX_SATURATED_SHARE, MIN_EBFMI, MIN_ESS
from bayesd.schemas.datasets import Dataset
from bayesd.schemas.fits import FitState
from bayesd.stats.estimates import Summarizing
from bayesd_common.tables import number_text

_MOST_GROUP_PLOTS = 3
_MOST_QUESTIONS = 20


class ReportRequest(Summarizing):
    format: ReportFormat = "html"
    plots: bool = True
    """Without them, the file is small and comes sooner."""
    hypotheses: tuple[str, ...] = Field((), max_length=MAX_HYPOTHESES)
    """To test, such as `x > 0`."""
    effects: tuple[str, ...] = Field((), max_length=MOST_PANELS)
    """The conditional effects to draw, such as `x:f`. The default is the model's terms."""

    @model_validator(mode="after")
    def _effects_are_drawn(self) -> Self:
        if self.effects and not self.plots:
            raise ValueError("effects are drawn, so they need plots")
        return self


class FullReportRequest(ReportRequest):
    averages: tuple[AveragesRequest, ...] = Field((), max_length=_MOST_QUESTIONS)
    """Each gets a table and a plot. Those that name a data set must name the same."""
    marginal_means: tuple[MarginalMeansRequest, ...] = Field((), max_length=_MOST_QUESTIONS)

    @property
    def datasets(self) -> set[tuple[str, int | None]]:
        return {(each.dataset, each.version) for each in self.averages if each.dataset}

    @model_validator(mode="after")
    def _one_dataset(self) -> Self:
        if len(self.datasets) > 1:
            raise ValueError("the averages of a report may name only one data set")
        return self


@dataclass(frozen=True)
class Provenance:
    job: FitState
    dataset: Dataset


def report(
    fit: Fit, request: ReportRequest, origin: Provenance, loo: Loo | None, asked: Sequence[Block] = ()
) -> str:
    """`loo` is pointwise, and None where the fit ignored the response. `asked` follows the estimates."""
    plan, how = fit.plan, Summarizing(**request.model_dump(include=set(Summarizing.model_fields)))
    found = summary(fit, how)
    testable = default_parameters(plan) and not plan.prior_only
    tested = indices(fit, IndicesRequest(bayes_factors=False)).results if testable else ()
    by_name = {row.name: row for row in tested}
    blocks = [
        Paragraph(_byline(origin), "aside"),
        *(Paragraph(warning, "warning") for warning in found.warnings),
        Heading("Model"),
        Listing("\n".join(found.formulas)),
        *_model(plan),
        Heading("Estimates"),
        *estimate_tables(plan, found, by_name),
        *(Paragraph(note.message, "aside") for note in found.notes),
        *(_result_plots(fit, how, request.effects) if request.plots else ()),
        *asked,
        Heading("Diagnostics"),
        *_diagnostics(found, loo),
        *(_diagnostic_plots(fit, loo) if request.plots else ()),
        Heading("For a paper"),
        Paragraph(paper_paragraph(plan, found, by_name, origin.job.versions), "quote"),
        Heading("To reproduce it"),
        *_reproduction(origin, fit.sample.engine),
    ]
    return write(origin.job.name or plan.spec.formula, blocks, request.format)


def _byline(origin: Provenance) -> str:
    data, ended = origin.dataset, origin.job.finished_at or origin.job.created_at
    return f"Fitted to {data.label}, version {data.version}, on {ended:%Y-%m-%d}."


def _model(plan: Plan) -> Iterator[Block]:
    yield from map(Paragraph, [_rows_sentences(plan), *in_words(plan)])
    yield Equations(equations(plan))
    symbols = [
        "i is a row of the data",
        "b a coefficient",
        *["r a level's deviation"] * bool(plan.group_terms),
    ]
    symbols += ["τ a threshold"] * any(each.thresholds for each in plan.responses)
    yield Paragraph(f"Here {in_series(symbols)}.", "aside")
    yield Heading("Priors")
    yield prior_table(plan)
    if any(any(each.centers) for each in plan.predictors):
        yield Paragraph(
            "As in brms, an intercept's prior applies where the predictors are at their means.", "aside"
        )


def _rows_sentences(plan: Plan) -> str:
    rows, spec = plan.rows, plan.spec
    used = "all" if rows.used == rows.total else f"{rows.used:,} of the"
    sentences = [f"The fit uses {used} {counted(rows.total, 'row')}."]
    if spec.filter:
        sentences.append(f"The filter {spec.filter} leaves out {rows.filtered:,}.")
    if rows.dropped:
        lacking = in_series([f"{count:,} in {name}" for name, count in rows.missing.items()])
        sentences.append(f"Missing values ({lacking}) rule out {rows.dropped:,}.")
    sentences += [f"The column {name} is worked out as {text}." for name, text in spec.derived.items()]
    return " ".join(sentences)


def _result_plots(fit: Fit, how: Summarizing, effects: tuple[str, ...]) -> Iterator[Block]:
    yield from _plotted(fit, ParameterPlot(plot="half_eye", **dict(how)))
    drawn = EffectsPlot(plot="conditional_effects", effects=effects or None, **dict(how))
    yield from [plot_of_draws(fit, drawn)] if effects else _plotted(fit, drawn)
    if any(each.smooths for each in fit.plan.predictors):
        yield from _plotted(fit, SmoothsPlot(plot="conditional_smooths", **dict(how)))
    for group in list(dict.fromkeys(term.group for term in fit.plan.group_terms))[:_MOST_GROUP_PLOTS]:
        yield from _plotted(fit, GroupEffectsPlot(plot="group_effects", group=group, **dict(how)))


def _diagnostic_plots(fit: Fit, loo: Loo | None) -> Iterator[Block]:
    yield from _plotted(fit, ParameterPlot(plot="trace"))
    if fit.sample.diagnostics.divergences:
        yield from _plotted(fit, ParameterPlot(plot="pairs"))
    for response in fit.plan.responses:
        yield from _plotted(fit, CheckPlot(plot="check", response=response.name))
    if loo:
        yield pareto_plot(loo)


def _plotted(fit: Fit, request: PlotOfDraws) -> Iterator[Block]:
    """A plot that this model cannot have is no reason to withhold the report."""
    try:
        yield plot_of_draws(fit, request)
    except InputError as error:
        yield Paragraph(f"There is no plot '{request.plot}'. {error.detail}", "aside")


def _diagnostics(found: Summary, loo: Loo | None) -> Iterator[Block]:
    verdict = found.diagnostics
    if verdict.ok:
        yield Paragraph("The sampler's diagnostics show no problem.")
    yield from (Paragraph(f"{each.message} {each.advice}", "warning") for each in verdict.problems)
    if len(found.attempts) > 1:
        yield Paragraph(
            f"The sampler ran {len(found.attempts)} times, each time with what the last had shown."
        )
    rows = [
        ("Greatest R-hat", number_text(verdict.max_rhat, 3), f"up to {MAX_RHAT}"),
        ("Least bulk ESS", number_text(verdict.min_ess_bulk, 0), f"from {MIN_ESS}"),
        ("Least tail ESS", number_text(verdict.min_ess_tail, 0), f"from {MIN_ESS}"),
        ("Divergences", str(verdict.divergences), "none"),
        (
            "Iterations at the greatest tree depth",
            str(verdict.saturated_trees),
            f"up to {MAX_SATURATED_SHARE:.0%}",
        ),
        ("Least E-BFMI", number_text(verdict.min_ebfmi, 2), f"from {MIN_EBFMI}"),
    ]
    yield ReportTable("", ("Check", "Found", "Wanted"), rows)
    if loo and loo.elpd is not None:
        elpd, error, penalty = (
            number_text(each, 1).replace("-", "−") for each in (loo.elpd, loo.se, loo.p_loo)
        )
        yield Paragraph(
            f"Leave-one-out cross-validation (PSIS) gives an elpd of {elpd}, with a standard error of "
            f"{error}, and {penalty} effective parameters. Pareto k is within its limit of "
            f"{loo.pareto_k.threshold:.2g} in {loo.pareto_k.good:,} of the {counted(loo.rows, 'row')}."
        )


def _reproduction(origin: Provenance, engine: str) -> Iterator[Block]:
    job, data = origin.job, origin.dataset
    options = data.options.model_dump_json(exclude_defaults=True)
    facts = [
        ("Fit", job.id),
        ("Data", f"{data.id}, version {data.version}, from {data.filename} ({counted(data.rows, 'row')})"),
        ("Digest of the table (SHA-256)", data.digest),
        *[("Reading options", options)] * (options != "{}"),
        ("Seed", str(job.sampler.seed)),
        ("Versions", ", ".join(f"{name} {version}" for name, version in job.versions.items())),
    ]
    yield ReportTable("", ("Item", "Value"), facts)
    yield Paragraph(
        "Send this to POST /v1/fits. With the same versions and kind of processor, it gives the same draws. "
        "On another service, upload the data first, check that it has this digest, and put its id here."
        + " Do the same for each matrix in data2."
        * bool(job.model and job.model.data2)
    )
    request = {
        "dataset": data.id,
        "version": data.version,
        "model": job.model_dump(mode="json", exclude_defaults=True)["model"],
        "sampler": job.sampler.model_dump(exclude_none=True) | {"engine": engine},
    }
    yield Listing(json.dumps(request, indent=2, ensure_ascii=False))
