"""LOO-PIT: where each response falls in what the other rows predict for it. These should be uniform."""

import numpy as np
from pydantic import Field

from bayesd.arrays import Floats, Ints
from bayesd.errors import InputError
from bayesd.model.response.response import EXACT, Response
from bayesd.posterior.answer import Answer, caveats
from bayesd.posterior.fit import Block, Fit
from bayesd.posterior.frequencies import copies_of, copy_warnings, counts_of, loo_weights
from bayesd.records import Record
from bayesd.sampling.settings import MAX_SEED
from bayesd.stats.psis import reliable_below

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
    """The share of observations whose value is at most `pit`."""
    lower: float
    """With `upper`, a band that holds the whole curve in 95% of samples of uniform values."""
    upper: float


class RowPit(Record):
    row: int
    """Counted from 1 in the data."""
    pit: float
    """Of a row that is a count, that of one of its observations."""


class LooPit(Answer):
    response: str
    seed: int
    calibrated: bool
    """Whether the curve stays inside the band."""
    results: tuple[PitPoint, ...]
    pointwise: tuple[RowPit, ...] | None


def loo_pit(fit: Fit, request: LooPitRequest) -> LooPit:
    response = fit.response(request.response)
    if response.definition.in_columns:
        detail = (
            f"'{response.name}' is several numbers in each row, which have no one place in a distribution."
        )
        raise InputError("unsuited_check", detail, hint="Check its bars.")
    counts, weights = counts_of(fit), fit.observed(response).weights
    by_block = fit.map_blocks(lambda block: _block_pit(block, response, counts, fit.chains, request.seed))
    least, most, shapes = np.hstack(list(by_block))
    copies, rng = copies_of(weights, fit.frame.size), np.random.default_rng([request.seed, fit.frame.size])
    values = np.clip(least[copies.rows] + rng.random(len(copies.rows)) * (most - least)[copies.rows], 0, 1)
    grid = np.arange(1, _POINTS + 1) / _POINTS
    up_to = np.bincount(np.searchsorted(grid, values), copies.weights, _POINTS).cumsum()
    ecdf, (lower, upper) = up_to / up_to[-1], _band(grid, copies.effective_size)
    warnings = copy_warnings(weights, copies)
    if count := np.count_nonzero(shapes > reliable_below(fit.size)):
        warnings.append(f"Pareto k is too high in {count:,} of the rows, so their values may be too central.")
    rows, first = np.unique(copies.rows, return_index=True)
    by_row = zip((fit.rows[rows] + 1).tolist(), values[first].tolist(), strict=True)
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


def _block_pit(block: Block, response: Response, counts: Ints, chains: int, seed: int) -> Floats:
    """Each row's least and greatest value, and its Pareto k: (3, rows).

    A count, a category or a censored row covers a range of values, and gets one of those at random.
    """
    likelihood = block.likelihood(response)
    ends = np.nextafter(likelihood.y, -np.inf), likelihood.y
    if within := likelihood.censored_within:
        ends = np.where(likelihood.observed.censoring == EXACT, ends[0], within[0]), within[1]
    own = likelihood.observed
    if (own.weights is None or own.noise is not None) and not block.neighbourhood:
        simulated = block.simulate(block.generator(seed))[block.plan.responses.index(response)]
        chances = [(simulated <= end).astype(np.float64) for end in ends]
    else:  # the noise of simulating would be shared by all of a row's observations, or of a series
        dpars = block.conditioned()
        chances = [np.nan_to_num(np.exp(likelihood.log_cdf(dpars, end))) for end in ends]
    weights, shapes = loo_weights(block, counts, chains)
    return np.array([*(np.einsum("dr,dr->r", weights, each) for each in chances), shapes])


def _band(grid: Floats, rows: int) -> tuple[Floats, Floats]:
    """By simulation, on the arcsine scale, where the curve varies as much at its ends as in its middle."""
    counts = np.random.default_rng(0).multinomial(rows, np.diff(grid, prepend=0), _BAND_SAMPLES)
    center, margin = np.arcsin(np.sqrt(grid)), 3 / 8  # Anscombe's, for small counts
    angles = np.arcsin(np.sqrt((counts.cumsum(axis=1) + margin) / (rows + 2 * margin)))
    reach = np.quantile(np.abs(angles - center)[:, :-1].max(axis=1), _COVERAGE, method="higher") + 1e-9
    ends = np.sin(np.clip([center - reach, center + reach], 0, np.pi / 2)) ** 2
    lower, upper = np.clip((ends * (rows + 2 * margin) - margin) / rows, 0, 1)
    return lower, upper
