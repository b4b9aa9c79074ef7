"""Several imputed data sets in one table. The plan is learned from the first, and serves them all."""

from collections.abc import Iterator
from contextlib import contextmanager

from bayesd.data.table import Table
from bayesd.errors import BayesdError, InputError
from bayesd.model.formulas import read_formulas
from bayesd.model.frame import Frame
from bayesd.model.model_matrices import frame_for
from bayesd.model.plan import Note, Plan
from bayesd.model.selection import select_rows
from bayesd.model.units import units_of, with_group_means


def frame_of(plan: Plan, table: Table, imputation: str) -> Frame:
    """Coefficients keep the units of the first imputation."""
    spec = plan.spec.model_copy(update={"units": units_of(plan)})
    rows, _ = select_rows(spec, read_formulas(spec, list(table.columns)), table, imputation)
    frame = frame_for(
        with_group_means(plan, rows), table.take(rows.row_numbers - 1), response=True, fitted=True
    )
    if any(each.points is not None for each in frame.groups):
        detail = "An exact Gaussian process needs the same points in every imputation."
        raise InputError("bad_term", detail, hint="Give gp() k and c, for an approximate one.")
    return frame


@contextmanager
def within(imputation: str) -> Iterator[None]:
    """Errors name the imputation."""
    try:
        yield
    except BayesdError as error:
        detail = f"In imputation {imputation}: {error.detail}"
        raise type(error)(error.code, detail, hint=error.hint, place=error.place) from None


def pooling_notes(imputations: tuple[str, ...]) -> Iterator[Note]:
    if imputations:
        message = (
            f"The draws of {len(imputations):,} imputed data sets are pooled. R-hat is the greatest within "
            "any of them, and effective sample sizes are summed. The fit's own rows are those of the first."
        )
        yield Note(code="imputations", message=message)


def refuse_pooled(plan: Plan, what: str) -> None:
    if plan.imputations:
        raise InputError(
            "pooled_fit",
            f"{what} needs the posterior of one data set, and this fit pools {len(plan.imputations):,}.",
            hint="Fit one imputation by itself, with `filter` in place of `imputations`.",
        )
