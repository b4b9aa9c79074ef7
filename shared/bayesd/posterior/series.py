"""A block of rows among the other rows of their series, on which their distributions depend."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bayesd.arrays import Bools, Floats, Ints
from bayesd.cost import expect_cells, expect_numbers
from bayesd.errors import InputError
from bayesd.model.autocorrelation.residuals import Residuals, in_parts, innovation_name
from bayesd.model.frame import Frame
from bayesd.model.joint import simulate
from bayesd.model.plan import Plan
from bayesd.model.response.likelihood import Dpars
from bayesd.model.response.response import Observed, Response
from bayesd.stats.series import Series

_FORGOTTEN = 1e-14  # of a residual, as its share in a later mean
_PASSES = 4  # over draws times rows


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """What it gives is of the block's own rows."""

    plan: Plan
    frame: Frame  # its last rows. Any before them are from beside the frame
    observed: Mapping[int, Observed]  # by the position of each response that has series
    dpars: Dpars
    own: Ints

    @cached_property
    def expected(self) -> Dpars:
        """The dpars of predictions."""
        dpars = {name: self._own(values) for name, values in self.dpars.items()}
        return dpars | self._changes(lambda residuals, _: residuals.expected(), self.observed)

    def conditioned(self, *, on_past: bool) -> Dpars:
        """The dpars given earlier rows; or those of LOO, which under `cov` are given all other rows."""
        work = Residuals.given_past if on_past else Residuals.given_others
        chosen = [at for at in self.observed if _has_cov(self.plan.responses[at])]
        return {**self.expected} | self._changes(lambda residuals, _: work(residuals), chosen)

    def simulate(self, plain: list[Floats], rng: np.random.Generator) -> list[Floats]:
        """`plain` is drawn row by row around `expected`, which is right where rows follow known ones."""
        found, dpars, responses = list(plain), dict(self.dpars), self.plan.responses
        chosen = [at for at, each in self.observed.items() if _has_cov(responses[at]) or _lacks(each).any()]
        if recursive := [at for at in chosen if not _has_cov(responses[at])]:
            dpars |= self._innovations(recursive, rng)
        for at in chosen:
            drawn = in_parts(
                lambda residuals, size: {"y": residuals.simulate(rng, size)},
                responses[at],
                self.observed[at],
                dpars,
            )
            found[at] = self._own(drawn["y"])
        return found

    def _innovations(self, positions: Sequence[int], rng: np.random.Generator) -> Dpars:
        """All responses are drawn together, since `rescor` correlates their innovations."""
        size = self.frame.size
        dpars = {name: values[:, -size:] for name, values in self.dpars.items()}
        drawn, found = simulate(self.plan, self.frame.independent(), dpars, rng), {}
        for at in positions:
            response = self.plan.responses[at]
            if "trunc" in response.additions:
                detail = f"'{response.name}' is truncated, so it can be drawn only after known responses."
                raise InputError("missing_value", detail, hint="Give the response in every row.")
            innovations = drawn[at] - dpars[response.dpar_name("mu")]
            found[innovation_name(response)] = np.pad(
                innovations, ((0, 0), (self.observed[at].size - size, 0))
            )
        return found

    def _changes(
        self, work: Callable[[Residuals, int], Dpars], positions: Sequence[int] | Mapping[int, object]
    ) -> dict[str, Floats]:
        return {
            name: self._own(values)
            for at in positions
            for name, values in in_parts(work, self.plan.responses[at], self.observed[at], self.dpars).items()
        }

    def _own(self, values: Floats) -> Floats:
        return values if values.shape[1] == 1 else values[:, self.own]


