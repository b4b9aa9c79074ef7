"""Multi-start optimisation of the posterior, on a sample of the rows and with no group effects.

It is cheap and rough. The local maxima that it reaches are only where the search proper starts.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.model.frame import Frame
from bayesd.sampling.approximation.dpar_map import DparMap
from bayesd.sampling.approximation.mixture_starts import collapsed
from bayesd.sampling.coordinates.scalars import Scalars

_FEWEST_ROWS, _ROWS_PER_COORDINATE = 200, 8
_CELLS_AT_ONCE = 2**21
_MOST_BATCHES = 16
_ENOUGH_ARRIVALS = 6  # a peak that few starts reach suggests others that none did
_MOST_STEPS = 60
_SHARES = np.array([2, 0.7, 0.15])
_LONGEST_STEP = 2  # of a logarithm or of log odds
_FEWEST_CLIMBERS, _STEPS_PER_HALVING = 24, 3
_SAME_PEAK = 2.0  # standard deviations
_LOWEST_PEAK = 20.0  # in log density below the highest
_LEAST_GAIN = 0.02


@dataclass
class _Climbers:
    """Each array has the climbers along its first axis."""

    points: Floats
    heights: Floats
    reach: Floats  # the share of a full step that it tries; zero once it has arrived
    starts: Ints  # how many have merged into it
    precisions: Floats

    def take(self, chosen: Ints) -> "_Climbers":
        return _Climbers(*(getattr(self, each.name)[chosen] for each in fields(self)))

    def joined(self, other: "_Climbers") -> "_Climbers":
        names = (each.name for each in fields(self))
        return _Climbers(*(np.concatenate([getattr(self, name), getattr(other, name)]) for name in names))


class Screen:
    def __init__(self, scalars: Scalars, frame: Frame, units: Floats, rng: np.random.Generator) -> None:
        self.scalars, self.located = scalars, slice(scalars.n_covariance, scalars.size)
        self.width = scalars.size - scalars.n_covariance
        count = min(frame.size, max(_FEWEST_ROWS, _ROWS_PER_COORDINATE * self.width))
        # At random, since evenly spaced rows would alias the frequency of a periodic mean.
        self.rows = frame.independent().take(rng.choice(frame.size, count, replace=False))
        self.dpar_map = DparMap(scalars.plan, self.rows, scalars)
        self.maps = self.dpar_map.stacked[:, : len(scalars.names)].toarray()
        self.units = np.r_[units, np.zeros(len(self.dpar_map.names) - len(units))]
        self.inflation = frame.size / count
        # How many rows each sampled one stands for, and so the scale of the error in a log density.
        self.weight = max(1.0, self.inflation * float(self.dpar_map.weights.mean()))

    def peaks(self, starts: Callable[[int], Floats], batch: int, fewest_batches: int) -> Floats:
        """(peaks, coordinates), highest first. `starts` gives so many points, (points, coordinates)."""
        batch = max(2, min(batch, _CELLS_AT_ONCE // (self.rows.size * self.width)))
        found = self._climb(starts(batch))
        for done in range(1, _MOST_BATCHES):
            if done >= fewest_batches and found.starts[:1].sum() >= min(_ENOUGH_ARRIVALS, batch // 4):
                break
            found = self._merged(found.joined(self._climb(starts(batch))))
        return np.asarray(
            found.points[found.heights > found.heights.max(initial=-np.inf) - _LOWEST_PEAK * self.weight]
        )

    def _climb(self, points: Floats) -> _Climbers:
        count, heights = len(points), self._heights(points)
        precisions = np.zeros((count, self.width, self.width))
        climbers = _Climbers(points, heights, np.ones(count), np.ones(count, dtype=np.int64), precisions)
        climbers = climbers.take(np.flatnonzero(np.isfinite(heights)))
        for step in range(1, _MOST_STEPS + 1):
            if not len(moving := np.flatnonzero(climbers.reach)):
                break
            self._step(climbers, moving)
            lost = collapsed(self.scalars.plan, self.rows, self._dpars_at(climbers.points))
            climbers = self._merged(climbers.take(np.flatnonzero(climbers.starts * ~lost)))
            most = max(_FEWEST_CLIMBERS, count >> (step // _STEPS_PER_HALVING))
            climbers = climbers.take(np.arange(min(most, len(climbers.points))))
        return climbers

    def _step(self, climbers: _Climbers, moving: Ints) -> None:
        """A step of Berndt, Hall, Hall and Hausman (1974), which needs only each row's score."""
        points, heights = climbers.points[moving], climbers.heights[moving]
        gradient, precision = self._linearize(points)
        scales = 1 / np.sqrt(np.maximum(np.diagonal(precision, axis1=1, axis2=2), 1e-300))
        unit = precision * scales[:, :, None] * scales[:, None] + 1e-6 * np.eye(self.width)
        steps = np.zeros_like(points)
        steps[:, self.located] = scales * np.linalg.solve(unit, (scales * gradient)[:, :, None])[:, :, 0]
        # Squared scores overstate the curvature by about the deviance of a row.
        deviance = 2 * (climbers.heights.max() - heights) / (self.weight * self.rows.size)
        lengths = np.outer(_SHARES, climbers.reach[moving] * (1 + deviance))
        bounded = np.abs(np.delete(steps, self.scalars.unbounded, axis=1)).max(axis=1, initial=1e-300)
        lengths *= np.minimum(1, _LONGEST_STEP / (bounded * lengths[0]))
        tried = points + lengths[:, :, None] * steps
        reached = np.stack([self._heights(each) for each in tried])
        best = reached.argmax(axis=0), np.arange(len(points))
        gain = reached[best] - heights
        better = gain > 0
        climbers.points[moving[better]] = tried[best][better]
        climbers.heights[moving[better]] = reached[best][better]
        climbers.precisions[moving] = precision
        reach = np.minimum(1, climbers.reach[moving] * np.where(better, 2 * _SHARES[best[0]], 0.02))
        arrived = (better & (gain < _LEAST_GAIN * self.weight)) | (reach < 1e-5)
        climbers.reach[moving] = np.where(arrived, 0, reach)

    def _merged(self, climbers: _Climbers) -> _Climbers:
        """Highest first, without those that are close to a higher one."""
        climbers = climbers.take(np.argsort(-climbers.heights, kind="stable"))
        if not len(climbers.points):
            return climbers
        apart = climbers.points[None, :, self.located] - climbers.points[:, None, self.located]
        distances = np.vecdot(apart @ climbers.precisions, apart) / self.weight
        close = np.fmax(distances, distances.T) < _SAME_PEAK**2
        np.fill_diagonal(close, True)
        leader = close.argmax(axis=0)
        while (leader[leader] != leader).any():
            leader = leader[leader]
        climbers.starts = np.bincount(leader, climbers.starts, len(leader)).astype(np.int64)
        return climbers.take(np.unique(leader))

    def _dpars_at(self, points: Floats) -> dict[str, Floats]:
        dpar_map, values = self.dpar_map, self.scalars.values(points)
        at = {name: values[:, [self.scalars.value_of[name]]] for name in dpar_map.scalar_names}
        for name, rows in zip(dpar_map.by_row, np.split(self.maps, len(dpar_map.names)), strict=False):
            at[name] = values @ rows.T + self.rows.offsets.get(name, 0.0)
        return at

    def _heights(self, points: Floats) -> Floats:
        still = np.zeros((len(points), len(self.units)))
        fit = self.dpar_map.log_likelihood(self._dpars_at(points), still).sum(axis=1)
        return np.asarray(np.fmax(self.inflation * fit + self.scalars.log_prior(points), -np.inf))

    def _linearize(self, points: Floats) -> tuple[Floats, Floats]:
        """The gradient, (points, located), and a positive precision, (points, located, located)."""
        scales = self.scalars.prior_scales[self.located]
        moves = np.eye(self.scalars.size)[self.located] * (steps := 1e-3 * scales)[:, None]
        around = points[:, None] + np.concatenate([moves[:1] * 0, moves, -moves])
        prior, values = self.scalars.log_prior(around), self.scalars.values(around)
        ahead, behind = np.split(prior[:, 1:] - prior[:, :1], 2, axis=1)
        slope = (ahead - behind) / (2 * steps)
        curvature = np.maximum(-(ahead + behind) / steps**2, np.minimum(slope**2 / 4, scales**-2))
        jacobian = np.subtract(*np.split(values[:, 1:], 2, axis=1)).mT / (2 * steps)

        at, names = self._dpars_at(points), self.dpar_map.names
        sizes = np.column_stack([np.abs(at[name]).mean(axis=1) for name in names])
        differences = 1e-7 * (sizes + 1e-2 * self.units)
        here = self.dpar_map.log_likelihood(at, 0 * differences)
        scores = np.zeros((*here.shape, len(self.scalars.names)))
        for position, rows in enumerate(np.split(self.maps, len(names))):
            there = self.dpar_map.log_likelihood(at, differences * np.eye(len(names))[position])
            used = np.flatnonzero(rows.any(axis=0))
            scores[:, :, used] += ((there - here) / differences[:, [position]])[:, :, None] * rows[:, used]
        scores = scores @ jacobian
        gradient = self.inflation * scores.sum(axis=1) + slope
        precision = self.inflation * (scores.mT / self.dpar_map.weights) @ scores
        precision += curvature[:, None] * np.eye(self.width)
        lost = ~np.isfinite(precision).all(axis=(1, 2)) | ~np.isfinite(gradient).all(axis=1)
        gradient[lost], precision[lost] = 0, np.eye(self.width)
        return gradient, precision
