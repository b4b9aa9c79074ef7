"""Fits as jobs: checking and pricing a request, and loading what a worker has stored."""

import os
import secrets
from importlib.metadata import version as version_of

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from bayesd.cost import Cost, OverBudgetError, expect
from bayesd.data.table import Table, table_from
from bayesd.errors import InputError
from bayesd.model.frame import Frame
from bayesd.model.identification import NOT_IDENTIFIED
from bayesd.model.model_matrices import frame_for, used_rows
from bayesd.model.plan import Plan
from bayesd.model.planning import check_spec, plan_model
from bayesd.model.spec import ModelSpec
from bayesd.platform import data2, datasets
from bayesd.platform.queue.jobs import SHORT_SECONDS, NewJob, check_cost, state_fields
from bayesd.platform.refusals import ConflictError
from bayesd.platform.services import Services
from bayesd.platform.storage import netcdf
from bayesd.platform.storage.database import find_owned, not_found
from bayesd.platform.storage.tables import JobRow, ModelRow, VersionRow
from bayesd.posterior.fit import Fit
from bayesd.posterior.program_fit import AnyFit, ProgramFit
from bayesd.sampling.memory import basis_entries, bytes_needed
from bayesd.sampling.settings import MAX_SEED, Sampler, first_tuning
from bayesd.sampling.version import sampler_version
from bayesd.schemas.fits import DryRunRequest, FitOrder, FitRequest, FitState, ProgramOrder
from bayesd.schemas.jobs import JobStatus
from bayesd.schemas.problems import Problem
from bayesd.toolchain.cmdstan import CMDSTAN_SPEC

FIT = "fit"

VERSIONS = {
    "bayesd": version_of("bayesd"),
    "sampler": sampler_version(),
    "stanli": version_of("stanli"),
    "CmdStan": "the operator's own" if os.environ.get("CMDSTAN") else CMDSTAN_SPEC.partition("=")[2],
    "NumPy": version_of("numpy"),
    "SciPy": version_of("scipy"),
}
_PROCESS_MEGABYTES = 200
_COST_UNPLANNED = Cost(seconds=10 * SHORT_SECONDS)
_MEGABYTES_LOADED_A_SECOND = 200


def resolve(services: Services, project_id: str, request: DryRunRequest) -> tuple[VersionRow, ModelSpec]:
    """The version of the data, and the model with the versions of its matrices."""
    with services.database.read() as session:
        version = datasets.find_version(session, project_id, request.dataset, request.version)
        return version, data2.pinned(session, project_id, find_model(session, project_id, request.model))


def find_model(session: Session, project_id: str, model: ModelSpec | str) -> ModelSpec:
    if isinstance(model, ModelSpec):
        return model
    if "~" in model:
        hint = 'Send a formula as {"model": {"formula": "y ~ x"}}.'
        raise InputError("invalid_field", "As text, 'model' must be the id of a stored model.", hint=hint)
    return ModelSpec.model_validate_json(find_owned(session, project_id, ModelRow, model).spec)


def new_fit(services: Services, project_id: str, request: FitRequest) -> NewJob:
    """The job for a request, or the reason why not. It plans the model: call it outside a transaction.

    A model that is too large to plan within the budget is left to the worker, and so are its faults.
    """
    version, spec = resolve(services, project_id, request)
    sampler = seeded(request.sampler)
    try:
        table = datasets.open_table(services, version)
        plan, frame = plan_model(spec, table, data2.open_tables(services, project_id, spec))
        cost, stored = cost_of(plan, frame, sampler), plan.model_dump_json()
        notes = tuple(note for note in plan.notes if note.code == NOT_IDENTIFIED)
    except OverBudgetError:
        check_spec(spec)
        cost, stored, notes = _COST_UNPLANNED, None, ()
    check_cost(services.settings, cost)
    model_id = request.model if isinstance(request.model, str) else None
    return NewJob(
        FIT,
        FitOrder(model=spec, model_id=model_id, sampler=sampler, versions=VERSIONS, notes=notes),
        cost,
        name=request.name,
        dataset_id=version.dataset_id,
        dataset_version=version.version,
        matrices=[each.dataset for each in spec.matrices.values()],
        plan=stored,
        reuse="",
    )


def seeded(sampler: Sampler) -> Sampler:
    if sampler.seed is not None:
        return sampler
    return sampler.model_copy(update={"seed": secrets.randbelow(MAX_SEED + 1)})


def cost_of(plan: Plan, frame: Frame, sampler: Sampler) -> Cost:
    """Of one run of the sampler, at about ten gradients an iteration."""
    sampler = sampler.model_copy(update={"chains": sampler.chains * max(1, len(plan.imputations))})
    tuning = first_tuning(sampler)
    gradients = 10 * sampler.chains * (tuning.warmup + sampler.draws * tuning.thin)
    effects = sum(len(term.levels) * len(term.columns) for term in plan.groups)
    nanoseconds = 2000 + frame.size * (8 + _width(plan)) + 100 * effects + basis_entries(plan, frame) // 2
    nanoseconds += sum(len(term.columns) ** 3 for term in plan.groups if term.kernel and term.smooth)
    factoring = sum(len(term.levels) ** 3 for term in plan.groups if term.related)
    return Cost(
        (factoring + gradients * nanoseconds) / 1e9,
        _PROCESS_MEGABYTES + bytes_needed(plan, frame, sampler) / 2**20,
    )


