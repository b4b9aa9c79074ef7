"""R² of the predictions of each row from the others (Gelman et al. 2019)."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from bayesd.arrays import Floats
from bayesd.cost import expect_cells
from bayesd.posterior.fit import Block
from bayesd.posterior.frequencies import counts_of, loo_weights
from bayesd.posterior.predictions.quantities import Predictand
from bayesd.stats.psis import reliable_below


@np.errstate(all="ignore")
def loo_explained(
    quantity: Predictand, observed: Floats, expected: Callable[[Block], Floats]
) -> tuple[Floats, int]:
    """1 − var(error) / var(response) under a Bayesian bootstrap of the rows, and how many rows' k is high.

    `observed` is (rows, outcomes), and `expected` gives (draws, rows, outcomes).
    """
    fit, (response,) = quantity.fit, quantity.responses
    counts, weights, center = counts_of(fit), fit.observed(response).weights, np.nanmean(observed, axis=0)
    expect_cells(2 * fit.size * fit.frame.size)
    # A row that is a count is so many observations, and any other weight only scales its one.
    scales = np.ones(len(counts)) if weights is None else weights / np.maximum(counts, 1)

    @np.errstate(all="ignore")
    def sums(block: Block) -> tuple[Floats, int]:
        """Of 1, each series and its square, under each resampling: (3, 2, draws, outcomes)."""
        shares, shapes = loo_weights(block, counts, fit.chains)
        y = observed[block.rows]
        series = np.array([np.einsum("dr,drk->rk", shares, expected(block)) - y, y - center])
        series[:, scales[block.rows] == 0] = 0  # a missing response, or a row outside subset()
        resampled = block.generator(quantity.seed).standard_gamma(counts[block.rows], shares.shape)
        high = np.count_nonzero(shapes > reliable_below(fit.size))
        return resampled * scales[block.rows] @ np.array([series**0, series, series**2]), int(high)

    (total, first, second), high = reduce(lambda a, b: (a[0] + b[0], a[1] + b[1]), fit.map_blocks(sums))
    error, whole = (second - first**2 / total).sum(axis=2)
    return np.maximum(1 - error / whole, -1), high
