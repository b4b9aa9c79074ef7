"""Saved analyses that run again by the clock or on new data, their runs, and their history."""

import time
from collections.abc import Sequence
from typing import Annotated

from fastapi import Depends, Path, Query, Response
from sqlalchemy import select, tuple_

from bayesd.model.plan import Plan
from bayesd.platform import data2, fits, questions
from bayesd.platform.schedules import runs, schedules
from bayesd.platform.services import Transaction
from bayesd.platform.storage.database import not_found
from bayesd.platform.storage.tables import JobRow, RunRow, ScheduleRow
from bayesd.posterior.hypotheses import HypothesesRequest, check_hypotheses
from bayesd.schemas.fits import FitOrder, FitRequest
from bayesd.schemas.schedules import (
    History,
    HistoryRequest,
    QuantityKind,
    Run,
    RunPage,
    SavedAnalysis,
    Schedule,
    SchedulePage,
    ScheduleRequest,
)
from bayesd_api.caller import Caller, Creator, Paging, Reader, Writer
from bayesd_api.fitted import Asking
from bayesd_api.lookups import look_up
from bayesd_api.responses import MAY_TAKE_LONGER
from bayesd_api.routes.fits import checked_fit
from bayesd_api.routing import api_router
from bayesd_api.waiting import Wait, Waiting

router = api_router("Schedules")


@router.post("/schedules", status_code=201)
async def create_schedule(request: ScheduleRequest, caller: Creator, response: Response) -> Schedule:
    """Save an analysis. It runs at once, and again at the times of `cron` or on each new version."""
    saved = await caller.compute(lambda: _checked(request, caller))
    schedule_id = await caller.run(
        lambda: caller.create(request.model_dump_json(), lambda at: schedules.create(at, saved).id)
    )
    response.headers["Location"] = f"/v1/schedules/{schedule_id}"
    return await look_up(get_schedule, schedule_id, caller)


def _checked(request: ScheduleRequest, caller: Caller) -> SavedAnalysis:
    schedules.check_timing(request.cron, request.timezone, time.time())
    fit = checked_fit(
        caller, FitRequest(dataset=request.dataset, model=request.model, sampler=request.sampler)
    )
    order = FitOrder.model_validate(fit.request)
    if request.all_hypotheses and fit.plan:  # without one, the first run names their faults
        asked = HypothesesRequest.model_validate({"hypotheses": request.all_hypotheses})
        check_hypotheses(Plan.model_validate_json(fit.plan), asked)
    with caller.services.database.read() as session:
        model = fits.find_model(session, caller.project_id, request.model)
        model = data2.pinned(session, caller.project_id, model, follow=True)
    settled = {
        "dataset": fit.dataset_id,
        "model": model,
        "sampler": order.sampler,
        "on_new_version": request.cron is None if request.on_new_version is None else request.on_new_version,
    }
    return SavedAnalysis.model_validate(dict(request) | settled)


@router.get("/schedules")
def list_schedules(caller: Reader, paging: Paging) -> SchedulePage:
    """The project's schedules."""
    rows, cursor = caller.page(ScheduleRow, paging)
    return SchedulePage(items=_described(caller, rows), next=cursor)


@router.get("/schedules/{schedule_id}")
def get_schedule(schedule_id: str, caller: Reader) -> Schedule:
    """A schedule, with its last run."""
    return _described(caller, [caller.find(ScheduleRow, schedule_id)])[0]


@router.delete("/schedules/{schedule_id}", status_code=204)
def delete_schedule(schedule_id: str, caller: Writer) -> None:
    """Delete a schedule and its history. Its fits stay."""
    with caller.transaction() as transaction:
        transaction.delete(transaction.find(ScheduleRow, schedule_id))


@router.post("/schedules/{schedule_id}/pause")
def pause_schedule(schedule_id: str, caller: Writer) -> Schedule:
    """Stop the clock and new versions from adding runs. Runs that are under way go on."""
    with caller.transaction() as transaction:
        schedules.pause(transaction.find(ScheduleRow, schedule_id))
    return get_schedule(schedule_id, caller)


