"""`gr(cov = )`, `car()` and `gp()`: their priors against SciPy's, their programs, and what they refuse."""

import numpy as np
import pytest
from scipy import linalg, stats

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.model.model_matrices import frame_for
from bayesd.model.parameters.parameters import correlation_matrices
from bayesd.posterior.prior_draws import fresh_effects
from bayesd.sampling.approximation.density import as_draws, log_density
from bayesd.sampling.approximation.preconditioning import precondition
from bayesd.terms.kernels import SMOOTHNESS, ExactKernel, SpectralKernel
from tests.model.planned import underlined
from tests.sampling.densities import stan_log_density
from tests.terms.related import labels, lattice, matrix_table, phylogeny, planned, study

SHARED = phylogeny(15, np.random.default_rng(0))[:12, :12]
BORDERS = lattice(4, 3)
LAPLACIAN = np.diag(BORDERS.sum(axis=1)) - BORDERS
INTRINSIC = np.linalg.inv(LAPLACIAN + 1 / (0.001 * 12) ** 2)  # brms holds the sum near zero


def related(plan, values):
    """Of the effects level by level, over all strata."""
    terms = [term for term in plan.groups if term.structure]
    roots = [
        np.array([values[each.sd] for each in term.columns])[:, None]
        * np.linalg.cholesky(correlation_matrices(term, values))
        for term in terms
        for _ in term.levels
    ]
    order = [labels(12).index(level) for term in terms for level in term.levels]
    root = linalg.block_diag(*roots)
    return root @ np.kron(SHARED[np.ix_(order, order)], np.eye(len(roots[0]))) @ root.T


def bym2(_, values):
    typical = stats.gmean(np.diag(np.linalg.pinv(LAPLACIAN)))
    return values["sdcar"] ** 2 * (
        (1 - values["rhocar"]) * np.eye(12) + values["rhocar"] * INTRINSIC / typical
    )


def matern32(plan, values):
    points = np.array(plan.groups[0].kernel.points)
    r = 3**0.5 * np.abs(points[:, None] - points) / [values["lscale_gptut"], values["lscale_gptuu"]]
    return values["sdgp_gptu"] ** 2 * np.prod((1 + r) * np.exp(-r), axis=2)


def sines(_, values):
    frequencies, scale = np.arange(1, 7) * np.pi / 2.5, values["lscale_gpt"]
    return np.diag(values["sdgp_gpt"] ** 2 * 2 * np.pi * stats.norm.pdf(frequencies, scale=1 / scale))


COVARIANCES = {
    "y | weights(w) ~ x + (0 + x | gr(g, cov = A))": related,
    "count ~ (1 | gr(g, cov = A))": related,
    "y ~ (x | gr(g, cov = A))": related,
    "y ~ (1 | gr(g, cov = A, by = diet))": related,
    "y ~ (x | gr(g, cov = A, by = diet))": related,
    "count ~ car(W, g)": lambda _, v: v["sdcar"] ** 2 * np.linalg.inv(LAPLACIAN + (1 - v["car"]) * BORDERS),
    "count ~ car(W, g, 'icar')": lambda _, v: v["sdcar"] ** 2 * INTRINSIC,
    "count ~ x + car(W, g, 'bym2')": bym2,
    "count ~ gp(t, u, iso = FALSE, cov = 'matern32')": matern32,
    "y ~ x + gp(t, k = 6)": sines,
}


def model(formula):
    return planned(formula, family="poisson" if formula.startswith("count") else "gaussian")


def flat(effects):
    return np.hstack([own.reshape(len(own), -1) for own in effects])


@pytest.mark.parametrize("formula", COVARIANCES)
def test_the_map_and_the_prior_give_the_effects_their_covariance(formula):
    plan, frame = model(formula)
    transport, _ = precondition(plan, frame)
    z = np.random.default_rng(1).normal(0, 0.5, transport.size)

    def mapped(points):
        moved = transport.forward(points)
        return np.column_stack([*moved.parameters.values(), flat(moved.group_effects)])

    steps, moved = 1e-5 * np.eye(len(z)), transport.forward(z[None])
    volume = np.linalg.slogdet((mapped(z + steps) - mapped(z - steps)) / 2e-5).logabsdet
    values = {name: each[0] for name, each in moved.parameters.items()}
    covariance = COVARIANCES[formula](plan, values)
    prior = stats.multivariate_normal(cov=covariance).logpdf(flat(moved.group_effects)[0])
    assert moved.log_jacobian[0] == pytest.approx(volume + prior, abs=1e-4)
    np.testing.assert_allclose(transport.backward(as_draws(moved))[0], z, atol=1e-7)

    repeated = {name: np.full(4000, each) for name, each in values.items()}
    drawn = flat([fresh_effects(plan, term, repeated, seed=0)[0] for term in plan.groups])
    white = linalg.solve_triangular(np.linalg.cholesky(covariance), drawn.T, lower=True)
    np.testing.assert_allclose(white @ white.T / 4000, np.eye(len(white)), atol=0.1)


def test_the_exact_intrinsic_effects_sum_to_zero():
    plan, _ = planned("y ~ car(W, g, 'esicar')")
    root = plan.groups[0].related.basis(labels(12)).matrix
    np.testing.assert_allclose(root @ root.T, np.linalg.pinv(LAPLACIAN), atol=1e-12)