def describe_fit(job: JobRow) -> FitState:
    own = {"name": job.name, "dataset": job.dataset_id, "version": job.dataset_version}
    order = dict((ProgramOrder if is_of_program(job) else FitOrder).model_validate_json(job.request))
    return FitState.model_validate(state_fields(job) | order | own | {"converged": job.converged})


def is_of_program(fit: JobRow) -> bool:
    """A Stan program brings its own data."""
    return fit.dataset_id is None


def require_fit(job: JobRow) -> JobRow:
    if job.kind != FIT:
        raise not_found(FIT, job.id)
    return job


def draws_key(job: JobRow) -> str:
    """Where a fit's draws are stored, or why it has none. One that was stopped may keep a run's."""
    if require_fit(job).artifact_key and job.status.final:
        return str(job.artifact_key)
    if job.error:
        cause = Problem.model_validate_json(job.error)
        raise ConflictError("fit_failed", f"The fit {job.id} failed: {cause.detail}", hint=cause.hint)
    if job.status is JobStatus.CANCELLED:
        raise ConflictError("fit_cancelled", f"The fit {job.id} was cancelled.")
    hint = "Send 'Prefer: wait=60' to wait for it."
    raise ConflictError("fit_not_finished", f"The fit {job.id} is still {job.status}.", hint=hint)


def version_of_job(services: Services, job: JobRow) -> VersionRow:
    with services.database.read() as session:
        return datasets.find_version(session, job.project_id, job.dataset_id or "", job.dataset_version)


def table_of(services: Services, job: JobRow) -> Table:
    return datasets.open_table(services, version_of_job(services, job))


def planned(services: Services, job: JobRow, table: Table) -> tuple[Plan, Frame]:
    """The plan of a fit that is to be sampled: the one made at submission, if there was room for it there."""
    with services.database.read() as session:
        stored = session.scalar(select(JobRow.plan).where(JobRow.id == job.id))
    if stored:
        plan = Plan.model_validate_json(stored)
        return plan, frame_for(plan, table.take(used_rows(plan, table)), response=True, fitted=True)
    order = FitOrder.model_validate_json(job.request)
    plan, frame = plan_model(order.model, table, data2.open_tables(services, job.project_id, order.model))
    check_cost(services.settings, cost_of(plan, frame, order.sampler))
    return plan, frame


def require_formula(fit: JobRow) -> None:
    if is_of_program(fit):
        raise ConflictError(
            "needs_formula",
            f"This needs the fit of a formula, and {fit.id} is of a Stan program.",
            hint="It has a summary, draws, hypotheses, plots of parameters and, with log_lik, LOO and WAIC.",
        )


def load_any_fit(services: Services, job: JobRow) -> AnyFit:
    if not is_of_program(job):
        return load_fit(services, job)
    _expect_load(services, key := draws_key(job))

    def load() -> tuple[ProgramFit, int]:
        content = services.objects.get(key)
        return netcdf.load_program_fit(content), 2 * len(content)

    return services.cache.get(key, load)


def load_fit(services: Services, job: JobRow) -> Fit:
    """A formula's fit that has succeeded. It is cached, and so is all that it works out later."""
    key = draws_key(job)
    require_formula(job)
    _expect_load(services, key)

    def load() -> tuple[Fit, int]:
        content = services.objects.get(key)
        plan, sample = netcdf.load_fit(content)
        # Questions add a second copy of the draws, the model's matrices, and its columns whole and as used.
        size = 2 * len(content) + 8 * plan.rows.used * (_width(plan) + 2 * (len(plan.inputs) + 2))
        return Fit(plan, table_of(services, job), sample, services.settings.cores), size

    return services.cache.get(key, load)


def rehearsal() -> tuple[Table, Plan, Frame]:
    """A small simulated model. Planning it does the set-up that a first request would wait for."""
    x, noise = np.random.default_rng(0).normal(size=(2, 60))
    table = table_from({"y": x + noise, "x": x, "g": list("abcdef") * 10})
    return table, *plan_model(ModelSpec(formula="y ~ x + (x | g)"), table)


def _expect_load(services: Services, key: str) -> None:
    """Apart from the load itself, which other requests may share, and must not fail for this one's budget."""
    if key not in services.cache:
        megabytes = services.objects.size(key) / 2**20
        expect(megabytes / _MEGABYTES_LOADED_A_SECOND, 2 * megabytes)  # the file, and its arrays


def _width(plan: Plan) -> int:
    return sum(len(each.columns) for each in plan.predictors) + sum(len(each.columns) for each in plan.groups)
