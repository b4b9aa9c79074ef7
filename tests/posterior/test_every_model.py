"""Every question, put to every family and every kind of term."""

import numpy as np
import pytest

from bayesd.data.table import table_from
from bayesd.families.registry import FAMILIES
from bayesd.posterior.comparison.loo import CriterionRequest, loo, waic
from bayesd.posterior.effects.averages import AveragesRequest, averages
from bayesd.posterior.effects.conditional import ConditionalEffectsRequest, conditional_effects
from bayesd.posterior.effects.marginal import MarginalMeansRequest, marginal_means
from bayesd.posterior.effects.smooths import SmoothsRequest, conditional_smooths
from bayesd.posterior.grouped import GroupEffectsRequest, group_effects
from bayesd.posterior.hypotheses import HypothesesRequest, hypotheses
from bayesd.posterior.predictions.predictions import PredictionRequest, predictions
from bayesd.posterior.predictions.residuals import R2Request, ResidualsRequest, bayes_r2, residuals
from bayesd.posterior.printing import summary_text
from bayesd.posterior.summary import summary
from bayesd.sampling.verdict import SamplingProblem
from bayesd.stats.estimates import NOT_FINITE, Summarizing
from tests.families.examples import LEFT_SIDES
from tests.posterior.examples import DATA, MODELS, made_up_fit

APART = SamplingProblem(code="rhat", message="The chains disagree.", advice="Ask for more draws.")
TABLE = DATA.with_columns(
    table_from(
        {
            "share": np.linspace(0.1, 0.9, 36),
            "yes": [0, 1, 1, 0, 1, 0, 0, 0, 1] * 4,
        }
    ).columns
)


def model_of(family):
    left = LEFT_SIDES.get(family.name) or {"binary": "yes", "ordinal": "r", "categorical": "c"}.get(
        family.outcome
    )
    left = left or (
        "k | trials(n)" if "trials" in family.additions else "k" if family.support.discrete else "share"
    )
    return {"formula": f"{left} ~ x + h + (x | g)", "family": family.name}


EVERY_MODEL = {name: model_of(family) for name, family in FAMILIES.items()} | {
    "inverse.gaussian": model_of(FAMILIES["inverse.gaussian"])
    | {"link": "log"},  # made-up draws have any sign
    "smooth": {"formula": "y ~ s(x, k = 5) + t2(z, share, k = 3) + h + (1 | g)"},
    "monotonic": {"formula": "y ~ x + mo(m) * h + (1 | g)"},
    "strata": {"formula": "y ~ x + h + (x | gr(g, by = side))"},
    "student groups": {"formula": "y ~ x + h + (x | gr(g, dist = 'student'))"},
    "membership": {"formula": "y ~ x + h + (1 | mm(g, g2))"},
    "responses": {"formula": "mvbind(y, z) ~ x + h + (1 | p | g)"},
    "families": {"formula": "y ~ x + h", "responses": [{"formula": "r ~ x + (1 | g)", "family": "sratio"}]},
    "nonlinear": MODELS["nonlinear"] | {"formulas": ["a ~ h + (1 | g)", "b ~ 1"]},
    "horseshoe": {"formula": "y ~ x + h + z + (1 | g)", "priors": [{"prior": "horseshoe(1)", "class": "b"}]},
    "R2D2": {"formula": "y ~ x + h + z + (1 | g)", "priors": [{"prior": "R2D2()", "class": "b"}]},
    "splines": {"formula": "y ~ ns(x, 2) + bs(z, df = 4) + h + (1 | g)"},
    "cs": {"formula": "r ~ x + cs(h) + (1 | g)", "family": "cratio", "formulas": ["disc ~ 0 + z"]},
    "additions": {"formula": "y | se(share, sigma = TRUE) + cens(yes) + weights(n) ~ x + h + (1 | g)"},
    "grouped thresholds": {"formula": "r | thres(3, gr = side) ~ x + h + (1 | g)", "family": "cumulative"},
    "grouped hazards": {"formula": "share | bhaz(gr = side) ~ x + h + (1 | g)", "family": "cox"},
    "mixture": {"formula": "share ~ x + h + (1 | g)", "family": "mixture(gaussian, gamma)"},
    "mixture weights": {
        "formula": "k ~ x + h + (1 | g)",
        "family": "mixture(poisson, nmix = 2)",
        "formulas": ["theta1 ~ x"],
    },
    "exposure": {"formula": "k | rate(n) ~ x + h + offset(log(share)) + (1 | g)", "family": "negbinomial"},
}


def questions(fit):
    yield summary(fit, Summarizing())
    yield group_effects(fit, GroupEffectsRequest(scope="coef"))
    yield hypotheses(
        fit, HypothesesRequest(hypotheses=[f"`{row.name}` > 0" for row in fit.plan.parameters.reported])
    )
    for kind in ("expected", "predictive", "linear"):
        yield predictions(fit, PredictionRequest(kind=kind))
    side = {"side": "left"} if "side" in fit.plan.spec.formula else {}
    yield predictions(fit, PredictionRequest(grid={"x": [0, 1]} | side, new_levels="gaussian"))
    yield residuals(fit, ResidualsRequest())
    yield bayes_r2(fit, R2Request())
    yield conditional_effects(fit, ConditionalEffectsRequest(points=3, lines=2))
    if any(each.smooths for each in fit.plan.predictors):
        yield conditional_smooths(fit, SmoothsRequest(points=3, lines=2))
    for scale in ("link", "response", "expected"):
        yield marginal_means(fit, MarginalMeansRequest(variables=["h"], scale=scale, contrasts="pairwise"))
    yield marginal_means(fit, MarginalMeansRequest(slope="x", scale="expected"))
    yield averages(fit, AveragesRequest(compare={"h": None}, by=["side"]))
    yield averages(fit, AveragesRequest(slope="x", integrate=not any(each.df for each in fit.plan.groups)))
    yield bayes_r2(fit, R2Request(loo=True))
    yield loo(fit, CriterionRequest(pointwise=True))
    yield waic(fit, CriterionRequest(pointwise=True))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", EVERY_MODEL)
def test_every_answer_is_whole_and_says_that_its_fit_did_not_converge(name):
    fit = made_up_fit(table=TABLE, problems=(APART,), **EVERY_MODEL[name])
    for answer in questions(fit):
        assert not answer.converged
        assert answer.warnings[0] == "The fit did not converge. The chains disagree."
        text = answer.model_dump_json()
        assert NOT_FINITE not in text
        assert '"estimate":' in text or answer.elpd < 0
    printed = summary_text(summary(fit, Summarizing()))
    assert all(each.formula in printed for each in (fit.plan.spec, *fit.plan.spec.responses))
    assert "Warning: The fit did not converge. The chains disagree. Ask for more draws." in printed
