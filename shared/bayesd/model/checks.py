"""Faults of a planned model that only its data shows, and remarks on what is allowed but seldom meant."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from bayesd.data import remarks
from bayesd.data.table import Factor, Numeric
from bayesd.design.matrix import ContrastChoice, contrast_keys
from bayesd.design.rank import dependent_columns
from bayesd.design.rows import ModelRows
from bayesd.errors import InputError, quoted, suggest
from bayesd.expr.tree import Name
from bayesd.model.formulas import Formulas
from bayesd.model.frame import Frame
from bayesd.model.latent.density import completed
from bayesd.model.parameters.parameters import Parameters, has_intercept, intercept_name
from bayesd.model.plan import Note, Plan
from bayesd.model.predictors.predictors import Predictor


def refuse_collinear(plan: Plan, frame: Frame) -> None:
    """Under flat priors, a direction that the data says nothing about makes the posterior improper."""
    flat = set(plan.parameters.improper_names)
    checked = set()
    for predictor in plan.predictors:
        # A category-specific effect adds to the mean, and competes with the thresholds as that does.
        parts = [_mean_of(plan, predictor), predictor] if predictor.kind == "cs" else [predictor]
        chosen = [(part, at) for part in parts for at, name in enumerate(part.coefficients) if name in flat]
        # The categories of a response share one matrix.
        columns = tuple((id(frame.matrices[part.dpar_name]), at) for part, at in chosen)
        if not chosen or (predictor.kind, predictor.resp, columns) in checked:
            continue
        checked.add((predictor.kind, predictor.resp, columns))
        if found := _dependent(_counted(plan, frame, predictor), chosen, centering=predictor.kind == "cs"):
            raise _collinear([part.qualified(part.columns[at]) for part, at in (chosen[i] for i in found)])


def _counted(plan: Plan, frame: Frame, predictor: Predictor) -> Frame:
    """Without the rows in which the predictor's response has no weight."""
    for response, observed in zip(plan.responses, completed(plan, frame).observed, strict=True):
        if response.resp == predictor.resp and observed.weights is not None and not observed.weights.all():
            return frame if predictor.kind == "latent" else frame.take(observed.weights > 0)
    return frame


def _dependent(frame: Frame, chosen: Sequence[tuple[Predictor, int]], *, centering: bool) -> list[int]:
    columns = [frame.matrices[part.dpar_name][:, at] for part, at in chosen]
    means = np.array([column.mean() if centering else 0.0 for column in columns])
    centers = np.array([part.centers[at] for part, at in chosen]) + means
    return dependent_columns(
        lambda rows: np.array([column[rows] for column in columns]).T - means, frame.size, centers
    )


def check_contrast_names(plan: Plan, columns: Sequence[str]) -> None:
    """Contrasts may name a factor that this formula does not use, but not a number or what is no column."""
    if not isinstance(plan.spec.contrasts, dict):
        return
    variables = [variable for design in plan.designs for variable in design.variables]
    factors = {key for variable in variables if variable.levels for key in contrast_keys(variable)}
    numbers = {key for variable in variables for key in contrast_keys(variable)[:1]}
    for name in plan.spec.contrasts:
        if name in factors:
            continue
        if name in numbers:
            raise InputError(
                "bad_contrasts",
                f"Contrasts are given for '{name}', which is a number and not a factor.",
                hint="Declare it in `factors`.",
            )
        if name not in columns:
            raise InputError(
                "unknown_column",
                f"Contrasts are given for '{name}', which is not a column.",
                hint=suggest(name, [*factors, *columns]),
            )


def check_knot_names(plan: Plan) -> None:
    smoothed = {each.text for term in plan.special_terms for each in term.takes_knots}
    for name in plan.spec.knots:
        if name not in smoothed:
            raise InputError(
                "bad_knots",
                f"Knots are given for '{name}', which is in no smooth.",
                hint=suggest(name, smoothed),
            )


