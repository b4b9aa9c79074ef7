"""The observed response beside data sets that the model makes up, a few of those at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from bayesd.arrays import Floats, Ints
from bayesd.expr.tree import Node
from bayesd.families.truncation import Truncated
from bayesd.model.frame import Frame
from bayesd.model.response.likelihood import Likelihood
from bayesd.model.response.response import EXACT, Response
from bayesd.posterior.answer import Answer
from bayesd.posterior.checks.expressions import read_transform, transformed
from bayesd.posterior.fit import Fit
from bayesd.posterior.folds import levels_of
from bayesd.posterior.frequencies import Copies, copies_of, copy_warnings, repeated
from bayesd.posterior.predictions.derived_columns import scope_of
from bayesd.posterior.prior_draws import Source, prior_fit
from bayesd.records import Record
from bayesd.sampling.settings import MAX_SEED

MAX_REPLICATES = 20_000

Expression = Annotated[str, Field(min_length=1, max_length=500)]

_CELLS_AT_ONCE = 2**20


class CheckRequest(Record):
    source: Source = "posterior"
    """Where the parameters of the replicated data come from."""
    group: str | None = None
    """A column of the data. The check is made within each of its values."""
    response: str | None = None
    """One of several responses. The default is the first."""
    draws: int | None = Field(None, ge=2, le=MAX_REPLICATES)
    """The number of replicated data sets. The default is 1,000, and for densities 50, or 20 by group."""
    seed: int = Field(0, ge=0, le=MAX_SEED)
    transform: Expression | None = Field(None, examples=["log"])
    """The scale of a density or of statistics: a function such as `log`, or an expression of `y`."""


class Check(Answer):
    response: str
    source: Source
    group: str | None
    draws: int
    seed: int
    transform: str | None = None


@dataclass(frozen=True, eq=False)
class Replicates:
    """Its rows are the observations, in the order of their groups. A category is given by its position."""

    fit: Fit
    request: CheckRequest
    default_draws: int

    @cached_property
    def response(self) -> Response:
        return self.fit.response(self.request.response)

    @cached_property
    def source(self) -> Fit:
        """The model under one draw for each replicate."""
        count = self.request.draws or self.default_draws
        if self.request.source == "prior" and not self.fit.plan.prior_only:
            return prior_fit(self.fit, count, self.request.seed)
        return self.fit.thinned(count)

    @property
    def labels(self) -> tuple[str | None, ...]:
        return self.grouping[0]

    @cached_property
    def grouping(self) -> tuple[tuple[str | None, ...], Ints]:
        """The groups that have any weight, and the group of each row of the fit."""
        if self.request.group is None:
            return (None,), np.zeros(self.fit.frame.size, dtype=np.int64)
        factor = levels_of(self.fit, self.request.group)
        filled = np.bincount(factor.codes, self.fit.observed(self.response).weights) > 0
        return tuple(compress(factor.levels, filled)), np.maximum(np.cumsum(filled) - 1, 0)[factor.codes]

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.grouping[1][self._copies.rows])

    @property
    def weights(self) -> Floats | None:
        return self._copies.weights

    @cached_property
    def frame(self) -> Frame:
        return repeated(self.fit.frame, self._copies.rows)

    @cached_property
    def observed(self) -> Floats:
        """(rows,). Leaving censored rows out would feign a misfit, so they are drawn within their limits."""
        y = self._likelihood(self.frame).y.copy()
        if len(censored := self._censored):
            frame = self.frame.take(censored)
            likelihood = self._likelihood(frame)
            assert likelihood.censored_within
            rng = np.random.default_rng([self.request.seed, 1])
            with np.errstate(all="ignore"):
                given = likelihood.distribution(self.fit.thinned(1).dpars(frame))
                y[censored] = Truncated(given, *likelihood.censored_within).draw(rng, (1, frame.size))[0]
        return y

    def batches(self, frame: Frame | None = None) -> Iterator[Floats]:
        """Each is (some replicates, rows)."""
        frame, rng = frame or self.frame, np.random.default_rng(self.request.seed)
        if self.request.source == "prior" or self.fit.plan.prior_only:
            frame = frame.without_responses()
        step, position = max(1, _CELLS_AT_ONCE // frame.size), self.fit.plan.responses.index(self.response)
        for start in range(0, self.source.size, step):
            part = self.source.taking(np.arange(start, min(start + step, self.source.size)))
            blocks = part.blocks(frame, whole_series=True)
            yield np.hstack([block.simulate(rng)[position] for block in blocks])

    @property
    def names(self) -> tuple[str, str]:
        """What an expression may call the response."""
        return "y", self.response.name

    def as_numbers(self, y: Floats) -> Floats:
        """On the scale that was asked for. Ordinal categories count from 1, and a hurdle is 0."""
        y = y + 1 - self.response.hurdles if self.response.categories else y
        text = self.request.transform
        return transformed(read_transform(text, self.names), y) if text else y

    def column(self, node: Node) -> Floats:
        """An expression of the data's other columns: (rows,)."""
        if node not in self._columns:
            numbers = scope_of(self.fit.plan, self.fit.table).numbers(node)
            self._columns[node] = np.broadcast_to(numbers, self.fit.table.rows)[self._copies.rows]
        return self._columns[node]

    @cached_property
    def _columns(self) -> dict[Node, Floats]:
        return {}

    @property
    def fields(self) -> dict[str, Any]:
        """Those that `Check` adds."""
        asked = self.request.model_dump(include={"source", "group", "seed", "transform"})
        return asked | {"response": self.response.name, "draws": self.source.size}

    @property
    def warnings(self) -> list[str]:
        found = []
        if count := len(np.unique(self._copies.rows[self._censored])):
            found.append(
                f"In the {count:,} censored rows, the observed value is drawn from the fit within its limits."
            )
        return found + copy_warnings(self.fit.observed(self.response).weights, self._copies)

    @cached_property
    def _copies(self) -> Copies:
        weights, size = self.fit.observed(self.response).weights, self.fit.frame.size
        copies = Copies(np.arange(size), weights) if self.fit.frame.has_series else copies_of(weights, size)
        order = np.argsort(self.grouping[1][copies.rows], kind="stable")
        return Copies(copies.rows[order], None if copies.weights is None else copies.weights[order])

    @cached_property
    def _censored(self) -> Ints:
        codes = self._likelihood(self.frame).observed.censoring
        return np.flatnonzero([] if codes is None else codes != EXACT)

    def _likelihood(self, frame: Frame) -> Likelihood:
        return Likelihood(self.response, self.fit.observed(self.response, frame))
