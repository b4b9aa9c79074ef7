"""The densities of models with latent variables, against SciPy's and Stan's."""

import numpy as np
import pytest
from scipy import special, stats

from bayesd.model.joint import dpars_at, log_likelihood, observed_log_likelihood, with_nonlinear
from tests.model.latent.examples import DATA, MODELS, both, columns
from tests.model.planned import planned, refusal
from tests.sampling.densities import assert_stan_is_numpy

D = {name: np.asarray(values) for name, values in columns().items()}
norm = stats.norm.logpdf


class Point:
    """Random values of all parameters and effects."""

    def __init__(self, name):
        self.plan, self.frame = plan, frame = planned(table=DATA, **MODELS[name])
        rng = np.random.default_rng(1)
        self.values = {each.name: each.constant or rng.uniform(0.3, 0.9) for each in plan.parameters.sampled}
        self.effects = [rng.normal(0, 0.5, (len(term.levels), len(term.columns))) for term in plan.groups]
        arrays = {key: np.array([each]) for key, each in self.values.items()}
        linear = dpars_at(plan, frame, arrays, [each[None] for each in self.effects])
        self.dpars = with_nonlinear(plan, frame, linear)

    def __getitem__(self, name):
        return self.values[name] if name in self.values else self.dpars[name][0]

    def density(self):
        """With the normal prior that the change of variables gives the missing values of a response."""
        pairs = zip(self.plan.groups, self.effects, strict=True)
        priors = (norm(u, 0, self[term.columns[0].sd]).sum() for term, u in pairs if term.latent == "mi")
        return log_likelihood(self.plan, self.frame, self.dpars).sum() + sum(priors)


@pytest.mark.parametrize("name", MODELS)
def test_stan_has_the_density_of_numpy(name):
    assert_stan_is_numpy(*planned(table=DATA, **MODELS[name]))


def test_a_missing_predictor_has_the_density_of_its_response():
    at = Point("missing predictor")
    x, known, (b, c) = at["Yl_xm"], ~np.isnan(D["xm"]), (D["f"] == "b", D["f"] == "c")
    assert x[known] == pytest.approx(D["xm"][known])
    assert len(set(x[~known])) == 12
    intercept, slope = at.effects[0][D["g"]].T
    slope = slope + at["bsp_ym_mixm"] + at["bsp_ym_mixm:fb"] * b + at["bsp_ym_mixm:fc"] * c
    mean = intercept + at["b_ym_Intercept"] + at["b_ym_fb"] * b + at["b_ym_fc"] * c + slope * x
    of_y = np.nan_to_num(norm(D["ym"], mean + at["bsp_ym_ImixmE2"] * x**2, at["sigma_ym"]))
    of_x = norm(x, at["b_xm_Intercept"] + at["b_xm_z"] * D["z"], at["sigma_xm"])
    assert at.density() == pytest.approx((of_y + of_x).sum())
    assert observed_log_likelihood(at.plan, at.frame, at.dpars)[0] == pytest.approx(of_y + known * of_x)


def test_a_positive_predictor_is_sampled_as_its_logarithm():
    at = Point("positive predictor")
    x, missing, shape = np.exp(at["Yl_positive"]), np.isnan(D["positive"]), at["shape_positive"]
    mean = np.exp(at["b_positive_Intercept"] + at["b_positive_z"] * D["z"])
    chance = special.expit(at["b_yes_Intercept"] + at["bsp_yes_mipositive"] * x)
    wanted = stats.gamma.logpdf(x, shape, scale=mean / shape) + stats.bernoulli.logpmf(D["yes"], chance)
    assert at.density() == pytest.approx(wanted.sum() + np.log(x[missing]).sum())


def test_missing_responses_with_correlated_residuals_are_jointly_normal():
    at = Point("correlated residuals")
    residuals = np.column_stack(
        [at[f"Yl_{y}"] - at[f"b_{y}_Intercept"] - at[f"b_{y}_z"] * D["z"] for y in ("ym", "xm")]
    )
    sds, r = np.array([at["sigma_ym"], at["sigma_xm"]]), at["rescor__ym__xm"][0]
    wanted = stats.multivariate_normal(cov=np.outer(sds, sds) * [[1, r], [r, 1]]).logpdf(residuals)
    assert at.density() == pytest.approx(wanted.sum())


def test_a_level_is_measured_once_however_many_rows_it_has():
    at = Point("errors")
    x, w = np.add(at.effects[0], [at["meanme_mex"], at["meanme_mew"]]).T
    of_level = at.effects[1][:, 0] + at["meanme_mexg"]
    mean = at["b_Intercept"] + at["b_z"] * D["z"] + (at["bsp_mexse"] + at["bsp_mexse:z"] * D["z"]) * x
    mean += at["bsp_mewse"] * w + at["bsp_mexgseggrEQg"] * of_level[D["g"]]
    wanted = norm(D["y"], mean, at["sigma"]) + norm(D["x"], x, D["se"]) + norm(D["w"], w, D["se"])
    assert at.density() == pytest.approx(wanted.sum() + norm(D["xg"][:10], of_level, 0.3).sum())


