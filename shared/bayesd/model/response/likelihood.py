"""A family's distribution on given rows. What the formula adds to a response is applied here, for all."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bayesd.arrays import Bools, Floats
from bayesd.errors import InputError
from bayesd.families.family import Distribution
from bayesd.families.links import LINKS, Linked
from bayesd.families.ordinal import starting_thresholds
from bayesd.families.truncation import Truncated
from bayesd.model.response.response import EXACT, INTERVAL, LEFT, RIGHT, Observed, Response

Dpars = Mapping[str, Floats]


@dataclass(frozen=True, eq=False)
class Likelihood:
    """Its methods take each distributional parameter as an array that broadcasts to (draws, rows).

    One with a predictor is on the scale of its link, and any other on its own.
    """

    response: Response
    observed: Observed

    @property
    def dpars(self) -> tuple[str, ...]:
        return self.response.dpars

    @property
    def y(self) -> Floats:
        if self.observed.y is None:
            raise ValueError("these rows were framed without their response")
        return self.observed.y

    @cached_property
    def truncation(self) -> tuple[Floats, Floats] | None:
        """The interval (lower, upper] that each row is confined to."""
        lower, upper = self.observed.lower, self.observed.upper
        if lower is None or upper is None:
            return None
        if self.response.definition.support.discrete:
            return np.where(lower > 0, np.ceil(lower) - 1, -np.inf), np.floor(upper)
        if self.response.definition.base:  # a bound of zero keeps the zeros
            return np.where(lower > 0, lower, -np.inf), upper
        return lower, upper

    @cached_property
    def censored_within(self) -> tuple[Floats, Floats] | None:
        """The interval (lower, upper] that each censored row is known to lie in."""
        codes, y = self.observed.censoring, self.y
        if codes is None:
            return None
        end = y if self.observed.y_upper is None else self.observed.y_upper
        return np.where(codes == LEFT, -np.inf, y), np.where(codes == RIGHT, np.inf, end)

    @np.errstate(all="ignore")
    def log_density(self, dpars: Dpars) -> Floats:
        """(draws, rows): normalised, then weighted; -inf where the parameters rule the response out."""
        if self.observed.censoring is None:
            density = self.distribution(dpars).log_density(self.y)
        else:
            density = self._censored_density(dpars)
        density = np.fmax(np.broadcast_to(density, self._shape(dpars)), -np.inf)
        for outside in self._outside_domain(dpars):
            np.copyto(density, -np.inf, where=outside)
        if (weights := self.observed.weights) is not None:
            density *= weights
            density[:, weights == 0] = 0
        return density

    @np.errstate(all="ignore")
    def log_cdf(self, dpars: Dpars, y: Floats | None = None) -> Floats:
        """log P(Y <= y), (draws, rows), at the observed response unless another is given."""
        tail = self.distribution(dpars).log_tail(self.y if y is None else y, above=False)
        return np.broadcast_to(tail, self._shape(dpars))

    @np.errstate(all="ignore")
    def expected(self, dpars: Dpars) -> Floats:
        """The mean, (draws, rows); or the probability of each category, (draws, rows, categories)."""
        categories = (len(self.response.categories),) if self.response.categories else ()
        return np.broadcast_to(self.distribution(dpars).mean(), self._shape(dpars) + categories)

    @np.errstate(all="ignore")
    def simulate(self, dpars: Dpars, rng: np.random.Generator) -> Floats:
        """New responses, (draws, rows): truncated, but not censored. A category is given by its position."""
        try:
            return self.distribution(dpars).draw(rng, self._shape(dpars))
        except ValueError as error:
            raise InputError(
                "parameter_out_of_range",
                f"For some of these rows, the parameters are outside what {self.response.family} allows.",
                hint="Use links that keep them in range, such as log or logit, or narrower priors.",
            ) from error

    def distribution(self, dpars: Dpars) -> Distribution:
        distribution = self.response.definition.distribution(**self.arguments(dpars))
        return Truncated(distribution, *self.truncation) if self.truncation else distribution

    @np.errstate(all="ignore")
    def starting_values(self) -> dict[str, float]:
        """A rough constant for each distributional parameter, on its link's scale if it has a predictor."""
        response, family, y = self.response, self.response.definition, self.y
        if self.observed.trials is not None:
            y = y / np.maximum(self.observed.trials, 1)
        if self.observed.rate is not None:
            y = y / self.observed.rate
        values = dict.fromkeys(self.dpars, 0.0)
        for name, value in (family.start(y) | response.constants).items():
            linked = response.link_of(response.dpar_name(name)).forward(np.array(value))
            values[response.dpar_name(name)] = float(linked) if np.isfinite(linked) else 0.0
        if response.categories:
            counts: Floats = 0.5 + np.bincount(
                y.astype(np.int64), self.observed.weights, len(response.categories)
            ).astype(np.float64)
            if response.thresholds:
                thresholds = starting_thresholds(family, LINKS[response.link], counts)
                values.update(zip(response.threshold_dpars, thresholds.tolist(), strict=True))
            else:
                values.update(zip(response.mean_dpars, np.log(counts[1:] / counts[0]).tolist(), strict=True))
        return values

    def _shape(self, dpars: Dpars) -> tuple[int, ...]:
        return np.broadcast_shapes((1, self.observed.size), *(np.shape(dpars[name]) for name in self.dpars))

    def _outside_domain(self, dpars: Dpars) -> Iterator[Bools]:
        """Where a link, such as identity on a probability, lets a parameter leave its domain."""
        for parameter in self.response.definition.parameters:
            (lower, upper), dpar = parameter.domain, self.response.dpar_name(parameter.name)
            link = self.response.link_of(dpar)
            if link.range[0] < lower or link.range[1] > upper:
                value = link.inverse(np.asarray(dpars[dpar]))
                if (outside := (value < lower) | (value > upper)).any():
                    yield outside

    def arguments(self, dpars: Dpars) -> dict[str, Any]:
        """Those of the family's distribution."""
        response, observed = self.response, self.observed
        given = {name: np.atleast_2d(dpars[name]) for name in self.dpars}
        if response.definition.outcome == "categorical":
            return {"log_odds": tuple(given.values())}
        parameters = {
            name: Linked(given[dpar := response.dpar_name(name)], response.link_of(dpar))
            for name in response.definition.by_name
        }
        if response.thresholds:
            thresholds = [given[name] for name in response.threshold_dpars]
            for position, name in enumerate(response.cs_dpars):
                thresholds[position] = thresholds[position] - given[name]
            values = {name: parameter.value for name, parameter in parameters.items()}
            return {"link": LINKS[response.link], "thresholds": tuple(thresholds), **values}
        if observed.se is not None:
            parameters["sigma"] = Linked(np.sqrt(parameters["sigma"].value ** 2 + observed.se**2))
        if observed.rate is not None:
            parameters |= {
                name: parameters[name].times(observed.rate) for name in response.definition.rate_scales
            }
        return parameters if observed.trials is None else {**parameters, "trials": observed.trials}

    def _censored_density(self, dpars: Dpars) -> Floats:
        """Each kind of row is taken by itself, since a distribution function costs more than a density."""
        density = np.empty(self._shape(dpars))
        for code in (EXACT, LEFT, RIGHT, INTERVAL):
            if not len(rows := np.flatnonzero(self.observed.censoring == code)):
                continue
            part = Likelihood(self.response, self.observed.take(rows))
            given = {name: np.atleast_2d(dpars[name]) for name in self.dpars}
            distribution = part.distribution(
                {name: values[:, rows] if values.shape[1] > 1 else values for name, values in given.items()}
            )
            within = None if code == EXACT else part.censored_within
            density[:, rows] = distribution.log_mass(*within) if within else distribution.log_density(part.y)
        return density
