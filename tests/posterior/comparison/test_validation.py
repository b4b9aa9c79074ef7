"""Folds, and refits against the exact predictions of a gaussian model whose variances are known."""

from functools import cache

import numpy as np
import pytest
from scipy import stats

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.posterior.comparison.validation import HeldOut, RefitRequest, refit, rows_to_hold_out, validation
from bayesd.posterior.folds import Fold, Folding, folds_of, levels_of
from tests.fitting import sample_of
from tests.posterior.evidence.examples import COLUMNS, GROUP, PRIORS, ROWS, TABLE, Y, fitted
from tests.posterior.examples import made_up_fit

KNOWN_VARIANCES = [
    *PRIORS[:2],
    {"prior": "constant(1.2)", "class": "sigma"},
    {"prior": "constant(1.5)", "class": "sd"},
]


@cache
def known_fit():
    return fitted("y ~ strong + (1 | g)", priors=KNOWN_VARIANCES)


def assign_folds(fit, folding):
    numbers = np.full(ROWS, -1)
    for number, fold in enumerate(folds_of(fit, folding)):
        numbers[fold.rows] = number
    return numbers


def whole(rows):
    return Fold(np.array(rows), np.ones(len(rows), dtype=int))


def exact_elpd(held_out):
    x = COLUMNS["strong"] - COLUMNS["strong"].mean()
    covariance = 9 + 4 * np.outer(x, x) + 1.5**2 * (GROUP[:, None] == GROUP) + 1.2**2 * np.eye(ROWS)
    seen = np.delete(np.arange(ROWS), held_out)
    weights = np.linalg.solve(covariance[np.ix_(seen, seen)], covariance[np.ix_(seen, held_out)])
    variance = np.diag(covariance)[held_out] - np.sum(weights * covariance[np.ix_(seen, held_out)], axis=0)
    return stats.norm(4 + (Y[seen] - 4) @ weights, np.sqrt(variance)).logpdf(Y[held_out])


@pytest.mark.parametrize("group", [None, "g"])
def test_kfold_gives_the_exact_predictions(group):
    fit = known_fit()
    folds = rows_to_hold_out(fit, Folding(folds=3, group=group))
    found = validation(fit, [refit(fit, fold, sample_of) for fold in folds])
    exact = np.empty(ROWS)
    for number, (rows, _) in enumerate(folds, 1):
        exact[rows] = exact_elpd(rows)
        assert {found.pointwise[row].refit for row in rows} == {number}
    errors = np.array([row.elpd for row in found.pointwise]) - exact
    assert np.sqrt(np.mean(errors**2)) < 0.06
    assert found.elpd == pytest.approx(exact.sum(), rel=0.01)
    assert (found.refits, found.converged, found.warnings) == (3, True, ())


def test_a_refit_replaces_only_its_own_row():
    fit = known_fit()
    psis = validation(fit, [])
    found = validation(fit, [refit(fit, whole([7]), sample_of)])
    assert found.pointwise[7].elpd == pytest.approx(exact_elpd([7])[0], abs=0.05)
    assert [
        row.row for row, before in zip(found.pointwise, psis.pointwise, strict=True) if row != before
    ] == [8]


def test_the_rows_to_refit_are_those_with_a_high_pareto_k():
    x, y = np.r_[np.linspace(-1, 1, 30), 15], np.r_[np.random.default_rng(0).normal(size=30), 25]
    fit = fitted("y ~ x", table_from({"x": x, "y": y}))
    assert [rows.tolist() for rows, _ in rows_to_hold_out(fit, RefitRequest())] == [[30]]
    assert "were not refitted: 31" in validation(fit, []).warnings[0]


def test_a_refit_that_did_not_converge_is_reported():
    found = validation(known_fit(), [HeldOut(rows=[0], elpd=[-1], converged=False)])
    assert (found.converged, found.warnings) == (False, ("These refits did not converge: 1.",))


@pytest.mark.parametrize("seed", range(3))
def test_folds_are_even_keep_groups_whole_and_depend_on_the_rows_alone(seed):
    fit, other = made_up_fit("y ~ weak", TABLE), made_up_fit("y ~ idle + (1 | g)", TABLE)
    assert set(np.bincount(assign_folds(fit, Folding(seed=seed)))) == {9, 10}
    folding = Folding(folds=3, group="g", stratify="half", seed=seed)
    folds = assign_folds(fit, folding)
    assert (folds == folds[GROUP]).all()
    assert np.bincount(folds[GROUP % 2 == 0]).tolist() == [16] * 3
    assert (folds == assign_folds(other, folding)).all()


def test_rows_can_be_split_by_a_derived_column_that_the_model_does_not_use():
    fit = made_up_fit("y ~ weak", TABLE, derived={"high": "idle > 0"}, filter="weak > 0")
    assert (levels_of(fit, "high").codes == (COLUMNS["idle"] > 0)[COLUMNS["weak"] > 0]).all()


def test_folds_that_cannot_be_made_or_fitted_name_the_cause():
    fit = made_up_fit("y ~ g", TABLE)
    with pytest.raises(InputError, match="12 levels of 'g', too few for 13 folds"):
        assign_folds(fit, Folding(folds=13, group="g"))
    with pytest.raises(InputError, match="'g' varies within a level of 'half'"):
        assign_folds(fit, Folding(group="half", stratify="g"))
    with pytest.raises(InputError, match=r"cannot be fitted without rows 2, 3, 14.*gg1"):
        refit(fit, whole(np.flatnonzero(np.isin(GROUP, [1, 2]))), sample_of)
