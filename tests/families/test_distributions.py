"""Every family's NumPy side, against SciPy, brms and numerical integration."""

import numpy as np
import pytest
from scipy import stats

from bayesd.errors import InputError
from bayesd.families.links import LINKS, Linked
from bayesd.families.registry import FAMILIES
from tests.families.examples import BRMS, EXAMPLES, LEFT_SIDES, TRIALS, dpars_of, likelihood_of, response_of

pytestmark = pytest.mark.filterwarnings("error")
BOUNDABLE = [name for name in EXAMPLES if "trunc" in FAMILIES[name].additions]
INF = np.inf


def quadrature(name, lower=-INF, upper=INF):
    """Points and weights that sum or integrate over the part of the support between two bounds."""
    family = FAMILIES[name]
    if family.support.discrete:
        sizes = {"binary": 2, "number": TRIALS + 1 if "trials" in family.additions else 120}
        y = np.arange(sizes.get(family.outcome) or len(response_of(name).categories), dtype=float)
        weights = np.ones(len(y))
    else:
        low, high = max(lower, -500, family.support.ends[0]), min(upper, 500, family.support.ends[1])
        edges = np.sinh(np.linspace(np.arcsinh(low), np.arcsinh(high), 600))
        nodes, shares = np.polynomial.legendre.leggauss(8)
        y = (edges[:-1, None] + np.diff(edges)[:, None] * (nodes + 1) / 2).ravel()
        weights = (np.diff(edges)[:, None] * shares / 2).ravel()
        points = list(getattr(EXAMPLES[name][1], "points", ()))
        y, weights = np.append(y, points), np.append(weights, np.ones(len(points)))
    inside = (y >= lower) & (y <= upper)
    return y[inside], weights[inside]


def bounds_for(name):
    if FAMILIES[name].support.ends[1] < INF:
        return [(0.2, 0.5), (0, 0.4), (0.6, INF)]
    return [(2, 6), (0, 3), (-INF, 2), (8, INF)]


def masses(name, **bounds):
    response = response_of(name)
    y, weights = quadrature(name, **bounds)
    return y, weights * np.exp(likelihood_of(response, y, **bounds).log_density(dpars_of(response))[0])


def test_every_family_has_an_example():
    assert EXAMPLES.keys() | LEFT_SIDES == FAMILIES.keys()


@pytest.mark.parametrize("name", EXAMPLES)
def test_density_is_scipys_under_every_link(name):
    reference = EXAMPLES[name][1]
    y = likelihood_of(response := response_of(name), size=200).simulate(
        dpars_of(response), np.random.default_rng(1)
    )[0]
    expected = reference.logpmf(y) if hasattr(reference, "logpmf") else reference.logpdf(y)
    for parameter in FAMILIES[name].parameters[bool(response.categories) :]:
        for link in parameter.links:
            if parameter.name == "mu" and LINKS[link].inverse(np.array(9.0)) <= 1 <= EXAMPLES[name][0]["mu"]:
                continue
            if parameter.name == "mu":
                response = response_of(name, link)
            else:
                response = response_of(name, links={parameter.name: link})
            density = likelihood_of(response, y).log_density(dpars_of(response))
            np.testing.assert_allclose(density[0], expected, rtol=1e-9, atol=1e-10, err_msg=link)
    density = likelihood_of(response, y).log_density(dpars_of(response))
    np.testing.assert_allclose(density[0], expected, rtol=1e-9, atol=1e-10)


@pytest.mark.parametrize("name", BRMS["ordinal"])
def test_ordinal_probabilities_are_brmss(name):
    for link, expected in BRMS["ordinal"][name].items():
        response = response_of(name, link)
        likelihood, dpars = likelihood_of(response, range(4)), dpars_of(response)
        # brms takes the exact probit in place of probit_approx after sampling.
        tolerance = 3e-4 if link == "probit_approx" else 1e-12
        np.testing.assert_allclose(np.exp(likelihood.log_density(dpars))[0], expected, atol=tolerance)
        np.testing.assert_allclose(likelihood.expected(dpars)[0, 0], expected, atol=tolerance)


