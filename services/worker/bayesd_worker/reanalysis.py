"""The job that asks a saved analysis's questions of a run's fit."""

from collections.abc import Iterator
from functools import partial

from bayesd.data.labels import number_label
from bayesd.errors import InputError
from bayesd.model.units import definitions, units_of
from bayesd.platform import fits, refits
from bayesd.platform.refusals import problem_of
from bayesd.posterior.effects.marginal import MarginalMeansRequest, marginal_means
from bayesd.posterior.evidence.point_null import Measure
from bayesd.posterior.evidence.regions import posterior_mass
from bayesd.posterior.fit import Fit
from bayesd.posterior.hypotheses import HypothesesRequest, hypotheses
from bayesd.posterior.summary import group_levels, summary
from bayesd.schemas.schedules import Findings, Quantity, QuantityKind, Questions
from bayesd.stats.estimates import Estimate, Summarizing
from bayesd_worker.work import JobResult, Work


def analyse(work: Work) -> JobResult:
    fit = fits.load_fit(work.services, job := work.find_job(work.job.owner_id or ""))
    measure = partial(posterior_mass, fit, sample=partial(work.sample, sampler=refits.null_sampler(job)))
    asked, plan = work.request(Questions), fit.plan
    questions = [
        partial(_parameters, fit),
        *(partial(_hypothesis, fit, text, measure) for text in asked.all_hypotheses),
        *(partial(_effect, fit, name, request) for name, request in asked.effects.items()),
    ]
    quantities: list[Quantity] = []
    error = None
    for question in questions:
        try:
            quantities += question()
        except InputError as refusal:  # a level that has vanished spoils only the questions that name it
            error = error or problem_of(refusal)
    factors = {each.name: each.levels or tuple(map(number_label, each.values)) for each in plan.inputs}
    variables = (each for design in plan.designs for each in design.variables)
    for variable in (each for each in variables if each.levels):  # in the order that codes the factor
        plain = len(variable.inputs) == 1 and set(factors[variable.inputs[0]]) == set(variable.levels)
        factors[variable.inputs[0] if plain else variable.text] = variable.levels
    groups = group_levels(plan)
    findings = Findings(
        rows_used=plan.rows.used,
        converged=fit.sample.diagnostics.ok,
        quantities=tuple(quantities),
        levels={name: levels for name, levels in (factors | groups).items() if levels},
        groups=tuple({part for group in groups for part in (group, *group.split(":"))}),
        priors={each.parameter: each.prior for each in plan.parameters.priors if each.source == "default"},
        units=units_of(plan),
        definitions=definitions(plan),
        error=error,
    )
    return JobResult(findings, converged=findings.converged)


def _parameters(fit: Fit) -> Iterator[Quantity]:
    found = summary(fit, Summarizing())
    return (_quantity("parameter", row.name, row, found.probability) for row in found.parameters)


def _hypothesis(fit: Fit, text: str, measure: Measure) -> Iterator[Quantity]:
    found = hypotheses(fit, HypothesesRequest.model_validate({"hypotheses": [text]}), measure)
    return (_quantity("hypothesis", text, row, row.probability, row.post_prob) for row in found.results)


def _effect(fit: Fit, name: str, request: MarginalMeansRequest) -> Iterator[Quantity]:
    found = marginal_means(fit, request)
    rows = (*found.means, *found.contrasts)
    several = len({row.response for row in rows}) > 1
    for row in rows:
        label = ", ".join(filter(None, [row.response if several else None, row.label, row.category]))
        yield _quantity("effect", f"{name}: {label}", row, found.probability)


def _quantity(
    kind: QuantityKind, name: str, row: Estimate, probability: float | None, post_prob: float | None = None
) -> Quantity:
    numbers = row.model_dump(include=set(Estimate.model_fields))
    return Quantity(kind=kind, name=name, **numbers, probability=probability, post_prob=post_prob)
