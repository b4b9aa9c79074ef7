"""One or several fits side by side, as a table for a paper."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from bayesd.errors import InputError, suggest
from bayesd.posterior.comparison.loo import CriterionRequest, loo
from bayesd.posterior.fit import Fit
from bayesd.posterior.names import COEFFICIENT_CLASSES
from bayesd.posterior.predictions.residuals import R2Request, bayes_r2
from bayesd.posterior.printing import label_of_parameter, sections
from bayesd.posterior.program_fit import AnyFit
from bayesd.posterior.summary import summary
from bayesd.posterior.variances import VariancesRequest, variances
from bayesd.report.document import Paragraph, ReportTable, write
from bayesd.report.latex import latex_table
from bayesd.report.results import credible_words, estimate_cells, number_cell
from bayesd.stats.estimates import Estimate, Summarizing

MAX_FITS = 20

Statistic = Literal["icc", "r2", "loo_r2", "elpd"]
Words = Annotated[str, Field(max_length=1000)]

_COEFFICIENTS, _OTHERS, _COUNTS = range(3)  # each statistic is a further part


class TableRequest(Summarizing):
    fits: tuple[str, ...] = Field(min_length=1, max_length=MAX_FITS)
    labels: tuple[Words, ...] = ()
    """What to call each fit, in order. The default is its name, or else its number."""
    parameters: tuple[str, ...] | dict[str, Words] = ()
    """Those to show, in order, by their names in the summary; or what to call each. The default is all."""
    statistics: tuple[Statistic, ...] = Field((), max_length=4)
    """Further rows, below the numbers of observations and of levels."""
    digits: int | None = Field(None, ge=0, le=7)
    """After the point. The default is 2, or as many as show two digits of an estimate's error."""
    caption: Words = ""
    format: Literal["markdown", "html", "latex"] = "markdown"

    @model_validator(mode="after")
    def _a_label_each(self) -> Self:
        if self.labels and len(self.labels) != len(self.fits):
            raise ValueError("give as many labels as fits")
        return self

    @property
    def how(self) -> dict[str, object]:
        return self.model_dump(include=set(Summarizing.model_fields))


@dataclass
class _Column:
    """It holds no draws, so that many fits can be set side by side in little memory."""

    cells: dict[tuple[int, str], tuple[str, str]] = field(default_factory=dict)
    """By part of the table and name: the row's label, and the text."""
    notes: list[str] = field(default_factory=list)


def fit_table(request: TableRequest, fits: Iterable[AnyFit]) -> str:
    """`fits` are those of the request, and are read one at a time."""
    columns = [_column(fit, request) for fit in fits]
    header = [
        label or f"Model {number}" for number, label in enumerate(request.labels or [""] * len(columns), 1)
    ]
    every = {key: label for column in columns for key, (label, _) in column.cells.items()}
    labels = _chosen(dict(sorted(every.items(), key=lambda item: item[0][0])), request)
    rows = [[label, *(each.cells.get(key, ("", ""))[1] for each in columns)] for key, label in labels.items()]
    table = ReportTable(request.caption, ["", *header], rows, numeric=True)
    notes = [f"Posterior {request.center}s, with {credible_words(request)}."]
    notes += [
        f"{name}: {note}"
        for name, each in zip(header, columns, strict=True)
        for note in dict.fromkeys(each.notes)
    ]
    if request.format != "latex":
        return write("", [table, Paragraph(" ".join(notes), "aside")], request.format)
    parts = [min(part, _COUNTS) for part, _ in labels]
    return latex_table(table, {parts.index(part) for part in parts}, notes)


def _column(fit: AnyFit, request: TableRequest) -> _Column:
    found = summary(fit, request)
    column = _Column(notes=list(found.warnings))
    for _, group, rows in sections(found):
        for row in rows:
            part = _COEFFICIENTS if row.class_ in COEFFICIENT_CLASSES else _OTHERS
            label = f"{group}: " * bool(group) + (label_of_parameter(row) if found.formulas else row.name)
            column.cells[part, row.name] = label, _cell(row, request)
    counts = {"Observations": found.rows_used} if found.rows_used else {}
    counts |= {f"Levels of {group}": count for group, count in found.groups.items()}
    column.cells |= {(_COUNTS, label): (label, f"{count:,}") for label, count in counts.items()}
    for part, statistic in enumerate(dict.fromkeys(request.statistics), _COUNTS + 1):
        try:
            for label, text in _statistic(fit, statistic, request, column.notes):
                column.cells[part, label] = label, text
        except InputError as error:
            column.notes.append(error.detail)
    return column


def _statistic(
    fit: AnyFit, statistic: Statistic, request: TableRequest, notes: list[str]
) -> Iterator[tuple[str, str]]:
    if statistic == "elpd":
        score = loo(fit, CriterionRequest())
        notes += score.warnings
        yield "LOO elpd (SE)", f"{number_cell(score.elpd, 1)} ({number_cell(score.se, 1)})"
        return
    if not isinstance(fit, Fit):
        raise InputError("needs_formula", "A Stan program has no ICC or R².")
    for response in fit.plan.responses:
        asked, of = (
            request.how | {"response": response.name},
            f" of {response.name}" * (len(fit.plan.responses) > 1),
        )
        if statistic == "icc":
            shares = variances(fit, VariancesRequest.model_validate(asked))
            for row in [row for row in shares.results if row.quantity == "icc"][-1:]:  # of all groups
                notes += filter(None, [*shares.warnings, row.reason])
                yield f"ICC{of}", _cell(row, request)
        else:
            r2 = bayes_r2(fit, R2Request.model_validate(asked | {"loo": statistic == "loo_r2"}))
            notes += r2.warnings
            yield f"{'LOO ' * r2.loo}R²{of}", _cell(r2.results[0], request)


def _chosen(labels: dict[tuple[int, str], str], request: TableRequest) -> dict[tuple[int, str], str]:
    """A parameter is known by its full name, or by the label that it would have."""
    if not request.parameters:
        return labels
    own = [key for key in labels if key[0] < _COUNTS]
    known = {labels[key]: key for key in own} | {key[1]: key for key in own}
    wanted = (
        request.parameters if isinstance(request.parameters, dict) else dict.fromkeys(request.parameters, "")
    )
    for name in wanted:
        if name not in known:
            raise InputError(
                "unknown_parameter", f"None of the fits has a parameter '{name}'.", hint=suggest(name, known)
            )
    chosen = {known[name]: label or labels[known[name]] for name, label in wanted.items()}
    return chosen | {key: label for key, label in labels.items() if key[0] >= _COUNTS}


def _cell(row: Estimate, request: TableRequest) -> str:
    estimate, _, interval = estimate_cells(row, request.digits)
    return "–" if row.estimate is None else f"{estimate} {interval}"