@pytest.mark.parametrize(
    ("name", "bounds"),
    [(name, {}) for name in EXAMPLES]
    + [(name, {"lower": low, "upper": high}) for name in BOUNDABLE for low, high in bounds_for(name)],
    ids=str,
)
def test_density_mean_distribution_function_and_draws_agree(name, bounds):
    y, mass = masses(name, **bounds)
    assert mass.sum() == pytest.approx(1, abs=1e-6)

    response = response_of(name)
    dpars, row = dpars_of(response), likelihood_of(response, **bounds)
    draws = likelihood_of(response, size=4000, **bounds).simulate(dpars, np.random.default_rng(2))[0]
    assert FAMILIES[name].support.holds(draws).all()
    assert bounds.get("lower", -INF) <= draws.min() <= draws.max() <= bounds.get("upper", INF)
    mean = mass @ y
    np.testing.assert_allclose(row.expected(dpars)[0, 0], mass if response.categories else mean, rtol=1e-5)
    assert abs(draws.mean() - mean) < 4.5 * np.sqrt(mass @ (y - mean) ** 2 / len(draws))

    for point in np.quantile(draws, [0.1, 0.5, 0.9], method="lower"):
        y, weights = quadrature(name, bounds.get("lower", -INF), point)
        below = weights @ np.exp(likelihood_of(response, y, **bounds).log_density(dpars)[0])
        assert np.exp(row.log_cdf(dpars, np.array([point]))) == pytest.approx(below, abs=1e-6)
        assert np.mean(draws <= point) == pytest.approx(below, abs=4.5 * 0.5 / np.sqrt(len(draws)))


@pytest.mark.parametrize("name", BOUNDABLE)
@pytest.mark.parametrize("truncated", [False, True])
def test_censored_rows_have_the_probability_of_their_interval(name, truncated):
    response = response_of(name)
    low, start, end, high = (0.1, 0.2, 0.4, 0.7) if FAMILIES[name].support.ends[1] < INF else (1, 2, 4, 7)
    bounds = {"lower": low, "upper": high} if truncated else {}
    plain, dpars = likelihood_of(response, [start], **bounds), dpars_of(response)
    at_start, at_end = (np.exp(plain.log_cdf(dpars, np.array([y]))).item() for y in (start, end))
    rows = likelihood_of(
        response, [start] * 4, censoring=[-1, 0, 1, 2], y_upper=[start] * 3 + [end], weights=2, **bounds
    )
    exact = np.exp(plain.log_density(dpars)).item()
    expected = 2 * np.log([at_start, exact, 1 - at_start, at_end - at_start])
    np.testing.assert_allclose(rows.log_density(dpars)[0], expected, rtol=1e-8)


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_cell_has_its_own_parameters(name):
    """Arrays of draws by rows, mixed with columns of draws, give what single cells give."""
    response, rng = response_of(name), np.random.default_rng(3)
    base = dpars_of(response)
    y = likelihood_of(response, size=3).simulate(base, rng)[0]
    for wide in ([], response.dpars[:1], response.dpars):
        dpars = {n: v * rng.uniform(0.9, 1, (3, 3 if n in wide else 1)) for n, v in base.items()}
        together = likelihood_of(response, y)
        for draw, row in np.ndindex(3, 3):
            cell = {n: np.broadcast_to(v, (3, 3))[draw, row].reshape(1, 1) for n, v in dpars.items()}
            alone = likelihood_of(response, y[[row]])
            for method in ("log_density", "expected", "log_cdf"):
                found, expected = getattr(together, method)(dpars), getattr(alone, method)(cell)
                np.testing.assert_allclose(found[draw, row], expected[0, 0], rtol=1e-10)


@pytest.mark.parametrize("name", EXAMPLES)
def test_starting_values_have_a_finite_density_near_the_truths(name):
    response = response_of(name)
    y = likelihood_of(response, size=500).simulate(dpars_of(response), np.random.default_rng(4))[0]
    likelihood = likelihood_of(response, y)
    start = {dpar: np.array(value) for dpar, value in likelihood.starting_values().items()}
    assert likelihood.log_density(start).mean() > likelihood.log_density(dpars_of(response)).mean() - 0.1


@pytest.mark.parametrize("name", EXAMPLES)
def test_wild_parameters_give_no_nan_and_no_warning(name):
    rng = np.random.default_rng(5)
    response = response_of(name)
    likelihood = likelihood_of(
        response, likelihood_of(response, size=20).simulate(dpars_of(response), rng)[0]
    )
    dpars = {n: rng.choice([-1, 1], (300, 1)) * 10 ** rng.uniform(-8, 4, (300, 1)) for n in response.dpars}
    density = likelihood.log_density(dpars)
    assert (density < INF).all()
    for parameter in response.definition.parameters[1:]:
        lower, upper = parameter.domain
        invalid = (dpars[parameter.name] < lower) | (dpars[parameter.name] > upper)
        assert np.isneginf(density[invalid[:, 0]]).all(), parameter.name


