"""Any response's likelihood as a sum of blocks, each a kernel's densities or probabilities on some rows.

Censoring is the probability of an interval, and truncation is the same with negative weights. A binomial row,
a hurdle and a sequential category are all binary events.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from bayesd.arrays import Bools, Floats, Ints
from bayesd.families.family import Parameter
from bayesd.families.links import FROM_ZERO, LINKS, PROBABILITY_LINKS, UNIT
from bayesd.model.likelihood import Likelihood
from bayesd.model.response import EXACT

_WANTED_LINKS = {FROM_ZERO: "log", UNIT: "logit"}


@dataclass(frozen=True)
class Input:
    """A channel on a block's rows, or for each row the one of several channels that `chosen` says."""

    channels: Sequence[str]
    chosen: Ints | None = None
    less: Sequence[str] = ()  # subtracted, and chosen alike
    link: str = "identity"  # the scale that it is on
    wanted: str = "identity"
    variances: Floats | None = None  # added to its square
    rates: Floats | None = None


@dataclass(frozen=True)
class Block:
    kernel: str
    rows: Ints  # may repeat
    weights: Floats
    inputs: Sequence[Input]
    y: Floats  # or where each row's interval starts; or its one end, if it has only one
    measure: str = "density"
    link: str | None = "identity"  # None is the mirror image of cloglog
    steps: int = 0
    hurdle: bool = False
    zeros: Input | None = None  # the chance of an extra zero, where that lies in the interval
    known: Mapping[str, Floats] = field(default_factory=dict)  # `high` and `trials`


def blocks_of(likelihood: Likelihood) -> list[Block]:
    observed, response = likelihood.observed, likelihood.response
    weights = np.ones(observed.size) if observed.weights is None else observed.weights
    rows = _Rows(np.arange(observed.size), weights).take(weights != 0)
    if response.categories:
        blocks = (_ordinal if response.thresholds else _categorical)(likelihood, rows)
    else:
        blocks = _Numeric(likelihood).blocks(rows)
    return [block for block in blocks if len(block.rows)]


@dataclass(frozen=True)
class _Rows:
    positions: Ints
    weights: Floats

    def where(self, kept: Bools) -> "_Rows":
        """`kept` is for all rows of the frame."""
        return self.take(kept[self.positions])

    def take(self, chosen: Ints | Bools) -> "_Rows":
        return _Rows(self.positions[chosen], self.weights[chosen])

    def as_one(self) -> "_Rows":
        return _Rows(self.positions[:1], self.weights.sum(keepdims=True)[: len(self.positions)])

    def times(self, factors: Floats) -> "_Rows":
        return _Rows(self.positions, self.weights * factors[self.positions]).where(factors != 0)

    def repeated(self, times: int) -> tuple["_Rows", Ints]:
        """All rows for each of several steps in turn, and the step of each."""
        rows = _Rows(np.tile(self.positions, times), np.tile(self.weights, times))
        return rows, np.arange(times).repeat(len(self.positions))

    def block(self, kernel: str, inputs: Sequence[Input], y: Floats, **options: Any) -> Block:
        return Block(kernel, self.positions, self.weights, inputs, y, **options)


_NO_ROWS = _Rows(np.empty(0, dtype=np.int64), np.empty(0))


def _input(likelihood: Likelihood, parameter: Parameter) -> Input:
    response, observed, name = likelihood.response, likelihood.observed, parameter.name
    return Input(
        [response.channel(name)],
        link=response.link_of(response.channel(name)).name,
        wanted=_WANTED_LINKS.get(parameter.domain, "identity"),
        variances=observed.se**2 if name == "sigma" and observed.se is not None else None,
        rates=observed.rate if name in response.definition.rate_scales else None,
    )


def _sides(link: str, happened: Bools) -> list[tuple[str | None, Ints]]:
    """Binary events by the link that gives their chance. A symmetric link serves both outcomes."""
    if LINKS[link].symmetric:
        return [(link, np.arange(len(happened)))]
    return [(link, np.flatnonzero(happened)), (None, np.flatnonzero(~happened))]


