"""Analyses that sample again. Each refit is a job of its own, so that they run on any free workers."""

from collections.abc import Callable
from typing import TypeVar

from bayesd.cost import Cost, expect, expect_numbers
from bayesd.platform import fits
from bayesd.platform.asking import Subject
from bayesd.platform.queue.jobs import NewJob
from bayesd.platform.storage.tables import JobRow
from bayesd.posterior.comparison.validation import (
    HeldOut,
    RefitRequest,
    Validation,
    rows_to_hold_out,
    validation,
)
from bayesd.posterior.evidence.point_null import Measure, regions_needed
from bayesd.posterior.evidence.preconditioned import MOST_DRAWS
from bayesd.posterior.evidence.regions import is_precise, posterior_mass
from bayesd.posterior.evidence.sums import Region
from bayesd.posterior.folds import Folding
from bayesd.records import Record
from bayesd.sampling.settings import MAX_SEED, Sampler
from bayesd.schemas.fits import FitOrder
from bayesd.stats.integrals import LogEstimate

Answer = TypeVar("Answer", bound=Record)

REGIONS, REFIT = "regions", "refit"

_MOST_REGION_PARTS = 32
_SECONDS_A_REGION = 0.02  # to weigh it with the draws of a small fit


class Resampling(Record):
    fit: str
    sampler: Sampler


class RefitOrder(Resampling):
    rows: tuple[int, ...]
    """To hold out, as positions among the rows used."""
    counts: tuple[int, ...] | None = None
    """How many observations of each. The default is all."""


class RegionsOrder(Resampling):
    regions: tuple[Region, ...]


class RegionMasses(Record):
    masses: tuple[tuple[Region, LogEstimate], ...]


def validate(subject: Subject, request: Folding | RefitRequest) -> Validation:
    job, fit, parts = subject.job(), subject.fit(), []
    expect_numbers(10 * fit.plan.rows.used)  # each row's position, as a Python number and as text
    for number, (rows, counts) in enumerate(rows_to_hold_out(fit, request), 1):
        order = RefitOrder(
            fit=job.id,
            sampler=_sampler(job, number),
            rows=tuple(rows.tolist()),
            counts=tuple(counts.tolist()),
        )
        parts.append(NewJob(REFIT, order, fits.cost_of(fit.plan, fit.frame, order.sampler)))
    return validation(fit, subject.results_of(parts, HeldOut))


def measured(subject: Subject, question: Callable[[Measure], Answer]) -> Answer:
    """For a question that needs posterior masses: from the fit's draws if that is precise, or by sampling."""
    job, fit, masses = subject.job(), subject.fit(), {}
    regions, answer = regions_needed(fit, question)
    if answer:
        return answer
    expect(len(regions) * _SECONDS_A_REGION)
    if subject.parts or not all(is_precise(posterior_mass(fit, region)) for region in regions):
        sampler = null_sampler(job)
        each, parts = fits.cost_of(fit.plan, fit.frame, sampler), []
        for first in range(min(len(regions), _MOST_REGION_PARTS)):
            own = tuple(regions[first::_MOST_REGION_PARTS])
            order = RegionsOrder(fit=job.id, sampler=sampler, regions=own)
            parts.append(NewJob(REGIONS, order, Cost(each.seconds * len(own), each.megabytes)))
        masses = dict(pair for part in subject.results_of(parts, RegionMasses) for pair in part.masses)
    # Another machine may round the ends of a region in another way.
    return question(lambda region: masses.get(region) or posterior_mass(fit, region))


def null_sampler(job: JobRow) -> Sampler:
    """For the null models of a fit."""
    return _sampler(job, 1).model_copy(update={"chains": 4, "draws": MOST_DRAWS // 4})


def _sampler(job: JobRow, number: int) -> Sampler:
    """The fit's own settings, with a seed that follows from its seed. A question waits for no compiler."""
    sampler = FitOrder.model_validate_json(job.request).sampler
    engine = None if sampler.engine == "cmdstan" else sampler.engine
    return sampler.model_copy(
        update={"seed": ((sampler.seed or 0) + number) % (MAX_SEED + 1), "engine": engine}
    )