def notes_on(
    formulas: Formulas,
    rows: ModelRows,
    predictors: Sequence[Predictor],
    parameters: Parameters,
    contrasts: ContrastChoice,
) -> tuple[Note, ...]:
    found = (
        *_remarks(formulas, rows, contrasts),
        *_centring_remarks(predictors, parameters),
        *_decomposition_remarks(formulas, parameters),
        *dict.fromkeys(pair for each in predictors for term in each.special for pair in term.remarks.items()),
    )
    return tuple(Note(code=code, message=message) for code, message in found if message)


def _centring_remarks(predictors: Sequence[Predictor], parameters: Parameters) -> Iterator[tuple[str, str]]:
    """Where a user's prior and the reported intercept are about different points."""
    own_prior = {row.parameter for row in parameters.priors if row.source == "user"}
    for predictor in filter(has_intercept, predictors):
        if predictor.coefficients[0] in own_prior and np.abs(predictor.centers).max() > 1e-8:
            message = (
                "The prior of class Intercept applies where the predictors are at their means. "
                f"{intercept_name(predictor)} is the value where they are zero."
            )
            yield "centered_intercept", message


def _decomposition_remarks(formulas: Formulas, parameters: Parameters) -> Iterator[tuple[str, str]]:
    decomposed = any(right.decomposed for each in formulas.responses for right in each.right_sides)
    if decomposed and any(row.class_ == "b" and row.prior != "flat" for row in parameters.priors):
        message = (
            "The priors of class b are on the coefficients that the summary gives. "
            'With decomp = "QR", brms would put them on those of the orthogonal columns.'
        )
        yield "decomposed_priors", message


def _remarks(
    formulas: Formulas, rows: ModelRows, contrasts: ContrastChoice
) -> Iterator[tuple[str, str | None]]:
    for name, node in formulas.inputs(rows.scope).items():
        column, uploaded = rows.data_column(node), rows.scope.table.columns[name]
        yield from (("column_note", note) for note in uploaded.notes)
        if isinstance(uploaded, Numeric):
            yield "similar_levels", remarks.equal_numbers(name, uploaded)
        if isinstance(column, Factor):
            yield "similar_levels", remarks.similar_levels(name, column.drop_unused())
        elif isinstance(column, Numeric) and name not in rows.scope.used_as_labels:
            yield "missing_code", remarks.missing_codes(name, column)
    predictors = {
        node.name: node
        for response in formulas.responses
        for right in response.right_sides
        for linear in right.linear_parts
        for node in linear.expressions
        if isinstance(node, Name)
    }
    for name, node in predictors.items():
        column = (
            rows.at(np.flatnonzero(~rows.lacks(node))).column(node) if rows.subsets else rows.column(node)
        )
        if isinstance(column, Numeric) and column.time:
            unit = "day" if column.time.type == "date" else "second"
            yield "time_slope", f"'{name}' has one slope, per {unit}. For an effect of each, use factor()."
        elif isinstance(column, Numeric):
            yield "integer_codes", remarks.integer_codes(name, column)
        elif isinstance(column, Factor) and (column.ordered or rows.scope.has_declared_order(name)):
            yield "unused_levels", _unused_levels(name, column)
        if isinstance(column, Factor) and column.contrasts and not _names_coding(contrasts, name):
            yield "stored_contrasts", f"'{name}' is coded with the contrasts that were stored with it in R."


def _names_coding(contrasts: ContrastChoice, name: str) -> bool:
    return name in contrasts if isinstance(contrasts, Mapping) else contrasts is not None


def _unused_levels(name: str, factor: Factor) -> str | None:
    unused = [level for level, count in zip(factor.levels, factor.counts, strict=True) if not count]
    return f"'{name}' is coded without {quoted(unused)}, which no row in use has." if unused else None


def _mean_of(plan: Plan, specific: Predictor) -> Predictor:
    return next(each for each in plan.predictors if each.kind == "b" and each.prefix == specific.prefix)


def _collinear(names: Sequence[str]) -> InputError:
    *others, last = names
    cause = f"is a linear combination of {quoted(others)}" if others else "is the same in every row"
    return InputError(
        "collinear_columns",
        f"The column of '{last}' {cause}. The data cannot tell its coefficient apart, and under flat priors "
        "the posterior is improper.",
        hint="Take a term out, or set a proper prior on class 'b'. In an interaction of factors, "
        "the cause is often a combination of levels that no row has.",
    )
