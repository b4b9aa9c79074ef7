"""A fit that has succeeded, as a dependency, and the way to put questions to it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, TypeVar

import anyio
from fastapi import Depends, Response
from fastapi.concurrency import run_in_threadpool

from bayesd.data.table import Table
from bayesd.platform import datasets, fits, jobs, questions
from bayesd.platform.tables import JobRow, VersionRow
from bayesd.posterior.fit import Fit
from bayesd.posterior.program_fit import AnyFit
from bayesd.records import Record
from bayesd.toolchain.processes import usable_cores
from bayesd_api.caller import Caller, Reader
from bayesd_api.waiting import Wait, Waiting, json_response

Value = TypeVar("Value")
Request = TypeVar("Request", bound=Record)

MOST_CELLS_IN_API = 200_000_000
"""Draws times rows. Above it, a question that goes through the rows is a job."""
CELLS_PER_SECOND = 20_000_000

# Threads of their own, so that a queue of analyses never holds up a request for a status.
_ANALYSTS = anyio.CapacityLimiter(max(4, usable_cores()))


async def compute(function: Callable[[], Value]) -> Value:
    """Run NumPy work off the event loop."""
    return await anyio.to_thread.run_sync(function, limiter=_ANALYSTS)


@dataclass(frozen=True)
class FinishedFit:
    caller: Caller
    wait: Waiting
    job: JobRow

    def load(self) -> Fit:
        """Blocks: call it inside `compute`."""
        return fits.load_fit(self.caller.services, self.job)

    def load_any(self) -> AnyFit:
        """For what a Stan program's fit can answer too. It blocks, as `load` does."""
        return fits.load_any_fit(self.caller.services, self.job)

    async def compute(self, function: Callable[[Fit], Value]) -> Value:
        return await compute(lambda: function(self.load()))

    async def ask(
        self,
        question: Callable[[Fit, Request], Record] | Callable[[Fit, Request, Table], Record],
        request: Request,
        *,
        by_row: bool = False,
        rows: int = 0,
        dataset: VersionRow | None = None,
    ) -> Response:
        """`by_row` says that the work grows with draws times rows. Its route must allow for a 202.

        The rows are the fit's, unless `rows` counts others. A `dataset` is the question's third argument.
        """

        def answer_or_cells(fit: Fit) -> str | int:
            cells = fit.size * (rows or fit.plan.rows.used)
            if by_row and cells > MOST_CELLS_IN_API:
                return cells
            tables = [datasets.open_table(self.caller.services, dataset)] if dataset else []
            return question(fit, request, *tables).model_dump_json()

        if isinstance(found := await self.compute(answer_or_cells), str):
            return json_response(found)
        fields = request.model_dump_json(exclude_unset=True, exclude={"plot"})
        asked = fits.Question(name=questions.name_of(question), request=fields)
        cost = jobs.Cost(seconds=found / CELLS_PER_SECOND)
        job = jobs.NewJob(fits.QUESTION, asked, cost, owner_id=self.job.id, reuse="")
        if dataset:
            job = replace(job, dataset_id=dataset.dataset_id, dataset_version=dataset.version)
        return await self.answer_by_job(job)

    async def ask_any(
        self, question: Callable[[AnyFit, Request], Record], request: Request, *, by_row: bool = False
    ) -> Response:
        """A Stan program's fit is never so large that a question about it is a job."""
        if not fits.is_of_program(self.job):
            return await self.ask(question, request, by_row=by_row)
        return json_response(await compute(lambda: question(self.load_any(), request).model_dump_json()))

    async def answer_by_job(self, job: jobs.NewJob) -> Response:
        def submit() -> str:
            with self.caller.transaction() as transaction:
                return jobs.submit(transaction, job)[0].id

        return await self.wait.answer(self.caller, await run_in_threadpool(submit))

    async def stored_summary(self) -> Response:
        """The summary with its default options, as the worker left it. It loads no draws."""
        return json_response(self.job.result or "")


async def find_fitted(caller: Caller, wait: Waiting, fit_id: str) -> FinishedFit:
    job = await wait.job(caller, fit_id, with_result=True)
    fits.draws_key(job)
    return FinishedFit(caller, wait, job)


async def _fitted(fit_id: str, caller: Reader, wait: Wait) -> FinishedFit:
    return await find_fitted(caller, wait, fit_id)


Fitted = Annotated[FinishedFit, Depends(_fitted)]
"""For a path with `{fit_id}`. It honours `Prefer: wait`, and answers 409 unless the fit has succeeded."""
