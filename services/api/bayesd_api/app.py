"""The API: its routes, and what runs beside them."""

import asyncio
import contextlib
import functools
from collections.abc import AsyncIterator, Callable
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi_offline import FastAPIOffline
from prometheus_client import CollectorRegistry, ProcessCollector

from bayesd.expr.parser import parse
from bayesd.platform.fits import rehearsal
from bayesd.platform.isolated_reading import warm_up
from bayesd.platform.services import Services
from bayesd_api import description, sweeper, webhook_dispatcher
from bayesd_api.access import Authenticator
from bayesd_api.events import Events
from bayesd_api.observation import Observer
from bayesd_api.problems import handle_errors
from bayesd_api.routes import (
    api_page,
    batches,
    checks,
    dashboard,
    datasets,
    draws,
    evidence,
    families,
    fits,
    jobs,
    key,
    models,
    operation,
    plots,
    power,
    programs,
    results,
    schedules,
    uploads,
    validation,
    webhooks,
)
from bayesd_api.turns import Threads

ROUTERS = [
    uploads.router,
    uploads.declaring_router,
    datasets.router,
    models.router,
    families.router,
    fits.router,
    programs.router,
    results.router,
    validation.router,
    evidence.router,
    checks.router,
    power.router,
    plots.router,
    draws.router,
    batches.router,
    schedules.router,
    jobs.router,
    webhooks.router,
    key.router,
    operation.router,
    api_page.router,
    dashboard.router,
]


def bare_app() -> FastAPI:
    """The routes alone, which is enough to describe them."""
    app = FastAPIOffline(
        title="bayesd",
        version=version("bayesd"),
        summary="Fits brms-style Bayesian regression models, and answers questions about them.",
        lifespan=_background_work,
        description=description.INTRODUCTION,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        separate_input_output_schemas=False,
        static_url=api_page.FILES,
    )
    for router in ROUTERS:
        app.include_router(router)
    handle_errors(app)
    generate = app.openapi
    app.openapi = functools.cache(lambda: description.completed(generate()))  # type: ignore[method-assign]
    return app


def create_app(services: Services, workers_ready: Callable[[], bool]) -> FastAPI:
    app = bare_app()
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(operation.JobMetrics(services))
    app.state.services = services
    app.state.workers_ready = workers_ready
    app.state.authenticator = Authenticator(services)
    app.state.events = Events(services.broker)
    app.state.threads = Threads()
    app.state.registry = registry
    app.add_middleware(Observer, registry=registry)
    if services.settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=services.settings.cors_origins,
            allow_methods=["*"],
            allow_headers=["Authorization", "Idempotency-Key", "Prefer", "X-Request-Id"],
            expose_headers=["Content-Disposition", "Location", "Retry-After", "X-Request-Id"],
        )
    return app


@contextlib.asynccontextmanager
async def _background_work(app: FastAPI) -> AsyncIterator[None]:
    services, events = app.state.services, app.state.events
    rehearsal()
    warm_up()
    parse("x = 0", "hypothesis", parameter_names=True)  # hypotheses have a parser of their own
    work = [events.listen(), webhook_dispatcher.deliver_webhooks(services, events)]
    work += [sweeper.repeat(chore, services) for chore in sweeper.chores(services)]
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(each) for each in work]
        yield
        for task in tasks:
            task.cancel()
