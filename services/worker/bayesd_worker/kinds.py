"""The kinds of job."""

from collections.abc import Callable

from bayesd.platform.fits import FIT
from bayesd.platform.power import POWER, POWER_PART
from bayesd.platform.questions import QUESTIONS
from bayesd.platform.refits import REFIT, REGIONS
from bayesd.platform.schedules.runs import ANALYSIS
from bayesd_worker import answering, fitting, power, reanalysis, refitting
from bayesd_worker.work import JobResult, Work

KINDS: dict[str, Callable[[Work], JobResult]] = {
    FIT: fitting.fit_model,
    ANALYSIS: reanalysis.analyse,
    REGIONS: refitting.measure_regions,
    REFIT: refitting.refit_without_rows,
    POWER: power.add_up,
    POWER_PART: power.simulate,
    **dict.fromkeys(QUESTIONS, answering.answer_question),
}
