import numpy as np
import pytest
from numpy.testing import assert_allclose

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.posterior.hypotheses import HypothesesRequest, check_hypotheses, hypotheses
from tests.posterior.examples import BRMS, DATA, brms_fit, made_up_fit, numbers

DRAWS = {name: np.array(values) for name, values in BRMS["gaussian"]["draws"].items()}


def ask(*texts, fit=None, **options):
    return hypotheses(fit or brms_fit("gaussian"), HypothesesRequest(hypotheses=texts, **options)).results


def test_compound_hypotheses_count_draws():
    x, sd = DRAWS["b_x"], DRAWS["sd_g__x"]
    expected = {
        "x < 0 | sd_g__x < 0.6": (x < 0) | (sd < 0.6),
        "x < 0 & sd_g__x < 0.6": (x < 0) & (sd < 0.6),
        "!(x > 0.1) && (sd_g__x > 0.6 || x < 0)": ~(x > 0.1) & ((sd > 0.6) | (x < 0)),
        "x > 0.1 | x < 0 & sd_g__x < 0.6": (x > 0.1) | ((x < 0) & (sd < 0.6)),
    }
    for row, holds in zip(ask(*expected), expected.values(), strict=True):
        assert row.kind == "compound"
        assert row.estimate == row.post_prob == pytest.approx(holds.mean())
        assert row.evid_ratio == pytest.approx(holds.sum() / (~holds).sum())


def test_an_interval_estimates_its_middle_and_counts_both_ends():
    inside, reversed_, by_size = ask("-0.1 < x < 0.1", "0.1 > x > -0.1", "abs(x) < 0.1")
    assert inside.estimate == pytest.approx(DRAWS["b_x"].mean())
    assert inside.post_prob == reversed_.post_prob == by_size.post_prob == np.mean(abs(DRAWS["b_x"]) < 0.1)


def test_each_row_states_the_width_of_its_interval():
    assert [row.probability for row in ask("x > 0", "x = 0", "x")] == [0.9, 0.95, 0.95]


def test_a_hypothesis_that_always_holds_has_no_infinite_ratio():
    (row,) = ask("x < 100")
    assert (row.evid_ratio, row.post_prob, row.star) == (None, 1, True)
    assert "all 60 draws" in row.reason


def test_a_flat_prior_gives_no_evidence_ratio_and_says_why():
    (row,) = ask("x = 0", fit=made_up_fit("y ~ x", draws=400))
    assert row.evid_ratio is None
    assert "improper prior" in row.reason


def test_an_undefined_function_gives_null_and_a_reason():
    (row,) = ask("sqrt(x) > 0.1")
    assert (row.estimate, row.post_prob, row.star) == (None, None, None)
    assert "undefined" in row.reason


def test_single_levels_are_compared_by_their_names():
    (row,) = ask("r_g[g2,Intercept] - r_g[g3, Intercept]")
    assert row.estimate == pytest.approx(np.mean(DRAWS["r_g[g2,Intercept]"] - DRAWS["r_g[g3,Intercept]"]))


@pytest.mark.parametrize(
    ("name", "by_hand"),
    [
        ("f3", "-(f1 + f2)"),
        ("fc", "-(f1 + f2)"),
        ("fb", "f2"),
        ("x:fc", "-x:f1 - x:f2"),
        ("b_f3:hv", "-f1:hv - f2:hv"),
    ],
)
def test_the_omitted_level_of_a_sum_coded_factor_has_a_name(name, by_hand):
    assert_allclose(*numbers(ask(name, by_hand)))


@pytest.mark.parametrize("options", [{}, {"scope": "ranef"}, {"scope": "coef"}])
def test_omitted_levels_multiply_in_interactions_and_vary_by_group(options):
    fit = made_up_fit("y ~ f * h + (f * h | g)", contrasts="sum")
    assert_allclose(
        numbers(ask("fc:hv", fit=fit, **options)), numbers(ask("f1:h1 + f2:h1", fit=fit, **options))
    )
    assert_allclose(*numbers(ask("r_g[g1,f3]", "-r_g[g1,f1] - r_g[g1,f2]", fit=fit)))


def test_numeric_labels_are_never_taken_for_positions():
    fit = made_up_fit(
        "y ~ d", DATA.with_columns(table_from({"d": ["2", "3", "4"] * 12}).columns), contrasts="sum"
    )
    assert_allclose(*numbers(ask("d3", "-d1 - d2", fit=fit)))
    with pytest.raises(InputError):
        ask("d4", fit=fit)


def test_awkward_labels_can_be_written():
    labels = table_from({"a": ["-", "A&B"] * 18, "city": ["New York", "a,b", "Oslo"] * 12})
    fit = made_up_fit("y ~ a + I(x^2) + (1 | city)", DATA.with_columns(labels.columns))
    york = fit.effects[0][fit.plan.groups[0].levels.index("New York"), 0].mean()
    expected = {
        "`aA&B`": fit.values["b_aA&B"].mean(),
        "`I(x^2)`": fit.values["b_IxE2"].mean(),
        "r_city[New York,Intercept]": york,
        "r_city[New.York,Intercept]": york,
        "r_city[a,b,Intercept]": fit.effects[0][0, 0].mean(),
    }
    assert [row.estimate for row in ask(*expected, fit=fit)] == pytest.approx(list(expected.values()))


def test_intercept_is_the_reported_one_unless_the_class_is_empty():
    values = brms_fit("gaussian").values
    assert ask("Intercept")[0].estimate == pytest.approx(values["b_Intercept"].mean())
    assert ask("Intercept", **{"class": ""})[0].estimate == pytest.approx(values["Intercept"].mean())


@pytest.mark.parametrize(
    ("text", "options", "said"),
    [
        ("x:f11 > 0", {}, "Did you mean 'x:f1'"),
        ("Intercept > 0", {"class": "sd", "group": "gg"}, "no parameter 'Intercept'"),
        ("r_g[g9,Intercept] > 0", {}, "'g' has no level 'g9'"),
        ("r_g[g1,z] > 0", {}, "no group effect"),
        ("hv > 0", {"scope": "ranef"}, "'hv' does not vary by 'g'"),
        ("x > 0", {"scope": "coef", "group": "G"}, "Did you mean 'g'"),
        ("x > 0", {"group": "g"}, "Choose the scope"),
        ("x = 0 | hv > 0", {}, "probability zero"),
        ("x > 0 & hv", {}, "must compare two sides"),
        ("1 > 0", {}, "names no parameter"),
        ("system(x) > 0", {}, "system() cannot be used"),
    ],
)
def test_mistakes_are_named_before_there_are_draws(text, options, said):
    with pytest.raises(InputError) as refusal:
        check_hypotheses(brms_fit("gaussian").plan, HypothesesRequest(hypotheses=[text], **options))
    assert said in f"{refusal.value.detail} {refusal.value.hint}"
