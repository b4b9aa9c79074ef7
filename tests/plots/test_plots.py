"""What the plots show, and that every model has them."""

import struct

import numpy as np
import psutil
import pytest
from pydantic import TypeAdapter

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.plots import rendering
from bayesd.plots.catalog import PlotOfDraws, plot_of_draws
from bayesd.plots.chart import Chart, layer, panel
from bayesd.plots.checks import loo_pit_plot
from bayesd.plots.rendering import render
from bayesd.plots.validation import pareto_plot
from bayesd.posterior.checks.loo_pit import LooPitRequest, loo_pit
from bayesd.posterior.comparison.loo import CriterionRequest, loo
from tests.plots.examples import AWKWARD, drawn_texts, fit_of, layers_of, texts_of
from tests.posterior.test_every_model import APART, EVERY_MODEL, TABLE
from tests.serving import eventually

REQUESTS = TypeAdapter(PlotOfDraws)
DRAWN = ("hurdle_gamma", "bernoulli", "binomial", "categorical", "cs", "families", "additions")
OF_PARAMETERS = ("trace", "rank", "density", "half_eye", "intervals", "pairs")


def plot(fit, name, **options):
    return plot_of_draws(fit, REQUESTS.validate_python({"plot": name, **options}))


def every_plot(fit):
    names = (*OF_PARAMETERS, "group_effects", "conditional_effects", "check")
    names += ("statistics_check",) * (fit.response().definition.outcome != "categorical")
    charts = {name: plot(fit, name) for name in names}
    charts["spaghetti"] = plot(fit, "conditional_effects", effects=["x"], lines=5)
    charts["pareto_k"] = pareto_plot(loo(fit, CriterionRequest(pointwise=True)))
    if fit.response().definition.in_columns:  # a row of several numbers has no rank
        return charts
    return charts | {"loo_pit": loo_pit_plot(loo_pit(fit, LooPitRequest()))}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", EVERY_MODEL)
def test_every_model_has_every_plot_and_each_says_that_it_did_not_converge(name):
    charts = every_plot(fit_of(problems=(APART,), **EVERY_MODEL[name]))
    for chart in charts.values():
        assert b"The fit did not converge. The chains disagree." in render(chart.spec(), "json")
    for varies_by_family in ("conditional_effects", "check") if name in DRAWN else ():
        svg = render(charts[varies_by_family].spec(), "svg")
        assert b"NaN" not in svg
        assert any("did not converge" in text for text in texts_of(svg))


@pytest.mark.parametrize("name", ["half_eye", "intervals"])
def test_intervals_are_the_quantiles_of_the_draws(name):
    fit = fit_of("y ~ x + z + (1 | g)", draws=400)
    _, (outer,), (inner,) = layers_of(plot(fit, name, probability=0.9).view, "rule")

    assert outer["name"] == ["b_x", "b_z"]
    draws = [fit.values["b_x"], fit.values["b_z"]]
    np.testing.assert_allclose([outer["lower"], outer["upper"]], np.quantile(draws, [0.05, 0.95], axis=1))
    np.testing.assert_allclose([inner["lower"], inner["upper"]], np.quantile(draws, [0.25, 0.75], axis=1))
    np.testing.assert_allclose(outer["estimate"], np.mean(draws, axis=1))


def test_parameters_are_chosen_by_name_or_class():
    fit = fit_of("y ~ x + (x | g)")
    chart = plot(fit, "intervals", parameters=["x", "sd", "r_g[g1,x]"])
    assert layers_of(chart.view, "circle")[0][0]["name"] == ["x", "sd_g__Intercept", "sd_g__x", "r_g[g1,x]"]
    with pytest.raises(InputError, match="no parameter 'xx'"):
        plot(fit, "trace", parameters=["xx"])
    with pytest.raises(InputError, match="up to 6 parameters"):
        plot(fit, "pairs", parameters=["b", "sd", "cor", "sigma", "r_g[g1,x]"])


