"""A fit's numbers: as tables, and as a paragraph for a paper."""

from collections.abc import Iterator, Mapping, Sequence

from bayesd.design.layout import INTERCEPT
from bayesd.errors import in_series
from bayesd.model.plan import Plan
from bayesd.model.response.response import Response
from bayesd.posterior.answer import SummarizedAnswer
from bayesd.posterior.evidence.indices import Index
from bayesd.posterior.names import COEFFICIENT_CLASSES
from bayesd.posterior.printing import label_of_parameter, sections
from bayesd.posterior.summary import Summary
from bayesd.priors.assignment import PriorInForce
from bayesd.report.document import Block, Paragraph, ReportTable
from bayesd.report.wording import coded_factors, coding_words, counted, family_words
from bayesd.stats.estimates import Estimate, Summarizing
from bayesd_common.tables import decimals_for, number_text

_MOST_IN_PARAGRAPH = 8
_CLASS_WORDS = {
    "b": "coefficients",
    "Intercept": "intercept",
    "sd": "group-level standard deviations",
    "cor": "group-level correlations",
    "sds": "standard deviations of the smooths",
    "sdgp": "standard deviations of the Gaussian processes",
    "lscale": "length scales",
    "ar": "autoregressive coefficients",
    "ma": "moving-average coefficients",
    "cortime": "correlations between times",
    "rescor": "residual correlations",
}


def prior_table(plan: Plan) -> ReportTable:
    """Parameters of one class that have the same prior share a row."""
    alike: dict[tuple[str, ...], list[PriorInForce]] = {}
    for row in plan.parameters.priors:
        alike.setdefault((row.class_, _prior_text(row), row.source), []).append(row)
    rows = [
        (in_series([row.parameter for row in own]), prior, "chosen" if source == "user" else "default")
        for (_, prior, source), own in alike.items()
    ]
    return ReportTable("", ("Parameters", "Prior", "Source"), rows)


def estimate_tables(plan: Plan, summary: Summary, indices: Mapping[str, Index]) -> Iterator[Block]:
    for title, group, rows in sections(summary):
        tested = any(row.name in indices for row in rows)
        header = [
            "",
            "Estimate",
            "Error",
            interval_words(summary),
            *["pd", "In ROPE"] * tested,
            "R-hat",
            "Bulk ESS",
            "Tail ESS",
        ]
        cells = []
        for row in rows:
            index = indices.get(row.name)
            shares = [share_cell(index.pd), share_cell(index.rope_full)] if index else ["", ""] * tested
            mixing = map(number_cell, (row.rhat, row.ess_bulk, row.ess_tail), (2, 0, 0))
            cells.append([label_of_parameter(row), *estimate_cells(row), *shares, *mixing])
        caption = f"{title}: {group} ({counted(summary.groups[group], 'level')})" if group else title
        yield ReportTable(caption, header, cells, numeric=True)
    legend = estimate_legend(summary.center, "prior" if plan.prior_only else "posterior")
    if indices:
        legend += " pd is the probability that a coefficient has the sign of its median."
    if ropes := _ropes(list(indices.values())):
        legend += f" In ROPE is the probability that it lies in the region of practical equivalence: {ropes}."
    yield Paragraph(legend, "aside")


def estimate_legend(center: str, source: str = "posterior") -> str:
    words = "mean and standard deviation" if center == "mean" else "median and MAD"
    return f"Estimate and error are the {source} {words}."


def paper_paragraph(
    plan: Plan, summary: Summary, indices: Mapping[str, Index], versions: Mapping[str, str]
) -> str:
    return " ".join([*_methods(plan, summary, versions), *_sampling(summary), *_findings(summary, indices)])


def _link_words(response: Response) -> str:
    return in_series(list(dict.fromkeys(each.link for each in response.components or [response])))


def _methods(plan: Plan, summary: Summary, versions: Mapping[str, str]) -> Iterator[str]:
    families = in_series(
        list(
            dict.fromkeys(f"{family_words(each)} family, {_link_words(each)} link" for each in plan.responses)
        )
    )
    groups = in_series([f"{count:,} levels of {group}" for group, count in summary.groups.items()])
    engine = "CmdStan" if summary.engine == "cmdstan" else "stanli"
    unit = "weighted row" if any("weights" in each.additions for each in plan.responses) else "observation"
    yield (
        f"We fitted a Bayesian {'multilevel ' * bool(groups)}regression ({families}) to "
        f"{counted(summary.rows_used, unit)}{f' from {groups}' * bool(groups)}, with bayesd "
        f"{versions['bayesd']} and Stan ({engine} {versions[engine]})."
    )
    yield f"The model was {in_series(summary.formulas)}."
    if plan.spec.filter:
        yield f"We used the rows where {plan.spec.filter}."
    if summary.rows_dropped:
        yield f"We left out {counted(summary.rows_dropped, 'row')} for missing values."
    by_coding: dict[str, list[str]] = {}
    for factor in coded_factors(plan):
        by_coding.setdefault(coding_words(factor), []).append(factor.text)
    yield from (f"We used {coding} for {in_series(factors)}." for coding, factors in by_coding.items())
    yield f"The priors were {in_series(list(_prior_phrases(plan)))}."
    if plan.prior_only:
        yield "We sampled from the priors alone, and ignored the response."


