"""One model over several imputed data sets, on simulated data."""

import numpy as np
import pytest

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.model.imputations import frame_of
from bayesd.posterior.comparison.loo import CriterionRequest, loo
from bayesd.posterior.fit import Fit
from bayesd.sampling.pooling import sample_imputations
from bayesd.sampling.settings import Sampler
from tests.fitting import resources
from tests.model.planned import planned, refusal

ROWS = 40


def stacked():
    """The data before imputation, and three imputations that disagree by far."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=ROWS)
    y, gaps = rng.normal(x, 0.3), np.arange(ROWS) < 10
    filled = [np.where(gaps, each, x) for each in (np.nan, x, 0, -x)]
    return {
        ".imp": np.repeat([0, 1, 2, 3], ROWS),
        "x": np.concatenate(filled),
        "y": np.tile(y, 4),
        "g": np.tile(np.arange(ROWS) % 4, 4),
    }


def pooled_fit(scratch, **sampler):
    plan, _ = planned("y ~ scale(x)", table := table_from(stacked()), imputations=".imp")
    return Fit(plan, table, sample_imputations(plan, table, Sampler(seed=1, **sampler), resources(scratch)))


def test_each_imputation_has_its_own_posterior_in_the_units_of_the_first(tmp_path):
    fit, data = pooled_fit(tmp_path), stacked()
    _, *x = data["x"].reshape(4, ROWS)
    slopes = [np.polyfit(each, data["y"][:ROWS], 1)[0] * x[0].std(ddof=1) for each in x]
    draws = fit.draws.parameters["b_scalex"].reshape(3, -1)
    assert np.abs((draws.mean(axis=1) - slopes) / draws.std(axis=1)).max() < 0.1
    assert np.ptp(slopes) > 2 * draws.std(axis=1).max()
    verdict, mixing = fit.sample.diagnostics, fit.sample.mixing["b_scalex"]
    assert (verdict.ok, [each.imputation for each in verdict.imputations]) == (True, ["1", "2", "3"])
    assert mixing.rhat < 1.01
    assert mixing.ess_bulk > 3 * verdict.min_ess_bulk * 0.99
    assert (fit.chains, fit.rows.tolist()) == (12, list(range(ROWS, 2 * ROWS)))
    with pytest.raises(InputError, match="pools 3"):
        loo(fit, CriterionRequest())


def test_a_problem_names_its_imputations(tmp_path):
    problems = pooled_fit(tmp_path, chains=1, draws=100).sample.diagnostics.problems
    (scarce,) = (each.message for each in problems if each.code == "ess")
    assert scarce.startswith("In imputation 1: There are under 400")
    assert scarce.endswith("The like holds in 2, 3.")


def test_group_means_are_those_of_each_imputation():
    table = table_from(data := stacked())
    plan, _ = planned("y ~ 0 + between", table, imputations=".imp", derived={"between": "ave(x, g)"})
    means = data["x"][-ROWS:].reshape(-1, 4).mean(axis=0)
    assert frame_of(plan, table, "3").matrices["mu"][:4, 0] == pytest.approx(means)


def test_what_only_priors_identify_in_any_imputation_is_noted():
    table = stacked() | {"x": np.r_[np.arange(3 * ROWS), np.ones(ROWS)]}
    assert "not_identified" in [note.code for note in planned("y ~ x", table, imputations=".imp")[0].notes]


def test_a_dot_leaves_out_the_column_of_imputations():
    assert [each.name for each in planned("y ~ .", stacked(), imputations=".imp")[0].inputs] == [
        "y",
        "x",
        "g",
    ]


@pytest.mark.parametrize(
    ("formula", "change", "words"),
    [
        ("y ~ x", {".imp": np.repeat([0, 1], 2 * ROWS)}, "several imputed data sets"),
        ("y ~ x", {".imp": np.r_[np.nan, np.arange(1, 4 * ROWS) // ROWS]}, "Row 1 has no value"),
        (
            "y ~ 0 + x",
            {"x": np.r_[np.arange(3 * ROWS), np.zeros(ROWS)]},
            "In imputation 3: The column of 'x'",
        ),
        ("y ~ (1 | g)", {"g": np.arange(4 * ROWS) // 10}, "In imputation 2: Row 1 has '8'"),
        ("y | mi() ~ x", {}, "neither me() nor mi()"),
    ],
)
def test_faults_of_any_imputation_are_refused_before_sampling(formula, change, words):
    assert words in refusal(formula, stacked() | change, imputations=".imp").detail
