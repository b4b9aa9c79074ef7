"""Smooth terms by themselves, as numbers and as plots."""

import numpy as np
import pytest

from bayesd.errors import InputError
from bayesd.plots.rendering import render
from bayesd.plots.smooths import SmoothsPlot, smooths_plot
from bayesd.posterior.effects.smooths import SmoothsRequest, conditional_smooths
from bayesd.posterior.predictions.predictions import PredictionRequest, predictions
from tests.plots.examples import fit_of, layers_of, texts_of
from tests.posterior.test_every_model import TABLE

PROPER = [{"prior": "normal(0, 1)", "class": "b"}]


def smooths(fit, **options):
    return conditional_smooths(fit, SmoothsRequest(**options)).effects


def plot(fit, **options):
    return smooths_plot(fit, SmoothsPlot(plot="conditional_smooths", **options))


@pytest.mark.parametrize(
    ("formula", "spec", "dpar", "intercept"),
    [
        ("y ~ s(log(z + 1), k = 4)", {}, None, "b_Intercept"),
        ("y ~ s(x, by = z, k = 4)", {}, None, "b_Intercept"),
        ("y ~ s(x, z, by = h, k = 5)", {}, None, "b_Intercept"),
        ("y ~ s(x, by = ordered(f), k = 4)", {}, None, "b_Intercept"),
        ("y ~ t2(x, z, share, k = 3)", {"priors": PROPER}, None, "b_Intercept"),
        ("y ~ 1", {"formulas": ["sigma ~ s(x, k = 4)"]}, "sigma", "b_sigma_Intercept"),
        ("y ~ s(ratio, k = 4)", {"derived": {"ratio": "x / n"}}, None, "b_Intercept"),
        (
            "y ~ 1",
            {"responses": [{"formula": "k ~ s(x, k = 4)", "family": "poisson"}]},
            None,
            "b_k_Intercept",
        ),
    ],
)
def test_a_lone_smooth_is_its_linear_predictor_less_the_intercept(formula, spec, dpar, intercept):
    fit = fit_of(formula, **spec)
    (smooth,) = smooths(fit, points=3, lines=fit.size)
    grid = {name: list(dict.fromkeys(each.values[name] for each in smooth.points)) for name in smooth.columns}
    request = PredictionRequest(
        grid=grid, kind="linear", dpar=dpar, response=smooth.points[0].response, include_draws=True
    )
    linear = np.array([each.draws for each in predictions(fit, request).predictions])
    assert smooth.dpar == dpar
    np.testing.assert_allclose(
        [each.draws for each in smooth.points], linear - fit.values[intercept], atol=1e-9
    )


def test_smooths_are_chosen_with_or_without_their_options():
    fit = fit_of("y ~ s(x, k = 4) + t2(z, share, k = 3)", formulas=["sigma ~ s(x, k = 5)"])
    assert [each.dpar for each in smooths(fit, smooths=["s(x)"])] == [None, "sigma"]
    assert [each.effect for each in smooths(fit, smooths=["s(x,k=5)"])] == ["s(x, k = 5)"]
    shapes = [
        (found.surface, len(found.points))
        for options in ({}, {"surface": False}, {"at": {"share": [0.2, 0.4]}})
        for found in smooths(fit, smooths=["t2(z, share)"], **options)
    ]
    assert shapes == [(True, 900), (False, 300), (False, 200)]


@pytest.mark.parametrize(
    ("formula", "options", "said"),
    [
        ("y ~ bs(x)", {}, "no term s"),
        ("y ~ s(x)", {"smooths": ["s(z)"]}, "no smooth 's.z.'"),
        ("y ~ s(x) + z", {"at": {"z": 1}}, "do not depend on 'z'"),
        ("y ~ t2(x, z, k = 3)", {"points": 10_000}, "100,000,000 points"),
    ],
)
def test_a_wrong_request_names_its_cause(formula, options, said):
    with pytest.raises(InputError, match=said):
        smooths(fit_of(formula), **options)


def test_a_curve_for_each_level_and_a_surface_over_the_data():
    fit = fit_of("y ~ h + s(share, by = h, k = 4) + t2(x, z, k = 3)")
    curves, surface = smooths(fit, points=5)

    chart = plot(fit, points=5)

    (ribbons,), ((cells,),), ((dots,),) = (layers_of(chart.view, mark) for mark in ("area", "rect", "circle"))
    assert [each["series"] for each in ribbons] == ["u", "v"]
    np.testing.assert_allclose(ribbons[1]["upper"], [each.upper for each in curves.points[5:]])
    np.testing.assert_allclose(cells["estimate"], [each.estimate for each in surface.points], atol=0.01)
    middles = np.mean([cells["y"], cells["y2"]], axis=0)
    np.testing.assert_allclose(middles, [each.values["z"] for each in surface.points], atol=0.01)
    np.testing.assert_allclose(dots["y"], TABLE.column("z").values)
    svg = render(chart.spec(), "svg")
    assert b"NaN" not in svg
    assert {curves.effect, surface.effect} <= set(texts_of(svg))


def test_a_surface_for_each_level_has_that_levels_rows():
    chart = plot(fit_of("y ~ h + s(x, z, by = h, k = 5)"), points=2)
    assert [len(dots["x"]) for (dots,) in layers_of(chart.view, "circle")] == [9, 27]
