"""Putting a question, as a dependency: `Asking`, or `Fitted` for one about a fit that has succeeded."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Self

from fastapi import Depends, Response
from starlette.requests import ClientDisconnect

from bayesd.platform import datasets, fits
from bayesd.platform.asking import File, Question, Request, Subject, answer_or_job
from bayesd.platform.queue import jobs
from bayesd.platform.storage.tables import JobRow, VersionRow
from bayesd_api.caller import Caller, Reader
from bayesd_api.lookups import look_up
from bayesd_api.responses import file_response, job_response
from bayesd_api.waiting import Wait, Waiting

ANALYSIS_WAIT_SECONDS = 20
FILE_WAIT_SECONDS = 600
"""Without `Prefer`. A program that saves a response as it comes would take a 202's body for the file."""


@dataclass(frozen=True)
class Asker:
    caller: Caller
    wait: Waiting
    subject: Subject

    async def about_fits(self, fit_ids: Sequence[str]) -> Self:
        """It honours `Prefer: wait`, and answers 409 unless all have succeeded. The first owns any job."""
        found = []
        for fit_id in fit_ids:
            found.append(job := await self.wait.job(self.caller, fit_id))
            fits.draws_key(job)
        return replace(self, subject=replace(self.subject, fit_row=found[0]))

    async def about_dataset(self, dataset: str | None, version: int | None) -> Self:
        def find(name: str) -> VersionRow:
            with self.caller.services.database.read() as session:
                return datasets.find_version(session, self.caller.project_id, name, version)

        return self if dataset is None else self.about_version(await look_up(find, dataset))

    def about_version(self, version: VersionRow) -> Self:
        return replace(self, subject=replace(self.subject, version=version))

    async def ask(self, question: Question[Request], request: Request) -> Response:
        """The route's `responses` must allow for a 202."""
        left = threading.Event()
        attempt = partial(
            answer_or_job, question, self.subject, request, lambda: left.is_set() or self.wait.events.closing
        )
        try:
            found = await self.wait.unless_left(self.caller.compute(attempt))
        finally:
            left.set()
        if isinstance(found, File):
            return file_response(found)
        job_id = await self.caller.run(partial(self._submit, found))
        try:
            return await self.wait.unless_left(self.answer_of(job_id))
        except ClientDisconnect:
            await self.caller.run(partial(self._withdraw, job_id))
            raise

    async def ask_for_file(self, question: Question[Request], request: Request) -> Response:
        return await replace(self, wait=self._patient(FILE_WAIT_SECONDS)).ask(question, request)

    async def answer_of(self, job_id: str) -> Response:
        job = await self._patient(ANALYSIS_WAIT_SECONDS).job(self.caller, job_id, with_result=True)
        return await job_response(self.caller, job)

    def _patient(self, seconds: int) -> Waiting:
        return replace(self.wait, seconds=seconds) if self.wait.seconds is None else self.wait

    def _submit(self, job: jobs.NewJob) -> str:
        with self.caller.transaction() as transaction:
            return jobs.submit(transaction, job, reader_id=self.caller.reader_id)[0].id

    def _withdraw(self, job_id: str) -> None:
        with self.caller.transaction() as transaction:
            jobs.withdraw(transaction, transaction.find(JobRow, job_id))


async def _asking(caller: Reader, wait: Wait) -> Asker:
    return Asker(caller, wait, Subject(caller.services, caller.project_id))


Asking = Annotated[Asker, Depends(_asking)]


async def _fitted(fit_id: str, asker: Asking) -> Asker:
    return await asker.about_fits([fit_id])


Fitted = Annotated[Asker, Depends(_fitted)]
"""For a path with `{fit_id}`."""
