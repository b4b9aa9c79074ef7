"""Further starts that move a non-linear model's group effects, which screening leaves out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations

import numpy as np

from bayesd.arrays import Bools, Floats
from bayesd.model.frame import Frame
from bayesd.model.joint import dpars_at, log_likelihood, with_nonlinear
from bayesd.model.parameters.parameters import log_prior
from bayesd.model.plan import Plan
from bayesd.sampling.approximation.density import in_parts
from bayesd.sampling.approximation.starting import Start

_MOST_MIRRORED = 3
_NEGLIGIBLE = 12.0  # these four are differences in log density
_BETTER, _RIVAL, _VALLEY = 2.0, -5.0, 3.0
_GRID = 1.5 * np.sinh(np.linspace(-3, 3, 61))  # in the effects' standard deviations
_ZOOMS, _ZOOM = 2, np.linspace(-0.75, 0.75, 7)
_MOST_RIVALS = 10


def effect_starts(
    plan: Plan, rows: Frame, values: dict[str, float], effects: Sequence[Floats]
) -> Iterator[Start]:
    """From a mode's values and its effects, by term (levels, columns)."""
    if plan.groups and any(each.nlpar for each in plan.predictors):
        mode = _Point(plan, rows, values, effects)
        yield from mode.mirrored()
        yield from mode.with_levels_moved()


class _Point:
    def __init__(self, plan: Plan, rows: Frame, values: dict[str, float], effects: Sequence[Floats]) -> None:
        self.plan, self.rows, self.values, self.effects = plan, rows, values, effects
        self.nonlinear = {each.dpar_name: each.coefficients for each in plan.predictors if each.nlpar}
        self.dpars = dpars_at(plan, rows, _as_arrays(values), [each[None] for each in effects])

    def mirrored(self) -> Iterator[Start]:
        """With the signs of some parameters reversed, as those of loadings and scores can be together."""
        here = self.fit({}).sum() + log_prior(self.plan, _as_arrays(self.values))
        for count in range(1, _MOST_MIRRORED + 1):
            for flipped in combinations(self.nonlinear, count):
                names = {name for dpar in flipped for name in self.nonlinear[dpar]}
                values = {name: -each if name in names else each for name, each in self.values.items()}
                fit = self.fit({dpar: -self.dpars[dpar] for dpar in flipped}).sum()
                if fit + log_prior(self.plan, _as_arrays(values)) > here - _NEGLIGIBLE:
                    signs = [
                        [-1 if each.dpar_name in flipped else 1 for each in term.columns]
                        for term in self.plan.groups
                    ]
                    yield Start(values, effects=tuple(map(np.multiply, self.effects, signs)))

    def with_levels_moved(self) -> Iterator[Start]:
        """With all levels at any better peak of their own; or, if none has one, each at a rival peak."""
        terms: dict[tuple[int, bytes], list[int]] = defaultdict(list)
        for position, (term, group) in enumerate(zip(self.plan.groups, self.rows.groups, strict=True)):
            if not (term.smooth or term.related or group.others):
                terms[len(term.levels), group.index.tobytes()].append(position)
        rivals = []
        for levels in (_Levels(self, positions) for positions in terms.values()):
            peaks, gains = levels.other_peaks()
            if (gains > _BETTER).any():
                yield levels.start(gains > _BETTER, peaks)
                return
            for level in np.flatnonzero(gains > _RIVAL):
                rivals.append((gains[level], partial(levels.start, np.arange(len(gains)) == level, peaks)))
        yield from (start() for _, start in sorted(rivals, key=lambda each: -each[0])[:_MOST_RIVALS])

    def fit(self, changed: Mapping[str, Floats]) -> Floats:
        """The log likelihood with some predictors changed, (points, rows)."""
        return log_likelihood(
            self.plan, self.rows, with_nonlinear(self.plan, self.rows, {**self.dpars, **changed})
        )


