"""New species and new points of a process, against the normal distribution given the fitted ones."""

import numpy as np
import pytest
from scipy import linalg

from bayesd.data.table import table_from
from bayesd.model.draws import Draws
from bayesd.model.model_matrices import frame_for
from bayesd.posterior.fit import Fit
from bayesd.posterior.new_levels import NewLevels
from bayesd.posterior.processes import standard_draws
from bayesd.sampling.sample import Sample
from tests.terms.related import labels, phylogeny, planned, study

DRAWS = 3000


def held_at(plan, values, effects, draws=DRAWS):
    """A fit whose draws are all the same."""
    parameters = {name: np.full((1, draws), each) for name, each in (values | {"sigma": 1}).items()}
    repeated = tuple(np.tile(each, (1, draws, 1, 1)) for each in effects)
    return Fit(plan, study()[0], Sample(Draws(parameters, repeated, {}), {}, ()))


def assert_conditional(drawn, covariance, known):
    """`drawn` is (draws, new), and `covariance` has the known values first."""
    old, new = slice(len(known)), slice(len(known), None)
    regression = np.linalg.solve(covariance[old, old], covariance[old, new]).T
    root = np.linalg.cholesky(covariance[new, new] - regression @ covariance[old, new])
    white = linalg.solve_triangular(root, (drawn - regression @ known).T, lower=True)
    np.testing.assert_allclose(white.mean(axis=1), 0, atol=0.07)
    np.testing.assert_allclose(np.cov(white), np.eye(len(root)), atol=0.12)


def test_a_species_that_only_the_matrix_has_follows_its_relatives():
    plan, _ = planned("y ~ 0 + (1 | gr(g, cov = A, by = diet))")
    shared, sds = np.eye(16), np.array([2, 0.5])
    shared[:15, :15] = phylogeny(15, np.random.default_rng(0))  # the last is in no matrix
    known = np.random.default_rng(1).normal(size=12)
    values = {"sd_g__Intercept:dieta": sds[0], "sd_g__Intercept:dietb": sds[1]}
    fit = held_at(plan, values, [known[0::2, None], known[1::2, None]])
    rows = table_from({"g": labels(16)[12:], "diet": list("abab")})
    drawn = fit.dpars(frame_for(plan, rows, new_levels=True), NewLevels())["mu"]
    assert_conditional(drawn, shared * np.outer(*[np.tile(sds, 8)] * 2), known)


KERNELS = {
    "exp_quad": lambda r: np.exp(-(r**2) / 2),
    "matern52": lambda r: (1 + 5**0.5 * r + 5 * r**2 / 3) * np.exp(-(5**0.5) * r),
}


@pytest.mark.parametrize("name", KERNELS)
def test_a_process_goes_on_from_its_points_as_one_function(name):
    plan, _ = planned(f"y ~ 0 + gp(u, by = x, scale = FALSE, cov = '{name}')")
    old, new, known = np.ravel(plan.groups[0].kernel.points), [0.5, 3, 3.5, 40], np.array([1, -2, 0.5])
    fit = held_at(plan, {"sdgp_gpux": 2, "lscale_gpux": 0.7}, [known[None]])

    def at(points):
        return fit.dpars(frame_for(plan, table_from({"u": points, "x": [-2] * len(points)})))["mu"] / -2

    points = np.r_[old, new]
    assert_conditional(at(new), 4 * KERNELS[name](np.abs(points[:, None] - points) / 0.7), known)
    np.testing.assert_allclose(at(new[2:3]), at(new)[:, 2:3])
    np.testing.assert_allclose(at([*old, old[0] + 1e-7]), np.tile(known[[0, 1, 2, 0]], (DRAWS, 1)), atol=1e-3)


def test_zgp_gives_the_process_back_with_a_latent_value_for_each_row():
    plan, frame = planned("y ~ 0 + gp(t, gr = FALSE, scale = FALSE)")
    known = np.sin(np.ravel(plan.groups[0].kernel.points))
    fit = held_at(plan, {"sdgp_gpt": 3, "lscale_gpt": 1.5}, [known[None]], draws=1)
    name, (z,) = standard_draws(fit, 0, plan.groups[0])
    t = study()[0].column("t").values
    root = np.linalg.cholesky(9 * KERNELS["exp_quad"]((t[:, None] - t) / 1.5) + 1e-12 * np.eye(frame.size))
    assert name == "zgp_gpt"
    np.testing.assert_allclose(root @ z, np.sin(t), atol=1e-4)