@dataclass(frozen=True, eq=False)
class FrameSeries:
    """The series of a whole frame, with the rows beside it."""

    plan: Plan
    frame: Frame
    values: Mapping[str, Floats]  # the parameters, each (draws,)

    def around(self, rows: slice, dpars_of: Callable[[Frame], Dpars]) -> Neighbourhood:
        beside, series = self.frame.beside, self._series
        start = beside.size if beside else 0
        own = start + np.arange(self.frame.size)[rows]
        needed = self._needed(own)
        # A stretch that is cut off from the rest of its series is a series of its own.
        runs = np.empty(len(needed), dtype=np.int64)
        runs[series.order] = np.cumsum((series.positions == 0) | ~needed)
        kept = np.sort(series.order[needed])
        cells = len(kept) * len(next(iter(self.values.values())))
        expect_cells(_PASSES * cells)
        expect_numbers(cells * (len(kept) > 2 * len(own)) * (rows.start == 0))
        frame = self.frame.take(kept[kept >= start] - start)
        dpars = dpars_of(frame)
        if beside and kept[0] < start:
            before = dpars_of(beside.take(kept[kept < start]))
            dpars = {
                name: values if name in self.values else np.hstack([before[name], values])
                for name, values in dpars.items()
            }
        observed = {at: replace(each.take(kept), series=runs[kept]) for at, each in self._observed.items()}
        return Neighbourhood(self.plan, frame, observed, dpars, np.searchsorted(kept, own))

    def _needed(self, own: Ints) -> Bools:
        """In the order of the series: the rows within reach of these, or of their series' unknown ones."""
        series = self._series
        wanted = np.isin(series.order, own)
        unknown = np.any([_lacks(each) for each in self._observed.values()], axis=0)[series.order]
        wanted |= unknown & (series.totals(wanted) > 0)
        counts, first = np.r_[0, np.cumsum(wanted)], series.starts[series.members]
        low = first + np.maximum(series.positions - self._reach, 0)
        high = first + np.minimum(series.positions + self._reach + 1, series.lengths[series.members])
        return np.asarray(counts[high] > counts[low])

    @cached_property
    def _reach(self) -> int:
        """How many steps apart two rows can be, and still matter to each other given those between."""
        return max(
            _reach(self.plan.responses[at], self.values, self._series.longest) for at in self._observed
        )

    @cached_property
    def _series(self) -> Series:
        series = next(iter(self._observed.values())).layout
        assert series
        return series

    @cached_property
    def _observed(self) -> dict[int, Observed]:
        beside = self.frame.beside
        return {
            at: _joined(beside.observed[at], each) if beside else each
            for at, each in enumerate(self.frame.observed)
            if each.series is not None
        }


def _reach(response: Response, values: Mapping[str, Floats], longest: int) -> int:
    term = response.autocorrelation
    assert term
    if term.kind != "arma" or (term.cov and (response.family == "student" or "se" in response.additions)):
        return longest
    if not term.q:
        return term.p
    # A residual fades with the powers of the largest root of the moving average.
    companions = np.tile(np.eye(term.q, k=-1), (len(values[term.ma[0]]), 1, 1))
    companions[:, 0] = -np.transpose([values[name] for name in term.ma])
    fading = float(np.abs(np.linalg.eigvals(np.nan_to_num(companions))).max())
    steps = math.log(_FORGOTTEN) / math.log(max(fading, _FORGOTTEN)) if fading < 1 else longest
    return min(longest, term.p + term.q * math.ceil(steps))


def _joined(first: Observed, second: Observed) -> Observed:
    """As much of both as their residuals need."""
    second = second if second.y is not None else replace(second, y=np.full(second.size, np.nan))
    names = [name for name in ("y", "se", "series", "step") if getattr(second, name) is not None]
    arrays = {name: np.concatenate([getattr(first, name), getattr(second, name)]) for name in names}
    return Observed(first.size + second.size, **arrays)


def _has_cov(response: Response) -> bool:
    return bool(response.autocorrelation and response.autocorrelation.cov)


def _lacks(observed: Observed) -> Bools:
    return np.ones(observed.size, dtype=np.bool_) if observed.y is None else np.isnan(observed.y)
