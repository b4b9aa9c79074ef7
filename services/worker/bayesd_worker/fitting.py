"""The job that fits a model or a Stan program."""

from collections.abc import Callable
from pathlib import Path
from threading import Event

from pydantic_core import from_json

from bayesd.platform import fits, programs
from bayesd.platform.storage import netcdf
from bayesd.posterior.fit import Fit
from bayesd.posterior.program_fit import AnyFit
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
    last: tuple[Sample, JobResult] | None = None

    def result_of(fit: AnyFit) -> JobResult:
        """A run that fell short is kept, and may then turn out to be the last. It is stored once."""
        nonlocal last
        if last is None or last[0] is not fit.sample:
            result = summary(fit, Summarizing())
            content = netcdf.dump_fit(fit) if isinstance(fit, Fit) else netcdf.dump_program_fit(fit)
            last = fit.sample, JobResult(result, work.store(content, ".nc"), result.converged)
        return last[1]

    fitted = _fit_program if fits.is_of_program(work.job) else _fit_formula
    return result_of(fitted(work, lambda fit: work.keep(result_of(fit))))


def _fit_formula(work: Work, keep: Callable[[AnyFit], None]) -> AnyFit:
    sampler, table = work.request(FitOrder).sampler, fits.table_of(work.services, work.job)
    plan, frame = fits.planned(work.services, work.job, table)
    if plan.imputations:
        return Fit(plan, table, sample_imputations(plan, table, sampler, work.resources))
    return Fit(plan, table, work.sample(plan, frame, sampler, lambda drawn: keep(Fit(plan, table, drawn))))


def _fit_program(work: Work, keep: Callable[[AnyFit], None]) -> AnyFit:
    sampler, settings, database = (
        work.request(ProgramOrder).sampler,
        work.services.settings,
        work.services.database,
    )
    programs.require_confinement(settings)
    source, data = programs.source_of(database, work.job), from_json(programs.data_of(database, work.job))
    limits = Limits(settings.stan_seconds, max(1, settings.job_megabytes // min(work.cores, sampler.chains)))
    return sample_program(
        Submission(work.job.project_id, source, data), sampler, limits, work.resources, keep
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