@pytest.mark.parametrize("seed", range(5))
def test_a_long_trace_is_short_but_keeps_its_spikes_and_divergences(seed):
    rng = np.random.default_rng(seed)
    length = int(rng.integers(2000, 9000))
    spike, dip, diverged = rng.choice(length, 3, replace=False).tolist()
    fit = fit_of("y ~ x", draws=2 * length, diverging=[diverged])
    fit.draws.parameters["b_x"][1, [spike, dip]] = 50, -50

    chart = plot(fit, "trace", parameters=["x"])

    second = layers_of(chart.view, "line")[0][1]
    drawn = dict(zip(second["draw"], second["value"], strict=True))
    assert (drawn[spike + 1], drawn[dip + 1]) == (50, -50)
    assert len(drawn) <= 800
    assert layers_of(chart.view, "rule") == [[{"draw": [diverged + 1]}]]


def test_ranks_show_a_chain_that_is_apart():
    fit = fit_of("y ~ x", draws=200)
    fit.draws.parameters["b_x"][1] += 10
    low, high = layers_of(plot(fit, "rank", parameters=["x"]).view, "line")[0]
    assert (low["count"][:20], high["count"][:20]) == ([10] * 10 + [0] * 10, [0] * 10 + [10] * 10)


def test_an_effect_is_the_regression_line_over_the_data():
    table = table_from(
        {"x": [0, 1, 2, 3, 4, 5], "f": list("aaabbb"), "y": [1e9 + each for each in (1, 3, 2, 5, 4, 7)]}
    )
    fit = fit_of(
        "y ~ 0 + Intercept + x * f", table, given={"b_Intercept": 1e9, "b_x": 2, "b_fb": 3, "b_x:fb": -1}
    )

    chart = plot(fit, "conditional_effects", effects=["x:f"])

    (lines,), (points,) = layers_of(chart.view, "line"), layers_of(chart.view, "circle")
    x = np.linspace(0, 5, 50)
    np.testing.assert_allclose(
        [each["estimate"] for each in lines], 1e9 + np.array([2 * x, 3 + x]), rtol=0, atol=0.01
    )
    assert [(each["series"], each["x"]) for each in points] == [("a", [0, 1, 2]), ("b", [3, 4, 5])]
    assert points[1]["y"] == [1e9 + 5, 1e9 + 4, 1e9 + 7]


def test_a_row_at_infinity_is_left_off_the_axis():
    fit = fit_of("y ~ I(1 / x)", table_from({"x": [1, np.inf, 2, 4], "y": [1, 3, 2, 5]}))
    ((points,),) = layers_of(plot(fit, "conditional_effects").view, "circle")
    assert (points["x"], points["y"]) == ([1, 2, 4], [1, 2, 5])


def test_a_response_has_no_panel_for_the_predictors_of_another():
    fit = fit_of("y ~ x", responses=[{"formula": "k ~ z", "family": "poisson"}])
    points = [each[0]["y"] for each in layers_of(plot(fit, "conditional_effects").view, "circle")]
    np.testing.assert_allclose(points, [TABLE.column(name).values for name in "yk"])


def test_the_parameters_of_a_nonlinear_formula_count_as_effects():
    chart = plot(fit_of(**EVERY_MODEL["nonlinear"]), "intervals")
    assert layers_of(chart.view, "circle")[0][0]["name"] == ["b_a_Intercept", "b_a_hv", "b_b_Intercept"]


def test_observed_shares_pool_trials_in_the_rows_at_the_held_levels():
    columns = {"k": [1, 4, 3, 2, 5], "n": [10, 10, 4, 9, 9], "f": list("aabab"), "h": list("uuuvv")}
    fit = fit_of("k | trials(n) ~ f + h", table_from(columns), family="binomial")
    chart = plot(fit, "conditional_effects", effects=["f"])
    assert layers_of(chart.view, "point")[0][0]["y"] == [5 / 20, 3 / 4]
    assert "h = u" in chart.note


