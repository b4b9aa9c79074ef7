"""The hypotheses, averages and marginal means that a report was asked to hold."""

from collections.abc import Iterator, Sequence

from bayesd.data.table import Table
from bayesd.errors import in_series
from bayesd.plots.averages import averaged_words, averages_plot, means_plot, row_labels
from bayesd.posterior.effects.averages import Averages, AveragesRequest, averages
from bayesd.posterior.effects.cells import CellsRequest, MarginalEstimate, cell_label
from bayesd.posterior.effects.marginal import MarginalMeans, MarginalMeansRequest, marginal_means
from bayesd.posterior.fit import Fit
from bayesd.posterior.hypotheses import Hypotheses, HypothesesRequest, Hypothesis
from bayesd.report.contents import FullReportRequest
from bayesd.report.document import Block, Heading, Paragraph, ReportTable
from bayesd.report.results import estimate_cells, estimate_legend, interval_words, share_cell

_SCALES = {
    "link": "They are on the scale of the link.",
    "response": "They are averaged on the scale of the link, and then turned to that of the response.",
    "expected": "They are on the scale of the response.",
}


def hypotheses_asked(request: FullReportRequest) -> HypothesesRequest | None:
    """Their intervals are the report's, as far as a test allows."""
    asked = request.model_dump(include={"hypotheses", "center", "interval"})
    alpha = min(max(1 - request.probability, 1e-9), 0.49)
    return HypothesesRequest(**asked, alpha=alpha) if request.hypotheses else None


def asked_blocks(
    fit: Fit, request: FullReportRequest, tested: Hypotheses | None, dataset: Table | None
) -> Iterator[Block]:
    """`tested` answers `hypotheses_asked`, and `dataset` is the table that the averages name."""
    if tested:
        yield Heading("Hypotheses")
        yield from _hypotheses(tested.results, tested.center)
    if request.averages or request.marginal_means:
        yield Heading("Effects")
    for average in request.averages:
        found = averages(fit, average, dataset if average.dataset else None)
        yield from _averages(fit, found, average)
        yield from [averages_plot(found)] if request.plots else ()
    for mean in request.marginal_means:
        yield from _means(fit, means := marginal_means(fit, mean), mean)
        yield from [means_plot(means)] if request.plots else ()


def _hypotheses(results: Sequence[Hypothesis], center: str) -> Iterator[Block]:
    if not results:
        return
    rows = [
        [
            row.hypothesis,
            *estimate_cells(row),
            f"{100 * row.probability:g}%" if row.probability else "",
            _ratio(row),
            share_cell(row.post_prob),
        ]
        for row in results
    ]
    header = ("Hypothesis", "Estimate", "Error", "Interval", "Holding", "Evidence ratio", "Probability")
    yield ReportTable("", header, rows, numeric=True)
    notes = [
        f"The estimate is the {center} of the left side minus the right. The evidence ratio is the posterior "
        "odds of the hypothesis, and for an equality the Bayes factor in its favour.",
        *(f"{row.hypothesis}: {row.reason}" for row in results if row.reason),
    ]
    yield Paragraph(" ".join(notes), "aside")


def _averages(fit: Fit, found: Averages, request: AveragesRequest) -> Iterator[Block]:
    over = (
        f"the rows of {request.dataset}"
        if request.dataset
        else "given rows"
        if request.rows
        else "the fit's rows"
    )
    weights = f", weighted by {found.weights}" * bool(found.weights)
    null = int(found.comparison in ("ratio", "odds_ratio"))
    yield _table(f"{averaged_words(found)}s", found.results, found, null)
    words = (
        f"The averages are over {over}{weights}. {_SCALES['link' if found.kind == 'linear' else 'expected']}"
    )
    yield from _explanation(fit, found, request, words, found.results)


def _means(fit: Fit, found: MarginalMeans, request: MarginalMeansRequest) -> Iterator[Block]:
    yield _table(
        f"Marginal slopes along {found.slope}" if found.slope else "Marginal means", found.means, found, 0
    )
    if found.contrasts:
        yield _table("Their contrasts", found.contrasts, found, int(found.ratios))
    words = [
        *[f"They are averaged over {in_series(list(found.averaged_over))}, with {request.weights} weights."]
        * bool(found.averaged_over),
        *[f"They are at {cell_label(found.held)}."] * bool(found.held),
        _SCALES[found.scale],
    ]
    yield from _explanation(fit, found, request, " ".join(words), [*found.means, *found.contrasts])


def _table(
    caption: str, rows: Sequence[MarginalEstimate], found: Averages | MarginalMeans, null: int
) -> ReportTable:
    numbered = found.hypotheses and rows is not getattr(found, "contrasts", None)
    cells = [
        [f"b{number}: " * bool(numbered) + label, *estimate_cells(row), share_cell(row.prob_positive)]
        for number, (label, row) in enumerate(zip(row_labels(rows), rows, strict=True), 1)
    ]
    subject = found.dpar or in_series(list(dict.fromkeys(row.response for row in rows)))
    header = ("", "Estimate", "Error", interval_words(found), f"P(> {null})")
    return ReportTable(f"{caption}: {subject}", header, cells, numeric=True)


def _explanation(
    fit: Fit,
    found: Averages | MarginalMeans,
    request: CellsRequest,
    words: str,
    rows: Sequence[MarginalEstimate],
) -> Iterator[Block]:
    notes = [
        words,
        *[_group_words(found.integrated, request)] * bool(fit.plan.group_terms),
        estimate_legend(found.center),
    ]
    yield Paragraph(" ".join([*notes, *dict.fromkeys(row.reason for row in rows if row.reason)]), "aside")
    yield from (Paragraph(warning, "warning") for warning in found.warnings)
    yield from _hypotheses(found.hypotheses, found.center)


def _group_words(integrated: Sequence[str], request: CellsRequest) -> str:
    match request.groups:
        case bool():
            rest = "as fitted" if request.groups else "at zero"
        case str():
            rest = f"as fitted in {request.groups}, and otherwise at zero"
        case _:
            rest = f"as fitted for {in_series(request.groups)}, and otherwise at zero"
    if not integrated:
        return f"Group effects are {rest}."
    others = f" Any others are {rest}." * (request.integrate is not True)
    return f"Group effects are integrated over new levels of {in_series(integrated)}.{others}"


def _ratio(row: Hypothesis) -> str:
    if row.evid_ratio_bound:
        return f"{'>' if row.evid_ratio_bound == 'lower' else '<'} {row.evid_ratio_limit:.3g}"
    return "–" if row.evid_ratio is None else f"{row.evid_ratio:.3g}"
