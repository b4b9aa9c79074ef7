"""The summary as the text that brms prints."""

from collections.abc import Iterator, Sequence

from bayesd.errors import listed
from bayesd.posterior.program_fit import TITLE
from bayesd.posterior.summary import Parameter, Summary
from bayesd_common.tables import aligned, decimals_for, number_text, printable

_COEFFICIENTS = "Regression Coefficients"
_MULTILEVEL = "Multilevel Hyperparameters"
_FURTHER = "Further Distributional Parameters"
_SECTIONS = {
    "sds": "Smoothing Spline Hyperparameters",
    **dict.fromkeys(("sdgp", "lscale"), "Gaussian Process Hyperparameters"),
    **dict.fromkeys(
        ("ar", "ma", "cosy", "cortime", "sderr", "car", "sdcar", "rhocar"), "Correlation Structures"
    ),
    **dict.fromkeys(("sd", "cor", "df"), _MULTILEVEL),
    **dict.fromkeys(("b", "bcs", "bs", "bsp"), _COEFFICIENTS),
    "simo": "Monotonic Simplex Parameters",
    "": _FURTHER,
    **dict.fromkeys(("meanme", "sdme", "corme"), "Variables Measured with Error"),
    "rescor": "Residual Correlations",
}


def summary_text(summary: Summary) -> str:
    paragraphs = [_header(summary)]
    last_title = None
    for title, group, rows in sections(summary):
        above = f"{title}:\n" if title != last_title else ""
        above += f"~{group} (Number of levels: {summary.groups[group]})\n" if group else ""
        paragraphs.append(above + _table(summary, rows))
        last_title = title
    paragraphs.append("\n".join(_footer(summary)))
    return printable("\n\n".join(paragraphs) + "\n")


def sections(summary: Summary) -> Iterator[tuple[str, str | None, list[Parameter]]]:
    """The title, the group and the rows of each of brms's tables."""
    if not summary.formulas:
        yield "Parameters and Generated Quantities", None, list(summary.parameters)
        return
    for title in dict.fromkeys(_SECTIONS.values()):
        rows = [row for row in summary.parameters if _SECTIONS.get(row.class_, _FURTHER) == title]
        for group in dict.fromkeys(row.group for row in rows):
            yield title, group, [row for row in rows if row.group == group]


def label_of_parameter(row: Parameter) -> str:
    """`sigma_x` for `b_sigma_x`, and `cor(Intercept,x)` for `cor_g__Intercept__x`."""
    inner = row.name.removeprefix(f"{row.class_}_")
    if row.class_ in ("sd", "cor", "sds", "sdgp", "lscale", "rescor", "cortime"):
        inner = inner.removeprefix(f"{row.group}__" if row.group else "_")
        return f"{row.class_}({row.coef if row.class_ == 'cor' else inner.replace('__', ',')})"
    return inner if _SECTIONS.get(row.class_) == _COEFFICIENTS or row.class_ == "simo" else row.name


def _header(summary: Summary) -> str:
    tuning, rows = summary.attempts[-1].tuning, summary.rows
    data = [f"{rows.used:,} rows"]
    if rows.filtered:
        data.append(f"{rows.filtered:,} left out by the filter")
    if rows.dropped:
        lacking = listed([f"{name}: {count:,}" for name, count in rows.missing.items()])
        data.append(f"{rows.dropped:,} dropped for missing values ({lacking})")
    entries = {
        "Family": [", ".join(each.family for each in summary.responses)],
        "Links": [
            "; ".join(f"{name} = {link}" for name, link in each.links.items()) for each in summary.responses
        ],
        "Formula": [" ".join(formula.split()) for formula in summary.formulas],
        "Data": ["; ".join(data)],
        "Draws": [
            f"{summary.chains} chains, each with warmup = {tuning.warmup}; draws = {summary.draws}; "
            f"thin = {tuning.thin};",
            f"total post-warmup draws = {summary.chains * summary.draws}",
        ],
    }
    if not summary.formulas:
        entries = {"Model": [TITLE], "Draws": entries["Draws"]}
    return "\n".join(f"{name:>7}: " + f"\n{'':9}".join(lines) for name, lines in entries.items())


def _table(summary: Summary, rows: Sequence[Parameter]) -> str:
    interval = f"{100 * summary.probability:g}% {'CI' if summary.interval == 'equal_tailed' else 'HDI'}"
    cells = [["", "Estimate", "Est.Error", f"l-{interval}", f"u-{interval}", "Rhat", "Bulk_ESS", "Tail_ESS"]]
    for row in rows:
        places = [decimals_for(row.est_error)] * 4 + [2, 0, 0]
        numbers = (row.estimate, row.est_error, row.lower, row.upper, row.rhat, row.ess_bulk, row.ess_tail)
        label = label_of_parameter(row) if summary.formulas else row.name
        cells.append([label, *map(number_text, numbers, places)])
    return aligned(cells)


def _footer(summary: Summary) -> Iterator[str]:
    center = "mean and standard deviation" if summary.center == "mean" else "median and MAD"
    yield f"Estimate and Est.Error are the posterior {center}."
    if summary.converged:
        yield "The chains converged: R-hat and effective sample sizes are good, and nothing diverged."
    if len(summary.attempts) > 1:
        yield f"The sampler was run {len(summary.attempts)} times, each time with what the last had shown."
    advice = [f" {problem.advice}" for problem in summary.diagnostics.problems]
    for position, warning in enumerate(summary.warnings):
        yield f"Warning: {warning}{''.join(advice[position : position + 1])}"
    yield from (f"Note: {note.message}" for note in summary.notes)
