"""Fewer rows with the same likelihood, up to a constant."""

from collections.abc import Sequence
from dataclasses import fields, replace

import numpy as np
from scipy import sparse

from bayesd.arrays import Floats, Ints
from bayesd.model.frame import Frame, GroupRows
from bayesd.model.plan import Plan
from bayesd.model.response.response import Observed
from bayesd.sampling.coordinates.matrices import Matrix, as_dense
from bayesd.sampling.coordinates.transport import Transport

_WORTHWHILE = 0.6  # the share of rows kept, above which weighting them costs more than it saves
_RANK_TOLERANCE = 1e-11
_ROW_COST = 10  # of one term in one row, in entries of a dense product
_MOST_IN_WINDOWS = 2**25
_NUMBERS_AT_ONCE = 2**19  # of a design, so that it is rotated within the cache


def distinct_rows(columns: Sequence[Floats | Ints], size: int) -> tuple[Ints, Ints]:
    """The first row of each distinct combination, and each row's number among those."""
    codes, count = np.zeros(size, dtype=np.int64), 1
    for column in columns:
        if count == size:
            break
        if (column != column[0]).any():
            values, own = np.unique(column, return_inverse=True)
            distinct, codes = np.unique(codes * len(values) + own, return_inverse=True)
            count = len(distinct)
    first = np.empty(count, dtype=np.int64)
    first[codes[::-1]] = np.arange(size)[::-1]
    return first, codes


def on_log_scale(plan: Plan, frame: Frame) -> tuple[Plan, Frame]:
    """A plain lognormal model as the gaussian one with the same posterior, whose rows can be rotated."""
    (response, *others), observed = plan.responses, frame.observed[0]
    plain = set(response.additions) <= {"weights"} and not (
        others or plan.latents or response.autocorrelation
    )
    if response.family != "lognormal" or not plain or observed.y is None:
        return plan, frame
    gaussian = plan.model_copy(update={"responses": (response.model_copy(update={"family": "gaussian"}),)})
    return gaussian, replace(frame, observed=(replace(observed, y=np.log(observed.y)),))


def compress(plan: Plan, frame: Frame) -> Frame:
    if plan.prior_only:
        return frame.take(slice(1))
    if plan.latents:
        return frame
    if frame.has_series:
        return _sufficient_windows(plan, frame) or frame
    if is_least_squares(plan, frame):
        return _sufficient_rows(frame, frame.matrices["mu"]) or frame
    return _merged_rows(frame) if len(plan.responses) == 1 else frame


def without_fixed_misfit(plan: Plan, rows: Frame) -> Frame:
    """Compressed rows, less the misfit that no parameter can change because sigma is held constant.

    Under a small sigma it is so large a term that the rest of the density would be lost in rounding.
    """
    fixed = any(each.name == "sigma" and each.constant is not None for each in plan.parameters.sampled)
    if not fixed or plan.prior_only or not is_least_squares(plan, rows):
        return rows
    (observed,) = rows.observed
    assert observed.y is not None
    predicted = np.column_stack([rows.matrices["mu"], *(group.values for group in rows.groups)]).any(axis=1)
    return replace(rows, observed=(replace(observed, y=observed.y * predicted),))


def fold(transport: Transport, frame: Frame) -> Frame | None:
    """A crossed least-squares model in about as many rows as it has effects, where that is cheaper.

    The effects of all terms but the last become further columns of the design, in the order that z has them.
    """
    scalars = transport.scalars
    *front, last = transport.terms
    width = frame.matrices["mu"].shape[1] + sum(term.size for term in front)
    if (last.size + width) * width >= _ROW_COST * len(transport.terms) * frame.size:
        return None
    columns = [sparse.csr_array(frame.matrices["mu"])]
    for position, term in zip(scalars.term_order, front, strict=False):
        group = frame.groups[position]
        cells = np.arange(frame.size), np.argsort(term.levels)[group.index]
        columns += [
            sparse.csr_array((each, cells), (frame.size, len(term.levels))) for each in group.values.T
        ]
    kept = scalars.term_order[-1]
    rows = _sufficient_rows(replace(frame, groups=(frame.groups[kept],)), sparse.hstack(columns, "csr"))
    if rows is None:
        return None
    index = np.zeros(rows.size, dtype=np.int64)
    groups = [GroupRows(index, np.zeros((rows.size, each.values.shape[1]))) for each in frame.groups]
    groups[kept] = rows.groups[0]
    return replace(rows, groups=tuple(groups))


