"""The jobs behind Bayes factors and cross-validation: parts that may sample, and wholes that gather them."""

from collections.abc import Iterator
from functools import partial
from typing import TypeVar

import numpy as np

from bayesd.platform import fits, jobs
from bayesd.platform.refits import RefitOrder, RegionMasses, RegionsOrder
from bayesd.posterior.comparison import ComparisonRequest, FitsRequest, compare
from bayesd.posterior.evidence.indices import IndicesRequest, indices
from bayesd.posterior.evidence.marginal_likelihood import bayes_factors
from bayesd.posterior.evidence.regions import posterior_mass
from bayesd.posterior.fit import Fit
from bayesd.posterior.folds import Fold
from bayesd.posterior.frequencies import counts_of
from bayesd.posterior.validation import HeldOut, Validation, refit, validated_score, validation
from bayesd.records import Record
from bayesd_worker.work import Outcome, Work

Result = TypeVar("Result", bound=Record)


def measure_regions(work: Work) -> Outcome:
    order = work.request(RegionsOrder)
    fit, sample = _load(work, order.fit), partial(work.sample, sampler=order.sampler)
    return Outcome(
        RegionMasses(masses=tuple((each, posterior_mass(fit, each, sample)) for each in order.regions))
    )


def gather_indices(work: Work) -> Outcome:
    masses = dict(pair for part in _results(work, RegionMasses) for pair in part.masses)
    fit, request = _load(work, work.job.owner_id), work.request(IndicesRequest)
    # Another machine may round the ends of a region in another way.
    return Outcome(indices(fit, request, lambda region: masses.get(region) or posterior_mass(fit, region)))


def weigh_fits(work: Work) -> Outcome:
    return Outcome(bayes_factors(work.request(FitsRequest).fits, partial(_load, work)))


def refit_without_rows(work: Work) -> Outcome:
    order = work.request(RefitOrder)
    sample = partial(work.sample, sampler=order.sampler)
    fit, rows = _load(work, order.fit), np.array(order.rows)
    return Outcome(refit(fit, Fold(rows, np.array(order.counts or counts_of(fit)[rows])), sample))


def gather_refits(work: Work) -> Outcome:
    return Outcome(validation(_load(work, work.job.owner_id), list(_results(work, HeldOut))))


def compare_validated(work: Work) -> Outcome:
    request = work.request(ComparisonRequest)
    found = zip(request.fits, _results(work, Validation), strict=True)
    return Outcome(
        compare({name: validated_score(_load(work, name), each) for name, each in found}, request.criterion)
    )


def _load(work: Work, fit_id: str | None) -> Fit:
    return fits.load_fit(work.services, work.find_job(fit_id or ""))


def _results(work: Work, schema: type[Result]) -> Iterator[Result]:
    return (schema.model_validate_json(jobs.result_of(work.services.database, job)) for job in work.needed())
