"""Each row's distribution given other rows of its series. It is of the response's own family.

Under Student's t with `cov`, a whole series is one multivariate t, so conditioning changes its scale and its
degrees of freedom too (Bürkner, Gabry and Vehtari, 2021).
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from bayesd.arrays import Bools, Floats, Ints
from bayesd.model.autocorrelation.covariances import Covariance, covariance_of, filtered_of, is_factored
from bayesd.model.response.likelihood import Dpars
from bayesd.model.response.response import Observed, Response

_CELLS_AT_ONCE = 2**20


class Residuals:
    """What it takes and gives is in the order of `observed`, and broadcasts to (draws, rows)."""

    def __init__(self, response: Response, observed: Observed, dpars: Dpars) -> None:
        assert response.autocorrelation
        assert observed.layout
        self._response, self._term, self._series = response, response.autocorrelation, observed.layout
        self._observed, self._dpars = observed, dpars
        self._mu, self._sigma, self._nu = map(response.dpar_name, ("mu", "sigma", "nu"))
        self._is_student = response.family == "student" and self._term.cov

    def given_past(self) -> dict[str, Floats]:
        """The dpars that change, given the earlier rows. Their densities multiply to the joint one."""
        innovations, variances = self._covariance.innovations(self._standard)
        if not self._is_student:
            return self._changed(innovations, variances)
        squares = self._series.totals_before(innovations**2 / variances)
        return self._changed(innovations, variances, squares, self._series.positions)

    def given_others(self) -> dict[str, Floats]:
        """The same given all other rows, under `cov`."""
        weighted = self._covariance.precision_times(self._standard)
        variances = 1 / self._covariance.precision_diagonal()
        if not self._is_student:
            return self._changed(weighted * variances, variances)
        squares = self._series.totals(self._standard * weighted) - weighted**2 * variances
        others = self._series.lengths[self._series.members] - 1
        return self._changed(weighted * variances, variances, squares, others)

    def carried(self, residuals: Floats) -> Floats:
        """What these residuals, in place of the rows' own, add to the means of later rows. It is linear."""
        standard = self._series.sorted(residuals) / self._scale
        return self._series.unsorted(self._scale * (standard - self._covariance.innovations(standard)[0]))

    def expected(self) -> dict[str, Floats]:
        """The mean that predictions have.

        Without `cov`, it is given the past. With it, only rows that have no response are given the others.
        """
        if not self._term.cov:
            return {self._mu: self._continued(np.zeros((1, 1)))} if self._unknown.any() else self.given_past()
        if self._unknown.all() or not self._unknown.any():
            return {}
        return {
            self._mu: self._as_response(
                self._covariance.completed(self._standard, self._unknown) * self._unknown
            )
        }

    def simulate(self, rng: np.random.Generator, size: int) -> Floats:
        """So many draws of the response, given the same rows as `expected` is."""
        if self._term.cov:
            return self._draw(rng, (size, self._observed.size))
        innovations = self._dpars[innovation_name(self._response)]
        return self._continued(innovations) + innovations

    def _continued(self, innovations: Floats) -> Floats:
        """Each row's mean given the past, in which a row with no response has its innovation."""
        series, unknown = self._series, self._unknown
        arma = filtered_of(self._term, series, self._parameters)
        shape = np.broadcast_shapes(self._standard.shape, (len(arma.ar), 1), (len(arma.ma), 1))
        residuals, noise = self._standard, np.broadcast_to(series.sorted(innovations), shape)
        carried, errors = np.zeros(shape, order="F"), np.zeros(shape, order="F")
        for position in range(series.longest):
            rows = series.starts[series.lengths > position] + position
            by_ar, by_ma = (
                sum(weights[:, [lag]] * errors[:, rows - lag - 1] for lag in range(min(position, order)))
                for weights, order in ((arma.ar, self._term.p), (arma.ma, self._term.q))
            )
            carried[:, rows] = by_ar + by_ma
            errors[:, rows] = np.where(unknown[rows], by_ar + noise[:, rows], residuals[:, rows] - by_ma)
        return self._as_response(carried)

    def _draw(self, rng: np.random.Generator, shape: tuple[int, ...]) -> Floats:
        series, unknown = self._series, self._unknown
        fresh, given = self._covariance.draw(rng, shape), np.zeros(shape)
        if unknown.any():
            given = self._covariance.completed(self._standard, self._unknown)
            fresh = np.where(unknown, fresh - self._covariance.completed(fresh, self._unknown), fresh)
        if self._is_student:
            # The two kinds of row are separate draws, so each has a scale of its own.
            nu, known = self._parameters[self._nu], series.totals(~unknown)
            squares = series.totals(given * self._covariance.precision_times(given))
            counts = np.stack([0 * known, known])[:, None, series.starts]
            of_new, of_forecast = rng.chisquare(np.broadcast_to(nu, (shape[0], 1)) + counts)[
                ..., series.members
            ]
            fresh *= np.sqrt(np.where(unknown, (nu + squares) / of_forecast, nu / of_new))
        return self._as_response(fresh + given * unknown)

    def _changed(
        self, innovations: Floats, variances: Floats, squares: Floats | None = None, count: Ints | int = 0
    ) -> dict[str, Floats]:
        """`squares` is the squared Mahalanobis distance of the `count` rows that are given."""
        series = self._series
        found = {self._mu: self._as_response(self._standard - innovations)}
        if not self._term.cov:
            return found
        if squares is not None:
            nu = self._parameters[self._nu]
            variances = variances * (nu + squares) / (nu + count)
            found[self._nu] = series.unsorted(nu + count)
        found[self._sigma] = series.unsorted(self._scale * np.sqrt(variances))
        if (se := self._observed.se) is not None:  # the likelihood adds them again
            found[self._sigma] = np.sqrt(np.maximum(found[self._sigma] ** 2 - se**2, 0))
        found[self._sigma] = self._response.link_of(self._sigma).forward(found[self._sigma])
        return found

    def _as_response(self, standard: Floats) -> Floats:
        return self._dpars[self._mu] + self._series.unsorted(self._scale * standard)

    @cached_property
    def _parameters(self) -> dict[str, Floats]:
        names = (*self._term.parameter_names, *[self._nu] * self._is_student)
        return {name: np.atleast_2d(self._dpars[name]) for name in names}

    @cached_property
    def _scale(self) -> Floats:
        """Without `cov`, sigma is that of the innovations, and the residuals are filtered as they are."""
        if not self._term.cov:
            return np.ones((1, 1))
        sigma = np.atleast_2d(self._dpars[self._sigma])
        return self._series.sorted(self._response.link_of(self._sigma).inverse(sigma))

    @cached_property
    def _unknown(self) -> Bools:
        y = self._observed.y
        return np.ones(self._observed.size, dtype=np.bool_) if y is None else np.isnan(y[self._series.order])

    @cached_property
    def _standard(self) -> Floats:
        """In the order of the series, and zero where the response is unknown."""
        y = np.zeros(self._observed.size) if self._observed.y is None else self._observed.y
        residuals = self._series.sorted(np.atleast_2d(y - self._dpars[self._mu]))
        return (np.where(self._unknown, 0, residuals) if self._unknown.any() else residuals) / self._scale

    @cached_property
    def _covariance(self) -> Covariance:
        se = self._observed.se
        errors = None if se is None else (se[self._series.order] / self._scale) ** 2
        return covariance_of(self._term, self._series, self._parameters, errors)


