"""Default priors, against brms's `default_prior` on the same simulated data."""

import pytest

from bayesd.families.registry import FAMILIES
from bayesd.priors.prior import read_prior
from tests.families.examples import BRMS, planned


def test_every_family_is_compared():
    assert {case["model"]["family"] for case in BRMS["defaults"]} >= FAMILIES.keys()


@pytest.mark.parametrize(
    "case", BRMS["defaults"], ids=lambda case: " ".join(map(str, case["model"].values()))
)
def test_default_priors_are_brmss(case):
    plan, frame = planned(BRMS["data"], **case["model"])
    least = str(frame.observed[0].y.min())
    lines = case["priors"] if isinstance(case["priors"], list) else [case["priors"]]
    table = {
        tuple(cells[:4]): cells[4:] for cells in (line.replace("min_Y", least).split("|") for line in lines)
    }
    # brms lists the weight that the others are compared with, though it is no parameter.
    reached = {("theta1", "", "", "")} & table.keys()
    for row in plan.parameters.priors:
        if row.prior.startswith("constant"):  # brms does not list disc
            continue
        own = (row.class_, row.dpar, row.group, row.coef)
        reached |= {own, (*own[:3], ""), (*own[:2], "", "")}
        assert own in table
        prior, lower = table[(*own[:2], "", "")]
        assert row.prior == str(read_prior(prior)), row.parameter
        if lower:
            assert row.lb == float(lower), row.parameter
    assert reached == table.keys()
