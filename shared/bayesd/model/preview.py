"""The dry run: what a model would be, told before any sampling."""

from bayesd.data.matrices import Data2
from bayesd.data.table import Table
from bayesd.design.layout import Variable
from bayesd.model.outcomes import outcome_notes
from bayesd.model.plan import Note, Plan, RowAccount
from bayesd.model.planning import plan_model
from bayesd.model.predictors.predictors import Predictor
from bayesd.model.spec import ModelSpec
from bayesd.priors.assignment import PriorInForce
from bayesd.records import Record
from bayesd.terms.target import Reported

_MOST_LEVELS_SHOWN = 50


class ResponsePreview(Record):
    name: str
    family: str
    links: dict[str, str]
    """By parameter, for each that has a formula."""
    categories: tuple[str, ...]
    """Of an ordinal or categorical response, in order; of a binary one, failure and success."""


class ContrastPreview(Record):
    factor: str
    coding: str
    """The name of the coding, or `custom`."""
    levels: tuple[str, ...]
    columns: tuple[str, ...]
    """What each contrast adds to the factor's name."""
    matrix: list[list[float]] | None
    """A row for each level and a column for each contrast. Null above 50 levels."""


class GroupPreview(Record):
    group: str
    levels: int
    effects: tuple[str, ...]
    correlated: bool


class Preview(Record):
    rows_used: int
    rows_dropped: int
    """Rows that lack a value that the filter or the model needs."""
    rows: RowAccount
    responses: tuple[ResponsePreview, ...]
    parameters: tuple[Reported, ...]
    """The rows that the summary will have."""
    priors: tuple[PriorInForce, ...]
    contrasts: tuple[ContrastPreview, ...]
    groups: tuple[GroupPreview, ...]
    centers: dict[str, float]
    """By coefficient, the mean of its column. A prior of class Intercept is about the model at these values,
    and `b_Intercept` is the model where every column is 0."""
    inputs: tuple[str, ...]
    """The columns of the data that the model reads, and that new rows give."""
    notes: tuple[Note, ...]


def preview(spec: ModelSpec, table: Table, data2: Data2 | None = None) -> Preview:
    return preview_of(plan_model(spec, table, data2)[0])


def preview_of(plan: Plan) -> Preview:
    factors = {each.text: each for design in plan.designs for each in design.variables if each.levels}
    return Preview(
        rows_used=plan.rows.used,
        rows_dropped=plan.rows.dropped,
        rows=plan.rows,
        responses=tuple(
            ResponsePreview(
                name=each.name,
                family=each.family,
                links=each.all_links,
                categories=each.categories or each.outcomes,
            )
            for each in plan.responses
        ),
        parameters=plan.parameters.reported,
        priors=plan.parameters.priors,
        contrasts=tuple(map(_contrasts, factors.values())),
        groups=tuple(
            GroupPreview(
                group=term.group,
                levels=len(term.levels),
                effects=tuple(column.label for column in term.columns),
                correlated=term.correlated,
            )
            for term in plan.group_terms
        ),
        centers={name: center for each in plan.predictors for name, center in _centers(each).items()},
        inputs=tuple(each.name for each in plan.inputs),
        notes=(*outcome_notes(plan), *plan.notes),
    )


def _contrasts(factor: Variable) -> ContrastPreview:
    return ContrastPreview(
        factor=factor.text,
        coding=factor.coding_name,
        levels=factor.levels,
        columns=factor.suffixes,
        matrix=factor.coding.tolist() if len(factor.levels) <= _MOST_LEVELS_SHOWN else None,
    )


def _centers(predictor: Predictor) -> dict[str, float]:
    pairs = zip(predictor.coefficients, predictor.centers, strict=True)
    return {name: center for name, center in pairs if abs(center) > 1e-12}