def test_truncated_counts_keep_both_bounds():
    response = response_of("poisson")
    likelihood = likelihood_of(response, range(2, 7), lower=2, upper=6)
    chances = stats.poisson(3).pmf(range(2, 7))
    np.testing.assert_allclose(np.exp(likelihood.log_density(dpars_of(response)))[0], chances / chances.sum())
    assert likelihood.expected(dpars_of(response))[0, 0] == pytest.approx(3.3869, abs=5e-5)


def test_truncation_far_in_a_tail_keeps_its_digits():
    response = response_of("gaussian")
    for mu in (-0.39, -3, 4):
        dpars, reference = (
            dpars_of(response, mu=mu, sigma=0.02),
            stats.truncnorm(-mu / 0.02, (1 - mu) / 0.02, mu, 0.02),
        )
        likelihood = likelihood_of(response, [0.01] * 500, lower=0, upper=1)
        assert likelihood.log_density(dpars)[0, 0] == pytest.approx(reference.logpdf(0.01))
        assert likelihood.expected(dpars)[0, 0] == pytest.approx(reference.mean(), rel=1e-5)
        assert (
            stats.kstest(likelihood.simulate(dpars, np.random.default_rng(6))[0], reference.cdf).pvalue > 1e-3
        )


def test_truncated_cauchy_has_a_mean():
    response = response_of("student")
    mean = likelihood_of(response, lower=0, upper=9).expected(dpars_of(response, nu=1))
    assert mean == pytest.approx(stats.cauchy(1, 1.5).expect(lb=0, ub=9, conditional=True), rel=1e-6)


@pytest.mark.parametrize("link", ["logit", "probit", "cloglog"])
def test_ordinal_tails_stay_finite(link):
    for name in BRMS["ordinal"]:
        response = response_of(name, link)
        for mu in (-30, 30):
            assert np.isfinite(likelihood_of(response, range(4)).log_density(dpars_of(response, mu=mu))).all()


@pytest.mark.parametrize("link", LINKS.values(), ids=LINKS)
def test_links_invert_and_take_logarithms(link):
    raw = np.linspace(0.1, 2, 9) * (-1 if link.name == "log" else 1)
    linked = Linked(raw, link)
    np.testing.assert_allclose(link.forward(linked.value), raw)
    np.testing.assert_allclose(linked.log, np.log(linked.value), atol=1e-14)
    if (linked.value < 1).all():
        np.testing.assert_allclose(linked.log1m, np.log1p(-linked.value))


def test_known_errors_add_to_sigma_and_rates_scale_mean_and_shape():
    response = response_of("student")
    density = likelihood_of(response, [3], se=2).log_density(dpars_of(response))
    assert density == pytest.approx(stats.t(5, 1, 2.5).logpdf(3))
    response = response_of("negbinomial")
    density = likelihood_of(response, [3], rate=2).log_density(dpars_of(response))
    assert density == pytest.approx(stats.nbinom(5, 5 / 11).logpmf(3))


def test_a_huge_shape_gives_poisson_and_a_tiny_beta_gives_gaussian():
    response = response_of("negbinomial")
    density = likelihood_of(response, [0, 2, 2, 9]).log_density(dpars_of(response, shape=1e14))
    np.testing.assert_allclose(density[0], stats.poisson(3).logpmf([0, 2, 2, 9]), rtol=1e-9)
    response = response_of("exgaussian")
    density = likelihood_of(response, [0, 2, 4]).log_density(dpars_of(response, beta=1e-10))
    np.testing.assert_allclose(density[0], stats.norm(2, 0.5).logpdf([0, 2, 4]), rtol=1e-8)


def test_a_row_of_weight_zero_counts_for_nothing_even_if_impossible():
    response = response_of("shifted_lognormal")
    assert likelihood_of(response, [0.1], weights=0).log_density(dpars_of(response)) == 0


def test_simulating_from_a_negative_mean_is_refused():
    response = response_of("poisson", "identity")
    with pytest.raises(InputError, match="outside what poisson allows"):
        likelihood_of(response).simulate(dpars_of(response, mu=-1), np.random.default_rng(7))