class _Numeric:
    """The blocks of a response that is a number."""

    def __init__(self, likelihood: Likelihood) -> None:
        self.likelihood, self.y, self.family = likelihood, likelihood.y, likelihood.response.definition
        self.base = self.family.base or self.family
        self.inputs = {each.name: _input(likelihood, each) for each in self.family.parameters}
        self.zeros = self.inputs.get("zi") or self.inputs.get("hu")
        self.hurdle = "hu" in self.inputs and self.base.support.discrete
        self.base_has_zeros = self.base.support.discrete and not self.hurdle

    def blocks(self, rows: _Rows) -> Iterator[Block]:
        likelihood, codes = self.likelihood, self.likelihood.observed.censoring
        yield from self._exact(rows if codes is None else rows.where(codes == EXACT))
        if codes is not None and (within := likelihood.censored_within):
            low, high = np.clip(within, *likelihood.truncation) if likelihood.truncation else within
            yield from self._intervals(rows.where(codes != EXACT), low, high)
        if likelihood.truncation:
            yield from self._intervals(replace(rows, weights=-rows.weights), *likelihood.truncation)

    def _exact(self, rows: _Rows) -> Iterator[Block]:
        y, trials = self.y, self.likelihood.observed.trials
        if "zoi" in self.inputs:
            ends = (y == 0) | (y == 1)
            yield from self._events(self.inputs["zoi"], rows.where(ends), rows.where(~ends))
            yield from self._events(self.inputs["coi"], rows.where(y == 1), rows.where(y == 0))
            rows = rows.where(~ends)
        elif self.zeros:
            zero, rows = rows.where(y == 0), rows.where(y != 0)
            yield from self._events(self.zeros, _NO_ROWS if self.base_has_zeros else zero, rows)
            if self.base_has_zeros:
                yield self._block(zero, y, measure="zero", zeros=self.zeros)
        if self.base.name in ("bernoulli", "binomial"):
            failures = (1 if trials is None else trials) - y
            yield from self._events(self.inputs["mu"], rows.times(y), rows.times(failures))
        else:
            yield self._block(rows, y, hurdle=self.hurdle)

    def _intervals(self, rows: _Rows, low: Floats, high: Floats) -> Iterator[Block]:
        """The probability of (low, high]."""
        if not self.zeros:
            yield from self._base_intervals(rows, low, high, None)
            return
        clear, with_zero = rows.where(low >= 0), rows.where((low < 0) & np.isfinite(high))
        only_zero = (high <= 0) & (not self.base_has_zeros)
        yield from self._events(self.zeros, with_zero.where(only_zero), clear)
        yield from self._base_intervals(clear, low, high, None)
        low = np.zeros_like(low) if self.hurdle else low
        yield from self._base_intervals(with_zero.where(~only_zero), low, high, self.zeros)

    def _base_intervals(self, rows: _Rows, low: Floats, high: Floats, zeros: Input | None) -> Iterator[Block]:
        support, trials = self.base.support, self.likelihood.observed.trials
        has_low = low >= 0 if support.discrete else low > support.ends[0]
        has_high = high < (support.ends[1] if trials is None else trials)
        for measure, chosen, start, end in (
            ("below", ~has_low & has_high, high, high),
            ("above", has_low & ~has_high, low, low),
            ("between", has_low & has_high, low, high),
        ):
            yield self._block(
                rows.where(chosen), start, end, measure=measure, hurdle=self.hurdle, zeros=zeros
            )

    def _block(self, rows: _Rows, y: Floats, high: Floats | None = None, **options: Any) -> Block:
        scale = np.log if self.base.log_scale and self.base.kernel else np.asarray
        known = {} if high is None else {"high": scale(high[rows.positions])}
        if (trials := self.likelihood.observed.trials) is not None:
            known["trials"] = trials[rows.positions]
        inputs = [self.inputs[parameter.name] for parameter in self.base.parameters]
        return rows.block(
            self.base.kernel or self.base.name, inputs, scale(y[rows.positions]), known=known, **options
        )

    def _events(self, chance: Input, happened: _Rows, failed: _Rows) -> Iterator[Block]:
        response = self.likelihood.response
        if chance.channels[0] not in (*response.mean_channels, *map(response.channel, response.links)):
            happened, failed = happened.as_one(), failed.as_one()  # the chance is the same for all
        link = "logit"
        if chance.link in PROBABILITY_LINKS:
            link, chance = chance.link, Input(chance.channels)
        positions = np.concatenate([happened.positions, failed.positions])
        order = np.argsort(positions, kind="stable")  # rows in order are cheaper to fetch
        rows = _Rows(positions, np.concatenate([happened.weights, failed.weights])).take(order)
        signs = np.where(order < len(happened.positions), 1.0, -1.0)
        for side, chosen in _sides(link, signs > 0):
            yield rows.take(chosen).block("bernoulli", [chance], signs[chosen], link=side)


def _categorical(likelihood: Likelihood, rows: _Rows) -> Iterator[Block]:
    channels = likelihood.response.mean_channels
    rows, step = rows.repeated(len(channels))
    own = 1.0 * (likelihood.y[rows.positions] == step + 1)
    yield rows.block("categorical", [Input(channels, step)], own, steps=len(channels))


def _ordinal(likelihood: Likelihood, rows: _Rows) -> Iterator[Block]:
    response, family, link = likelihood.response, likelihood.response.family, likelihood.response.link
    latent = [_input(likelihood, parameter) for parameter in response.definition.parameters]
    category, last = likelihood.y.astype(np.int64), response.thresholds

    def threshold(chosen: Ints) -> Input:
        return Input(response.threshold_channels, chosen, response.cs_channels)

    if family == "cumulative":
        middle = rows.where((category > 0) & (category < last))
        own = category[middle.positions]
        yield middle.block(
            "cumulative", [*latent, threshold(own - 1), threshold(own)], middle.weights, link=link
        )
        rows = rows.where((category == 0) | (category == last))
        step = np.minimum(category[rows.positions], last - 1)
    else:
        rows, step = rows.repeated(last)
    passed = category[rows.positions] > step
    if family == "acat":
        yield rows.block("acat", [*latent, threshold(step)], passed.astype(np.float64), link=link, steps=last)
        return
    reached = category[rows.positions] >= step
    rows, step, passed = rows.take(reached), step[reached], passed[reached]
    for side, chosen in _sides(link, passed if family == "cratio" else ~passed):
        signs = np.where(passed[chosen], -1.0, 1.0)
        yield rows.take(chosen).block("threshold", [*latent, threshold(step[chosen])], signs, link=side)
