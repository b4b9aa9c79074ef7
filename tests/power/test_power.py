"""Power, errors and coverage against what theory gives."""

import numpy as np
import pytest
from scipy import stats

from bayesd.errors import InputError
from bayesd.power.decisions import Decider, Decision, Finding
from bayesd.power.tallies import Simulated, SizeTallies, Tally, power_results
from tests.power.studies import TWO_GROUPS, analysis_of, results_of, run, study_of

SIMULATIONS, EFFECT, EACH = 300, 0.6, 20
ERROR, DF = (2 / EACH) ** 0.5, 2 * EACH - 2
TRUTH = {"b_Intercept": 3, "b_armdrug": EFFECT, "sigma": 1}
NORMAL_PRIOR = {"formula": "y ~ arm", "priors": [{"prior": "normal(0, 1)", "class": "b"}]}


def t_power(effect, level, error=ERROR, df=DF):
    return stats.nct.sf(stats.t.isf(level, df), df, effect / error)


def near(share, simulations=SIMULATIONS):
    return pytest.approx(share, abs=3 * (share * (1 - share) / simulations) ** 0.5)


@pytest.fixture(scope="module")
def two_groups():
    """The hypotheses about the true value stand for a study with no effect."""
    hypotheses = [
        "armdrug > 0",
        "armdrug = 0",
        f"armdrug > {EFFECT}",
        f"armdrug = {EFFECT}",
        {"hypothesis": "armdrug", "max_width": 1.3},
        {"hypothesis": "armdrug", "outside_rope": (-0.1, 0.1)},
        {"hypothesis": "armdrug", "inside_rope": (-5, 1.4)},
        "armdrug > 0 & Intercept > 0",
    ]
    return results_of(analysis_of(study_of(TWO_GROUPS, "y ~ arm", TRUTH), *hypotheses), SIMULATIONS).results


def test_power_is_that_of_the_noncentral_t(two_groups):
    one_sided, two_sided, *_, outside, inside, compound = two_groups
    assert one_sided.power == near(t_power(EFFECT, 0.05))
    assert two_sided.power == near(t_power(EFFECT, 0.025))
    assert outside.power == near(t_power(EFFECT - 0.1, 0.025))
    assert inside.power == near(t_power(1.4 - EFFECT, 0.025))
    assert (compound.power, compound.coverage) == (one_sided.power, None)
    assert two_sided.power_error == pytest.approx(stats.sem(np.arange(300) < 300 * two_sided.power, ddof=0))
    wilson = stats.binomtest(round(300 * two_sided.power), 300).proportion_ci(method="wilson")
    assert (two_sided.power_lower, two_sided.power_upper) == pytest.approx(wilson)


def test_false_positives_and_coverage_are_at_their_nominal_rates(two_groups):
    assert [row.power for row in two_groups[2:4]] == [near(0.05), near(0.05)]
    assert [row.coverage for row in two_groups[:2]] == [near(0.9), near(0.95)]
    assert (two_groups[1].true_value, two_groups[1].failed) == (pytest.approx(EFFECT), 0)
    assert two_groups[1].bias == pytest.approx(0, abs=3 * ERROR / SIMULATIONS**0.5)


def test_widths_follow_the_distribution_of_the_sample_variance(two_groups):
    width = 2 * stats.t.isf(0.025, DF) * ERROR
    assert two_groups[4].mean_width == pytest.approx(width, rel=0.03)
    assert two_groups[4].power == near(stats.chi2.cdf(DF * (1.3 / width) ** 2, DF))


def test_successes_exaggerate_as_significant_t_tests_do(two_groups):
    rng = np.random.default_rng(0)
    estimates, errors = rng.normal(EFFECT, ERROR, 10**5), ERROR * np.sqrt(rng.chisquare(DF, 10**5) / DF)
    ratios = np.abs(estimates[np.abs(estimates) > stats.t.isf(0.025, DF) * errors]) / EFFECT
    error = ratios.std() / (SIMULATIONS * two_groups[1].power) ** 0.5
    assert two_groups[1].exaggeration == pytest.approx(ratios.mean(), abs=3 * error)


