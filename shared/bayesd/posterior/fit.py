"""A fitted model, and the one way from its draws to the distributional parameters on any rows."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self, TypeVar

import numpy as np
from scipy import sparse

from bayesd.arrays import Floats, Ints
from bayesd.cost import expect, expect_cells, expect_numbers
from bayesd.data.table import Table
from bayesd.errors import InputError, suggest
from bayesd.model.draws import Draws
from bayesd.model.frame import Frame, GroupRows
from bayesd.model.joint import (
    correlation_parameters,
    log_likelihood,
    observed_log_likelihood,
    simulate,
    with_nonlinear,
)
from bayesd.model.latent.density import drawn_errors
from bayesd.model.model_matrices import frame_for, used_rows
from bayesd.model.plan import Plan
from bayesd.model.predictors.predictors import GroupTerm
from bayesd.model.response.likelihood import Likelihood
from bayesd.model.response.response import Observed, Response
from bayesd.posterior.latent_series import residuals_elsewhere
from bayesd.posterior.new_levels import NewLevels
from bayesd.posterior.processes import values_elsewhere
from bayesd.posterior.relatives import unfitted_relatives
from bayesd.posterior.sampled import SampledFit
from bayesd.posterior.series import FrameSeries, Neighbourhood
from bayesd.sampling.sample import Sample

CELLS_AT_ONCE = 2**18
"""Draws times rows in a block. Larger blocks fall out of the processor's cache, and are slower."""

_CELLS_IN_SERIES = 2**20  # a block is larger where it must work out other rows too
_ARRAYS_IN_SERIES = 16  # of that size, which a thread holds at once
_MOST_THREADS = 8  # more would only wait for Python's global lock

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Block:
    """Some consecutive rows of a frame, under every draw. Rows of a series are given its other rows."""

    plan: Plan
    rows: slice
    frame: Frame
    dpars: Mapping[str, Floats]  # (draws, rows) with a predictor, or else (draws, 1)
    neighbourhood: Neighbourhood | None = None

    def generator(self, seed: int) -> np.random.Generator:
        """A block has random numbers of its own, so that the order of the work does not matter."""
        return np.random.default_rng([seed, self.rows.start])

    def likelihood(self, response: Response) -> Likelihood:
        return Likelihood(response, self.frame.observed[self.plan.responses.index(response)])

    def conditioned(self, *, joint: bool = False) -> Mapping[str, Floats]:
        """The dpars of `log_likelihood`."""
        return self.neighbourhood.conditioned(on_past=joint) if self.neighbourhood else self.dpars

    def log_likelihood(self, *, joint: bool = False) -> Floats:
        """Of each row, over all responses: (draws, rows). In series, it sums to the `joint` if asked."""
        of = log_likelihood if joint else observed_log_likelihood
        return of(self.plan, self.frame, self.conditioned(joint=joint))

    def simulate(self, rng: np.random.Generator) -> list[Floats]:
        """New values of each response, (draws, rows). With correlated residuals, each given those before."""
        plain = simulate(self.plan, self.frame, self.dpars, rng)
        return self.neighbourhood.simulate(plain, rng) if self.neighbourhood else plain