def innovation_name(response: Response) -> str:
    """Among the dpars of `Residuals.simulate` without `cov`, where the family draws the innovations."""
    return f"innovation of {response.name}"


def in_parts(
    work: Callable[[Residuals, int], Dpars], response: Response, observed: Observed, dpars: Dpars
) -> Dpars:
    """What `work` makes of the residuals and their number of draws, for a few draws at a time."""
    term, series = response.autocorrelation, observed.layout
    assert term
    assert series
    dpars = {name: np.atleast_2d(values) for name, values in dpars.items()}
    size, cells = max(map(len, dpars.values())), observed.size
    if not term.matrix and is_factored(term, series, has_errors=observed.se is not None):
        cells *= series.longest if observed.se is not None else 1
        cells += sum(rows.shape[1] ** 2 for rows in series.patterns) + (series.steps.max() + 1) ** 2
    if term.cov and observed.y is not None:
        cells += int(np.sum(np.bincount(series.members, np.isnan(observed.y[series.order])) ** 2))
    step = max(1, _CELLS_AT_ONCE // cells)
    if step >= size:
        return work(Residuals(response, observed, dpars), size)
    found: dict[str, Floats] = {}
    for start in range(0, size, step):
        own = slice(start, min(start + step, size))
        part = {name: values[own] if len(values) > 1 else values for name, values in dpars.items()}
        for name, values in work(Residuals(response, observed, part), own.stop - start).items():
            if name not in found:
                found[name] = np.empty((size, values.shape[1]))
            found[name][own] = values
    return found