def without_last_term(transport: Transport, frame: Frame) -> Frame:
    """The rows that least squares needs where the last term's effects are zero."""
    last, groups = transport.scalars.term_order[-1], list(frame.groups)
    groups[last] = GroupRows(np.zeros(frame.size, dtype=np.int64), np.empty((frame.size, 0)))
    return _sufficient_rows(replace(frame, groups=tuple(groups)), frame.matrices["mu"]) or frame


def is_least_squares(plan: Plan, frame: Frame) -> bool:
    response = plan.responses[0]
    return (
        {predictor.dpar_name for predictor in plan.predictors} == {"mu"}
        and (response.family, response.link) == ("gaussian", "identity")
        and set(response.additions) <= {"weights"}
        and not frame.has_series
        and not any(group.others for group in frame.groups)
    )


def rotates_rows(plan: Plan, frame: Frame) -> bool:
    """Whether the rows can follow the model's one term into the basis in which its levels are unrelated."""
    match plan.groups:
        case [term] if term.related and not term.structure_parameters and len(term.columns) == 1:
            return not plan.prior_only and is_least_squares(plan, frame)
    return False


def _merged_rows(frame: Frame) -> Frame:
    """Identical rows as one, weighted by their number."""
    (observed,) = frame.observed
    given = [getattr(observed, each.name) for each in fields(observed)[1:] if each.name != "weights"]
    columns = [
        *(member.index for group in frame.groups for member in group.members),
        *(column for each in given if each is not None for column in np.atleast_2d(each.T)),
        *frame.offsets.values(),
        *frame.covariates.values(),
        *(column for matrix in frame.matrices.values() for column in matrix.T),
        *(column for group in frame.groups for member in group.members for column in member.values.T),
    ]
    first, codes = distinct_rows(columns, frame.size)
    if len(first) > _WORTHWHILE * frame.size:
        return frame
    merged = frame.take(first)
    weights = np.bincount(codes, observed.weights).astype(np.float64)
    return replace(merged, observed=(replace(merged.observed[0], weights=weights),))


def _sufficient_rows(frame: Frame, design: Matrix) -> Frame | None:
    """A gaussian model's rows, rotated so that all but a few hold nothing but noise, and those as one.

    Rows with the same level of every group term make a cell. A cell keeps as many rows as its group-level
    columns have rank, and what is left of all cells keeps as many as there are coefficients.
    """
    (observed,) = frame.observed
    assert observed.y is not None
    weights = observed.row_weights
    scale, y = np.sqrt(weights)[:, None], observed.y - frame.offsets.get("mu", 0.0)
    first, cell = distinct_rows([group.index for group in frame.groups], frame.size)
    if len(first) > _WORTHWHILE * frame.size:
        return None
    grouped = scale * np.column_stack([np.empty((frame.size, 0)), *(group.values for group in frame.groups)])
    projections, triangle = [], np.empty((0, design.shape[1] + 1))
    for part in _whole_cells(cell, triangle.shape[1]):
        rest, start = scale[part] * np.column_stack([as_dense(design[part]), y[part]]), cell[part[0]]
        own_cells, own_rows, rest = _project_by_cell(cell[part] - start, grouped[part], rest)
        projections.append((start + own_cells, own_rows))
        triangle = np.asarray(np.linalg.qr(np.concatenate([triangle, rest]), mode="r"))
    kept_cells, kept = map(np.concatenate, zip(*projections, strict=True))
    n_grouped, size = grouped.shape[1], len(kept) + len(triangle)
    spare = weights.sum() - (size - 1)
    if size > _WORTHWHILE * frame.size or spare < 1:
        return None
    rows = np.concatenate([kept, np.pad(triangle, ((0, 0), (n_grouped, 0)))])
    rows[-1] /= np.sqrt(spare)  # the last row stands for all the others, so that sigma counts them
    source = np.pad(first[kept_cells], (0, len(triangle)))
    edges = np.cumsum([0, *(group.values.shape[1] for group in frame.groups)])
    return Frame(
        size=size,
        matrices={"mu": rows[:, n_grouped:-1]},
        offsets={},
        groups=tuple(
            GroupRows(group.index[source], rows[:, start:stop])
            for group, start, stop in zip(frame.groups, edges, edges[1:], strict=False)
        ),
        observed=(Observed(size, y=rows[:, -1], weights=np.r_[np.ones(size - 1), spare]),),
    )


