"""Whether linear limits, `limits @ move >= 0`, allow a move that is clear of at least one of them.

Positive weights under which the limits sum to zero rule out any such move (Stiemke's lemma). Newton's method
for a logistic regression on the limits finds such weights, as soon as its steps are small.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from bayesd.arrays import Bools, Floats, Ints
from bayesd.cost import expect, expect_numbers

_SAMPLE = 10_000
_MOST_IN_A_PROGRAM = 400_000
"""Beyond so many entries, any move will do: finding the sparsest would take gigabytes."""
_NUMBERS_AT_ONCE = 2**20
_NEWTON_STEPS, _ITERATIVE_NEWTON_STEPS = 15, 30
_SMALL_STEP = 0.9
_TOLERANCE = 1e-7
_PRODUCTS_A_SECOND = 5e9
_SECONDS_AN_ENTRY, _BYTES_AN_ENTRY = 5e-6, 200  # of a linear program's matrix


@dataclass(frozen=True)
class Constraints:
    """A matrix that may be too large to hold."""

    count: int
    width: int
    take: Callable[[Ints], Floats]
    """The constraints at these positions: (positions, width)."""

    def blocks(self) -> Iterator[Floats]:
        expect(self.count * self.width * 3e-8)
        step = max(1, _NUMBERS_AT_ONCE // max(1, self.width))
        return (self.take(np.arange(at, min(at + step, self.count))) for at in range(0, self.count, step))


def overlap_is_proven(limits: Constraints) -> bool:
    """From a sample of the limits, which is enough where there is no move by a wide margin."""
    chosen = _sampled(limits)
    expect_numbers(3 * (len(chosen) + limits.width) * limits.width)
    sample, margins = limits.take(chosen), np.zeros(len(chosen))
    for _ in range(_NEWTON_STEPS):
        expect((len(sample) + 10 * limits.width) * limits.width**2 / _PRODUCTS_A_SECOND)
        misfit = special.expit(-margins)
        weighted = sample * np.sqrt(misfit * (1 - misfit))[:, None]
        values, vectors = np.linalg.eigh(weighted.T @ weighted)
        if not values[0] > 1e-10 * values[-1]:
            return False
        step = sample @ (vectors @ (vectors.T @ (sample.T @ misfit) / values))
        if step.max() < _SMALL_STEP:
            return True
        margins += step
    return False


def find_move(limits: Constraints, clearance: Floats, cost: Floats, usable: Bools) -> Floats | None:
    """`clearance` is the mean of the limits. `usable` says which coordinates may rise, then which fall."""
    if min(limits.count, _SAMPLE) * limits.width > _MOST_IN_A_PROGRAM and usable.all():
        sample = limits.take(_sampled(limits))

        def times(move: Floats) -> Floats:
            expect(2 * sample.size / _PRODUCTS_A_SECOND)
            return sample @ move

        if (move := move_by_products(times, sample.T.dot, limits.width)) is not None and _keeps_all(
            np.concatenate([block @ move for block in limits.blocks()])
        ):
            return move
    return _sparsest_move(limits, clearance, cost, usable)


def _sampled(limits: Constraints) -> Ints:
    return np.arange(0, limits.count, limits.count // _SAMPLE + 1)


def _keeps_all(margins: Floats) -> bool:
    return bool(margins.min() > -100 * _TOLERANCE * margins.max())


def _sparsest_move(limits: Constraints, clearance: Floats, cost: Floats, usable: Bools) -> Floats | None:
    """A linear program in the move's positive and negative parts. Limits join it as they are broken."""
    from scipy.optimize import linprog  # slow to import, and seldom reached

    active = np.arange(0, limits.count, limits.count // _SAMPLE * 10 + 1)
    while True:
        expect(len(active) * limits.width * _SECONDS_AN_ENTRY)
        expect(megabytes=len(active) * limits.width * _BYTES_AN_ENTRY / 2**20)
        rows = sparse.csr_array(np.vstack([clearance, limits.take(active)]))
        least = np.concatenate([[1.0], np.zeros(len(active))])
        parts = sparse.hstack([-rows, rows]) @ sparse.diags_array(1.0 * usable)
        found = linprog(np.tile(cost, 2), parts, -least)
        if not found.success or found.x is None:
            return None
        move: Floats = found.x[: limits.width] - found.x[limits.width :]
        margins = np.concatenate([block @ move for block in limits.blocks()])
        margins[active] = 0
        if not (broken := int((margins < -_TOLERANCE).sum())):
            return move
        active = np.union1d(active, np.argsort(margins)[: min(broken, _SAMPLE // 10)])


def move_by_products(
    times: Callable[[Floats], Floats], transposed_times: Callable[[Floats], Floats], width: int
) -> Floats | None:
    """For limits that are known only by their products with vectors. Their columns should be of like size.

    Where there is a move, Newton's steps settle on one. None if there is none, or if they do not settle.
    """
    from scipy.sparse.linalg import LinearOperator, cg

    total = np.zeros(width)
    margins = times(total)
    for _ in range(_ITERATIVE_NEWTON_STEPS):
        misfit = special.expit(-margins)
        weights = np.maximum(misfit * (1 - misfit), 1e-12)  # so that no direction is left flat
        curvature = LinearOperator(
            (width, width), lambda move, weights=weights: transposed_times(weights * times(move)), dtype=float
        )
        move: Floats = cg(curvature, transposed_times(misfit), rtol=1e-8, maxiter=500)[0]
        step = times(move)
        if not step.max() >= _SMALL_STEP:
            return None
        if _keeps_all(step):
            return move
        loss = np.logaddexp(0, -margins).sum()
        while np.logaddexp(0, -margins - step).sum() > loss:
            move, step = move / 2, step / 2
        total, margins = total + move, margins + step
        if margins.min() > 0:
            return total
    return None
