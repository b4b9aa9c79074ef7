"""Stan programs: who may submit one, checking and keeping it, and giving out any fit's."""

import hashlib
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import select
from sqlalchemy.orm import InstrumentedAttribute

from bayesd.cost import Cost, expect_numbers
from bayesd.platform import fits
from bayesd.platform.asking import JSON, File, FileHead, Subject
from bayesd.platform.queue import jobs
from bayesd.platform.refusals import ForbiddenError
from bayesd.platform.services import Transaction
from bayesd.platform.settings import Settings
from bayesd.platform.storage.database import Database, not_found
from bayesd.platform.storage.tables import JobRow, KeyRow, ProgramRow
from bayesd.posterior.evidence.preconditioned import expect_preconditioning
from bayesd.records import Record
from bayesd.sampling.approximation.preconditioning import precondition
from bayesd.sampling.compression import on_log_scale
from bayesd.sampling.program.program import program_of
from bayesd.schemas.fits import ProgramDigests, ProgramOrder, ProgramRequest
from bayesd.toolchain.confinement import landlock_version
from bayesd.user_programs.inputs import as_json, checked_data
from bayesd.user_programs.source import checked_interface, clean_source

# Nothing can be forecast, and a compile is too long to run beside another job.
_COST = Cost(seconds=60)
_COPIES_AS_TEXT = 10  # a number as an array, in a list, and as JSON


class ProgramPart(Record):
    part: Literal["text", "data"]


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
    checked_data(checked_interface(source).data, request.data)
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


def program_file(subject: Subject, request: ProgramPart) -> File:
    """A user's program is as it was submitted. A formula's is written again, which gives the same."""
    job, database = fits.require_fit(subject.job()), subject.services.database
    if fits.is_of_program(job):
        content = (source_of if request.part == "text" else data_of)(database, job).encode()
    else:
        expect_preconditioning(fit := subject.fit())
        transport, rows = precondition(*on_log_scale(fit.plan, fit.frame))
        expect_numbers(_COPIES_AS_TEXT * sum(each.size for each in rows.matrices.values()))
        expect_numbers(_COPIES_AS_TEXT * rows.size * (2 + len(rows.groups)))
        program = program_of(transport, rows)
        content = program.source.encode() if request.part == "text" else program.data
    return File(content, FileHead(media_type="text/plain" if request.part == "text" else JSON))


def _stored(database: Database, job: JobRow, column: InstrumentedAttribute[str]) -> str:
    with database.read() as session:
        text = session.scalar(select(column).where(ProgramRow.job_id == job.id))
    if text is None:
        raise not_found(fits.FIT, job.id)
    return text