@router.post("/schedules/{schedule_id}/resume")
def resume_schedule(schedule_id: str, caller: Writer) -> Schedule:
    """Undo a pause. If the schedule follows new versions, it analyses the latest."""
    with caller.transaction() as transaction:
        schedules.resume(transaction, transaction.find(ScheduleRow, schedule_id))
    return get_schedule(schedule_id, caller)


@router.post(
    "/schedules/{schedule_id}/runs", responses={202: {"model": Run, "description": "It has not ended yet."}}
)
async def start_run(schedule_id: str, caller: Creator, wait: Wait, response: Response) -> Run:
    """Run a schedule now, on the latest version of its data."""

    def add(transaction: Transaction) -> str:
        return schedules.add_run(transaction, transaction.find(ScheduleRow, schedule_id), "manual").id

    run = await _awaited(caller, wait, await caller.run(lambda: caller.create("", add)))
    response.status_code = 200 if run.finished_at else 202
    response.headers["Location"] = f"/v1/schedules/{schedule_id}/runs/{run.number}"
    return run


@router.get("/schedules/{schedule_id}/runs")
def list_runs(schedule_id: str, caller: Reader, paging: Paging) -> RunPage:
    """A schedule's runs."""
    rows, cursor = caller.page(RunRow, paging, schedule_id=caller.find(ScheduleRow, schedule_id).id)
    return RunPage(items=_described_runs(caller, rows), next=cursor)


@router.get("/schedules/{schedule_id}/runs/{number}")
async def get_run(
    schedule_id: str, number: Annotated[int, Path(ge=1, lt=2**31)], caller: Reader, wait: Wait
) -> Run:
    """One run. `Prefer: wait` holds the request until it ends."""

    def find_id() -> str:
        schedule = caller.find(ScheduleRow, schedule_id)
        with caller.services.database.read() as session:
            if found := session.scalar(select(RunRow.id).filter_by(schedule_id=schedule.id, number=number)):
                return found
        raise not_found(RunRow.noun, str(number))

    return await _awaited(caller, wait, await look_up(find_id))


async def _chosen_history(
    schedule_id: str,
    name: Annotated[str | None, Query(description="Only the quantity of this name.")] = None,
    kind: QuantityKind | None = None,
    count: Annotated[int, Query(alias="runs", ge=1, le=1000, description="How many of the last runs.")] = 100,
) -> HistoryRequest:
    return HistoryRequest(schedule=schedule_id, name=name, kind=kind, runs=count)


ChosenHistory = Annotated[HistoryRequest, Depends(_chosen_history)]


@router.get("/schedules/{schedule_id}/history", response_model=History, responses=MAY_TAKE_LONGER)
async def get_history(history: ChosenHistory, asker: Asking) -> Response:
    """Each estimate across runs, oldest first. A run on unchanged data adds no rows."""
    return await asker.ask(questions.HISTORY, history)


async def _awaited(caller: Caller, wait: Waiting, run_id: str) -> Run:
    return (await look_up(_described_runs, caller, [await wait.ended(caller, RunRow, run_id)]))[0]


def _described_runs(caller: Caller, rows: Sequence[RunRow]) -> list[Run]:
    fits = {row.fit_id for row in rows if row.fit_id}
    with caller.services.database.read() as session:
        deleted = fits - set(session.scalars(select(JobRow.id).where(JobRow.id.in_(fits))))
    return [runs.describe_run(row).model_copy(update={"fit_deleted": row.fit_id in deleted}) for row in rows]


def _described(caller: Caller, rows: Sequence[ScheduleRow]) -> list[Schedule]:
    last = select(RunRow).where(
        tuple_(RunRow.schedule_id, RunRow.number).in_([(row.id, row.runs) for row in rows])
    )
    with caller.services.database.read() as session:
        last_rows = session.scalars(last).all()
    last_runs = {run.schedule: run for run in _described_runs(caller, last_rows)}
    return [
        Schedule.model_validate(
            dict(saved)
            | {name: getattr(row, name) for name in ("id", "paused", "next_run_at", "created_at")}
            | {
                "last_run": last_runs.get(row.id),
                "cron_in_words": saved.cron and schedules.in_words(saved.cron),
            }
        )
        for row, saved in zip(rows, map(schedules.saved_analysis, rows), strict=True)
    ]