def _prior_phrases(plan: Plan) -> Iterator[str]:
    by_class: dict[tuple[str, str], dict[str, list[str]]] = {}
    for row in plan.parameters.priors:
        if not (row.prior.startswith("constant") and row.source == "default"):
            priors = by_class.setdefault((row.class_, row.dpar or row.nlpar), {})
            priors.setdefault(_prior_text(row), []).append(row.parameter)
    ordinal = [bool(each.thresholds) for each in plan.responses]
    for (class_, owner), priors in by_class.items():
        words = _CLASS_WORDS.get(class_)
        if class_ == INTERCEPT and not owner and any(ordinal):
            words = "thresholds" if all(ordinal) else "intercepts and thresholds"
        for prior, names in priors.items():
            whole = words and len(priors) == 1
            yield f"{prior} for " + (
                f"the {words}{f' of {owner}' * bool(owner)}" if whole else in_series(names)
            )


def _sampling(summary: Summary) -> Iterator[str]:
    tuning, found = summary.attempts[-1].tuning, summary.diagnostics
    thinned = f", thinned by {tuning.thin}," * (tuning.thin > 1)
    yield (
        f"We ran {counted(summary.chains, 'chain')} of the No-U-Turn sampler, each with "
        f"{counted(summary.draws, 'draw')}{thinned} after {tuning.warmup:,} warm-up iterations."
    )
    if count := len(found.imputations):
        yield (
            f"They are {summary.chains // count:,} for each of {count:,} imputed data sets. "
            "We judged convergence within each, and pooled the draws."
        )
    if not found.ok:
        yield "The chains did not converge, so the estimates cannot be relied on."
        yield from (problem.message for problem in found.problems)
    elif found.max_rhat and found.min_ess_bulk and found.min_ess_tail:
        yield (
            f"The chains converged: R-hat was at most {found.max_rhat:.3f}, the effective sample sizes were "
            f"at least {found.min_ess_bulk:,.0f} (bulk) and {found.min_ess_tail:,.0f} (tail), "
            "and no iteration diverged."
        )


def _findings(summary: Summary, indices: Mapping[str, Index]) -> Iterator[str]:
    coefficients = [
        row for row in summary.parameters if row.class_ in COEFFICIENT_CLASSES and row.class_ != "bs"
    ]
    rows = [row for row in coefficients if not row.is_baseline] or coefficients
    if not rows:
        return
    yield (
        f"We report {summary.center}s with {credible_words(summary)}"
        f"{', and the probability of direction (pd)' * bool(indices)}."
    )
    phrases = []
    for row in rows[:_MOST_IN_PARAGRAPH]:
        estimate, _, interval = estimate_cells(row)
        index = indices.get(row.name)
        pd = f" (pd {share_cell(index.pd, equal='= ')})" if index else ""
        phrases.append(f"{estimate} {interval} for {label_of_parameter(row)}{pd}")
    yield f"The {'coefficient was' if len(phrases) == 1 else 'coefficients were'} {in_series(phrases)}."
    if len(rows) > len(phrases):
        yield f"The table gives the other {len(rows) - len(phrases):,}."


def _prior_text(row: PriorInForce) -> str:
    bounds = [f"{word} {end:g}" for word, end in (("above", row.lb), ("below", row.ub)) if end is not None]
    return " ".join([row.prior, " and ".join(bounds)]).strip()


def _ropes(indices: Sequence[Index]) -> str:
    names: dict[str, list[str]] = {}
    for each in indices:
        if each.rope_lower is not None and each.rope_upper is not None:
            names.setdefault(f"{each.rope_lower:.3g} to {each.rope_upper:.3g}".replace("-", "−"), []).append(
                each.name
            )
    return "; ".join(rope + f" for {in_series(own)}" * (len(names) > 1) for rope, own in names.items())


def credible_words(how: Summarizing | SummarizedAnswer) -> str:
    return f"{how.interval.replace('_', '-')} {100 * how.probability:g}% credible intervals"


def interval_words(summary: SummarizedAnswer) -> str:
    return f"{100 * summary.probability:g}% {'HDI' if summary.interval == 'highest_density' else 'interval'}"


def estimate_cells(row: Estimate, digits: int | None = None) -> tuple[str, str, str]:
    decimals = decimals_for(row.est_error) if digits is None else digits
    estimate, error, lower, upper = (
        number_cell(each, decimals) for each in (row.estimate, row.est_error, row.lower, row.upper)
    )
    return estimate, error, f"[{lower}, {upper}]"


def number_cell(value: float | None, decimals: int) -> str:
    return "–" if value is None else number_text(value, decimals).replace("-", "−")


def share_cell(share: float | None, equal: str = "") -> str:
    """Draws cannot show a share to be exactly none or all."""
    if share is None:
        return "–"
    return "> 99.9%" if share > 0.999 else "< 0.1%" if share < 0.001 else f"{equal}{share:.1%}"
