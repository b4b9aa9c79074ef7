"""Terms, columns and groups are those that R and brms make, for the fit and for new rows."""

import numpy as np
import pytest

from bayesd.design.algebra import expand
from bayesd.design.contrasts import contrast_matrix
from bayesd.expr.parser import parse
from bayesd.expr.tree import deparse
from bayesd.model import planning
from bayesd.model.model_matrices import frame_for, used_rows
from tests.model.planned import cases, data, moved, planned, uncentered


def test_terms_are_those_of_r():
    for case in cases("algebra"):
        found = expand(parse(case["formula"]).right)
        labels = [":".join(map(deparse, found.nodes(term))) for term in found.terms]
        assert (labels, found.intercept) == (case["terms"], case["intercept"]), case["formula"]


@pytest.mark.parametrize("case", cases("designs"), ids=lambda case: case["spec"]["formula"])
def test_designs_are_those_of_brms(case, monkeypatch):
    monkeypatch.setattr(planning, "refuse_collinear", lambda *_: None)  # brms builds those designs too
    plan, frame = planned(**case["spec"])
    assert frame.size == case["rows"]
    rows = data().take(used_rows(plan, data()))
    assert_same_design(plan, frame, rows, case["fit"])
    assert_same_design(plan, frame_for(plan, rows, response=True), rows, case["fit"])
    if case["new"]:
        assert_same_design(plan, frame_for(plan, moved()), moved(), case["new"])


def assert_same_design(plan, frame, rows, expected):
    probe = rows.column("probe").values
    matrices = {}
    for each in plan.predictors:
        name = "Xcs" if each.kind == "cs" else f"X_{each.dpar}" if each.dpar else "X"
        matrices[name] = dict(zip(each.columns, probe @ uncentered(plan, frame, each.dpar_name), strict=True))
    assert {name for name in matrices if matrices[name]} == {n for n, X in expected["matrices"].items() if X}
    for name, columns in expected["matrices"].items():
        assert_same_columns(matrices[name], columns or {})
    for term, found, wanted in zip(plan.groups, frame.groups, expected["groups"], strict=True):
        sds = [column.sd for column in term.columns]
        assert_same_columns(dict(zip(sds, probe @ found.values, strict=True)), wanted["sds"])
        assert (list(term.levels), term.correlated) == (wanted["levels"], wanted["correlated"])
        assert probe @ found.index == pytest.approx(wanted["index"])


def assert_same_columns(found, wanted):
    assert list(found) == list(wanted)
    assert found == pytest.approx(wanted, rel=1e-8, abs=1e-9)


@pytest.mark.parametrize("count", [2, 7, 20])
def test_polynomial_contrasts_are_orthonormal_polynomials_of_rising_degree(count):
    matrix = contrast_matrix("polynomial", count)
    with_constant = np.column_stack([np.full(count, count**-0.5), matrix])
    assert with_constant.T @ with_constant == pytest.approx(np.eye(count), abs=1e-12)
    for degree, column in enumerate(matrix.T, 1):
        assert np.diff(column, degree) == pytest.approx(np.diff(column, degree)[0], rel=1e-6)
        assert column[-1] > 0
