"""The marginal posterior of a group term's SDs and correlations, with its effects integrated out.

Each level's likelihood for its effects u is taken as exp(g'u - u'Hu/2), with score g and information H.
Levels with much the same H are treated as one class.
"""

from dataclasses import dataclass

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.sampling.coordinates.matrices import inverse, inverse_roots
from bayesd.sampling.coordinates.rotation import Rotation
from bayesd.sampling.coordinates.scalars import Scalars, TermScalars
from bayesd.sampling.coordinates.warps import linear_warp, matching_warp, warp_slope
from bayesd.stats.correlations import below_diagonal

MAX_CLASSES = 8
_CLASS_TOLERANCE = 0.3  # in the logarithm of a level's precision
_DIFFERENCE = 1e-3
_SCORING_STEPS = 2
_STEP_SHARES = (1.5, 1, 0.5, 0.1)
_GRID = np.sinh(np.linspace(-3.5, 3.5, 51))
_SD_GRID = np.sinh(np.linspace(-2.8, 1.4, 7))
_WIDEST_WITH_FUNNELS = 4  # in a wider term the LKJ prior keeps the correlations' tails short


def classify(precisions: Floats) -> Ints:
    """A class for each of the levels' precisions, (levels, columns, columns).

    The class whose matrix logarithms scatter most is split at its mean, along its first principal component.
    """
    whitener = inverse_roots(precisions.mean(axis=0))
    white = whitener @ precisions @ whitener.T
    width = len(whitener)
    if width > 1:
        values, vectors = np.linalg.eigh(white)
        white = (vectors * np.log(np.maximum(values, 1e-12))[:, None]) @ vectors.mT
    points = (white if width > 1 else np.log(white)).reshape(len(white), -1)
    classes = np.zeros(len(points), dtype=np.int64)
    for count in range(1, MAX_CLASSES):
        members = [classes == each for each in range(count)]
        offsets = [points[chosen] - points[chosen].mean(axis=0) for chosen in members]
        scatter = [float(np.sum(offset**2)) for offset in offsets]
        if sum(scatter) < _CLASS_TOLERANCE**2 * len(points) * width:
            break
        widest = int(np.argmax(scatter))
        axis = np.linalg.svd(offsets[widest][:: 1 + len(offsets[widest]) // 500], full_matrices=False).Vh[0]
        beyond = offsets[widest] @ axis > 0
        if beyond.all() or not beyond.any():
            break
        classes[np.flatnonzero(members[widest])[beyond]] = count
    return classes


def class_means(by_level: Floats, classes: Ints) -> Floats:
    return np.stack([by_level[classes == each].mean(axis=0) for each in range(classes.max() + 1)])


def at_least_zero(matrices: Floats, root: Floats) -> Floats:
    """The matrices M with the negative eigenvalues of root' M root set to zero."""
    if len(root) == 1:
        return np.maximum(matrices, 0)
    values, vectors = np.linalg.eigh(root.T @ matrices @ root)
    vectors = np.linalg.inv(root).T @ vectors
    return np.asarray((vectors * np.maximum(values, 0)[..., None, :]) @ vectors.mT)


@dataclass(frozen=True, eq=False)
class Evidence:
    scalars: Scalars
    term: TermScalars
    counts: Floats  # (classes,)
    information: Floats  # H, (classes, columns, columns)
    score_products: Floats  # the mean of g g', (classes, columns, columns)

    @classmethod
    def of(
        cls, scalars: Scalars, term: TermScalars, root: Floats, precisions: Floats, moments: Floats
    ) -> "Evidence":
        """From each level's precision given what comes before it, and its posterior mean of u u'."""
        classes = classify(precisions)
        prior = np.linalg.inv(root @ root.T)
        information = at_least_zero(class_means(precisions, classes) - prior, root)
        precision = information + prior
        score_products = at_least_zero(
            precision @ class_means(moments, classes) @ precision - precision, root
        )
        return cls(scalars, term, np.bincount(classes).astype(np.float64), information, score_products)

    def log_posterior(self, coordinates: Floats) -> Floats:
        """At (points, coordinates), less a constant.

        With covariance Λ Λ' and C = I + Λ'HΛ, a level adds (g'Λ C⁻¹ Λ'g - log det C) / 2.
        """
        root = self.scalars.covariance_root(self.term, coordinates)[:, None]
        whitener = inverse_roots(np.eye(self.term.width) + root.mT @ self.information @ root)
        reach = whitener @ root.mT
        fit = np.sum((reach @ self.score_products) * reach, axis=(2, 3)) / 2
        volume = np.log(np.diagonal(whitener, axis1=2, axis2=3)).sum(axis=2)
        return np.asarray((fit + volume) @ self.counts + self.scalars.log_prior(coordinates))

    def curvature(self, coordinates: Floats) -> tuple[Floats, Floats]:
        """The gradient of the log posterior by the term's coordinates, and their expected information."""
        points = self._around(coordinates)
        roots = self.scalars.covariance_root(self.term, points)
        root = roots[0]
        relative = np.linalg.solve(root, roots[1:])
        change = np.subtract(*np.split(relative @ relative.mT, 2)) / (2 * _DIFFERENCE)
        identity = np.eye(self.term.width)
        remaining = np.linalg.inv(identity + root.T @ self.information @ root)
        learned = identity - remaining
        excess = remaining @ root.T @ self.score_products @ root @ remaining - learned
        gradient = np.tensordot(change, np.tensordot(self.counts, excess, 1), 2) / 2
        seen = np.sqrt(self.counts / 2)[:, None, None] * (learned @ change[:, None])
        precision = seen.reshape(len(change), -1) @ seen.mT.reshape(len(change), -1).T
        return self._with_prior(points, gradient, precision)

    def _around(self, coordinates: Floats) -> Floats:
        """The point, then a step ahead in each of the term's coordinates, and then a step back in each."""
        own = np.eye(len(coordinates))[self.term.coordinates] * _DIFFERENCE
        return np.asarray(coordinates + np.concatenate([own[:1] * 0, own, -own]))

    def _with_prior(self, points: Floats, gradient: Floats, precision: Floats) -> tuple[Floats, Floats]:
        prior = self.scalars.log_prior(points)
        ahead, behind = np.split(prior[1:] - prior[0], 2)
        prior_curvature = np.maximum(-(ahead + behind) / _DIFFERENCE**2, 0)
        return gradient + (ahead - behind) / (2 * _DIFFERENCE), precision + np.diag(prior_curvature)

    def improve(self, coordinates: Floats) -> tuple[Floats, float]:
        """Fisher scoring: coordinates nearer the mode, and about how many standard deviations they moved."""
        moved = coordinates
        for _ in range(_SCORING_STEPS):
            gradient, precision = self.curvature(moved)
            # Near zero an SD's expected information vanishes, but its observed information does not.
            precision += 2 * np.eye(len(gradient))
            step = np.linalg.solve(precision, gradient)
            tried = np.tile(moved, (len(_STEP_SHARES), 1))
            tried[:, self.term.coordinates] += np.outer(_STEP_SHARES, step / max(1, np.abs(step).max()))
            moved = tried[np.argmax(np.nan_to_num(self.log_posterior(tried), nan=-np.inf))]
        change = (moved - coordinates)[self.term.coordinates]
        return moved, float(np.max(np.abs(change) * np.sqrt(np.diag(precision))))

    def shape(self, coordinates: Floats, wider: float) -> tuple[Floats, Floats]:
        """Warps for the term's coordinates, (5, coordinates), and the root of their inputs' covariance.

        The root is made `wider`; less so for correlations, whose funnel with a small SD causes divergences.
        """
        _, precision = self.curvature(coordinates)
        rough = 1 / np.sqrt(np.diag(precision) + 1)
        first, first_partial = self.term.coordinates.start, self.term.partials.start
        skewed = [self._warp(coordinates, at, rough[at - first]) for at in range(first, first_partial)]
        # A partial correlation's prior has longer tails than its curvature suggests.
        partial_scales = np.maximum(np.diag(precision)[len(skewed) :] - 0.8, 0.8) ** -0.5
        warps = np.column_stack([*skewed, linear_warp(partial_scales)])
        widening = np.full((len(rough), 1), wider)
        if len(partial_scales) and len(skewed) == self.term.width <= _WIDEST_WITH_FUNNELS:
            widening[len(skewed) :] **= 0.5
            for at, pair in enumerate(zip(*below_diagonal(len(skewed)), strict=True), len(skewed)):
                sd = max(pair, key=rough.__getitem__)
                warps[:, at] = self._warp(coordinates, first + at, rough[at], (first + sd, rough[sd]))
        scales = warp_slope(warps, np.zeros(len(rough)))
        precision += np.diag(np.maximum(scales**-2 - np.diag(precision), 0))
        units = 1 / np.sqrt(np.diag(precision))
        covariance = np.linalg.inv(units[:, None] * precision * units + 1e-3 * np.eye(len(units)))
        return warps, np.asarray(widening * np.linalg.cholesky(covariance), dtype=np.float64)

    def _warp(
        self, coordinates: Floats, position: int, scale: float, sd: tuple[int, float] | None = None
    ) -> Floats:
        """The warp that matches one coordinate's posterior, with the others held still.

        An SD, given by its position and scale, is integrated out: near zero it leaves a correlation free.
        """
        grid, sd_grid = np.clip(scale * _GRID, -20, 8), _SD_GRID if sd else np.zeros(1)
        points = np.tile(coordinates, (len(grid), len(sd_grid), 1))
        points[:, :, position] += grid[:, None]
        if sd:
            points[:, :, sd[0]] += sd[1] * sd_grid
        heights = self.log_posterior(points.reshape(-1, len(coordinates))).reshape(len(grid), -1)
        widths = np.log(np.hypot(1, sd_grid))
        return matching_warp(grid, np.logaddexp.reduce(np.fmax(heights, -np.inf) + widths, axis=1))


@dataclass(frozen=True, eq=False)
class ScaledEvidence(Evidence):
    """For one column whose SD differs by level, as a rotation's scales say. Each level is a class."""

    rotation: Rotation

    def log_posterior(self, coordinates: Floats) -> Floats:
        return self._log_likelihood(self._variances(coordinates)) + self.scalars.log_prior(coordinates)

    def curvature(self, coordinates: Floats) -> tuple[Floats, Floats]:
        variances = self._variances(points := self._around(coordinates))
        gradient = np.subtract(*np.split(self._log_likelihood(variances[1:]), 2)) / (2 * _DIFFERENCE)
        change = np.subtract(*np.split(np.log(variances[1:]), 2)) / (2 * _DIFFERENCE)
        seen = change * (1 - 1 / (1 + variances[0] * self.information.ravel()))
        return self._with_prior(points, gradient, seen @ seen.T / 2)

    def _variances(self, coordinates: Floats) -> Floats:
        values = self.scalars.values(coordinates)
        return (values[:, self.term.sds] * self.rotation.scales(values[:, self.term.shape])) ** 2

    def _log_likelihood(self, variances: Floats) -> Floats:
        precisions = 1 + variances * self.information.ravel()
        return np.asarray(
            np.sum(variances * self.score_products.ravel() / precisions - np.log(precisions), 1) / 2
        )


def evidence_of(
    scalars: Scalars,
    term: TermScalars,
    root: Floats,
    means: Floats,
    precisions: Floats,
    variances: Floats,
    rotation: Rotation | None,
) -> Evidence:
    """From each level's posterior mean, its precision given what comes before it, and its covariance."""
    moments = variances + means[:, :, None] * means[:, None, :]
    if len(term.shape):  # a structure can take over from the coefficients, so they are integrated out too
        precisions = inverse(variances)
    if not (rotation and len(term.shape)):
        return Evidence.of(scalars, term, root, precisions, moments)
    information, scores = np.maximum(precisions - root**-2, 0), precisions * means[:, :, None]
    return ScaledEvidence(scalars, term, np.ones(len(means)), information, scores**2, rotation)
