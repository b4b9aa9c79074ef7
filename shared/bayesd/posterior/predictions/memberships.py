"""Which component of a mixture each row came from, given its response: brms's `pp_mixture()`."""

from dataclasses import replace

import numpy as np

from bayesd.arrays import Floats
from bayesd.data.table import Table
from bayesd.errors import InputError
from bayesd.posterior.answer import SummarizedAnswer, heading
from bayesd.posterior.fit import Block, Fit
from bayesd.posterior.predictions.predictions import RowsRequest, rows_asked, tidy_rows
from bayesd.posterior.predictions.quantities import quantity_of
from bayesd.records import Record
from bayesd.stats.estimates import Estimate


class MembershipsRequest(RowsRequest):
    """New rows need their response."""


class _OfComponent(Record):
    row: int
    """Counted from 1: in the data for the rows of the fit, and otherwise among the rows given."""
    response: str
    component: int
    """Counted from 1, as in `mu1`."""


class Membership(Estimate, _OfComponent):
    """The estimate is of the probability that the row came from the component."""

    draws: tuple[float | None, ...] | None = None


class Memberships(SummarizedAnswer):
    results: tuple[Membership, ...]


def memberships(fit: Fit, request: MembershipsRequest, dataset: Table | None = None) -> Memberships:
    asked = quantity_of(fit, request, "linear")  # which has an outcome for each component
    if not (mixtures := tuple(each for each in asked.responses if each.components)):
        raise InputError(
            "no_mixture",
            f"'{asked.responses[0].name}' is not modelled as a mixture, so it has no components.",
            hint="Fit it with a family such as mixture(gaussian, gaussian).",
        )
    quantity = replace(asked, kind="predictive", responses=mixtures)  # which needs all additions
    frame, numbers = rows_asked(quantity, request, dataset, response=True)

    def chances(block: Block) -> Floats:
        return np.dstack([block.likelihood(each).memberships(block.dpars) for each in mixtures])

    labels, kept = [{"row": number} for number in numbers], quantity.fit.size * request.include_draws
    rows = tidy_rows(replace(quantity, kind="linear"), frame, labels, request, kept, chances)
    results = tuple(Membership(component=int(row.pop("category")), **row) for row in rows)
    return Memberships(**heading(fit, request), results=results)
