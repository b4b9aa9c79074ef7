"""The Celery worker. Its one task has the supervisor work until the queue is empty."""

import contextlib
import signal
import warnings
from collections.abc import Callable
from typing import Any

from celery import bootsteps, signals
from celery.worker import state

from bayesd.platform.queue.broker import WORK_TASK
from bayesd.platform.services import Services
from bayesd_worker.scratch import own_scratch
from bayesd_worker.supervisor import Supervisor


def run_worker(services: Services, on_ready: Callable[[], None]) -> None:
    """Work until SIGTERM or SIGINT, then hand any running job back."""
    warnings.filterwarnings("ignore", "You're running the worker with superuser")  # the operator's choice
    # A wake-up needs no acknowledgement, and after one that Redis missed, kombu would never read again.
    app = services.broker.celery(socket_timeout=10, ack_emulation=False)
    with (
        own_scratch(services.settings.data_dir.absolute() / "scratch") as scratch,
        contextlib.closing(Supervisor(services, scratch)) as supervisor,
    ):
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
