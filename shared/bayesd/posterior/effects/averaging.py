"""The averaging of predictions over rows, a block at a time."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.cost import expect_cells, expect_numbers
from bayesd.errors import InputError
from bayesd.model.frame import Frame, GroupRows
from bayesd.model.response.response import Observed
from bayesd.posterior.effects.integration import Integrated
from bayesd.posterior.effects.reference_grid import ReferenceGrid
from bayesd.posterior.fit import Block
from bayesd.sampling.compression import distinct_rows

Weights = TypeVar("Weights", Floats, Floats | None)


def sum_by_cell(
    quantity: Integrated, frame: Frame, cell: Ints, weights: Floats, cells: int, *, for_slope: bool
) -> Floats:
    """Each cell's weighted sum of the predictions for its rows: (draws, cells, outcomes)."""
    expect_numbers(3 * len(quantity.outcomes) * cells * quantity.fit.size)  # and to summarise
    # Rows that are alike are predicted once. They come out sorted by cell.
    rows, among = distinct_rows([cell, *_columns(frame, frame.size)], frame.size)
    weights = np.bincount(among, weights).astype(np.float64)
    rows, weights = rows[weights != 0], weights[weights != 0]
    cell, totals = cell[rows], np.zeros((len(quantity.outcomes), cells, quantity.fit.size))
    expect_cells((quantity.passes - 1) * len(rows) * len(totals) * quantity.fit.size)
    frame = frame.take(rows)
    if not for_slope:
        _refuse_opposite_angles(quantity, frame, cell)

    def sums(block: Block) -> tuple[Ints, Floats]:
        return _sums(quantity.of(block).T, cell[block.rows], weights[block.rows])

    for present, part in quantity.fit.map_blocks(sums, frame, quantity.new_levels):
        with np.errstate(invalid="ignore"):
            totals[:, present] += part
    return totals.T


def _refuse_opposite_angles(quantity: Integrated, frame: Frame, cell: Ints) -> None:
    """Angles are averaged as numbers, so 3 and -3 would give 0, which points away from both."""
    families = [quantity.fit.response(each.response).family for each in quantity.outcomes]
    if "von_mises" not in families or quantity.kind != "expected" or quantity.dpar not in (None, "", "mu"):
        return
    medians = quantity.fit.map_blocks(
        lambda block: np.median(quantity.of(block), axis=0), frame, quantity.new_levels
    )
    angles = np.concatenate(list(medians))[:, np.equal(families, "von_mises")]
    firsts = np.unique(cell, return_index=True)[1]
    if (np.fmax.reduceat(angles, firsts) - np.fmin.reduceat(angles, firsts) > np.pi).any():
        raise InputError(
            "bad_request",
            "Some of the directions to be averaged differ by more than π, so their mean would mislead.",
            hint="Keep them apart with `by`, or turn the angles so that ±π lies where there are none.",
        )


def shared_weights(by_response: Iterable[Weights]) -> Weights:
    first, *others = by_response
    if not all(np.array_equal(np.asarray(first), np.asarray(each)) for each in others):
        detail = "The responses have different weights or subsets, and so different frequencies."
        raise InputError("bad_request", detail, hint="Choose one with `response`.")
    return first


def predict_from_averages(quantity: Integrated, frame: Frame, reference: ReferenceGrid) -> Floats:
    """The prediction from each cell's mean on the link scale: (draws, cells, outcomes)."""
    fit, cells, totals, scalars = quantity.fit, reference.cells.size, {}, {}
    for response in () if quantity.dpar else quantity.responses:
        stratum = fit.observed(response, frame).stratum
        if stratum is not None and (stratum != stratum[reference.firsts][reference.cell]).any():
            raise InputError(
                "bad_request",
                f"The means of '{response.name}' are over levels with their own thresholds or baselines.",
                hint="Choose the scale 'expected', or put that column in `variables` or `at`.",
            )
    for block in fit.blocks(frame, quantity.new_levels):
        for name, values in block.dpars.items():
            if name in fit.values:
                scalars[name] = values
                continue
            if name not in totals:
                expect_numbers(3 * cells * fit.size)
                totals[name] = np.zeros((1, cells, fit.size))
            present, part = _sums(values.T[None], reference.cell[block.rows], reference.weights[block.rows])
            with np.errstate(invalid="ignore"):
                totals[name][:, present] += part
    observed = tuple(_averaged(each, reference) for each in frame.observed)
    dpars = scalars | {name: total[0].T for name, total in totals.items()}
    groups = tuple(_averaged_values(each, reference) for each in frame.groups)
    firsts = replace(frame.take(reference.firsts), observed=observed, groups=groups)
    expect_cells(quantity.passes * cells * len(quantity.outcomes) * fit.size)
    return quantity.of(Block(fit.plan, slice(0, cells), firsts, dpars))


def _averaged(observed: Observed, reference: ReferenceGrid) -> Observed:
    """Each cell's trials, exposure and bounds: the mean of its rows', where those differ."""
    firsts = observed.take(reference.firsts)
    for name in ("trials", "rate", "se", "lower", "upper"):
        if (values := getattr(observed, name)) is not None and (values != values[0]).any():
            own = getattr(firsts, name)
            differ = np.bincount(reference.cell, values != own[reference.cell]) > 0
            means = np.bincount(reference.cell, reference.weights * values)
            firsts = replace(firsts, **{name: np.where(differ, means, own)})  # type: ignore[arg-type]
    return firsts


def _averaged_values(rows: GroupRows, reference: ReferenceGrid) -> GroupRows:
    """Each cell's mean of what the effects of new groups are multiplied by."""
    values = np.add.reduceat(reference.weights[:, None] * rows.values, reference.firsts)
    others = tuple(_averaged_values(each, reference) for each in rows.others)
    return replace(rows.take(reference.firsts), values=values, others=others)


@np.errstate(invalid="ignore")
def _sums(values: Floats, cell: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """The cells that (outcomes, rows, draws) are sorted by, and their sums: (outcomes, cells, draws)."""
    present, firsts = np.unique(cell, return_index=True)
    spans = map(slice, firsts, [*firsts[1:], len(cell)])
    return present, np.stack([weights[rows] @ values[:, rows] for rows in spans], axis=1)


def _columns(part: Any, rows: int) -> Iterator[Floats]:
    """All that a frame says of each row."""
    if isinstance(part, np.ndarray) and part.shape[:1] == (rows,):
        yield from part.reshape(rows, -1).T
    elif is_dataclass(part):
        yield from _columns(tuple(getattr(part, each.name) for each in fields(part)), rows)
    elif isinstance(part, Mapping | tuple):
        for each in part.values() if isinstance(part, Mapping) else part:
            yield from _columns(each, rows)
