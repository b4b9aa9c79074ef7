"""The maximum of the likelihood, and the coefficients' covariance there."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg, optimize

from bayesd.arrays import Floats
from bayesd.classical.criteria import Laplace, Normal, Profile
from bayesd.classical.effects import Effects, Group
from bayesd.model.frame import Frame
from bayesd.model.response.likelihood import Likelihood

_SINGULAR = 1e-4  # lme4's tolerance for a diagonal entry of Λ
_FLAT = 1e-6  # a gradient at which to stop
_CLOSE = 1e-4  # how far the criterion may be from its minimum, by the search's own forecast
_DIFFERENCE = 1e-4
_MOST_ITERATIONS = 2000

Objective = Callable[[Floats], tuple[float, Floats]]


@dataclass(frozen=True, eq=False)
class Estimates:
    criterion: float
    coefficients: Floats  # of the frame's columns
    covariance: Floats
    sigma: float
    group_covariances: list[Floats]
    singular: list[bool]  # by group
    converged: bool


@np.errstate(all="ignore")
def estimate(likelihood: Likelihood, frame: Frame, groups: Sequence[Group], restricted: bool) -> Estimates:
    """Raises LinAlgError if the likelihood has no maximum."""
    fixed, triangle = np.linalg.qr(frame.matrices["mu"])
    offset = frame.offsets.get("mu", np.zeros(frame.size))
    theta = np.concatenate([[], *(np.arcsinh(np.eye(group.width))[group.free] for group in groups)])
    if likelihood.response.definition.support.discrete or likelihood.response.outcomes:
        theta, found, converged = _by_laplace(Laplace(fixed, groups, likelihood, offset), theta)
        unit = 1.0
    else:
        y = (np.log(likelihood.y) if likelihood.response.definition.log_scale else likelihood.y) - offset
        weights = likelihood.observed.row_weights
        unit = float(weights.mean()) ** 0.5  # so that the size of the weights does not matter to Λ
        # Less its least-squares fit, a response that is far from zero keeps its digits.
        normal = Normal(fixed, groups, y - fixed @ (rough := y @ fixed), weights / unit**2, restricted)
        theta, converged = _minimize(lambda theta: normal.at(theta)[:2], theta)
        found = normal.at(theta)
        found = found._replace(coefficients=found.coefficients + rough)
    if not (math.isfinite(found.criterion) and (found.covariance.diagonal() > 0).all()):
        raise np.linalg.LinAlgError("no maximum")
    roots = [np.where(np.abs(each) < _SINGULAR, 0, each) for each in Effects(groups, frame.size, theta).roots]
    scaled = [found.sigma * group.whitener @ root for group, root in zip(groups, roots, strict=True)]
    back = np.linalg.inv(triangle)
    return Estimates(
        criterion=found.criterion + restricted * 2 * float(np.log(np.abs(triangle.diagonal())).sum()),
        coefficients=back @ found.coefficients,
        covariance=back @ found.covariance @ back.T,
        sigma=found.sigma * unit,
        group_covariances=[each @ each.T for each in scaled],
        singular=[not root.diagonal().all() for root in roots],
        converged=converged,
    )


def _by_laplace(laplace: Laplace, first: Floats) -> tuple[Floats, Profile, bool]:
    """In glmer's two stages. As there, the coefficients' covariance allows for the uncertainty of Λ."""
    theta, converged = _minimize(lambda theta: laplace.at(theta)[:2], first)
    start, count = laplace.at(theta), len(theta)
    if not count:
        return theta, start, converged
    root, first_stage, anchor = np.linalg.cholesky(start.covariance), laplace.mode.linear, None

    def objective(at: Floats) -> tuple[float, Floats]:
        criterion, gradient, *_ = laplace.at(at[:count], start.coefficients + root @ at[count:], anchor)
        return criterion, np.concatenate([gradient[:count], gradient[count:] @ root])

    theta = np.where(np.abs(theta) < first / 10, first / 10, theta)  # at an SD of 0, its gradient is 0
    at, converged = _minimize(objective, np.concatenate([theta, np.zeros(len(root))]))
    # glmer seeks each mode from the first stage's, and keeps the determinant from before its last step.
    # Where that is the second, its standard errors move by up to about 1%, and these are to equal them.
    if laplace.settles_at_once(at[:count], start.coefficients + root @ at[count:], first_stage):
        anchor = first_stage
        at, converged = _minimize(objective, at)
    steps = _DIFFERENCE * np.eye(len(at))
    hessian = np.array([objective(at + step)[1] - objective(at - step)[1] for step in steps]) / (
        2 * _DIFFERENCE
    )
    hessian = (hessian + hessian.T) / 2
    # In a singular fit, some directions of Λ change nothing.
    cross, of_theta = hessian[count:, :count], linalg.pinvh(hessian[:count, :count], atol=_DIFFERENCE)
    covariance = 2 * root @ np.linalg.solve(hessian[count:, count:] - cross @ of_theta @ cross.T, root.T)
    return at[:count], Profile(*objective(at), start.coefficients + root @ at[count:], covariance), converged


def _minimize(objective: Objective, start: Floats) -> tuple[Floats, bool]:
    if not len(start):
        return start, True

    def anywhere(at: Floats) -> tuple[float, Floats]:
        try:
            criterion, gradient = objective(at)
        except np.linalg.LinAlgError:  # a step too far
            return math.inf, 0 * at
        return (criterion, gradient) if math.isfinite(criterion + gradient.sum()) else (math.inf, 0 * at)

    # With the first step's length under 1, the search cannot land on an SD of exactly 0 and stay there.
    first = np.eye(len(start)) / max(2, 2 * float(np.linalg.norm(anywhere(start)[1])))
    options = {"gtol": _FLAT, "maxiter": _MOST_ITERATIONS, "hess_inv0": first}
    found = optimize.minimize(anywhere, start, jac=True, method="BFGS", options=options)  # type: ignore[call-overload]
    return found.x, bool(found.jac @ found.hess_inv @ found.jac < _CLOSE)
