"""Ordered categories, with a threshold between each and the next."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from bayesd.arrays import Floats
from bayesd.families.categories import Categories, normalized, pick, stacked
from bayesd.families.family import COUNT, Family, FamilyParameter, Support, positive
from bayesd.families.links import PROBABILITY_LINKS, Link, Linked, log_diff_exp


@dataclass(frozen=True, eq=False)
class Ordinal(Categories):
    link: Link
    mu: Floats
    disc: Floats
    thresholds: tuple[Floats, ...]  # less any category-specific effects

    def chances(self, sign: int) -> Linked:
        """The link's distribution function at each threshold's distance above mu, or with -1 below it."""
        return Linked(stacked([(sign * self.disc) * (each - self.mu) for each in self.thresholds]), self.link)


@dataclass(frozen=True, eq=False)
class Cumulative(Ordinal):
    """A latent value falls between two thresholds."""

    def log_probabilities(self) -> Floats:
        edges = [np.full(1, -np.inf), *self.thresholds, np.full(1, np.inf)]
        found = stacked([self._log_between(low, high) for low, high in pairwise(edges)])
        return normalized(found) if self._crossed() else found

    def log_density(self, y: Floats) -> Floats:
        edges = stacked([-np.inf, *self.thresholds, np.inf])
        return self._log_between(pick(edges, y), pick(edges, y + 1))

    def mean(self) -> Floats:
        if self._crossed():
            return super().mean()
        return np.moveaxis(np.diff(self.chances(1).value, axis=0, prepend=0, append=1), 0, -1)

    def _crossed(self) -> bool:
        """Category-specific effects can take thresholds out of order. Nothing then falls between them."""
        return any((high < low).any() for low, high in pairwise(self.thresholds))

    def _log_between(self, low: Floats, high: Floats) -> Floats:
        low, high = self.disc * (low - self.mu), self.disc * (high - self.mu)
        if not self.link.symmetric:
            return log_diff_exp(Linked(low, self.link).log1m, Linked(high, self.link).log1m)
        # Mirrored where need be, the difference is taken in the lower tail, which keeps its digits.
        low, high = np.minimum(low, -high), np.minimum(high, -low)
        return log_diff_exp(Linked(high, self.link).log, Linked(low, self.link).log)


def _in_sequence(log_stop: Floats, log_go_on: Floats) -> Floats:
    log_probabilities = np.zeros((len(log_stop) + 1, *log_stop.shape[1:]))
    np.cumsum(log_go_on, axis=0, out=log_probabilities[1:])
    log_probabilities[:-1] += log_stop
    return log_probabilities


@dataclass(frozen=True, eq=False)
class StoppingRatio(Ordinal):
    """The chance of stopping at each category, once it is reached."""

    def log_probabilities(self) -> Floats:
        stop = self.chances(1)
        return _in_sequence(stop.log, stop.log1m)


@dataclass(frozen=True, eq=False)
class ContinuationRatio(Ordinal):
    """The chance of going on from each category, once it is reached."""

    def log_probabilities(self) -> Floats:
        go_on = self.chances(-1)
        return _in_sequence(go_on.log1m, go_on.log)


@dataclass(frozen=True, eq=False)
class AdjacentCategory(Ordinal):
    """The chance of the higher of two neighbours, given that it is one of them."""

    def log_probabilities(self) -> Floats:
        higher = self.chances(-1)
        log_odds = higher.raw if self.link.name == "logit" else higher.log - higher.log1m
        return normalized(stacked([0.0, *np.cumsum(log_odds, axis=0)]))


def _ordinal(name: str, distribution: type[Ordinal]) -> Family:
    return Family(
        name,
        (
            FamilyParameter("mu", "latent mean", PROBABILITY_LINKS),
            replace(positive("disc", "discrimination", "lognormal(0, 1)", "normal(0, 1)"), fixed=1),
        ),
        distribution,
        Support("an ordered factor, or whole numbers from 1", COUNT.holds, discrete=True),
        lambda y: {"mu": 0.0, "disc": 1.0},
        additions=frozenset({"weights", "thres"}),
        outcome="ordinal",
        ordered_thresholds=distribution is Cumulative,
    )


CUMULATIVE = _ordinal("cumulative", Cumulative)
SRATIO = _ordinal("sratio", StoppingRatio)
CRATIO = _ordinal("cratio", ContinuationRatio)
ACAT = _ordinal("acat", AdjacentCategory)


def starting_thresholds(family: Family, link: Link, counts: Floats) -> Floats:
    """The thresholds that give each category its share of `counts` when mu is zero."""
    if family.base:
        return starting_thresholds(family.base, link, counts[1:])
    beyond = counts.sum() - np.cumsum(counts)[:-1]
    if family is CUMULATIVE:
        return link.forward(1 - beyond / counts.sum())
    if family is SRATIO:
        return link.forward(counts[:-1] / (counts[:-1] + beyond))
    higher = beyond if family is CRATIO else counts[1:]
    return -link.forward(higher / (counts[:-1] + higher))
