"""The factors of the likelihood of an ordinal or categorical response."""

from collections.abc import Sequence

import numpy as np

from bayesd.arrays import Ints
from bayesd.model.response.likelihood import Likelihood
from bayesd.sampling.program.factors import LikelihoodFactor, WeightedRows, call, sides
from bayesd.sampling.program.parts import Parts, Value


def add_categorical(
    parts: Parts, likelihood: Likelihood, rows: WeightedRows, log_odds: Sequence[Value], suffix: str
) -> None:
    name, categories = f"categorical{suffix}", np.arange(1, len(log_odds) + 1)
    parts.add("families/categorical.stan", name=name, categories=categories + 1)
    factor = LikelihoodFactor(parts, f"observed{suffix}", rows, "The likelihood.")
    y = factor.known("y", 1.0 * (likelihood.y[rows.positions] == categories[:, None]))
    factor.add(call(f"{name}_log_density", [y, *map(factor.on_rows, log_odds)]))


class OrdinalLikelihood:
    """`disc` is None where it is 1."""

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
        self._category, self._size = likelihood.y.astype(np.int64), likelihood.observed.size
        self._mu, self._thresholds, self._disc = mu, thresholds, disc
        self._cs = Value(parts.name(f"cs{suffix}"), f"{len(cs)} * N") if cs else None
        if cs:
            parts.add("families/category_specific.stan", stacked=self._cs, effects=cs)
        parts.add("families/ordinal.stan", link=self._response.link, disc=disc, cs=self._cs, suffix=suffix)

    def add(self, rows: WeightedRows) -> None:
        category, last, family = self._category, self._response.thresholds, self._response.family
        if family == "acat":
            self._adjacent(rows)
        elif family == "cumulative":
            self._between(rows.where((category > 0) & (category < last)))
            rows = rows.where((category == 0) | (category == last))
            step = np.minimum(category[rows.positions], last - 1)
            self._at_threshold("ends", rows, step, "The first and last categories, beyond one threshold.")
        else:
            step, row = np.nonzero(category[rows.positions] >= np.arange(last)[:, None])
            self._at_threshold("steps", rows.take(row), step, "Each threshold that a row reaches.")

    def _adjacent(self, rows: WeightedRows) -> None:
        weights = np.bincount(rows.positions, rows.weights, self._size).astype(np.float64)
        whole = WeightedRows(np.arange(self._size), weights, whole=True)
        factor = LikelihoodFactor(self._parts, f"observed{self._suffix}", whole, "The likelihood.")
        y = factor.known(
            "y", (self._category > np.arange(self._response.thresholds)[:, None]).astype(np.float64)
        )
        given = [each.text for each in (self._mu, self._thresholds, self._cs, self._disc) if each]
        factor.add(call(f"acat_log_density{self._suffix}", [y, *given]))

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
        text = f"{self._thresholds}[{factor.known(name, step + 1)}]"
        if self._cs:
            text += f" - {self._cs}[{factor.known(f'{name}_cs', step * self._size + rows.positions + 1)}]"
        return factor.let(name, text)
