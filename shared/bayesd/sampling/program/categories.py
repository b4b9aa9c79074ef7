"""The factors of the likelihood of an ordinal or categorical response."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayesd.arrays import Ints
from bayesd.model.response.likelihood import Likelihood
from bayesd.sampling.program.factors import LikelihoodFactor, WeightedRows, call, sides
from bayesd.sampling.program.parts import Parts, Value


def add_categorical(
    parts: Parts, likelihood: Likelihood, rows: WeightedRows, log_odds: Sequence[Value], suffix: str
) -> None:
    """A multinomial row is as many categorical ones as it has trials, each with its shares."""
    name, categories = f"categorical{suffix}", np.arange(1, len(log_odds) + 1)
    parts.add("families/categorical.stan", name=name, categories=categories + 1)
    if (trials := likelihood.observed.trials) is None:
        shares = 1.0 * (likelihood.y[rows.positions] == categories[:, None])
    else:
        shares = likelihood.unit_values[rows.positions, 1:].T
        rows = replace(rows, weights=rows.weights * trials[rows.positions])
    factor = LikelihoodFactor(parts, f"observed{suffix}", rows, "The likelihood.")
    factor.add(call(f"{name}_log_density", [factor.known("y", shares), *map(factor.on_rows, log_odds)]))


def add_dirichlet(
    parts: Parts,
    likelihood: Likelihood,
    rows: WeightedRows,
    log_odds: Sequence[Value],
    phi: Value,
    suffix: str,
) -> None:
    name = f"dirichlet{suffix}"
    parts.add("families/dirichlet.stan", name=name, categories=range(2, len(log_odds) + 2), phi=phi)
    factor = LikelihoodFactor(parts, f"observed{suffix}", rows, "The likelihood.")
    log_y = factor.known("log_y", np.log(likelihood.y[rows.positions]).T)
    factor.add(call(f"{name}_log_density", [log_y, *map(factor.on_rows, [*log_odds, phi])]))


class OrdinalLikelihood:
    """`disc` is None where it is 1. `thresholds` holds those of each stratum in turn."""

    def __init__(
        self,
        parts: Parts,
        likelihood: Likelihood,
        *,
        mu: Value,
        thresholds: Value,
        disc: Value | None,
        cs: Sequence[Value],
        suffix: str,
    ) -> None:
        self._parts, self._response, self._suffix = parts, likelihood.response, suffix
        self._category = likelihood.y.astype(np.int64) - self._response.hurdles
        self._size, stratum = likelihood.observed.size, likelihood.observed.stratum
        counts = np.array(list(map(len, self._response.threshold_runs)))
        stratum = np.zeros(self._size, dtype=np.int64) if stratum is None else stratum
        # For each row, how many thresholds it has, and how many of other strata come before those.
        self._count, self._before = counts[stratum], (np.cumsum(counts) - counts)[stratum]
        self._mu, self._thresholds, self._disc = mu, thresholds, disc
        self._cs = Value(parts.name(f"cs{suffix}"), f"{len(cs)} * N") if cs else None
        if cs:
            parts.add("families/category_specific.stan", stacked=self._cs, effects=cs)
        parts.add(
            "families/ordinal.stan",
            link=self._response.link,
            disc=disc,
            cs=self._cs,
            suffix=suffix,
            strata=bool(self._response.strata),
        )

    def add(self, rows: WeightedRows) -> None:
        category, last, family = self._category, self._count, self._response.family
        if family == "acat":
            self._adjacent(rows)
        elif self._response.definition.ordered_thresholds:
            self._between(rows.where((category > 0) & (category < last)))
            rows = rows.where((category == 0) | (category == last))
            step = np.minimum(category[rows.positions], last[rows.positions] - 1)
            self._at_threshold("ends", rows, step, "The first and last categories, beyond one threshold.")
        else:
            reached = np.minimum(category, last - 1)[rows.positions]
            step, row = np.nonzero(reached >= np.arange(self._response.thresholds)[:, None])
            self._at_threshold("steps", rows.take(row), step, "Each threshold that a row reaches.")

    def _adjacent(self, rows: WeightedRows) -> None:
        weights = np.bincount(rows.positions, rows.weights, self._size).astype(np.float64)
        whole = WeightedRows(np.arange(self._size), weights, whole=True)
        factor = LikelihoodFactor(self._parts, f"observed{self._suffix}", whole, "The likelihood.")
        steps = np.arange(self._response.thresholds)[:, None]
        known = [factor.known("y", (self._category > steps).astype(np.float64))]
        if self._response.strata:
            known += [
                factor.known("has", (self._count > steps).astype(np.float64)),
                factor.known("at", self._before + np.minimum(steps + 1, self._count)),
            ]
        given = [each.text for each in (self._mu, self._thresholds, self._cs, self._disc) if each]
        factor.add(call(f"acat_log_density{self._suffix}", [*known, *given]))

    def _between(self, rows: WeightedRows) -> None:
        factor = LikelihoodFactor(
            self._parts, f"middle{self._suffix}", rows, "The categories between two thresholds."
        )
        own = self._category[rows.positions]
        edges = [
            self._threshold(factor, name, rows, own + shift) for name, shift in (("below", -1), ("above", 0))
        ]
        disc = [factor.on_rows(self._disc)] if self._disc else []
        factor.add(call(f"cumulative_log_density{self._suffix}", [factor.on_rows(self._mu), *edges, *disc]))

    def _at_threshold(self, name: str, rows: WeightedRows, step: Ints, comment: str) -> None:
        """y is 1 where the latent value lies below the threshold, and -1 where it passes it."""
        passed = self._category[rows.positions] > step
        for side, chosen in sides(
            self._response.link, passed if self._response.family == "cratio" else ~passed
        ):
            factor = LikelihoodFactor(self._parts, name + self._suffix, own := rows.take(chosen), comment)
            distance = (
                f"{self._threshold(factor, 'threshold', own, step[chosen])} - {factor.on_rows(self._mu)}"
            )
            eta = factor.let(
                "eta", f"{factor.on_rows(self._disc)} .* ({distance})" if self._disc else distance
            )
            factor.add_outcomes(side, np.where(passed[chosen], -1.0, 1.0), eta)

    def _threshold(self, factor: LikelihoodFactor, name: str, rows: WeightedRows, step: Ints) -> str:
        text = f"{self._thresholds}[{factor.known(name, self._before[rows.positions] + step + 1)}]"
        if self._cs:
            text += f" - {self._cs}[{factor.known(f'{name}_cs', step * self._size + rows.positions + 1)}]"
        return factor.let(name, text)