@pytest.mark.parametrize(
    "formula",
    [
        "y | weights(w) ~ x + offset(t) + (0 + x | gr(g, cov = A))",
        "y ~ x + (x | gr(g, cov = A, by = diet)) + (1 | u)",
        "y ~ (1 | gr(g, cov = A)) + (0 + x | g) + gp(t, by = x, cov = 'exponential')",
        "count ~ car(W, g) + gp(t, u, iso = FALSE, cov = 'matern52')",
        "y ~ x + gp(t, u, k = 3, iso = FALSE, cov = 'matern32', by = diet) + gp(t, k = 4)",
        "y ~ x + gp(t)",
    ],
)
def test_the_programs_density_is_numpys(formula):
    plan, frame = model(formula)
    transport, rows = precondition(plan, frame)
    z = np.random.default_rng(0).normal(size=(4, transport.size))
    found = stan_log_density(transport, rows, z)[0]
    np.testing.assert_allclose(np.diff(found), np.diff(log_density(transport, frame, z)), atol=1e-6)


@pytest.mark.parametrize("name", SMOOTHNESS)
@pytest.mark.parametrize(("dimensions", "size"), [(1, 600), (2, 150)])
def test_many_sines_approach_the_exact_kernel(name, dimensions, size):
    points, scale = np.random.default_rng(0).uniform(-0.3, 0.3, (5, dimensions)), np.array([0.3])
    exact = ExactKernel(name=name, points=points.tolist(), appearances=(), parameters=("l",))
    box = {"center": (0,) * dimensions, "reach": (1.5,) * dimensions}
    spectral = SpectralKernel(name=name, size=size, parameters=("l",), **box)
    root = spectral.columns(points) * spectral.sds(scale)
    tolerance = 0.03 if name == "exponential" else 1e-4  # its spectrum has a long tail
    np.testing.assert_allclose(root @ root.T, exact.between(points, points, scale), atol=tolerance)


def test_a_length_scales_default_prior_spans_the_distances_of_its_curve():
    data = table_from({"y": [1, 2, 3, 4, 5, 6.5], "t": [0, 1, 10, 0, 4, 4], "f": list("aaabbb")})
    plan, _ = planned("y ~ gp(t, by = f, scale = FALSE)", (data, {}))
    priors = {each.name: each.prior for each in plan.parameters.sampled}
    shape, scale = priors["lscale_gptfa"].arguments
    np.testing.assert_allclose(stats.invgamma(shape, scale=scale).cdf([1, 10]), [0.01, 0.99], atol=1e-5)
    assert str(priors["lscale_gptfb"]) == "normal(0, 0.5)"  # one distance gives no range


def _without(first, second):
    borders = BORDERS.copy()
    borders[np.ix_(first, second)] = borders[np.ix_(second, first)] = 0
    return borders


@pytest.mark.parametrize(
    ("term", "matrix", "code", "place", "said"),
    [
        ("(1 | gr(g, cov = M))", SHARED[:11, :11], "level_not_in_matrix", "M", "'s0011' of 'g'"),
        ("(1 | gr(g, cov = M))", 1 - SHARED, "not_positive_definite", "M", "'M' is not positive"),
        ("(1 | gr(g, cov = N))", SHARED, "unknown_matrix", "N", "no matrix 'N'"),
        ("(1 | gr(g, cov = M / 2))", SHARED, "bad_argument", "M / 2", "name of a matrix"),
        ("(1 | gr(g, cov = M, dist = 'student'))", SHARED, "unsupported_syntax", "M", "Student"),
        ("car(M)", BORDERS, "bad_argument", "car(M)", "needs gr"),
        ("car(M, g, 'sar')", BORDERS, "bad_argument", "'sar'", "'bym2'"),
        ("car(M, g)", SHARED, "bad_neighbours", "M", "'s0000' is its own neighbour"),
        ("car(M, g)", _without([4], range(12)), "bad_neighbours", "M", "'s0004' has no neighbour"),
        ("car(M, g, 'icar')", _without(range(6), range(6, 12)), "bad_neighbours", "M", "'s0000' and 's0006'"),
        ("gp(t, cov = 'periodic')", SHARED, "bad_argument", "'periodic'", "'matern52'"),
        ("gp(t, u, k = 40)", SHARED, "too_many_coefficients", "40", "1,600"),
        ("gp(t, k = 5, c = 0)", SHARED, "bad_argument", "0", "positive"),
        ("gp(0 * t)", SHARED, "too_few_values", "gp(0 * t)", "two distinct points"),
        ("gp(t):x", SHARED, "unsupported_syntax", "gp(t)", "in this place"),
    ],
)
def test_a_fault_is_refused_with_its_place(term, matrix, code, place, said):
    with pytest.raises(InputError) as raised:
        planned(f"y ~ {term}", (study()[0], {"M": matrix_table(matrix)}))
    assert (raised.value.code, underlined(raised.value)) == (code, place)
    assert said in raised.value.detail


def test_an_exact_process_of_many_points_is_sent_to_the_approximation():
    data = table_from({"y": np.arange(1001.0) % 7, "t": np.arange(1001)})
    with pytest.raises(InputError, match="1,001 points"):
        planned("y ~ gp(t)", (data, {}))


def test_a_row_beyond_the_boundary_of_an_approximation_is_refused():
    plan, _ = planned("y ~ gp(t, k = 5)")
    with pytest.raises(InputError, match="row 2, 't' lies beyond"):
        frame_for(plan, table_from({"t": [9, 10]}))


def test_weights_between_neighbours_are_noted():
    plan, _ = planned("y ~ car(W, g)", (study()[0], {"W": matrix_table(BORDERS / 2)}))
    assert [note.code for note in plan.notes] == ["weighted_neighbours"]
