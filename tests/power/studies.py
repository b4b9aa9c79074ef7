"""Power analyses in the test's own process, with no service."""

import tempfile

from bayesd.data.study_design import StudyDesign
from bayesd.model.spec import ModelSpec
from bayesd.power.analysis import Analysis, crossed
from bayesd.power.decisions import Decider, Decision
from bayesd.power.study import Study
from bayesd.power.tallies import power_results
from bayesd.sampling.sampler import sample
from tests.fitting import resources

TWO_GROUPS = StudyDesign(groups={"person": 40}, between={"person": {"arm": ["control", "drug"]}})
CROSSED = StudyDesign(groups={"subject": 12, "item": 8}, counterbalanced={"x": [-0.5, 0.5]})


def study_of(design, model, given, true_model=None, **options):
    model, true_model = (
        ModelSpec(**{"formula": each} if isinstance(each, str) else each)
        for each in (model, true_model or model)
    )
    return Study(design, model, true_model, given, **options)


def analysis_of(study, *hypotheses, sizes=None, seed=1):
    decisions = [Decision(**{"hypothesis": each} if isinstance(each, str) else each) for each in hypotheses]
    deciders = [Decider(each, 0.05, "equal_tailed") for each in decisions]
    analysis = Analysis(study, crossed(sizes or {}), deciders, seed, None)
    list(analysis.check())
    return analysis


def run(analysis, numbers):
    with tempfile.TemporaryDirectory() as scratch:
        return analysis.run(numbers, lambda *planned: sample(*planned, resources(scratch, cores=1)))


def results_of(analysis, simulations):
    return power_results([run(analysis, range(simulations * len(analysis.sizes)))], analysis.deciders, 0.8)
