"""Weights as frequencies: a row of weight n has the likelihood of n rows alike, and so is n observations."""

from dataclasses import dataclass
from typing import TypeGuard

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.cost import expect_numbers
from bayesd.model.frame import Frame
from bayesd.model.imputations import refuse_pooled
from bayesd.posterior.fit import Block
from bayesd.posterior.program_fit import AnyFit, ProgramFit
from bayesd.stats.elpd import relative_efficiency
from bayesd.stats.psis import smoothed_weights

MAX_COPIES = 100_000
"""The observations that a check simulates one by one, beyond one for each row."""

_MOST_COUNTED = 2**53  # above it, every float is a whole number


def are_counts(weights: Floats | None) -> TypeGuard[Floats]:
    return weights is not None and not (weights % 1).any() and bool(weights.sum() < _MOST_COUNTED)


def frequencies(fit: AnyFit) -> Ints | None:
    """Each row's weight, if those are whole numbers and the same for all responses."""
    if isinstance(fit, ProgramFit) or fit.plan.autocorrelations:  # a series has one row at each time
        return None
    first, *others = (each.weights for each in fit.frame.observed)
    if are_counts(first) and all(each is not None and np.array_equal(each, first) for each in others):
        return first.astype(np.int64)
    return None


def counts_of(fit: AnyFit) -> Ints:
    """How many observations each row is, where those are left out: its frequency, or 1 if it has any."""
    found = frequencies(fit)
    if found is not None or isinstance(fit, ProgramFit):
        return np.ones(len(fit.rows), dtype=np.int64) if found is None else found
    return np.asarray(np.any([each.is_recorded for each in fit.frame.observed], axis=0), dtype=np.int64)


def log_likelihood_of_one(block: Block, counts: Ints) -> Floats:
    """Of one observation in each of the block's rows, (draws, rows). `counts` is of the whole frame."""
    refuse_pooled(block.plan, "Leaving observations out")
    own, whole = counts[block.rows], block.log_likelihood()
    return whole / np.maximum(own, 1) if own.max() > 1 else whole


def loo_weights(block: Block, counts: Ints, chains: int) -> tuple[Floats, Floats]:
    """Of the draws, to leave out one observation of each row: (draws, rows); and each row's Pareto k."""
    if block.plan.prior_only:
        draws = max(map(len, block.dpars.values()))
        return np.full((draws, block.frame.size), 1 / draws), np.zeros(block.frame.size)
    logs = np.fmax(log_likelihood_of_one(block, counts), -1e300)
    return smoothed_weights(-logs, relative_efficiency(np.exp(logs - logs.max(axis=0)), chains))


def whole_row_warnings(fit: AnyFit) -> list[str]:
    if isinstance(fit, ProgramFit) or frequencies(fit) is not None:
        return []
    return [
        "The weights are not counts of observations, so rows are left out whole, and a row's score is that "
        "of its likelihood raised to its weight. Heavy rows then seem harder to predict."
    ] * any("weights" in each.additions for each in fit.plan.responses)


@dataclass(frozen=True, eq=False)
class Copies:
    """Rows, repeated for as many observations as a check simulates."""

    rows: Ints
    weights: Floats | None  # None if each copy is one observation

    @property
    def effective_size(self) -> int:
        """Kish's."""
        weights = self.weights
        return len(self.rows) if weights is None else round(weights.sum() ** 2 / np.vecdot(weights, weights))


def copies_of(weights: Floats | None, size: int) -> Copies:
    """A row whose weight is no count has one copy. Counts above the limit are shared among fewer copies."""
    if weights is None:
        return Copies(np.arange(size), None)
    times = (weights > 0).astype(np.int64)
    if are_counts(weights):
        further = weights - times
        times += (further * min(1, MAX_COPIES / max(further.sum(), 1))).astype(np.int64)
    rows = np.repeat(np.arange(size), times)
    shares = weights[rows] / times[rows]
    return Copies(rows, None if (shares == 1).all() else shares)


def repeated(frame: Frame, rows: Ints) -> Frame:
    """The frame of these rows, which may be far more than it has."""
    if np.array_equal(rows, np.arange(frame.size)):
        return frame
    parts = (*frame.matrices.values(), *(each.values for each in frame.groups))
    expect_numbers(len(rows) * sum(each.shape[1] for each in parts))
    return frame.take(rows)


def copy_warnings(weights: Floats | None, copies: Copies) -> list[str]:
    if copies.weights is None or not are_counts(weights):
        return []
    return [
        f"The weights count {weights.sum():,.0f} observations, and {len(copies.rows):,} were simulated to "
        "stand for them. So the check allows for more chance than there is."
    ]
