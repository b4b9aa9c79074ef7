"""Every family's Stan side: its density and gradient are NumPy's, and it recovers known parameters."""

import pytest

from bayesd.families.registry import FAMILIES
from tests.families.examples import EXAMPLES, TRIALS, dpars_of, planned, response_of
from tests.families.simulated import ORDINAL, SLOPE, censored, simulated
from tests.fitting import sample_of
from tests.sampling.densities import assert_stan_is_numpy


def model(name, columns, additions=(), right="x", **spec):
    additions = [*additions, *[f"trials({TRIALS})"] * ("trials" in FAMILIES[name].additions)]
    left = f"y | {' + '.join(additions)}" if additions else "y"
    return planned(columns, f"{left} ~ {right}", family=name, **spec)


def with_formulas(name, formula="x"):
    """A formula for every other parameter, with priors that keep it near the example's value."""
    response = response_of(name)
    spec = {"formulas": [f"{each} ~ {formula}" for each in response.other_parameters], "priors": []}
    for parameter in FAMILIES[name].parameters[1:]:
        linked = response_of(name, links={parameter.name: parameter.links[0]})
        value = dpars_of(linked)[parameter.name].item()
        spec["priors"] += [
            {"prior": f"normal({value - 0.2}, 0.03)", "class": "Intercept", "dpar": parameter.name},
            {"prior": "normal(0, 0.03)", "class": "b", "dpar": parameter.name},
        ]
    return spec


@pytest.mark.parametrize("name", EXAMPLES)
def test_density_with_weights(name):
    assert_stan_is_numpy(*model(name, simulated(name, 60), ["weights(w)"]))


@pytest.mark.parametrize("name", EXAMPLES)
def test_density_with_a_formula_for_every_parameter(name):
    assert_stan_is_numpy(*model(name, simulated(name, 60), right="x + offset(z / 9)", **with_formulas(name)))


@pytest.mark.parametrize("name", [name for name in EXAMPLES if "cens" in FAMILIES[name].additions])
@pytest.mark.parametrize("formulas", [False, True])
def test_density_with_censoring_and_truncation(name, formulas):
    additions = ["weights(w)", "cens(c, end)", "trunc(lb, ub)"]
    assert_stan_is_numpy(
        *model(name, censored(name, 90), additions, **with_formulas(name) if formulas else {})
    )


@pytest.mark.parametrize(
    ("name", "link"),
    [
        (name, link)
        for name in ("bernoulli", "binomial", "beta", "poisson", "gamma", *ORDINAL)
        for link in FAMILIES[name].parameters[0].links[1:]
    ],
)
def test_density_under_other_links(name, link):
    assert_stan_is_numpy(*model(name, simulated(name, 150, link, slope=0.05), link=link))


@pytest.mark.parametrize(
    ("name", "additions", "spec"),
    [
        ("gaussian", ["se(z)"], {}),
        ("gaussian", [], {"link": "log"}),
        ("student", ["se(z, sigma = TRUE)"], {"formulas": ["sigma ~ x"], "links": {"sigma": "softplus"}}),
        ("skew_normal", ["se(z, sigma = TRUE)"], {}),
        ("poisson", ["rate(z)"], {"link": "sqrt"}),
        ("negbinomial", ["rate(z)"], {}),
        ("negbinomial", [], {"formulas": ["shape = 1e12"]}),
        ("exgaussian", [], {"formulas": ["beta = 0.04"]}),
        ("shifted_lognormal", [], {"formulas": ["ndt = 0"]}),
        ("zero_inflated_poisson", [], {"formulas": ["zi = 0"]}),
        ("hurdle_gamma", [], {"formulas": ["hu ~ 1"], "links": {"hu": "identity"}}),
        ("categorical", [], {"right": "x + (1 | p | g)", "formulas": ["muc ~ z"]}),
        ("cumulative", ["thres(4)"], {"right": "x + (1 | g)"}),
        ("cumulative", [], {"threshold": "equidistant"}),
        *((name, [], {"right": "x + cs(z)"}) for name in ORDINAL),
    ],
    ids=str,
)
def test_density_with_other_options(name, additions, spec):
    assert_stan_is_numpy(*model(name, simulated(name, 150), additions, **spec))


@pytest.mark.parametrize("name", EXAMPLES)
def test_known_parameters_are_recovered(name):
    response = response_of(name)
    truth = {dpar: value.item() for dpar, value in dpars_of(response).items()}
    spec = {"formulas": [f"disc = {EXAMPLES[name][0]['disc']}"]} if name in ORDINAL else {}
    found = sample_of(*model(name, simulated(name, 600), **spec), chains=2, draws=500)
    assert found.diagnostics.divergences == 0

    draws = found.draws.parameters
    if name in ORDINAL:
        expected = {"b_x": SLOPE} | {
            f"b_{each}": truth[each] - truth["mu"] for each in response.threshold_dpars
        }
    elif name == "categorical":
        expected = {"b_mub_x": SLOPE, "b_muc_x": 0} | {f"b_{each}_Intercept": truth[each] for each in truth}
    else:
        expected = {"b_x": SLOPE, "b_Intercept": truth.pop("mu"), **truth}
    for parameter, value in expected.items():
        assert found.mixing[parameter].rhat < 1.05, parameter
        assert abs(draws[parameter].mean() - value) < 4 * draws[parameter].std(), parameter
        assert parameter == "nu" or draws[parameter].std() < 0.25 * max(1, abs(value)), parameter