def test_errors_of_sign_and_size_count_only_the_successes():
    findings = [(True, -4), (True, 3), (True, 2), (False, -9)]
    tallies = [Tally.of(Finding(success, (at, at - 1, at + 1)), 1.5, at > -5) for success, at in findings]
    run = Simulated(sizes=[SizeTallies(size={}, rows=1, tallies=[Tally.total(tallies)])])
    found = power_results([run], [Decider(Decision(hypothesis="x = 0"), 0.05, "equal_tailed")], 0.8)
    (row,) = found.results
    assert (row.sign_error, row.exaggeration, row.coverage, row.not_converged) == (1 / 3, 2, 0.25, 0.25)
    assert "25% of the fits" in found.warnings[0]


@pytest.mark.parametrize(
    ("wanted", "least", "between"), [(0.8, 160, 90), (0.1, 20, None), (0.999, None, None)]
)
def test_the_least_size_is_interpolated(wanted, least, between):
    """G*Power gives 45 a group for d = 0.6."""
    powers = {n: t_power(EFFECT, 0.025, 2 / n**0.5, n - 2) for n in (160, 20, 60)}
    sizes = [
        SizeTallies(
            size={"person": n}, rows=n, tallies=[Tally(simulations=10**6, successes=round(10**6 * power))]
        )
        for n, power in powers.items()
    ]
    deciders = [Decider(Decision(hypothesis="x = 0"), 0.05, "equal_tailed")]
    (found,) = power_results([Simulated(sizes=sizes)], deciders, wanted).least_sizes
    assert (found.size, found.interpolated) == (least and {"person": least}, between)


def test_bayes_factors_decide_as_their_closed_form_does():
    """With sigma known, the Bayes factor against 0 is a function of the estimate alone."""
    model = NORMAL_PRIOR | {"formulas": ["sigma = 1"]}
    rules = [{"hypothesis": "armdrug = 0", "bf_against": 3}, {"hypothesis": "armdrug", "bf_for": 1}]
    study = study_of(TWO_GROUPS, model, {"Intercept": 3, "armdrug": EFFECT})
    against, in_favour = results_of(analysis_of(study, *rules), 60).results
    estimates = stats.norm.ppf(np.linspace(0.0005, 0.9995, 1000), EFFECT, ERROR)
    factors = stats.norm.pdf(estimates, 0, np.hypot(1, ERROR)) / stats.norm.pdf(estimates, 0, ERROR)
    assert [against.power, in_favour.power] == [
        near(np.mean(factors > 3), 60),
        near(np.mean(factors < 1), 60),
    ]


def test_runs_add_up_to_the_same_however_they_are_cut():
    analysis = analysis_of(study_of(TWO_GROUPS, "y ~ arm", TRUTH), "armdrug > 0", sizes={"person": [30, 10]})
    whole, parts = (
        power_results([run(analysis, each) for each in runs], analysis.deciders, 0.8).results
        for runs in ([range(6)], [range(3, 6), range(1), range(1, 3)])
    )
    assert [(row.size, row.rows, row.simulations) for row in whole] == [
        ({"person": n}, n, 3) for n in (10, 30)
    ]
    assert [row.bias for row in parts] == pytest.approx([row.bias for row in whole])


def test_a_study_that_cannot_be_fitted_is_no_success():
    study = study_of(
        TWO_GROUPS, {"formula": "y ~ arm", "family": "bernoulli"}, {"Intercept": 0, "armdrug": 30}
    )
    found = results_of(analysis_of(study, "armdrug > 0"), 3)
    assert (found.results[0].power, found.results[0].failed) == (0, 1)
    assert "separated" in found.warnings[0]


@pytest.mark.parametrize(
    ("hypothesis", "code"),
    [
        ("armplacebo > 0", "unknown_parameter"),
        ("armdrug", "bad_hypothesis"),
        ({"hypothesis": "armdrug > 0", "max_width": 1}, "bad_hypothesis"),
        ({"hypothesis": "armdrug = 0", "bf_for": 3}, "improper_prior"),
    ],
)
def test_what_no_data_could_decide_is_refused(hypothesis, code):
    with pytest.raises(InputError) as refusal:
        analysis_of(study_of(TWO_GROUPS, "y ~ arm", TRUTH), hypothesis)
    assert refusal.value.code == code
