"""The covariance of standardised residuals. Arrays are (draws, rows), in the order of their `Series`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy import linalg

from bayesd.arrays import Bools, Floats, Ints
from bayesd.cost import expect, expect_cells
from bayesd.data.matrices import KnownMatrix
from bayesd.stats.series import Series
from bayesd.terms.autocorrelation import Autocorrelation

_JITTER = 1e-13  # keeps a correlation matrix positive where rounding makes a correlation 1
_SECONDS_A_CUBED_ROW = 3e-10


class Covariance(ABC):
    series: Series

    @abstractmethod
    def innovations(self, residuals: Floats) -> tuple[Floats, Floats]:
        """Each residual less its mean given the earlier ones, and the variance of that."""

    @abstractmethod
    def precision_times(self, residuals: Floats) -> Floats: ...

    @abstractmethod
    def precision_diagonal(self) -> Floats: ...

    @abstractmethod
    def draw(self, rng: np.random.Generator, shape: tuple[int, ...]) -> Floats:
        """Normal residuals."""

    def completed(self, residuals: Floats, unknown: Bools) -> Floats:
        """With each unknown residual at its mean given the known ones, which makes its part of P r zero."""
        series = self.series
        known = np.where(unknown, 0, residuals)
        rows = np.flatnonzero(unknown & (series.totals(~unknown) > 0))
        if not len(rows):
            return known
        _, first, member = np.unique(series.members[rows], return_index=True, return_inverse=True)
        slot = np.arange(len(rows)) - first[member]
        weighted, size = self.precision_times(known), slot.max() + 1
        expect_cells(weighted.size * size)
        # The series are independent, so one product gives a column of the precision for each.
        precision = np.tile(np.eye(size), (len(weighted), len(first), 1, 1))
        for column in range(size):
            unit = np.zeros((1, known.shape[1]))
            unit[:, rows[slot == column]] = 1
            own = np.isin(member, member[slot == column])
            precision[:, member[own], slot[own], column] = self.precision_times(unit)[:, rows[own]]
        right = np.zeros(precision.shape[:3])
        right[:, member, slot] = -weighted[:, rows]
        found = np.broadcast_to(known, weighted.shape).copy()
        found[:, rows] = np.linalg.solve(precision, right[..., None])[:, member, slot, 0]
        return found


@dataclass(frozen=True, eq=False)
class Filtered(Covariance):
    """An ARMA filter leaves white noise plus `loadings` times one normal effect for each series.

    Under a stationary ARMA(1, 1), that effect is what came before the first row. Compound symmetry has the
    effect and no filter. A regression on earlier residuals has the filter and no effect.
    """

    series: Series
    ar: Floats  # (draws, lags)
    ma: Floats
    loadings: Floats
    effect: Floats | float  # its variance
    noise: Floats | float = 1.0  # its variance

    def innovations(self, residuals: Floats) -> tuple[Floats, Floats]:
        filtered, series, h = self.filter(residuals), self.series, self.loadings
        if not np.any(self.effect):
            return filtered, np.atleast_2d(self.noise)
        gain = h * self.effect / (self.noise + self.effect * series.totals_before(h**2))
        return filtered - gain * series.totals_before(h * filtered), self.noise * (1 + gain * h)

    def precision_times(self, residuals: Floats) -> Floats:
        filtered = self.filter(residuals)
        explained = self._shrinkage * self.loadings * self.series.totals(self.loadings * filtered)
        return self._transposed(filtered - explained) / self.noise

    def precision_diagonal(self) -> Floats:
        series = self.series
        squares = self.filter(np.atleast_2d(series.positions == 0).astype(np.float64)) ** 2
        whole = (series.totals_before(squares) + squares)[:, series.reversal]
        return np.asarray((whole - self._shrinkage * self._transposed(self.loadings) ** 2) / self.noise)

    def draw(self, rng: np.random.Generator, shape: tuple[int, ...]) -> Floats:
        series = self.series
        effects = np.sqrt(self.effect) * rng.standard_normal((shape[0], len(series.lengths)))
        white = np.sqrt(self.noise) * rng.standard_normal(shape) + self.loadings * effects[:, series.members]
        return series.deconvolved(series.convolved(white, self.ma), -self.ar)

    def filter(self, residuals: Floats) -> Floats:
        return self.series.deconvolved(self.series.convolved(residuals, -self.ar), self.ma)

    def _transposed(self, values: Floats) -> Floats:
        return self.filter(values[:, self.series.reversal])[:, self.series.reversal]

    @cached_property
    def _shrinkage(self) -> Floats:
        return self.effect / (self.noise + self.effect * self.series.totals(self.loadings**2))


@dataclass(frozen=True, eq=False)
class Factored(Covariance):
    """Any covariance, by the inverse of its Cholesky factor for each pattern of steps."""

    series: Series
    whiteners: list[Floats]  # each (draws or 1, series or 1, rows, rows)

    def innovations(self, residuals: Floats) -> tuple[Floats, Floats]:
        spreads = 1 / self._by_row(lambda whitener, _: np.diagonal(whitener, axis1=2, axis2=3))
        return spreads * self._by_row(lambda whitener, rows: _times(whitener, residuals[:, rows])), spreads**2

    def precision_times(self, residuals: Floats) -> Floats:
        return self._by_row(lambda whitener, rows: _times(whitener.mT, _times(whitener, residuals[:, rows])))

    def precision_diagonal(self) -> Floats:
        return self._by_row(lambda whitener, _: np.einsum("dsij,dsij->dsj", whitener, whitener))

    def draw(self, rng: np.random.Generator, shape: tuple[int, ...]) -> Floats:
        white = rng.standard_normal(shape)
        return self._by_row(
            lambda whitener, rows: _times(np.asarray(np.linalg.inv(whitener), np.float64), white[:, rows])
        )

    def _by_row(self, work: Callable[[Floats, Ints], Floats]) -> Floats:
        parts = list(map(work, self.whiteners, self.series.patterns))
        found = np.empty((len(parts[0]), len(self.series.order)))
        for rows, part in zip(self.series.patterns, parts, strict=True):
            found[:, rows] = part
        return found


def is_factored(term: Autocorrelation, series: Series, *, has_errors: bool) -> bool:
    """Whether each series needs a Cholesky factor, at a cost that grows with the cube of its length."""
    return term.kind in ("unstr", "fcor") or has_errors or (term.kind == "arma" and series.has_gaps)


def covariance_of(
    term: Autocorrelation, series: Series, dpars: Mapping[str, Floats], errors: Floats | None = None
) -> Covariance:
    """Parameters are (draws or 1, 1). `errors` are the variances of `se()` over the square of sigma."""
    if term.matrix:
        return Factored(series, [known_whitener(term.matrix, series)[None, None]])
    if not is_factored(term, series, has_errors=errors is not None):
        return filtered_of(term, series, dpars)
    whole = term.covariance({name: dpars[name] for name in term.parameter_names}, series.steps.max() + 1)
    whiteners = []
    for rows in series.patterns:
        steps, identity = series.steps[rows[0]], np.eye(rows.shape[1])
        own = whole[:, :, steps[:, None], steps] + _JITTER * identity
        own = own if errors is None else own + errors[:, rows, None] * identity
        expect(seconds=_SECONDS_A_CUBED_ROW * own.size * len(steps))
        whiteners.append(np.linalg.inv(np.linalg.cholesky(own)))
    return Factored(series, whiteners)


def filtered_of(term: Autocorrelation, series: Series, dpars: Mapping[str, Floats]) -> Filtered:
    ar, ma = (
        np.hstack(np.broadcast_arrays(np.empty((1, 1)), *(dpars[name] for name in names)))[:, 1:]
        for names in (term.ar, term.ma)
    )
    ones = np.ones((1, len(series.order)))
    if term.kind == "cosy":
        correlation = dpars[term.name("cosy")]
        return Filtered(series, ar, ma, ones, correlation, 1 - correlation)
    if not term.cov:  # as in brms, the `ar` of latent residuals then weighs earlier innovations
        return Filtered(series, *((ma, ar) if term.latent else (ar, ma)), ones, 0.0)
    a, m = ar.sum(axis=1, keepdims=True), ma.sum(axis=1, keepdims=True)
    loadings = ((-m) ** np.arange(series.longest))[:, series.positions]
    return Filtered(series, ar, ma, loadings, (a + m) ** 2 / (1 - a**2))


def known_whitener(matrix: KnownMatrix, series: Series) -> Floats:
    """The inverse of the Cholesky factor of the matrix of `fcor()`, whose rows are the series' steps."""
    return _whitener(matrix.labels, matrix.packed, tuple(series.steps.tolist()))


@lru_cache(maxsize=1)
def _whitener(labels: tuple[str, ...], packed: str, steps: tuple[int, ...]) -> Floats:
    matrix = KnownMatrix(name="", labels=labels, packed=packed)
    expect(seconds=_SECONDS_A_CUBED_ROW * len(steps) ** 3 / 10)
    return np.asarray(linalg.lapack.dtrtri(np.linalg.cholesky(matrix.among(np.array(steps))), lower=True)[0])


def _times(matrices: Floats, vectors: Floats) -> Floats:
    """(draws, series, rows). What shares a matrix is one product."""
    if matrices.shape[:2] == (1, 1):
        return np.tensordot(vectors, matrices[0, 0].T, 1)
    return vectors @ matrices[:, 0].mT if matrices.shape[1] == 1 else (matrices @ vectors[..., None])[..., 0]
