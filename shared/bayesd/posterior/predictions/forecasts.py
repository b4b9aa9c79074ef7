"""New rows as series: with the responses that they have, and after the rows of the fit that they continue."""

from dataclasses import replace

import numpy as np

from bayesd.arrays import Floats
from bayesd.data.table import Table
from bayesd.design.rows import ModelRows
from bayesd.expr.parser import parse
from bayesd.expr.tree import Node
from bayesd.expr.values import as_numbers
from bayesd.model.autocorrelation.learning import timing_of, with_series
from bayesd.model.formulas import read_left_sides
from bayesd.model.frame import Frame
from bayesd.model.model_matrices import frame_for
from bayesd.model.selection import new_rows
from bayesd.posterior.fit import Fit
from bayesd.posterior.predictions.quantities import GroupChoice, Predictand


def as_series(quantity: Predictand, frame: Frame, table: Table, groups: GroupChoice) -> Frame:
    """The frame of `table`, in which a response may be missing or absent."""
    plan = quantity.fit.plan
    if not (terms := plan.autocorrelations):
        return frame
    rows, lefts = new_rows(plan, table), read_left_sides(plan.spec)
    columns = [name for text in terms[0].columns for name in rows.scope.inputs(parse(text))]
    responses = [
        _response(rows, left.y, table) if response.autocorrelation else observed.y
        for response, left, observed in zip(plan.responses, lefts, frame.observed, strict=True)
    ]
    if quantity.kind != "predictive":  # a mean then needs the series only if it can learn from a response
        given = any(y is not None for y in responses) and not all(term.cov for term in terms)
        if terms[0].matrix or not (given or all(name in table.columns for name in columns)):
            return frame.independent()
    observed = tuple(
        with_series(response, replace(each, y=y), rows)
        for response, each, y in zip(plan.responses, frame.observed, responses, strict=True)
    )
    return _continuing(quantity.fit, replace(frame, observed=observed), rows, groups)


def _response(rows: ModelRows, node: Node, table: Table) -> Floats | None:
    if any(name not in table.columns for name in rows.scope.inputs(node)):
        return None
    y = as_numbers(rows.raw(node), node)
    lacking = np.any([np.zeros(rows.size, dtype=np.bool_), *rows.reasons(node).values()], axis=0)
    if len(unusable := np.flatnonzero(~np.isfinite(y) & ~lacking)):
        raise rows.scope.not_finite(node, int(unusable[0]))
    return y


def _continuing(fit: Fit, frame: Frame, rows: ModelRows, groups: GroupChoice) -> Frame:
    """A series of the fit goes on where its new rows all come after its last time, and have no responses."""
    plan, term = fit.plan, fit.plan.autocorrelations[0]
    if term.time is None or plan.prior_only:
        return frame
    old, new = timing_of(term, new_rows(plan, fit.table)), timing_of(term, rows)
    position_of = {label: at for at, label in enumerate(new.labels)}
    members = np.array([position_of.get(label, -1) for label in old.labels])[old.members]
    last, first = np.full(len(new.labels), -np.inf), np.full(len(new.labels), np.inf)
    np.maximum.at(last, members[members >= 0], old.times[members >= 0])
    np.minimum.at(first, new.members, new.times)
    continued = last < first
    for each in frame.observed:
        if each.series is not None and each.y is not None:
            continued[new.members[~np.isnan(each.y)]] = False
    if not len(kept := np.flatnonzero((members >= 0) & continued[members])):
        return frame
    earlier = frame_for(plan, fit.table.take(kept), response=True, groups=groups)
    counts = np.bincount(members[kept], minlength=len(new.labels))[new.members]
    before, after = list(earlier.observed), list(frame.observed)
    for at, response in enumerate(plan.responses):
        if (own := response.autocorrelation) and (steps := after[at].step) is not None:
            before[at] = replace(before[at], series=members[kept])
            after[at] = replace(after[at], step=steps + counts * (own.kind != "unstr"))
    return replace(frame, observed=tuple(after), beside=replace(earlier, observed=tuple(before)))
