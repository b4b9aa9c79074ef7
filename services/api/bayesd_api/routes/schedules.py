"""Saved analyses that run again by the clock or on new data, their runs, and their history."""

import time
from collections.abc import Sequence
from typing import Annotated

from fastapi import Path, Query, Response
from fastapi.concurrency import run_in_threadpool
from sqlalchemy import select, tuple_
from sqlalchemy.orm import undefer

from bayesd.model.planning import plan_model
from bayesd.platform import datasets, fits, runs, schedules
from bayesd.platform.database import not_found
from bayesd.platform.services import Transaction
from bayesd.platform.tables import RunRow, ScheduleRow
from bayesd.posterior.hypotheses import HypothesesRequest, check_hypotheses
from bayesd.schemas.fits import FitOrder, FitRequest
from bayesd.schemas.schedules import (
    History,
    HistoryRow,
    QuantityKind,
    Run,
    RunPage,
    SavedAnalysis,
    Schedule,
    SchedulePage,
    ScheduleRequest,
)
from bayesd_api.caller import Caller, Creator, Paging, Reader, Writer
from bayesd_api.routing import api_router
from bayesd_api.waiting import Wait, Waiting

router = api_router("Schedules")


@router.post("/schedules", status_code=201)
def create_schedule(request: ScheduleRequest, caller: Creator, response: Response) -> Schedule:
    """Save an analysis. It runs at once, and again at the times of `cron` or on each new version."""
    schedules.check_timing(request.cron, request.timezone, time.time())
    wanted = FitRequest(dataset=request.dataset, model=request.model, sampler=request.sampler)
    fit = fits.new_fit(caller.services, caller.project_id, wanted)
    order = FitOrder.model_validate(fit.request)
    if request.all_hypotheses:
        version, _ = fits.resolve(caller.services, caller.project_id, wanted)
        plan, _ = plan_model(order.model, datasets.open_table(caller.services, version))
        check_hypotheses(plan, HypothesesRequest.model_validate({"hypotheses": request.all_hypotheses}))
    settled = {
        "dataset": fit.dataset_id,
        "model": order.model,
        "sampler": order.sampler,
        "on_new_version": request.cron is None if request.on_new_version is None else request.on_new_version,
    }
    saved = SavedAnalysis.model_validate(dict(request) | settled)
    schedule_id = caller.create(request.model_dump_json(), lambda at: schedules.create(at, saved).id)
    response.headers["Location"] = f"/v1/schedules/{schedule_id}"
    return get_schedule(schedule_id, caller)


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

    run = await _awaited(caller, wait, await run_in_threadpool(caller.create, "", add))
    response.status_code = 200 if run.finished_at else 202
    response.headers["Location"] = f"/v1/schedules/{schedule_id}/runs/{run.number}"
    return run


@router.get("/schedules/{schedule_id}/runs")
def list_runs(schedule_id: str, caller: Reader, paging: Paging) -> RunPage:
    """A schedule's runs."""
    rows, cursor = caller.page(RunRow, paging, schedule_id=caller.find(ScheduleRow, schedule_id).id)
    return RunPage(items=[runs.describe_run(row) for row in rows], next=cursor)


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

    return await _awaited(caller, wait, await run_in_threadpool(find_id))


@router.get("/schedules/{schedule_id}/history")
def get_history(
    schedule_id: str,
    caller: Reader,
    name: Annotated[str | None, Query(description="Only the quantity of this name.")] = None,
    kind: QuantityKind | None = None,
    count: Annotated[int, Query(alias="runs", ge=1, le=1000, description="How many of the last runs.")] = 100,
) -> History:
    """Each estimate across runs, oldest first. A run on unchanged data adds no rows."""
    latest = runs.with_findings(caller.find(ScheduleRow, schedule_id).id).limit(count)
    with caller.services.database.read() as session:
        found = session.scalars(latest.options(undefer(RunRow.findings))).all()
    results = []
    for run in reversed(found):
        findings = runs.findings_of(run)
        own = {"run": run.number, "version": run.version, "created_at": run.created_at}
        results += [
            HistoryRow.model_validate(own | {"converged": findings.converged} | dict(quantity))
            for quantity in findings.quantities
            if name in (None, quantity.name) and kind in (None, quantity.kind)
        ]
    return History(results=results)


async def _awaited(caller: Caller, wait: Waiting, run_id: str) -> Run:
    return runs.describe_run(await wait.ended(caller, RunRow, run_id))


def _described(caller: Caller, rows: Sequence[ScheduleRow]) -> list[Schedule]:
    last = select(RunRow).where(
        tuple_(RunRow.schedule_id, RunRow.number).in_([(row.id, row.runs) for row in rows])
    )
    with caller.services.database.read() as session:
        last_runs = {run.schedule_id: runs.describe_run(run) for run in session.scalars(last)}
    return [
        Schedule.model_validate(
            dict(schedules.saved_analysis(row))
            | {name: getattr(row, name) for name in ("id", "paused", "next_run_at", "created_at")}
            | {"last_run": last_runs.get(row.id)}
        )
        for row in rows
    ]