def test_observed_shares_of_categories():
    table = table_from({"c": list("pppqrpqqrr"), "f": list("aaaaabbbbb")})
    chart = plot(fit_of("c ~ f", table, family="categorical"), "conditional_effects")
    shares = {each["series"]: each["y"] for each in layers_of(chart.view, "point")[0]}
    assert shares == {"p": [0.6, 0.2], "q": [0.2, 0.4], "r": [0.2, 0.4]}


def test_group_effects_keep_their_labels_when_sorted():
    fit = fit_of("y ~ x + (x | g)")
    intercepts, slopes = (each[0] for each in layers_of(plot(fit, "group_effects").view, "circle"))
    means = dict(zip(fit.plan.groups[0].levels, fit.draws.group_effects[0].mean(axis=(0, 1)), strict=True))
    assert intercepts["level"] == slopes["level"] == sorted(means, key=lambda level: -means[level][0])
    np.testing.assert_allclose(slopes["estimate"], [means[level][1] for level in slopes["level"]])


def test_plots_of_a_large_fit_stay_small_and_keep_the_worst_row():
    rng, rows = np.random.default_rng(0), 20_000
    x, y = rng.normal(size=(2, rows))
    y[12_345] = 60
    fit = fit_of("y ~ x + (1 | g)", table_from({"x": x, "y": y, "g": np.arange(rows) % 3000}), draws=200)
    charts = every_plot(fit)
    assert max(len(render(chart.spec(), "json")) for chart in charts.values()) < 150_000
    assert layers_of(charts["pareto_k"].view, "text")[0][0]["row"][0] == 12_346


def test_users_text_is_drawn_as_it_is():
    name = "a.b[0] <c> \"d\" \\ 'e'"
    table = TABLE.with_columns(table_from({name: AWKWARD * 6}).columns)
    term = "`" + name.replace("\\", "\\\\") + "`"
    fit = fit_of(f"y ~ x * {term} + (1 | {term})", table)
    shortened = [label[:12] for label in AWKWARD]
    for chart in (
        plot(fit, "conditional_effects", effects=[name]),
        plot(fit, "conditional_effects", effects=[f"x:{term}"]),
        plot(fit, "group_effects"),
        plot(fit, "check", group=name),
    ):
        drawn = "\n".join(drawn_texts(chart))
        assert [text for text in (name[:12], *shortened) if text not in drawn] == []


def test_a_png_is_drawn_at_twice_the_size_whatever_its_text():
    spec = Chart("bell \x07 and \ufffe", "", panel([layer("point", [])], 300, 100)).spec()
    png = render(spec, "png")
    assert png.startswith(b"\x89PNG")
    assert f'width="{struct.unpack(">I", png[16:20])[0] // 2}"'.encode() in render(spec, "svg")[:200]


def test_a_crash_of_the_renderer_is_noticed():
    with pytest.raises(RuntimeError, match="process ended"):
        render({"title": "\x07", "mark": "point"}, "svg")


def test_drawing_goes_on_after_a_failure_a_timeout_and_the_renderers_death(monkeypatch):
    def draw(title):
        return drawn_texts(Chart(title, "", panel([layer("point", [])])))

    with pytest.raises(RuntimeError, match="could not draw"):
        render({"mark": "no such mark"}, "svg")
    with monkeypatch.context() as patch, pytest.raises(InputError, match="took more than"):  # noqa: PT012
        patch.setattr(rendering, "MAX_SECONDS", 0)
        draw("late")
    assert "first" in draw("first")
    (renderer,) = (each for each in psutil.Process().children() if rendering.__name__ in each.cmdline())
    renderer.kill()
    eventually(lambda: renderer.status() == psutil.STATUS_ZOMBIE and renderer.num_threads() == 1)
    assert "second" in draw("second")