class _Levels:
    """The terms of one group, side by side. Given all else, its levels are independent."""

    def __init__(self, point: _Point, positions: list[int]) -> None:
        self.point, self.positions = point, positions
        self.columns = [column for at in positions for column in point.plan.groups[at].columns]
        self.sds = np.array([point.values[column.sd] for column in self.columns])
        self.effects = np.hstack([point.effects[at] for at in positions])
        self.index = point.rows.groups[positions[0]].index
        self.values = np.hstack([point.rows.groups[at].values for at in positions])

    def other_peaks(self) -> tuple[Floats, Floats]:
        """Each level's effects at its highest other peak, and how much higher that is."""
        peaks, gains = self.effects.copy(), np.full(len(self.effects), -np.inf)
        # A level that has missed its peak may have used its other effects to hide that.
        bases = [(self.effects, _RIVAL), (0 * self.effects, _BETTER)][: len(self.columns)]
        for column in (at for at, each in enumerate(self.columns) if each.dpar_name in self.point.nonlinear):
            for base, least in bases:
                moved, gain = self._along(column, base)
                better = gain > np.maximum(gains, least)
                peaks[better], gains[better] = moved[better], gain[better]
        return peaks, gains

    def start(self, chosen: Bools, peaks: Floats) -> Start:
        moved = np.where(chosen[:, None], peaks, self.effects)
        constant = {each.name for each in self.point.plan.parameters.sampled if each.constant is not None}
        sizes = np.maximum(self.sds, np.sqrt(np.mean(moved**2, axis=0))).tolist()
        sds = {
            each.sd: size for each, size in zip(self.columns, sizes, strict=True) if each.sd not in constant
        }
        effects = list(self.point.effects)
        for at in self.positions:
            effects[at], moved = np.split(moved, [effects[at].shape[1]], axis=1)
        return Start(self.point.values | sds, effects=tuple(effects))

    def _along(self, column: int, base: Floats) -> tuple[Floats, Floats]:
        levels, grid = np.arange(len(base)), _GRID * self.sds[column]

        def moved(to: Floats) -> Floats:
            return np.where(np.arange(base.shape[1]) == column, to[..., None], base)

        here = self._heights(self.effects[None])[0]
        heights = self._heights(moved(np.outer(grid, np.ones(len(base)))))
        # The lowest point on the way from the present effect to each point of the grid.
        above = grid[:, None] > self.effects[:, column]
        upward = np.minimum.accumulate(np.where(above, heights, np.inf))
        downward = np.minimum.accumulate(np.where(above, np.inf, heights)[::-1])[::-1]
        beyond_valley = np.where(above, upward, downward) < np.minimum(heights, here) - _VALLEY
        heights = np.where(beyond_valley | (heights > here + _BETTER), heights, -np.inf)
        at = heights.argmax(axis=0)
        peak, height, width = grid[at], heights[at, levels], np.gradient(grid)[at]
        found = np.isfinite(height)
        for _ in range(_ZOOMS * bool(found.any())):
            tried = peak + np.outer(_ZOOM, width)
            heights = self._heights(moved(tried))
            peak, height, width = tried[heights.argmax(axis=0), levels], heights.max(axis=0), width / 4
        return moved(peak), np.where(found, height - here, -np.inf)

    def _heights(self, tried: Floats) -> Floats:
        """Each level's log density, (points, levels), at (points, levels, columns).

        The effects' prior is Student's t, since their SD would grow to take in a distant one.
        """
        count, heights = tried.shape[1], []
        for part in in_parts(tried - self.effects, self.point.rows):
            changed = {each.dpar_name: self.point.dpars[each.dpar_name] for each in self.columns}
            for at, each in enumerate(self.columns):
                changed[each.dpar_name] = (
                    changed[each.dpar_name] + part[:, self.index, at] * self.values[:, at]
                )
            heights += [np.bincount(self.index, fit, count) for fit in self.point.fit(changed)]
        prior = -(count + 1) / 2 * np.log1p((tried / self.sds) ** 2 / count).sum(axis=2)
        return np.asarray(np.fmax(np.array(heights) + prior, -np.inf))


def _as_arrays(values: Mapping[str, float]) -> dict[str, Floats]:
    return {name: np.array([each]) for name, each in values.items()}
