"""The factors of the likelihood of a response that is a number.

Censoring is the probability of an interval, and truncation is the same with negative weights. A binomial row
and a hurdle are binary outcomes.
"""

from collections.abc import Mapping

import numpy as np

from bayesd.arrays import Floats
from bayesd.families.family import FamilyParameter
from bayesd.families.links import LINKS, PROBABILITY_LINKS
from bayesd.model.response.likelihood import Likelihood
from bayesd.model.response.response import EXACT
from bayesd.priors.domains import FROM_ZERO, UNIT
from bayesd.sampling.program.factors import LikelihoodFactor, WeightedRows, call, sides
from bayesd.sampling.program.parts import Parts, Value

_SCALES = {FROM_ZERO: "log", UNIT: "logit"}  # on which a family's Stan takes a parameter
_TO_SCALE = {"identity": "{0}", "log": "log({0})", "logit": "log({0}) - log(-{0} + 1)"}
_INTERVALS = {"below": "below a bound", "above": "above a bound", "between": "between two bounds"}


class NumericLikelihood:
    """`given` holds each of the response's parameters, on the scale of its link."""

    def __init__(self, parts: Parts, likelihood: Likelihood, given: Mapping[str, Value], suffix: str) -> None:
        self._parts, self._likelihood, self._suffix = parts, likelihood, suffix
        self._response, self._observed = likelihood.response, likelihood.observed
        self._family = self._response.definition
        self._base = base = self._family.base or self._family
        self._given = {each.name: Value(f"{each.fixed:.1f}") for each in base.implied} | {**given}
        self._name = (
            base.stan_of if base.log_scale and base.stan_of else base.name.replace(".", "_")
        ) + suffix
        self._zeros = next((name for name in ("zi", "hu") if name in self._family.by_name), None)
        self._hurdle = self._zeros == "hu" and base.support.discrete
        self._base_has_zeros = base.support.discrete and not self._hurdle
        self._scaled: dict[str, Value] = {}

    def add(self, rows: WeightedRows) -> None:
        likelihood, codes = self._likelihood, self._observed.censoring
        self._exact(rows if codes is None else rows.where(codes == EXACT))
        if codes is not None and (within := likelihood.censored_within):
            low, high = np.clip(within, *likelihood.truncation) if likelihood.truncation else within
            self._intervals("censored", rows.where(codes != EXACT), low, high)
        if likelihood.truncation:
            self._intervals("truncation", rows.negated(), *likelihood.truncation)

    def add_hurdle(self, rows: WeightedRows) -> None:
        """Only whether each row is zero."""
        zero = self._likelihood.y == 0
        self._outcomes(
            "hurdle", "hu", rows.where(zero), rows.where(~zero), "Whether a row passes the hurdle."
        )

    def _exact(self, rows: WeightedRows) -> None:
        y, trials = self._likelihood.y, self._observed.trials
        if "zoi" in self._family.by_name:
            ends = (y == 0) | (y == 1)
            self._outcomes("ends", "zoi", rows.where(ends), rows.where(~ends), "Whether a row is 0 or 1.")
            self._outcomes("ones", "coi", rows.where(y == 1), rows.where(y == 0), "Which of those it is.")
            rows = rows.where(~ends)
        elif self._zeros:
            zero, rows = rows.where(y == 0), rows.where(y != 0)
            certain = zero.take(slice(0)) if self._base_has_zeros else zero
            self._outcomes("nonzero", self._zeros, certain, rows, "Whether a row passes the extra zeros.")
            if self._base_has_zeros:
                factor = self._factor("zeros", zero, "The zeros, which may be extra ones.")
                factor.add(
                    self._with_zeros(factor, call(f"{self._name}_log_zero", self._arguments(factor, zero)))
                )
        if self._base.name == "bernoulli":
            self._chances("observed", "mu", rows, 2 * y[rows.positions] - 1, "The likelihood.")
        elif self._base.name == "binomial":
            assert trials is not None
            self._outcomes("observed", "mu", rows.times(y), rows.times(trials - y), "Successes and failures.")
        else:
            logged = " The response is logged." if self._base.log_scale and self._base.stan_of else ""
            factor = self._factor("observed", rows, f"The likelihood of the observed values.{logged}")
            known = [self._response_values(factor, "y", y, rows)]
            if self._base.by_distinct_count:
                counts, count = np.unique(y[rows.positions], return_inverse=True)
                known += [factor.table("counts", counts), factor.known("count", count + 1)]
            factor.add(self._of_base(factor, "density", known, rows))

    def _intervals(self, name: str, rows: WeightedRows, low: Floats, high: Floats) -> None:
        """The probability of (low, high]."""
        if not self._zeros:
            self._base_intervals(name, rows, low, high)
            return
        clear, with_zero = rows.where(low >= 0), rows.where((low < 0) & np.isfinite(high))
        only_zero = (high <= 0) & (not self._base_has_zeros)
        comment = f"{name.title()}: whether an interval holds the extra zeros alone, or not at all."
        self._outcomes(f"{name}_zeros", self._zeros, with_zero.where(only_zero), clear, comment)
        self._base_intervals(name, clear, low, high)
        low = np.zeros_like(low) if self._hurdle else low
        self._base_intervals(f"{name}_with_zero", with_zero.where(~only_zero), low, high, with_zeros=True)

    def _base_intervals(
        self, name: str, rows: WeightedRows, low: Floats, high: Floats, *, with_zeros: bool = False
    ) -> None:
        support, trials = self._base.support, self._observed.trials
        has_low = low >= 0 if support.discrete else low > support.ends[0]
        has_high = high < (support.ends[1] if trials is None else trials)
        for side, chosen, ends in (
            ("below", ~has_low & has_high, {"high": high}),
            ("above", has_low & ~has_high, {"low": low}),
            ("between", has_low & has_high, {"low": low, "high": high}),
        ):
            own = rows.where(chosen)
            comment = f"{name.partition('_')[0].title()}: the probability {_INTERVALS[side]}"
            factor = self._factor(f"{name}_{side}", own, f"{comment}{', extra zeros included' * with_zeros}.")
            known = [self._response_values(factor, end, values, own) for end, values in ends.items()]
            mass = self._of_base(factor, side, known, own)
            factor.add(self._with_zeros(factor, mass) if with_zeros else mass)

    def _outcomes(
        self, name: str, chance: str, happened: WeightedRows, failed: WeightedRows, comment: str
    ) -> None:
        if not self._given[chance].size:  # the chance is the same for all
            happened, failed = happened.as_one(), failed.as_one()
        positions = np.concatenate([happened.positions, failed.positions])
        order = np.argsort(positions, kind="stable")  # rows in order are cheaper to fetch
        rows = WeightedRows(positions, np.concatenate([happened.weights, failed.weights])).take(order)
        self._chances(name, chance, rows, np.where(order < len(happened.positions), 1.0, -1.0), comment)

    def _chances(self, name: str, chance: str, rows: WeightedRows, signs: Floats, comment: str) -> None:
        link, eta = self._link(chance), self._given[chance]
        if link not in PROBABILITY_LINKS:
            link, eta = "logit", self._on_scale(self._family.by_name[chance])
        for side, chosen in sides(link, signs > 0):
            factor = self._factor(name, rows if isinstance(chosen, slice) else rows.take(chosen), comment)
            factor.add_outcomes(side, signs[chosen], factor.by_row(eta))

    def _of_base(self, factor: LikelihoodFactor, measure: str, known: list[str], rows: WeightedRows) -> str:
        arguments = self._arguments(factor, rows)
        value = call(f"{self._name}_log_{measure}", [*known, *arguments])
        return f"{value} - log1m_exp({call(f'{self._name}_log_zero', arguments)})" if self._hurdle else value

    def _with_zeros(self, factor: LikelihoodFactor, log_mass: str) -> str:
        chance = self._on_scale(self._family.by_name[self._zeros or ""])
        self._parts.add("families/inflation.stan", suffix=self._suffix, chance=chance)
        return call(
            f"with_extra_zeros{self._suffix}", [factor.let("log_mass", log_mass), factor.on_rows(chance)]
        )

    def _arguments(self, factor: LikelihoodFactor, rows: WeightedRows) -> list[str]:
        """Any trials or decisions, and then the base family's parameters. It also brings in its functions."""
        values = {
            _scaled_name(each): self._on_scale(each) for each in (*self._base.parameters, *self._base.implied)
        }
        formal = {name: Value(name, value.size and "rows(y)") for name, value in values.items()}
        declared = [f"{each.argument} {each}" for each in formal.values()]
        given, arguments = list(formal.values()), [factor.on_rows(value) for value in values.values()]
        for name, known in (("trials", self._observed.trials), ("decision", self._observed.decision)):
            if known is not None:
                declared.insert(0, f"data vector {name}")
                given.insert(0, Value(name, "rows(y)"))
                arguments.insert(0, factor.known(name, known[rows.positions]))
        template = f"families/{self._base.stan_of or self._base.name}.stan"
        self._parts.add(template, {}, name=self._name, arguments=", ".join(declared), given=given, **formal)
        return arguments

    def _response_values(
        self, factor: LikelihoodFactor, name: str, values: Floats, rows: WeightedRows
    ) -> str:
        own = values[rows.positions]
        return factor.known(name, np.log(own) if self._base.log_scale and self._base.stan_of else own)

    def _factor(self, name: str, rows: WeightedRows, comment: str) -> LikelihoodFactor:
        return LikelihoodFactor(self._parts, name + self._suffix, rows, comment)

    def _link(self, name: str) -> str:
        return self._response.link_of(self._response.dpar_name(name)).name

    def _on_scale(self, parameter: FamilyParameter) -> Value:
        """On the scale that the family's Stan takes it, with what se() and rate() add."""
        if found := self._scaled.get(name := parameter.name):
            return found
        parts, observed, scale = self._parts, self._observed, _SCALES.get(parameter.domain, "identity")
        value, link = self._given[name], self._link(name)
        has_errors = name == "sigma" and observed.se is not None
        if link != scale or has_errors:
            value = unlinked(parts, value, link, name + self._suffix)
            if has_errors and observed.se is not None:
                variances = parts.given(f"se_squared{self._suffix}", observed.se**2, "N")
                value = Value(f"sqrt(square({value.spread('N')}) + {variances})", "N")
            value = Value(_TO_SCALE[scale].format(value), value.size)
        if observed.rate is not None and name in self._family.rate_scales:
            log_rates = parts.given(f"log_rate{self._suffix}", np.log(observed.rate), "N")
            value = Value(f"{value.spread('N')} + {log_rates}", "N")
        self._scaled[name] = (
            value if value.text.isidentifier() else parts.let(_scaled_name(parameter) + self._suffix, value)
        )
        return self._scaled[name]


def unlinked(parts: Parts, value: Value, link: str, name: str) -> Value:
    """On its own scale."""
    return value if link == "identity" else parts.let(name, Value(LINKS[link].stan.format(value), value.size))


def _scaled_name(parameter: FamilyParameter) -> str:
    return f"{_SCALES[parameter.domain]}_{parameter.name}" if parameter.domain in _SCALES else parameter.name
