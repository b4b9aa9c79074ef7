"""The job that answers a question which was too large for the API."""

from bayesd.platform import fits
from bayesd.platform.asking import File, Subject
from bayesd.platform.questions import QUESTIONS
from bayesd.records import Record
from bayesd_worker.work import JobResult, Work

_MOST_BYTES_IN_DATABASE = 2**20


def answer_question(work: Work) -> JobResult:
    job, question = work.job, QUESTIONS[work.job.kind]
    fit = work.find_job(job.owner_id) if job.owner_id else None
    version = fits.version_of_job(work.services, job) if job.dataset_id else None
    subject = Subject(work.services, job.project_id, fit, version, work.needed())
    answer = question.answer(subject, work.request(question.schema))
    file = File.of(answer)
    if isinstance(answer, Record) and len(file.content) <= _MOST_BYTES_IN_DATABASE:
        return JobResult(answer)
    return JobResult(file.head, work.store(file.content, ""))