@dataclass(frozen=True, eq=False)
class Fit(SampledFit):
    """The fit of a formula."""

    plan: Plan
    data: Table  # as it was given, with the rows that the model left out
    sample: Sample
    cores: int = 1  # that a question about its rows may use

    @cached_property
    def rows(self) -> Ints:
        """The positions in `data`, from 0, of the rows that were used."""
        return used_rows(self.plan, self.data)

    @cached_property
    def table(self) -> Table:
        """The rows that were used."""
        return self.data.take(self.rows)

    @cached_property
    def frame(self) -> Frame:
        return self.frame_with(True)

    def frame_with(self, groups: bool | str | Sequence[str]) -> Frame:
        return frame_for(self.plan, self.table, response=True, groups=groups, fitted=True)

    def response(self, name: str | None = None) -> Response:
        """The response of that name, or the first."""
        for response in self.plan.responses:
            if name in (None, response.name, response.resp):
                return response
        hint = suggest(name or "", (each.name for each in self.plan.responses))
        raise InputError("unknown_response", f"The model has no response '{name}'.", hint=hint)

    def observed(self, response: Response, frame: Frame | None = None) -> Observed:
        """A response and its additions, on the rows of `frame` or of the fit."""
        return (frame or self.frame).observed[self.plan.responses.index(response)]

    def with_draws(self, draws: Draws) -> Self:
        """The same model and rows under other draws. Its diagnostics stay those of the fit."""
        other = replace(self, sample=replace(self.sample, draws=draws))
        other.__dict__.update(rows=self.rows, table=self.table, frame=self.frame)
        return other

    def thinned(self, count: int | None) -> Self:
        """At most `count` draws, evenly spaced over all chains, as one chain."""
        if count is None or count >= self.size:
            return self
        return self.taking(self.spaced(count))

    def taking(self, positions: Ints) -> Self:
        """The draws at these positions, as one chain."""
        expect_numbers(len(positions) * sum(each[0, 0].size for each in self.draws.group_effects))
        chain, draw = np.divmod(positions[None], self.draws.shape[1])
        return self.with_draws(
            Draws(
                {name: values[chain, draw] for name, values in self.draws.parameters.items()},
                tuple(each[chain, draw] for each in self.draws.group_effects),
                {name: values[chain, draw] for name, values in self.draws.sample_stats.items()},
            )
        )

    def blocks(
        self, frame: Frame | None = None, new_levels: NewLevels | None = None, *, whole_series: bool = False
    ) -> Iterator[Block]:
        """The rows of `frame`, or of the fit, a few at a time, so that memory never holds draws × rows.

        A series is simulated as one only within a block, so `whole_series` keeps a frame of series in one.
        """
        frame = frame or self.frame
        return map(self._block_of(frame, new_levels), self._stretches(frame, whole_series))

    def map_blocks(
        self,
        work: Callable[[Block], Value],
        frame: Frame | None = None,
        new_levels: NewLevels | None = None,
        *,
        whole_series: bool = False,
    ) -> Iterator[Value]:
        """What `work` makes of each block, in order. Results may pile up, so they should be small.

        The blocks are shared among threads, which run at once while NumPy works.
        """
        whole = frame or self.frame
        stretches, block_of = self._stretches(whole, whole_series), self._block_of(whole, new_levels)
        if (threads := min(self.cores, _MOST_THREADS, len(stretches) // 2)) < 2:
            yield from (work(block_of(rows)) for rows in stretches)
            return
        if whole.has_series:
            expect_numbers(threads * _ARRAYS_IN_SERIES * _CELLS_IN_SERIES)
        pool = ThreadPoolExecutor(threads)
        try:
            for found in pool.map(lambda rows: work(block_of(rows)), stretches):
                expect()  # the pool's threads know of no budget
                yield found
        finally:
            pool.shutdown(cancel_futures=True)

    def dpars(
        self, frame: Frame, new_levels: NewLevels | None = None, given: Mapping[str, Floats] | None = None
    ) -> dict[str, Floats]:
        """The likelihood's inputs: (draws, rows) on the link scale with a predictor, or else (draws, 1).

        What is `given` takes the place of a linear predictor.
        """
        # Built as (rows, draws) and handed out transposed: what follows sorts and sums each row's draws.
        sums = {name: frame.matrices[name] @ matrix for name, matrix in self._coefficients.items()}
        for name, offset in frame.offsets.items():
            sums[name] += offset[:, None]
        terms = self.plan.groups
        for at, (term, rows, effects) in enumerate(zip(terms, frame.groups, self.effects, strict=True)):
            if rows.points is not None and term.series:
                added = residuals_elsewhere(self, at, term, rows.points, new_levels or NewLevels())
                sums[term.columns[0].dpar_name] += added
            elif rows.points is not None:
                sums[term.columns[0].dpar_name] += values_elsewhere(self, at, term, rows.points)
            if rows.new_levels:
                relatives = partial(unfitted_relatives, term, terms, self.effects, self.values)
                rows, effects = (new_levels or NewLevels()).extend(
                    term, rows, effects, self.values, relatives if term.related else None
                )
            for member in rows.members:
                for name, part in _group_parts(term, member, effects):
                    sums[name] += part
        for name, errors in drawn_errors(self.plan, frame, self.size):
            sums[name] += errors
        scalars = (name for each in self.plan.responses for name in each.dpars if name in self.values)
        dpars = {name: self.values[name][:, None] for name in (*scalars, *correlation_parameters(self.plan))}
        dpars |= {name: total.T for name, total in sums.items()}
        return with_nonlinear(self.plan, frame, {**dpars, **(given or {})})

    def _stretches(self, frame: Frame, whole_series: bool) -> list[slice]:
        width = max(1, *(len(each.categories) for each in self.plan.responses))
        expect_cells(self.size * frame.size * width)
        if whole_series and frame.has_series:
            return [slice(0, frame.size)]
        step = max(1, (_CELLS_IN_SERIES if frame.has_series else CELLS_AT_ONCE) // (self.size * width))
        return [slice(start, min(start + step, frame.size)) for start in range(0, frame.size, step)]

    def _block_of(self, frame: Frame, new_levels: NewLevels | None) -> Callable[[slice], Block]:
        series = FrameSeries(self.plan, frame, self.values) if frame.has_series else None

        def block(rows: slice) -> Block:
            expect()
            part = frame.take(rows).independent()
            if not series:
                return Block(self.plan, rows, part, self.dpars(part, new_levels))
            around = series.around(rows, lambda needed: self.dpars(needed, new_levels))
            return Block(self.plan, rows, part, around.expected, around)

        return block

    @cached_property
    def _coefficients(self) -> dict[str, Floats]:
        """By linear predictor: (coefficients, draws)."""
        return {
            each.dpar_name: np.reshape([self.values[name] for name in each.coefficients], (-1, self.size))
            for each in self.plan.predictors
        }


def _group_parts(term: GroupTerm, rows: GroupRows, effects: Floats) -> Iterator[tuple[str, Floats]]:
    """What a term adds to each of its linear predictors: (rows, draws)."""
    levels, columns, draws = effects.shape
    dpars = np.array([rows.dpar_name or column.dpar_name for column in term.columns])
    wanted = rows.values.any(axis=0)
    for dpar in dict.fromkeys(dpars[wanted].tolist()):
        own = np.flatnonzero(wanted & (dpars == dpar))
        positions = columns * rows.index[:, None] + own
        design = sparse.csr_array(
            (rows.values[:, own].ravel(), positions.ravel(), len(own) * np.arange(len(positions) + 1)),
            shape=(len(positions), levels * columns),
        )
        yield dpar, design @ effects.reshape(-1, draws)