def _sufficient_windows(plan: Plan, frame: Frame) -> Frame | None:
    """A gaussian autoregression, as a few series in which only the last row counts.

    A row's innovation is linear in its window: itself and the rows just before it. So windows can be rotated
    as the rows of least squares are.
    """
    term, (observed, *_) = plan.responses[0].autocorrelation, frame.observed
    if not term or term.cov or term.q or not is_least_squares(plan, frame.independent()):
        return None
    series, size = observed.layout, term.p + 1
    assert series
    assert observed.y is not None
    matrix, y = frame.matrices["mu"], observed.y - frame.offsets.get("mu", 0.0)
    if (
        size**2 * (matrix.shape[1] + 1) > _WORTHWHILE * frame.size
        or frame.size * size * (matrix.shape[1] + 1) > _MOST_IN_WINDOWS
    ):
        return None
    design, groups = [], []
    for lag in reversed(range(size)):
        within = (series.positions >= lag)[:, None]
        rows = series.order[np.arange(frame.size) - lag * within[:, 0]]
        design += [matrix[rows] * within, y[rows, None] * within]
        groups += [GroupRows(each.index[rows], each.values[rows] * within) for each in frame.groups]
    last = observed.take(series.order)
    wide = Frame(
        frame.size, {}, {}, tuple(groups), (Observed(frame.size, design[-1][:, 0], weights=last.weights),)
    )
    few = _sufficient_rows(wide, np.hstack(design[:-1]))
    if few is None or (count := size * few.size) > _WORTHWHILE * frame.size:
        return None
    (kept,) = few.observed
    assert kept.y is not None
    columns = np.column_stack([few.matrices["mu"], kept.y]).reshape(count, -1)
    weights = np.zeros((few.size, size))
    weights[:, -1] = kept.weights
    members, steps = np.divmod(np.arange(count), size)
    by_lag = [few.groups[at :: len(frame.groups)] for at in range(len(frame.groups))]
    return Frame(
        size=count,
        matrices={"mu": columns[:, :-1]},
        offsets={},
        groups=tuple(
            GroupRows(
                np.stack([each.index for each in lags], axis=1).ravel(),
                np.stack([each.values for each in lags], axis=1).reshape(count, -1),
            )
            for lags in by_lag
        ),
        observed=(Observed(count, columns[:, -1], weights=weights.ravel(), series=members, step=steps),),
    )


def _whole_cells(cell: Ints, width: int) -> list[Ints]:
    """The rows in parts, each of some consecutive cells.

    A part is several times as long as it is wide, because the triangle so far is factored again with each.
    """
    order = np.argsort(cell, kind="stable")
    ordered = cell[order]
    starts = np.searchsorted(ordered, ordered[:: max(_NUMBERS_AT_ONCE // width, 8 * width)])
    return np.split(order, np.unique(starts)[1:])


def _project_by_cell(cell: Ints, grouped: Floats, rest: Floats) -> tuple[Ints, Floats, Floats]:
    """Gram-Schmidt on `grouped` within every cell at once.

    Gives the cell of each new row; those rows, with the columns of both; and what they leave of `rest`.
    """
    summing = sparse.csr_array((np.ones(len(cell)), (cell, np.arange(len(cell)))))
    remaining = np.column_stack([grouped, rest])
    sizes = summing @ grouped**2
    cells, rows = [np.empty(0, dtype=np.int64)], [np.empty((0, remaining.shape[1]))]
    for position in range(grouped.shape[1]):
        column = remaining[:, position]
        squares = summing @ column**2
        present = squares > _RANK_TOLERANCE**2 * sizes[:, position]
        unit = column / np.sqrt(np.where(present, squares, np.inf))[cell]
        projections = summing @ (unit[:, None] * remaining)
        remaining = remaining - unit[:, None] * projections[cell]
        projections[:, :position] = 0
        cells.append(np.flatnonzero(present))
        rows.append(projections[present])
    return np.concatenate(cells), np.concatenate(rows), remaining[:, grouped.shape[1] :]
