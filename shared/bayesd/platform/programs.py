"""Fits of users' own Stan programs as jobs: who may submit one, and checking and keeping it."""

import hashlib
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import InstrumentedAttribute

from bayesd.cost import Cost
from bayesd.platform import fits, jobs
from bayesd.platform.database import Database, not_found
from bayesd.platform.refusals import ConflictError, ForbiddenError
from bayesd.platform.services import Transaction
from bayesd.platform.settings import Settings
from bayesd.platform.tables import JobRow, KeyRow, ProgramRow
from bayesd.schemas.fits import ProgramDigests, ProgramOrder, ProgramRequest
from bayesd.stan.inputs import as_json, checked_data
from bayesd.stan.source import clean_source, translate
from bayesd.toolchain.cmdstan import CmdStan
from bayesd.toolchain.confinement import landlock_version

# Nothing can be forecast, and a compile is too long to run beside another job.
_COST = Cost(seconds=60)


@dataclass(frozen=True)
class NewProgram:
    job: jobs.NewJob
    source: str
    data: str


def require_grant(database: Database, key_id: str) -> None:
    with database.read() as session:
        if not session.scalar(select(KeyRow.can_run_stan).where(KeyRow.id == key_id)):
            raise ForbiddenError(
                "stan_not_allowed",
                "This key may not run Stan programs.",
                hint=f"The operator can allow it with `bayesd keys allow-stan {key_id}`.",
            )


def require_confinement(settings: Settings) -> None:
    """On each host that is to handle a program: the API's runs stanc, and the worker's runs the rest."""
    if not settings.stan_unconfined and not landlock_version():
        raise ForbiddenError(
            "stan_unconfined",
            "This host cannot confine a Stan program: that needs Linux 5.13 or later, with Landlock.",
            hint="An operator who trusts all who may submit one can set BAYESD_STAN_UNCONFINED=true.",
        )


def new_program(request: ProgramRequest) -> NewProgram:
    """The job for a request, or the reason why not. It runs stanc: call it outside a transaction."""
    source, data = clean_source(request.program), as_json(request.data)
    if CmdStan.is_at_hand():  # otherwise the job finds the same faults, as its first step
        checked_data(translate(CmdStan.find(lambda _: None), source).interface.data, request.data)
    digests = ProgramDigests(
        sha256=hashlib.sha256(source.encode()).hexdigest(), data_sha256=hashlib.sha256(data).hexdigest()
    )
    order = ProgramOrder(program=digests, sampler=fits.seeded(request.sampler), versions=fits.VERSIONS)
    return NewProgram(jobs.NewJob(fits.FIT, order, _COST, name=request.name, reuse=""), source, data.decode())


def submit(transaction: Transaction, program: NewProgram) -> str:
    """The fit's id."""
    (job,) = jobs.submit(transaction, program.job)
    if not transaction.session.scalar(select(ProgramRow.job_id).where(ProgramRow.job_id == job.id)):
        transaction.session.add(ProgramRow(job_id=job.id, source=program.source, data=program.data))
    return job.id


def source_of(database: Database, job: JobRow) -> str:
    return _stored(database, job, ProgramRow.source)


def data_of(database: Database, job: JobRow) -> str:
    """As JSON."""
    return _stored(database, job, ProgramRow.data)


def _stored(database: Database, job: JobRow, column: InstrumentedAttribute[str]) -> str:
    if not fits.is_of_program(fits.require_fit(job)):
        raise ConflictError("needs_program", f"The fit {job.id} is of a formula, and not of a Stan program.")
    with database.read() as session:
        text = session.scalar(select(column).where(ProgramRow.job_id == job.id))
    if text is None:
        raise not_found(fits.FIT, job.id)
    return text
