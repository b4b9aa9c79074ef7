"""Questions about models in which one feature changes what another means."""

from types import SimpleNamespace

import numpy as np
import pytest

from bayesd.data.study_design import StudyDesign
from bayesd.data.table import Factor, table_from
from bayesd.errors import InputError
from bayesd.posterior import fit as fit_module
from bayesd.posterior.checks.simulation import SimulationRequest, simulated_columns
from bayesd.posterior.comparison.comparison import compare, score
from bayesd.posterior.comparison.validation import HeldOut, validation
from bayesd.posterior.effects.averages import AveragesRequest, averages
from bayesd.posterior.effects.marginal import MarginalMeansRequest, marginal_means
from bayesd.posterior.evidence.marginal_likelihood import bayes_factors
from bayesd.posterior.folds import Folding, folds_of
from bayesd.posterior.pointwise import LogLikelihoodRequest, log_likelihood
from bayesd.power.study import Study
from bayesd.report import contents
from tests.model.autocorrelation import examples as series
from tests.model.latent import examples as latent
from tests.posterior.examples import made_up_fit


def means(fit, **request):
    return marginal_means(fit, MarginalMeansRequest(center="mean", **request)).means


def test_a_transform_is_undone_though_some_responses_are_missing():
    fit = made_up_fit("log(positive) | mi() ~ 1", latent.DATA, given={"Intercept": 2})
    (mean,) = means(fit, scale="response")
    assert (mean.response, mean.estimate) == ("positive", pytest.approx(np.exp(2)))


@pytest.mark.parametrize("weights", ["proportional", "cells"])
def test_frequencies_are_those_of_the_responses_subset(weights):
    table = table_from({"y": range(12), "f": [*"aaab", *"abbbbbbb"], "s": [True] * 4 + [False] * 8})
    fit = made_up_fit("y | subset(s) ~ 0 + f", table, given={"b_fa": 0, "b_fb": 1})
    assert means(fit, weights=weights)[0].estimate == pytest.approx(1 / 4)


def test_directions_on_either_side_of_the_cut_are_not_averaged_into_their_opposite():
    table = table_from({"y": [3.0, -3, 2.9, -2.9], "x": [1, -1, 2, -2]})
    fit = made_up_fit("y ~ 0 + x", table, given={"b_x": 14}, family="von_mises")
    with pytest.raises(InputError, match="differ by more than π"):
        averages(fit, AveragesRequest())
    with pytest.raises(InputError, match="differ by more than π"):
        means(fit, scale="expected", at={"x": [-1, 1]})
    (mean,) = means(fit, scale="expected", at={"x": [1, 2]})
    assert mean.estimate == pytest.approx(np.arctan(14) + np.arctan(28))
    (slope,) = averages(fit, AveragesRequest(slope="x")).results
    assert slope.estimate == pytest.approx(14 / (1 + 14**2) + 14 / (1 + 28**2), rel=1e-3)


def test_one_levels_thresholds_do_not_stand_for_all_that_a_mean_is_over():
    fit = made_up_fit("r | thres(3, gr = side) ~ x:side", family="cumulative")
    with pytest.raises(InputError, match="their own thresholds"):
        means(fit, scale="response")
    by_side = [
        [row.estimate for row in means(fit, scale=scale, by=["side"])] for scale in ("response", "expected")
    ]
    assert by_side[0] == pytest.approx(by_side[1])


@pytest.mark.parametrize(
    "model",
    [latent.both("y ~ z", "z ~ x"), {"formula": "k | trials(k + n) ~ x", "family": "binomial"}],
)
def test_a_simulated_file_does_not_replace_a_column_that_its_responses_were_given(model):
    with pytest.raises(InputError, match="given the real"):
        simulated_columns(made_up_fit(**model), SimulationRequest(), None)


def test_a_simulated_series_is_whole_however_small_the_blocks(monkeypatch):
    monkeypatch.setattr(fit_module, "_CELLS_IN_SERIES", 1)
    table = table_from({"y": [0, 1, 3, 2], "g": [*"abab"]})
    fit = made_up_fit("y ~ cosy(gr = g)", table, given={"Intercept": 0, "sigma": 1, "cosy": 0.9})
    y = simulated_columns(fit, SimulationRequest(count=2_000), None)["y"].values.reshape(-1, 4)
    assert np.corrcoef(y.T)[0, 2] == pytest.approx(0.9, abs=0.02)