def test_idx_takes_the_value_of_another_row():
    at = Point("indexed")
    x = at["Yl_xgm"][:10]
    assert (x[:8], x[9] - x[8]) == (
        pytest.approx(D["xgm"][:8]),
        pytest.approx(np.diff(at.effects[0][:, 0])[0]),
    )
    of_y = norm(D["y"], at["b_y_Intercept"] + at["bsp_y_mixgmidxEQh"] * x[D["h"]], at["sigma_y"])
    assert at.density() == pytest.approx(of_y.sum() + norm(x, at["b_xgm_Intercept"], at["sigma_xgm"]).sum())


def test_the_errors_of_a_gaussian_response_are_integrated_out():
    at = Point("measured response")
    wanted = norm(D["ym"], at["b_Intercept"] + at["b_z"] * D["z"], np.hypot(at["sigma"], D["se"]))
    assert at.density() == pytest.approx(np.nansum(wanted))


def test_each_response_has_its_own_rows_centres_and_default_priors():
    at = Point("subsets")
    late, early, (of_y, of_x) = D["id"] >= 25, D["id"] < 40, at.effects[0][D["g"]].T
    y = norm(
        D["y"], at["Intercept_y"] + at["b_y_late"] * (D["z"] - D["z"][late].mean()) + of_y, at["sigma_y"]
    )
    x = norm(D["x"], at["Intercept_x"] + at["b_x_z"] * (D["z"] - D["z"][early].mean()) + of_x, at["sigma_x"])
    assert at.density() == pytest.approx(y[late].sum() + x[early].sum())
    assert (at.plan.rows.used, at.plan.rows.missing) == (60, {})
    (intercept,) = (each for each in at.plan.parameters.sampled if each.name == "Intercept_y")
    assert intercept.prior.arguments[1] == round(np.median(D["y"][late]), 1)


def test_default_priors_ignore_a_response_that_has_missing_values_as_in_brms():
    plan, _ = planned("I(100 * ym + 500) | mi() ~ 1", DATA)
    assert [row.prior for row in plan.parameters.priors] == ["student_t(3, 0, 2.5)"] * 2


def test_a_group_has_its_own_mean_step_and_shares_the_shape():
    at = Point("monotonic by group")
    climbed = 3 * np.cumsum([0, *(at[f"simo_modose1[{k}]"][0] for k in (1, 2, 3))])[D["dose"]]
    intercept, step = at.effects[0][D["g"]].T
    assert at["mu"] == pytest.approx(at["Intercept"] + intercept + (at["bsp_modose"] + step) * climbed)


def test_mmc_gives_each_membership_its_own_covariate():
    at = Point("memberships")
    first, second = at.effects[0][D["g"]].T, at.effects[0][D["h"]].T
    shared = (first[0] + first[1] * D["z"] + second[0] + second[1] * D["w"]) / 2
    assert at["mu"] == pytest.approx(at["b_Intercept"] + at["b_z"] * D["z"] + shared)


def test_mecor_decides_whether_true_values_are_correlated():
    for mecor in (True, False):
        plan, _ = planned("y ~ me(x, se) + me(w, se)", DATA, mecor=mecor)
        assert ("corme__mex__mew" in [row.name for row in plan.parameters.reported]) == mecor


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ({"formula": "y ~ mi(xm)"}, "to be a response with mi()"),
        ({"formula": "ym | mi() ~ mi(ym)"}, "cannot predict itself"),
        ({"formula": "yes | mi() ~ z", "family": "bernoulli"}, "does not take mi()"),
        ({"formula": "f | mi() ~ z"}, "needs numbers"),
        ({"formula": "log(ym) | mi() ~ z"}, "not a finite number"),
        ({"formula": "ym | mi(z) ~ 1"}, "above 0"),
        ({"formula": "y | mi(late^2) ~ 1"}, "Row 1 has no value for 'late'"),
        ({"formula": "y ~ me(x, z)"}, "'z' must be above 0"),
        ({"formula": "y ~ me(x)"}, "needs 'sdx'"),
        ({"formula": "y ~ me(x, se, gr = g)"}, "Rows 1, 11 differ"),
        ({"formula": "y ~ me(x, se) + me(x, seg):z"}, "two calls"),
        ({"formula": "y ~ I(me(x, se) * z)"}, "'z' cannot be in one expression"),
        ({"formula": "y ~ s(me(x, se))"}, "s() cannot be used"),
        ({"formula": "y ~ (me(x, se) | g)"}, "population-level"),
        ({"formula": "y ~ me(x, se) + ar()"}, "autocorrelation"),
        ({"formula": "y | subset(z) ~ 1"}, "true or false"),
        ({"formula": "y | subset(id > 99) ~ 1"}, "No complete row"),
        ({"formula": "y ~ (mmc(z, w) | g)"}, "needs a term with mm()"),
        ({"formula": "y ~ (mmc(z, w, x) | mm(g, h))"}, "for each of its memberships"),
        (both("y ~ mi(xm)", "xm | mi() + trunc(lb = -9) ~ 1"), "beside trunc()"),
        (both("y ~ mi(xm)", "xm | mi() ~ 1", prior_only=True), "no prior but the likelihood"),
        (both("y ~ mi(xgm)", "xgm | mi() + subset(first) ~ 1"), "which row"),
        (both("y ~ mi(xm, idx = g)", "xm | mi() + index(g) ~ 1"), "another value in each row"),
        (both("y ~ mi(xgm, idx = id)", "xgm | mi() + subset(first) + index(g) ~ 1"), "'id' in row 11"),
    ],
)
def test_mistakes_are_named(spec, words):
    assert words in refusal(table=DATA, **spec).detail
