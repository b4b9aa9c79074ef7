"""LOO-PIT: where each response falls in what the other rows predict for it. These should be uniform."""

import numpy as np
from pydantic import Field

from bayesd.arrays import Floats
from bayesd.model.response import EXACT, Response
from bayesd.posterior.answer import Answer, caveats
from bayesd.posterior.fit import Block, Fit
from bayesd.records import Record
from bayesd.sampling.settings import MAX_SEED
from bayesd.stats.psis import reliable_below, smoothed_weights

_POINTS = 100
_COVERAGE = 0.95
_BAND_SAMPLES = 2_000


class LooPitRequest(Record):
    response: str | None = None
    """One of several responses. The default is the first."""
    pointwise: bool = False
    """Give each row's value too."""
    seed: int = Field(0, ge=0, le=MAX_SEED)


class PitPoint(Record):
    pit: float
    ecdf: float
    """The share of rows whose value is at most `pit`."""
    lower: float
    """With `upper`, a band that holds the whole curve in 95% of samples of uniform values."""
    upper: float


class RowPit(Record):
    row: int
    """Counted from 1 in the data."""
    pit: float


class LooPit(Answer):
    response: str
    seed: int
    calibrated: bool
    """Whether the curve stays inside the band."""
    results: tuple[PitPoint, ...]
    pointwise: tuple[RowPit, ...] | None


def loo_pit(fit: Fit, request: LooPitRequest) -> LooPit:
    response = fit.response(request.response)
    values, shapes = np.hstack(list(fit.map_blocks(lambda block: _block_pit(block, response, request.seed))))
    grid = np.arange(1, _POINTS + 1) / _POINTS
    ecdf = np.searchsorted(np.sort(values), grid, side="right") / len(values)
    lower, upper = _band(grid, len(values))
    warnings = []
    if count := np.count_nonzero(shapes > reliable_below(fit.size)):
        warnings.append(f"Pareto k is too high in {count:,} of the rows, so their values may be too central.")
    by_row = zip((fit.rows + 1).tolist(), values.tolist(), strict=True)
    return LooPit(
        **caveats(fit, warnings),
        response=response.name,
        seed=request.seed,
        calibrated=bool(((lower <= ecdf) & (ecdf <= upper)).all()),
        results=tuple(
            PitPoint(pit=pit, ecdf=share, lower=low, upper=high)
            for pit, share, low, high in np.column_stack([grid, ecdf, lower, upper]).tolist()
        ),
        pointwise=tuple(RowPit(row=row, pit=pit) for row, pit in by_row) if request.pointwise else None,
    )


def _block_pit(block: Block, response: Response, seed: int) -> Floats:
    """Each row's value and Pareto k, (2, rows). A count, a category or a censored row covers a range of
    values, and gets one of those at random."""
    likelihood, rng = block.likelihood(response), block.generator(seed)
    simulated = block.simulate(rng)[block.plan.responses.index(response)]
    below, up_to = simulated < likelihood.y, simulated <= likelihood.y
    if within := likelihood.censored_within:
        exact = likelihood.observed.censoring == EXACT
        below, up_to = np.where(exact, below, simulated <= within[0]), simulated <= within[1]
    if block.plan.prior_only:
        weights, shapes = np.full(simulated.shape, 1 / len(simulated)), np.zeros(block.frame.size)
    else:
        weights, shapes = smoothed_weights(-np.fmax(block.log_likelihood(), -1e300))
    least, most = (np.einsum("dr,dr->r", weights, each) for each in (below, up_to))
    return np.array([np.clip(least + rng.random(len(least)) * (most - least), 0, 1), shapes])


def _band(grid: Floats, rows: int) -> tuple[Floats, Floats]:
    """By simulation, on the arcsine scale, where the curve varies as much at its ends as in its middle."""
    counts = np.random.default_rng(0).multinomial(rows, np.diff(grid, prepend=0), _BAND_SAMPLES)
    center, margin = np.arcsin(np.sqrt(grid)), 3 / 8  # Anscombe's, for small counts
    angles = np.arcsin(np.sqrt((counts.cumsum(axis=1) + margin) / (rows + 2 * margin)))
    reach = np.quantile(np.abs(angles - center)[:, :-1].max(axis=1), _COVERAGE, method="higher") + 1e-9
    ends = np.sin(np.clip([center - reach, center + reach], 0, np.pi / 2)) ** 2
    lower, upper = np.clip((ends * (rows + 2 * margin) - margin) / rows, 0, 1)
    return lower, upper