@pytest.mark.parametrize("name", ["correlated residuals", "measured student"])
def test_new_rows_have_no_likelihood_that_needs_sampled_values(name):
    fit = made_up_fit(table=latent.DATA, **latent.MODELS[name])
    with pytest.raises(InputError, match="needs true values"):
        log_likelihood(fit, LogLikelihoodRequest(), latent.DATA)


@pytest.mark.parametrize(("condition", "size"), [("t > 1", {}), (None, {"g": 4})])
def test_a_study_cannot_renumber_the_rows_of_a_known_covariance(condition, size):
    def study(condition):
        fit = series.fit_near({"formula": "y ~ x + fcor(M)", "filter": condition})
        return Study(fit.table, fit.plan.spec, fit.plan.spec, {}, fit, data2=lambda _: series.DATA2)

    assert study(None).at({}).table.rows == series.DATA.rows
    with pytest.raises(InputError, match="resized or left out"):
        study(condition).at(size)


def test_a_comparison_says_when_only_some_fits_predict_from_later_rows():
    def warned(*terms):
        scores = {term: score(made_up_fit(f"y ~ x + {term}", series.DATA), "waic") for term in terms}
        return any("later rows" in each for each in compare(scores, "waic").warnings)

    assert warned("ar(t, g)", "cosy(t, g)")
    assert not warned("ar(t, g, cov = TRUE)", "cosy(t, g)", "(1 | g)")


@pytest.mark.parametrize(("group", "warned"), [("g", True), (None, False)])
def test_k_fold_says_when_a_held_out_series_predicts_itself(group, warned):
    fit = made_up_fit("y ~ x + cosy(t, g)", series.DATA)
    folds = (rows.tolist() for rows, _ in folds_of(fit, Folding(folds=2, group=group)))
    refits = [HeldOut(rows=rows, elpd=[-1] * len(rows), converged=True) for rows in folds]
    assert any("from one another" in each for each in validation(fit, refits).warnings) == warned


def test_measurements_by_row_and_by_level_are_different_data():
    fits = {each: made_up_fit(f"y ~ me(xg, seg{each})", latent.DATA) for each in ("", ", gr = g")}
    with pytest.raises(InputError, match=r"groups in me\(\)"):
        bayes_factors(list(fits), fits.get)


@pytest.mark.parametrize(
    ("model", "said"),
    [
        ({"formula": "y ~ 0 + (1 | g)"}, "sd(Intercept)"),
        (
            latent.both(
                "y ~ x",
                {"formula": "r ~ x", "family": "cumulative"},
                priors=[{"prior": "normal(0, 3)", "class": "Intercept", "resp": each} for each in "yr"],
            ),
            "for the intercepts and thresholds",
        ),
    ],
)
def test_the_report_describes_unusual_sets_of_coefficients(monkeypatch, model, said):
    monkeypatch.setattr(contents, "_byline", lambda _: "")
    monkeypatch.setattr(contents, "_reproduction", lambda *_: ())
    fit = made_up_fit(**model)
    versions = {"bayesd": "1", "CmdStan": "2"}
    origin = contents.Provenance(SimpleNamespace(name=None, versions=versions), None)
    assert said in contents.report(fit, contents.ReportRequest(plots=False), origin, None)


def test_latent_residuals_are_refused_beside_latent_predictors():
    with pytest.raises(InputError, match="both autocorrelation and me"):
        series.planned({"formula": "k ~ me(x, s) + ar(t, g, cov = TRUE)", "family": "poisson"})


def test_a_new_design_is_analysed_under_the_contrasts_that_the_pilots_data_stored():
    arm = Factor(np.arange(12) % 2, ("0", "1"), contrasts="contr.sum")
    pilot = made_up_fit("y ~ arm", table_from({"y": range(12), "arm": arm}))
    design = StudyDesign(within={"arm": ["1", "0"]}, repeats=5)
    simulator = Study(design, pilot.plan.spec, pilot.plan.spec, {"arm1": 3, "sigma": 1e-6}, pilot).at({})
    _, frame = simulator.planned(simulator.simulate(np.random.default_rng(0))[0])
    assert np.linalg.lstsq(frame.matrices["mu"], frame.observed[0].y)[0][1] == pytest.approx(3, abs=1e-4)
