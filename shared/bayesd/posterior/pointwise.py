"""What lets another program check that it reads a fit's draws as the service does."""

import numpy as np
from pydantic import Field

from bayesd.arrays import Floats
from bayesd.cost import expect_numbers
from bayesd.data.table import Table
from bayesd.errors import InputError
from bayesd.model.frame import Frame
from bayesd.model.model_matrices import frame_for
from bayesd.model.plan import Plan
from bayesd.posterior.answer import Answer, caveats, check_result_size
from bayesd.posterior.fit import Fit
from bayesd.posterior.predictions.predictions import ChosenRows
from bayesd.stats.estimates import finite_or_null


class LogLikelihoodRequest(ChosenRows):
    """With neither `rows` nor `dataset`, the rows are those of the fit."""

    draws: int | None = Field(None, ge=1)
    """Use at most this many draws, evenly spaced. The default is all."""


class LogLikelihood(Answer):
    draws: tuple[int, ...]
    """Counted from 1, chain after chain."""
    rows: tuple[int, ...]
    """Counted from 1: in the data for the rows of the fit, and otherwise among the rows given."""
    values: list[list[float | None]]
    """For each draw, that of each row over all its responses. Null where the response is impossible."""


def log_likelihood(fit: Fit, request: LogLikelihoodRequest, dataset: Table | None = None) -> LogLikelihood:
    table = request.given(dataset)
    rows = fit.rows if table is None else np.arange(table.rows)
    count = min(request.draws or fit.size, fit.size)
    check_result_size(count, "Ask for fewer draws.", len(rows))
    positions = fit.spaced(count)
    frame = fit.frame if table is None else frame_for(fit.plan, table, response=True)
    if table is not None and _needs_true_values(fit.plan, frame):
        detail = (
            "The likelihood of these rows needs true values of a response, which only the fit's rows have."
        )
        raise InputError("missing_value", detail)
    values = np.hstack([block.log_likelihood() for block in fit.taking(positions).blocks(frame)])
    return LogLikelihood(
        **caveats(fit),
        draws=tuple((positions + 1).tolist()),
        rows=tuple((rows + 1).tolist()),
        values=finite_or_null(values),
    )


def _needs_true_values(plan: Plan, frame: Frame) -> bool:
    """They are sampled under `rescor`, and where an error of measurement cannot be integrated out."""
    return any(each.noise is not None or (plan.rescor and each.unknown.any()) for each in frame.observed)


def smooth_bases(fit: Fit) -> dict[str, Floats]:
    """By coefficient of a smooth, what it multiplies in each row of the fit."""
    columns: dict[str, Floats] = {}
    free = {row.name for row in fit.plan.parameters.reported if row.class_ == "bs"}
    for predictor in fit.plan.predictors:
        pairs = zip(predictor.coefficients, fit.frame.matrices[predictor.dpar_name].T, strict=True)
        columns |= {name: values for name, values in pairs if name in free}
    for term, rows in zip(fit.plan.groups, fit.frame.groups, strict=True):
        if term.smooth and not term.structure:
            names = (f"{term.stem(column)}[{column.coefficient}]" for column in term.columns)
            columns |= dict(zip(names, rows.values.T, strict=True))
    if not columns:
        raise InputError("no_smooths", "The model has no term s() or t2().")
    expect_numbers(len(columns) * fit.frame.size)
    return columns
