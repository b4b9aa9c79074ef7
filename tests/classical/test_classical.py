"""The classical fit against R's, from tests/reference/classical/lme4.R."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bayesd.classical.classical import ClassicalRequest, classical
from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.model.draws import Draws
from bayesd.posterior.fit import Fit
from bayesd.sampling.sample import Attempt, Sample
from bayesd.sampling.verdict import Diagnostics
from tests.fitting import planned

REFERENCE = Path(__file__).parents[1] / "reference" / "classical"
DATA = pd.read_csv(REFERENCE / "data.csv")
CASES = [json.loads(line) for line in (REFERENCE / "lme4.jsonl").read_text().splitlines()]
NORMAL_PRIOR = [{"prior": "normal(0, 1)", "class": "b"}]


def classical_of(model, method=None, data=DATA):
    """The draws play no part in it, so nothing is sampled."""
    table = table_from({name: data[name].to_numpy() for name in data})
    plan, _ = planned(table, **model)
    draws = Draws({row.name: np.arange(2.0)[None] for row in plan.parameters.reported}, (), {})
    attempt = Attempt.model_construct(diagnostics=Diagnostics.model_construct(ok=True, problems=()))
    return classical(Fit(plan, table, Sample(draws, {}, (attempt,))), ClassicalRequest(method=method))


def of_class(found, class_, field="estimate"):
    return [getattr(row, field) for row in found.parameters if row.class_ == class_]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["model"]["formula"])
def test_it_agrees_with_r(case):
    found = classical_of(case["model"], case["method"])
    assert (found.converged, found.singular) == (True, case["singular"])
    assert any("singular" in each for each in found.warnings) == case["singular"]
    assert of_class(found, "b") == pytest.approx(case["estimates"], rel=1e-4, abs=1e-6)
    assert of_class(found, "b", "std_error") == pytest.approx(case["errors"], rel=1e-4)
    p_values = [each for each in of_class(found, "b", "p_value") if each is not None]
    assert p_values == pytest.approx(case["p_values"] or [], rel=1e-3, abs=1e-9)
    assert sorted(of_class(found, "sd")) == pytest.approx(case["sds"], rel=1e-4, abs=1e-6)
    assert sorted(of_class(found, "cor")) == pytest.approx(case["cors"], abs=1e-4)
    assert of_class(found, "sigma") == pytest.approx([case["sigma"]] if case["sigma"] else [], rel=1e-4)
    expected = [case[name] for name in ("log_likelihood", "aic", "bic")]
    assert [found.log_likelihood, found.aic, found.bic] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("unit", "origin"), [(1e-8, 0), (1e8, 0), (1, 1e6)])
def test_units_and_origins_do_not_matter(unit, origin):
    model = {"formula": "y ~ x + (x | subject)"}
    plain = classical_of(model)
    moved = classical_of(model, data=DATA.assign(y=unit * (DATA.y + origin), x=2000 + DATA.x))
    for class_, field in (("b", "estimate"), ("b", "std_error"), ("sd", "estimate"), ("sigma", "estimate")):
        assert of_class(moved, class_, field)[-1] == pytest.approx(
            unit * of_class(plain, class_, field)[-1], 1e-4
        )


def test_priors_play_no_part():
    shrunk = classical_of({"formula": "y ~ x * f", "priors": [{"prior": "horseshoe(1)", "class": "b"}]})
    assert of_class(shrunk, "b") == pytest.approx(CASES[0]["estimates"])


@pytest.mark.parametrize(
    ("model", "said"),
    [
        ({"formula": "y ~ x", "family": "student"}, "the family student"),
        ({"formula": "y ~ x", "link": "log"}, "the link log"),
        ({"formula": "y ~ x", "formulas": ["sigma ~ x"]}, "'sigma ~ x'"),
        ({"formula": "y ~ s(x) + mo(w)"}, "s() and mo()"),
        ({"formula": "y ~ gp(x) + ar(gr = subject)"}, "gp() and ar()"),
        ({"formula": "y ~ me(x, hours)"}, "me()"),
        ({"formula": "y | trunc(lb = 0) ~ x"}, "trunc()"),
        ({"formula": "y ~ (1 | mm(item, school))"}, "mm()"),
        ({"formula": "y ~ (1 | gr(subject, by = school))"}, "gr(by = )"),
        ({"formula": "y ~ (1 | gr(subject, dist = 'student'))"}, "gr(dist = )"),
        ({"formula": "mvbind(y, noise) ~ x"}, "several responses"),
        ({"formula": "y ~ a * x", "formulas": ["a ~ 1"], "nonlinear": True}, "a non-linear formula"),
        ({"formula": "y ~ x", "priors": [{"prior": "constant(1)", "class": "b"}]}, "a constant b_x"),
        ({"formula": "y ~ x + year", "priors": NORMAL_PRIOR}, "'x', 'year' are collinear"),
        ({"formula": "I(x > 0) ~ x", "family": "bernoulli", "priors": NORMAL_PRIOR}, "separated by 'x'"),
        ({"formula": "y ~ (1 | subject:item)"}, "as many effects as there are rows"),
        ({"formula": "year ~ x"}, "fits some rows perfectly"),
    ],
)
def test_other_models_are_refused_by_name(model, said):
    with pytest.raises(InputError) as refusal:
        classical_of(model)
    assert refusal.value.code == "no_classical_fit"
    assert said in refusal.value.detail


def test_reml_is_only_for_normal_errors():
    with pytest.raises(InputError, match="REML is for normal errors"):
        classical_of({"formula": "count ~ x + (1 | item)", "family": "poisson"}, "REML")
