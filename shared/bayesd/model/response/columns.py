"""A response with a column for each category, as in `cbind(sand, silt, clay)`: counts, or shares."""

import numpy as np

from bayesd.arrays import Floats
from bayesd.data.table import Factor
from bayesd.design.linear import unsupported
from bayesd.errors import InputError
from bayesd.families.family import Family
from bayesd.model.response.additions import numbers, refuse_rows
from bayesd.model.response.formula import LeftSide
from bayesd.model.response.response import Response

_ROUNDING = 1e-6  # of a sum of shares; single precision stays within it


def check_columns(family: Family, left: LeftSide) -> None:
    if left.columns and not family.in_columns:
        hint = "For counts, write successes | trials(total), or use multinomial. For shares, use dirichlet."
        raise unsupported(f"Under {family.name}, responses made by cbind()", left.place, hint)
    if family.in_columns and not left.columns:
        raise InputError(
            "impossible_response",
            f"The {family.name} family needs a column for each category.",
            hint="Write them as in cbind(a, b, c). For one column of labels, use categorical.",
            place=left.place,
        )


def by_column(response: Response, left: LeftSide) -> Floats:
    """(rows, categories)."""
    family, columns = response.definition, []
    for label in response.categories:
        rule = f"Under {family.name}, '{label}' must be among {family.support.description}"
        if isinstance(column := left.columns[label], Factor):
            raise InputError("impossible_response", f"{rule}, and it has labels.", place=left.place)
        refuse_rows(left, ~family.support.holds(column.values), column.values, rule)
        columns.append(column.values)
    totals = np.sum(columns, axis=0)
    if (trials := numbers(left, "trials", "x")) is not None:
        refuse_rows(left, totals != trials, totals, "The counts must sum to the number of trials")
    else:
        hint = "If they are rounded, divide each by their sum, as in cbind(a = a / (a + b), ...)."
        refuse_rows(left, np.abs(totals - 1) > _ROUNDING, totals, "The shares must sum to 1", hint=hint)
    return np.column_stack(columns)
