"""Smooths have mgcv's columns, so brms's priors mean the same."""

import numpy as np
import pytest

from bayesd.model.model_matrices import frame_for, used_rows
from bayesd.terms import margins
from tests.model.planned import PROPER, cases, data, moved, planned, refusal


def parts(plan, frame):
    """The free columns, and the penalised blocks."""
    return frame.matrices["mu"][:, plan.predictors[0].design.width :], [each.values for each in frame.groups]


@pytest.mark.parametrize("case", cases("smooths"), ids=lambda case: case["spec"]["formula"])
def test_smooths_are_those_of_mgcv(case):
    plan, frame = planned(**case["spec"], priors=PROPER * bool(case["fixed"]))
    probe = data().column("probe").values[used_rows(plan, data())]
    (free, blocks), (new_free, new_blocks) = parts(plan, frame), parts(plan, frame_for(plan, moved()))

    def covariances(own, new):
        return np.vstack([own[:3], new]) @ (probe @ own)

    assert list(plan.predictors[0].columns[plan.predictors[0].design.width :]) == case["fixed"]
    assert {row.coef for row in plan.parameters.priors if row.class_ == "sds"} == set(case["labels"])
    assert [block.shape[1] for block in blocks] == case["sizes"]
    for own, new, wanted in zip(blocks, new_blocks, case["blocks"], strict=True):
        assert covariances(own, new) == pytest.approx(wanted, abs=1e-6 * np.abs(wanted).max())
    if case["slopes"]:
        assert probe @ free == pytest.approx(case["slopes"], rel=1e-6)
    if case["fixed_covariance"]:
        assert covariances(free, new_free) == pytest.approx(case["fixed_covariance"], rel=1e-6, abs=1e-12)


def test_a_thin_plate_on_very_many_values_is_much_the_same_from_fewer_knots(monkeypatch):
    x = np.random.default_rng(0).normal(size=600)
    table = {"y": np.sin(x), "x": x}
    (exact,) = parts(*planned("y ~ s(x)", table))[1]
    monkeypatch.setattr(margins, "MAX_THIN_PLATE_KNOTS", 300)
    (rough,) = parts(*planned("y ~ s(x)", table))[1]
    assert np.corrcoef((exact @ exact.T).ravel(), (rough @ rough.T).ravel())[0, 1] > 0.99


def test_a_thin_plate_takes_its_knots_in_pairs():
    knots = {"x": [4, 0, 2, 8, 6, 1], "z": [1, 3, 0, 2, 5, 4]}
    plan, _ = planned("y ~ s(x, z, k = 5)", knots=knots)
    (margin,) = plan.special_terms[0].margins
    assert np.add(margin.knots, margin.center) == pytest.approx(
        np.array(sorted(zip(*knots.values(), strict=True)))
    )
    assert refusal("y ~ s(x, z, k = 5)", knots={"x": knots["x"]}).code == "bad_knots"


def test_a_smooth_stays_when_group_terms_are_left_out():
    plan, frame = planned("y ~ s(x) + (1 | g)", formulas=["sigma ~ s(z, by = ordered(h), k = 5)"])
    assert [term.columns[0].sd for term in plan.groups] == [
        "sd_g__Intercept",
        "sds_sx_1",
        "sds_sigma_szorderedhyes_1",
    ]
    without = frame_for(plan, data(), groups=False)
    assert [
        np.array_equal(a.values, b.values) for a, b in zip(without.groups, frame.groups, strict=True)
    ] == [False, True, True]


@pytest.mark.parametrize(
    ("formula", "spec", "code"),
    [
        ("y ~ s(day)", {}, "too_few_values"),
        ("y ~ s(0 * x, w)", {}, "too_few_values"),
        ("y ~ s(f)", {}, "not_a_number"),
        ("y ~ s(g, bs = 're')", {}, "unsupported_syntax"),
        ("y ~ s(x, z, w)", {}, "unsupported_syntax"),
        ("y ~ s(x):f", {}, "unsupported_syntax"),
        ("y ~ s(x, m = 1)", {}, "unknown_argument"),
        ("y ~ s(x, k = 2)", {}, "bad_argument"),
        ("y ~ t2(x, z, k = 30)", {}, "too_many_coefficients"),
        ("y ~ s(x)", {"knots": {"x": [0, 10]}}, "bad_knots"),
        ("y ~ s(x)", {"knots": {"z": [0, 10]}}, "bad_knots"),
        ("y ~ x + s(x)", {}, "collinear_columns"),
        ("y ~ s(x, k = 5) + s(x, k = 6)", {"priors": PROPER}, "duplicate_name"),
    ],
)
def test_a_smooth_that_cannot_be_built_is_refused(formula, spec, code):
    assert refusal(formula, **spec).code == code
