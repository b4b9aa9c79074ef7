"""The jobs that sample again, for Bayes factors and cross-validation."""

from functools import partial

import numpy as np

from bayesd.platform import fits
from bayesd.platform.refits import RefitOrder, RegionMasses, RegionsOrder
from bayesd.posterior.comparison.validation import refit
from bayesd.posterior.evidence.regions import posterior_mass
from bayesd.posterior.folds import Fold
from bayesd.posterior.frequencies import counts_of
from bayesd_worker.work import JobResult, Work


def measure_regions(work: Work) -> JobResult:
    order = work.request(RegionsOrder)
    fit = fits.load_fit(work.services, work.find_job(order.fit))
    sample = partial(work.sample, sampler=order.sampler)
    return JobResult(
        RegionMasses(masses=tuple((each, posterior_mass(fit, each, sample)) for each in order.regions))
    )


def refit_without_rows(work: Work) -> JobResult:
    order = work.request(RefitOrder)
    fit = fits.load_fit(work.services, work.find_job(order.fit))
    rows = np.array(order.rows)
    fold = Fold(rows, np.array(order.counts or counts_of(fit)[rows]))
    return JobResult(refit(fit, fold, partial(work.sample, sampler=order.sampler)))
