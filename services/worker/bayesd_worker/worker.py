"""The Celery worker. Its one task has the supervisor work until the queue is empty."""

import contextlib
import os
import signal
import threading
import warnings
from collections.abc import Callable
from typing import Any

from celery import bootsteps, signals
from celery.worker import state

from bayesd.errors import SetupError
from bayesd.platform.broker import WORK_TASK
from bayesd.platform.services import Services
from bayesd.sampling.program.sources import compile_core, compile_programs
from bayesd.toolchain.cache import Report
from bayesd_worker.scratch import own_scratch
from bayesd_worker.supervisor import Supervisor


def run_worker(
    services: Services, report: Report, on_ready: Callable[[], None], *, compile_ahead: bool = True
) -> None:
    """Work until SIGTERM or SIGINT, then hand any running job back."""
    warnings.filterwarnings("ignore", "You're running the worker with superuser")  # the operator's choice
    app = services.broker.celery(socket_timeout=10)
    with (
        own_scratch(services.settings.data_dir.absolute() / "scratch") as scratch,
        contextlib.closing(Supervisor(services, scratch)) as supervisor,
    ):
        compile_core(report)
        if compile_ahead:
            threading.Thread(target=_compile_the_rest, args=(report,), daemon=True).start()
        supervisor.runner.await_ready()

        class SignOfLife(bootsteps.StartStopStep):  # type: ignore[misc]
            def start(self, consumer: Any) -> None:
                self.timer = consumer.timer.call_repeatedly(10, supervisor.show_life)

            def stop(self, consumer: Any) -> None:
                self.timer.cancel()

        def ready(**_: Any) -> None:
            # Celery's handlers do the same, but print among the JSON lines.
            for number in (signal.SIGTERM, signal.SIGINT):
                signal.signal(number, stop)
            on_ready()

        def stop(*_: Any) -> None:
            supervisor.stopping = True
            state.should_stop = 0  # the exit code

        def work() -> None:
            supervisor.work()

        app.steps["consumer"].add(SignOfLife)
        app.task(work, name=WORK_TASK)
        signals.setup_logging.connect(lambda **_: None, weak=False)  # leaves ours alone
        signals.worker_ready.connect(ready, weak=False)
        # The solo pool reads no message while it works, so none waits behind a busy worker.
        app.Worker(
            pool="solo",
            concurrency=1,
            quiet=True,
            redirect_stdouts=False,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()


def _compile_the_rest(report: Report) -> None:
    os.nice(19)  # on Linux, only this thread and its children: fits go first
    try:
        compile_programs(report)
    except SetupError as error:  # a fit that needs the program will try again, and say why it cannot
        report(error.detail)
