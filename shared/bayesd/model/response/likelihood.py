"""A family's distribution on given rows. What the formula adds to a response is applied here, for all."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from bayesd.arrays import Bools, Floats, Ints
from bayesd.errors import InputError
from bayesd.families.categories import normalized, stacked
from bayesd.families.family import Distribution
from bayesd.families.links import LINKS, Linked
from bayesd.families.mixture import Mixture
from bayesd.families.ordinal import starting_thresholds
from bayesd.families.truncation import Truncated
from bayesd.families.wiener import Wiener
from bayesd.model.response.response import EXACT, INTERVAL, LEFT, RIGHT, Observed, Response

Dpars = Mapping[str, Floats]


@dataclass(frozen=True, eq=False)
class Likelihood:
    """Its methods take each distributional parameter as an array that broadcasts to (draws, rows).

    One with a predictor is on the scale of its link, and any other on its own.
    """

    response: Response
    observed: Observed

    @cached_property
    def dpars(self) -> tuple[str, ...]:
        return self.response.dpars

    @property
    def y(self) -> Floats:
        if self.observed.y is None:
            raise ValueError("these rows were framed without their response")
        return self.observed.y

    @property
    def unit_values(self) -> Floats:
        """The response for one trial, or for one unit of exposure."""
        trials, rate = self.observed.trials, self.observed.rate
        y = self.y if trials is None else (self.y.T / np.maximum(trials, 1)).T
        return y if rate is None else y / rate

    @cached_property
    def components(self) -> tuple["Likelihood", ...]:
        """Of a mixture. Each is truncated by itself, as in brms, and has no weights."""
        observed = replace(self.observed, weights=None)
        return tuple(Likelihood(each, observed) for each in self.response.components)

    @cached_property
    def picks(self) -> dict[str, tuple[list[str], Ints]]:
        """With strata, a row's k-th threshold or share: those of all strata, and which of them it has.

        A caller may give these among the dpars, by row, and they then take the others' place.
        """
        if (stratum := self.observed.stratum) is None:
            return {}
        runs = self.response.threshold_runs or self.response.baseline_runs
        return {
            f"{self.response.dpar_name('own')}[{k + 1}]": (
                [run[min(k, len(run) - 1)] for run in runs],
                stratum,
            )
            for k in range(max(map(len, runs)))
        }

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
        """New responses, (draws, rows): truncated, but not censored. A category is given by its position.

        A response in columns is (draws, rows, categories).
        """
        try:
            return self.distribution(dpars).draw(rng, self._shape(dpars))
        except ValueError as error:
            raise InputError(
                "parameter_out_of_range",
                f"For some of these rows, the parameters are outside what {self.response.family} allows.",
                hint="Use links that keep them in range, such as log or logit, or narrower priors.",
            ) from error

    @np.errstate(all="ignore")
    def simulate_decisions(self, dpars: Dpars, y: Floats, rng: np.random.Generator) -> Floats:
        """For `dec()`: the decisions that go with simulated times, (draws, rows)."""
        distribution = self.distribution(dpars)
        assert isinstance(distribution, Wiener)
        return distribution.draw_decisions(y, rng)

    def log_weights(self, dpars: Dpars) -> Floats:
        """Of a mixture's components, (components, draws, rows or 1)."""
        response = self.response
        given = stacked(
            [np.atleast_2d(dpars.get(response.dpar_name(name), 0.0)) for name in response.mixing_weights]
        )
        return normalized(given if response.has_weight_formulas else np.log(given))

    @np.errstate(all="ignore")
    def memberships(self, dpars: Dpars) -> Floats:
        """The probability of each component of a mixture, given the response: (draws, rows, components)."""
        pairs = zip(self.log_weights(dpars), self.components, strict=True)
        joint = stacked([weight + each.log_density(dpars) for weight, each in pairs])
        return np.moveaxis(np.exp(normalized(joint)), 0, -1)

    def distribution(self, dpars: Dpars) -> Distribution:
        if self.components:
            return Mixture(
                tuple(each.distribution(dpars) for each in self.components), tuple(self.log_weights(dpars))
            )
        distribution = self.response.definition.distribution(**self.arguments(dpars))
        return Truncated(distribution, *self.truncation) if self.truncation else distribution

    @np.errstate(all="ignore")
    def starting_values(self) -> dict[str, float]:
        """A rough constant for each distributional parameter, on its link's scale if it has a predictor."""
        response, family, y = self.response, self.response.definition, self.unit_values
        values = dict.fromkeys(self.dpars, 0.0)
        for name, value in (family.start(y) | response.constants).items():
            linked = response.link_of(response.dpar_name(name)).forward(np.array(value))
            values[response.dpar_name(name)] = float(linked) if np.isfinite(linked) else 0.0
        if response.thresholds:
            stratum = self.observed.stratum
            for at, run in enumerate(response.threshold_runs):
                counts = self._counts(slice(None) if stratum is None else stratum == at)
                thresholds = starting_thresholds(
                    family, LINKS[response.link], counts[: len(run) + 1 + response.hurdles]
                )
                values.update(zip(run, thresholds.tolist(), strict=True))
        elif response.categories:
            counts = self._counts(slice(None))
            values.update(zip(response.mean_dpars, np.log(counts[1:] / counts[0]).tolist(), strict=True))
        return values

    def _counts(self, rows: Bools | slice) -> Floats:
        """By category, and never zero."""
        y, weights = self.y[rows], self.observed.row_weights[rows]
        if y.ndim > 1:
            return 0.5 + weights @ y
        return 0.5 + np.bincount(y.astype(np.int64), weights, len(self.response.categories)).astype(
            np.float64
        )

    def _given(self, dpars: Dpars) -> dict[str, Floats]:
        return {
            name: np.atleast_2d(dpars[name]) for name in (*self.dpars, *(self.picks.keys() & dpars.keys()))
        }

    def _shape(self, dpars: Dpars) -> tuple[int, ...]:
        return np.broadcast_shapes(
            (1, self.observed.size), *{each.shape for each in self._given(dpars).values()}
        )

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
        given, family = self._given(dpars), response.definition
        known = {"trials": observed.trials, "decision": observed.decision, "baseline": response.baseline}
        known = {name: each for name, each in known.items() if each is not None}
        parameters = {each.name: Linked(np.full(1, each.fixed, float)) for each in family.implied} | {
            name: Linked(given[dpar], response.link_of(dpar))
            for name in family.by_name
            if (dpar := response.dpar_name(name)) in given
        }
        if family.outcome == "categorical":
            return {"log_odds": tuple(given[dpar] for dpar in response.mean_dpars), **parameters, **known}
        if response.thresholds:
            thresholds = self._by_row(response.threshold_runs, given)
            for position, name in enumerate(response.cs_dpars):
                thresholds[position] = thresholds[position] - given[name]
            values = {name: parameters[name].value for name in ("mu", "disc")}
            return {"link": LINKS[response.link], "thresholds": tuple(thresholds), **parameters, **values}
        if response.baseline:
            return {"shares": tuple(self._by_row(response.baseline_runs, given)), **parameters, **known}
        if observed.se is not None:
            parameters["sigma"] = Linked(np.sqrt(parameters["sigma"].value ** 2 + observed.se**2))
        if observed.rate is not None:
            parameters |= {
                name: parameters[name].times(observed.rate) for name in response.definition.rate_scales
            }
        return {**parameters, **known}

    def _by_row(self, runs: tuple[tuple[str, ...], ...], given: Dpars) -> list[Floats]:
        """Each row's own thresholds or shares. A threshold that its stratum lacks is out of reach."""
        if not self.picks:
            return [given[name] for name in runs[0]]
        found, counts = [], np.array(list(map(len, runs)))
        for k, (pick, (names, stratum)) in enumerate(self.picks.items()):
            own = (
                given[pick]
                if pick in given
                else np.hstack(np.broadcast_arrays(*(given[name] for name in names)))[:, stratum]
            )
            found.append(own if k < counts.min() else np.where(k < counts[stratum], own, np.inf))
        return found

    def _censored_density(self, dpars: Dpars) -> Floats:
        """Each kind of row is taken by itself, since a distribution function costs more than a density."""
        density = np.empty(self._shape(dpars))
        for code in (EXACT, LEFT, RIGHT, INTERVAL):
            if not len(rows := np.flatnonzero(self.observed.censoring == code)):
                continue
            part = Likelihood(self.response, self.observed.take(rows))
            given = self._given(dpars)
            distribution = part.distribution(
                {name: values[:, rows] if values.shape[1] > 1 else values for name, values in given.items()}
            )
            within = None if code == EXACT else part.censored_within
            density[:, rows] = distribution.log_mass(*within) if within else distribution.log_density(part.y)
        return density
