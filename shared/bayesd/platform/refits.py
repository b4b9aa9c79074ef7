"""Analyses that sample again, as jobs whose parts run on any free workers."""

from collections.abc import Sequence

from bayesd.platform import fits
from bayesd.platform.jobs import Cost, NewJob
from bayesd.platform.tables import JobRow
from bayesd.posterior.evidence.indices import IndicesRequest
from bayesd.posterior.evidence.standardized import MOST_DRAWS
from bayesd.posterior.evidence.sums import Region
from bayesd.posterior.fit import Fit
from bayesd.posterior.folds import Folding
from bayesd.posterior.validation import RefitRequest, rows_to_hold_out
from bayesd.records import Record
from bayesd.sampling.settings import MAX_SEED, Sampler
from bayesd.schemas.fits import FitOrder
from bayesd.stats.integrals import LogEstimate

INDICES, REGIONS = "indices", "regions"
KFOLD, RELOO, REFIT = "kfold", "reloo", "refit"
BAYES_FACTORS, VALIDATED_COMPARISON = "bayes_factors", "validated_comparison"

_MOST_REGION_PARTS = 32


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


def new_validation(job: JobRow, fit: Fit, request: Folding | RefitRequest) -> NewJob:
    parts = []
    for number, (rows, counts) in enumerate(rows_to_hold_out(fit, request), 1):
        order = RefitOrder(
            fit=job.id,
            sampler=_sampler(job, number),
            rows=tuple(rows.tolist()),
            counts=tuple(counts.tolist()),
        )
        parts.append(NewJob(REFIT, order, fits.cost_of(fit.plan, fit.frame, order.sampler)))
    kind = KFOLD if isinstance(request, Folding) else RELOO
    return NewJob(kind, request, Cost(), owner_id=job.id, reuse="", parts=parts)


def new_indices(job: JobRow, fit: Fit, request: IndicesRequest, regions: Sequence[Region]) -> NewJob:
    sampler = _sampler(job, 1).model_copy(update={"chains": 4, "draws": MOST_DRAWS // 4})
    each = fits.cost_of(fit.plan, fit.frame, sampler)
    parts = []
    for first in range(min(len(regions), _MOST_REGION_PARTS)):
        order = RegionsOrder(fit=job.id, sampler=sampler, regions=tuple(regions[first::_MOST_REGION_PARTS]))
        parts.append(NewJob(REGIONS, order, Cost(each.seconds * len(order.regions), each.megabytes)))
    return NewJob(INDICES, request, Cost(), owner_id=job.id, reuse="", parts=parts)


def _sampler(job: JobRow, number: int) -> Sampler:
    """The fit's own settings, with a seed that follows from its seed."""
    sampler = FitOrder.model_validate_json(job.request).sampler
    return sampler.model_copy(update={"seed": ((sampler.seed or 0) + number) % (MAX_SEED + 1)})
