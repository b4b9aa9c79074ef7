"""A question, and the one place that decides whether it is answered at once or as a job.

The same function answers it in the API and in a worker. The API holds it to a budget, and it becomes a job
when a step's forecast overruns that, or when it needs other jobs, as to sample again.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from bayesd.cost import Cost, OverBudgetError, budget, expect
from bayesd.data.matrices import Data2
from bayesd.data.table import Table
from bayesd.model.spec import ModelSpec
from bayesd.platform import data2, datasets, fits
from bayesd.platform.queue.jobs import NewJob, result_of
from bayesd.platform.services import Services
from bayesd.platform.storage.database import find_owned
from bayesd.platform.storage.tables import JobRow, VersionRow
from bayesd.posterior.fit import Fit
from bayesd.posterior.program_fit import AnyFit
from bayesd.records import Record

Request = TypeVar("Request", bound=Record)
Result = TypeVar("Result", bound=Record)

AT_ONCE = Cost(seconds=2, megabytes=128)
"""The most that one request may take in the API."""
JSON = "application/json"


class FileHead(Record):
    media_type: str = JSON
    filename: str | None = None
    """To save it under, if it is not for showing."""


@dataclass(frozen=True)
class File:
    content: bytes
    head: FileHead

    @classmethod
    def of(cls, answer: "Record | File") -> "File":
        return answer if isinstance(answer, File) else cls(answer.model_dump_json().encode(), FileHead())


class NeedsPartsError(Exception):
    """The question is to be asked again, as a job, once these have succeeded."""

    def __init__(self, parts: Sequence[NewJob]) -> None:
        super().__init__(parts)
        self.parts = parts


@dataclass(frozen=True)
class Subject:
    """What a question is about. Its methods block."""

    services: Services
    project_id: str
    fit_row: JobRow | None = None
    version: VersionRow | None = None
    parts: Sequence[JobRow] = ()
    """Those that it asked for before, which have all succeeded."""

    def job(self, fit_id: str | None = None) -> JobRow:
        """Of its own fit, or of another that the request names."""
        if self.fit_row and fit_id in (None, self.fit_row.id):
            return self.fit_row
        with self.services.database.read() as session:
            return find_owned(session, self.project_id, JobRow, fit_id or "")

    def fit(self, fit_id: str | None = None) -> Fit:
        return fits.load_fit(self.services, self.job(fit_id))

    def any_fit(self, fit_id: str | None = None) -> AnyFit:
        """For what a Stan program's fit can answer too."""
        return fits.load_any_fit(self.services, self.job(fit_id))

    def table(self) -> Table:
        assert self.version
        return datasets.open_table(self.services, self.version)

    def data2(self, spec: ModelSpec) -> Data2:
        return data2.open_tables(self.services, self.project_id, spec)

    def results_of(self, parts: Sequence[NewJob], schema: type[Result]) -> list[Result]:
        """What these jobs give. They run on any free workers. A question can ask for parts only once."""
        if parts and not self.parts:
            raise NeedsPartsError(parts)
        return [schema.model_validate_json(_answer_of(self.services, part)) for part in self.parts]


@dataclass(frozen=True)
class Question(Generic[Request]):
    name: str
    """The kind of its jobs. Waiting ones are stored under it, so it never changes."""
    schema: type[Request]
    answer: Callable[[Subject, Request], Record | File]
    reusable: bool = True
    """Whether the same request always has the same answer."""

    def job(
        self, subject: Subject, request: Request, seconds: float = 1, parts: Sequence[NewJob] = ()
    ) -> NewJob:
        version = subject.version
        return NewJob(
            self.name,
            request,
            Cost(seconds),
            owner_id=subject.fit_row.id if subject.fit_row else None,
            dataset_id=version.dataset_id if version else None,
            dataset_version=version.version if version else None,
            reuse=fits.VERSIONS["bayesd"] if self.reusable else None,  # another release may answer better
            parts=parts,
        )


def answer_or_job(
    question: Question[Any], subject: Subject, request: Record, called_off: Callable[[], bool]
) -> File | NewJob:
    try:
        with budget(AT_ONCE, called_off):
            expect()
            return File.of(question.answer(subject, request))
    except OverBudgetError as over:
        return question.job(subject, request, over.cost.seconds)
    except NeedsPartsError as needs:
        return question.job(subject, request, parts=needs.parts)


def stored_head(job: JobRow) -> FileHead | None:
    """Set if a job's answer is a stored object, as files and large answers are. `job` has its `result`."""
    if job.kind == fits.FIT or not job.artifact_key:
        return None
    return FileHead.model_validate_json(job.result or "")


def _answer_of(services: Services, job: JobRow) -> str | bytes:
    return services.objects.get(job.artifact_key) if job.artifact_key else result_of(services.database, job)
