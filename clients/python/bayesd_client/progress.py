"""Showing how far a job has come."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from typing import Any

Show = Callable[[Mapping[str, Any]], None]
"""Takes a job's `progress`, about once a second."""
Display = Callable[[], AbstractContextManager[Show]]
"""Entered for as long as the client waits for one job."""

_STAGES = {"queued": "Waiting for a worker", "compiling": "Compiling (once for each kind of model)"}


def has_audience() -> bool:
    """In a terminal or a notebook, and not in a log."""
    return "ipykernel" in sys.modules or sys.stderr.isatty()


@contextlib.contextmanager
def progress_bar() -> Iterator[Show]:
    """A bar on standard error, which goes when the job ends. Quick jobs end before it appears."""
    with contextlib.ExitStack() as stack:
        bar, said = None, set[str]()

        def show(progress: Mapping[str, Any]) -> None:
            nonlocal bar
            from tqdm import tqdm  # imported while the worker is busy, so that it costs no time

            stage, left = progress["stage"], progress["seconds_left"]
            label = _STAGES.get(stage, stage.capitalize())
            if (reason := progress.get("reason")) and reason not in said:
                said.add(reason)
                tqdm.write(reason + " CmdStan samples it instead." * (stage == "compiling"), file=sys.stderr)
            if any(chain["warming_up"] for chain in progress["chains"]):
                label += " (warm-up)"
            if bar is None:
                layout = "{desc} {percentage:3.0f}%|{bar:24}| {elapsed}{postfix}"
                bar = stack.enter_context(tqdm(desc=label, total=1, bar_format=layout, leave=False))
            bar.n = progress["fraction"]
            bar.set_description_str(label, refresh=False)
            bar.set_postfix_str(f"about {tqdm.format_interval(left + 1)} left" if left is not None else "")

        yield show
