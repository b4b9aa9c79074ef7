"""The questions that can wait as jobs. A waiting one is stored by its name, so a name never changes."""

from collections.abc import Callable

from bayesd.posterior.checks.loo_pit import LooPitRequest, loo_pit
from bayesd.posterior.checks.predictive import (
    BarsRequest,
    StatisticsRequest,
    bars_check,
    density_check,
    statistics_check,
)
from bayesd.posterior.checks.replicates import CheckRequest
from bayesd.posterior.checks.sensitivity import SensitivityRequest, sensitivity
from bayesd.posterior.loo import CriterionRequest, loo, waic
from bayesd.posterior.predictions import PredictionRequest, predictions
from bayesd.posterior.residuals import R2Request, ResidualsRequest, bayes_r2, residuals
from bayesd.records import Record

QUESTIONS: dict[str, tuple[type[Record], Callable[..., Record]]] = {
    "predictions": (PredictionRequest, predictions),
    "residuals": (ResidualsRequest, residuals),
    "r2": (R2Request, bayes_r2),
    "loo": (CriterionRequest, loo),
    "waic": (CriterionRequest, waic),
    "density_check": (CheckRequest, density_check),
    "statistics_check": (StatisticsRequest, statistics_check),
    "bars_check": (BarsRequest, bars_check),
    "loo_pit": (LooPitRequest, loo_pit),
    "sensitivity": (SensitivityRequest, sensitivity),
}


def name_of(question: Callable[..., Record]) -> str:
    return next(name for name, (_, function) in QUESTIONS.items() if function is question)
