"""The job that fits a model or a Stan program."""

from pathlib import Path
from threading import Event

from pydantic_core import from_json

from bayesd.platform import fits, programs
from bayesd.platform.storage import netcdf
from bayesd.posterior.fit import Fit
from bayesd.posterior.program_fit import ProgramFit
from bayesd.posterior.summary import summary
from bayesd.sampling.engines.engine import Resources
from bayesd.sampling.pooling import sample_imputations
from bayesd.sampling.sample import Sample
from bayesd.sampling.sampler import sample
from bayesd.sampling.settings import Sampler
from bayesd.schemas.fits import FitOrder, ProgramOrder
from bayesd.stats.estimates import Summarizing
from bayesd.user_programs.running import Limits
from bayesd.user_programs.sampler import Submission, sample_program
from bayesd_worker.work import JobResult, Work


def fit_model(work: Work) -> JobResult:
    if fits.is_of_program(work.job):
        return _fit_program(work)
    order = work.request(FitOrder)
    table = fits.table_of(work.services, work.job)
    plan, frame = fits.planned(work.services, work.job, table)

    def result_of(drawn: Sample) -> JobResult:
        result = summary(fit := Fit(plan, table, drawn), Summarizing())
        return JobResult(result, work.store(netcdf.dump_fit(fit), ".nc"), result.converged)

    if plan.imputations:
        return result_of(sample_imputations(plan, table, order.sampler, work.resources))
    return result_of(work.sample(plan, frame, order.sampler, lambda drawn: work.keep(result_of(drawn))))


def _fit_program(work: Work) -> JobResult:
    sampler, settings, database = (
        work.request(ProgramOrder).sampler,
        work.services.settings,
        work.services.database,
    )
    programs.require_confinement(settings)
    source, data = programs.source_of(database, work.job), from_json(programs.data_of(database, work.job))
    limits = Limits(settings.stan_seconds, max(1, settings.job_megabytes // min(work.cores, sampler.chains)))
    submission = Submission(work.job.project_id, source, data)

    def result_of(fit: ProgramFit) -> JobResult:
        result = summary(fit, Summarizing())
        return JobResult(result, work.store(netcdf.dump_program_fit(fit), ".nc"), result.converged)

    return result_of(
        sample_program(submission, sampler, limits, work.resources, lambda fit: work.keep(result_of(fit)))
    )


def rehearse(scratch: Path) -> None:
    """Go through a fit once, so that the first real one finds everything loaded."""
    table, plan, frame = fits.rehearsal()
    brief = Sampler(chains=1, draws=20, warmup=20, seed=0)
    drawn = sample(
        plan, frame, brief, Resources(cores=1, scratch=scratch, on_progress=lambda _: None, stop=Event())
    )
    summary(fit := Fit(plan, table, drawn), Summarizing()).model_dump_json()
    netcdf.dump_fit(fit)
