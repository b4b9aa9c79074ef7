"""Splitting a fit's rows: by the values of a column, and into folds for cross-validation."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from pydantic import Field

from bayesd.arrays import Ints
from bayesd.data.table import Factor, as_factor
from bayesd.errors import InputError, LimitError
from bayesd.posterior.fit import Fit
from bayesd.posterior.frequencies import counts_of
from bayesd.posterior.predictions.derived_columns import column_of
from bayesd.records import Record
from bayesd.sampling.settings import MAX_SEED

MAX_REFITS = 1_000
DEFAULT_FOLDS = 10

_MOST_DEALT = 10**9 - 1  # NumPy's limit for hypergeometric draws


class Folding(Record):
    """Fits of the same rows get the same folds."""

    folds: int | None = Field(None, ge=2, le=MAX_REFITS)
    """The default is 10, or one for each observation or level if there are fewer."""
    group: str | None = None
    """A column whose levels are held out whole, so that each is predicted as a new one."""
    stratify: str | None = None
    """A column whose levels are spread evenly over the folds."""
    seed: int = Field(0, ge=0, le=MAX_SEED)


class Fold(NamedTuple):
    """Observations that are held out together."""

    rows: Ints  # positions among the rows used
    counts: Ints  # how many of each row's


def levels_of(fit: Fit, column: str) -> Factor:
    """A column of the data, or a derived one, on the rows used. Rows that lack it get the level NA."""
    derived = column in fit.plan.spec.derived
    values = column_of(fit.plan, fit.table, column) if derived else fit.table.column(column)
    factor = as_factor(values, name=column).drop_unused()
    if not factor.missing.any():
        return factor
    return Factor(np.where(factor.missing, len(factor.levels), factor.codes), (*factor.levels, "NA"))


def folds_of(fit: Fit, folding: Folding) -> list[Fold]:
    """Without `group`, the observations of a row that is a count go to the folds one by one."""
    rng, counts = np.random.default_rng(folding.seed), counts_of(fit)
    used = np.flatnonzero(counts)
    unit = np.unique(
        levels_of(fit, folding.group).codes[used] if folding.group else used, return_inverse=True
    )[1]
    sizes = np.ones(unit.max() + 1, dtype=np.int64) if folding.group else counts[used]
    total = int(sizes.sum())
    count = folding.folds or min(DEFAULT_FOLDS, max(2, total))
    if count > total:
        what = f"levels of '{folding.group}'" if folding.group else "observations"
        raise InputError("too_many_folds", f"There are {total:,} {what}, too few for {count:,} folds.")
    strata = np.zeros(len(sizes), dtype=np.int64)
    if folding.stratify:
        of_row = levels_of(fit, folding.stratify).codes[used]
        strata[unit] = of_row
        if (strata[unit] != of_row).any():
            detail = (
                f"'{folding.stratify}' varies within a level of '{folding.group}', so it cannot stratify."
            )
            raise InputError("bad_strata", detail)
    if total > len(sizes):
        return [Fold(used[each > 0], each[each > 0]) for each in _deal_counts(sizes, strata, count, rng)]
    # Dealt out in turn, stratum after stratum, so that the folds come out even.
    folds = np.empty(total, dtype=np.int64)
    folds[np.lexsort((rng.random(total), strata))] = np.arange(total) % count
    return [Fold(rows, counts[rows]) for rows in _by_code(folds[unit], used)]


def _by_code(codes: Ints, positions: Ints) -> list[Ints]:
    """For each code from 0, the positions that have it."""
    return np.split(positions[np.argsort(codes, kind="stable")], np.cumsum(np.bincount(codes))[:-1])


def _deal_counts(counts: Ints, strata: Ints, folds: int, rng: np.random.Generator) -> Iterator[Ints]:
    """Each fold's part of every count, as if each stratum's observations were shuffled and dealt in turn.

    An even split of each count would leave every refit with the shares that it is asked to predict.
    """
    if (total := int(counts.sum())) > _MOST_DEALT:
        detail = f"The weights count {total:,} observations, and {_MOST_DEALT:,} can be dealt to folds."
        raise LimitError("too_many_observations", detail, hint="Hold out whole levels of a `group`.")
    members, left = _by_code(strata, np.arange(len(counts))), counts.copy()
    edges = np.cumsum([0, *(counts[own].sum() for own in members)])
    for fold in range(folds):
        dealt = np.zeros_like(counts)
        for own, size in zip(members, np.diff((edges - fold - 1) // folds), strict=True):
            dealt[own] = rng.multivariate_hypergeometric(left[own], size)
        left -= dealt
        yield dealt
