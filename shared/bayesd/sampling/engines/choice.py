"""Which engine samples a program. No fit waits for a compiler unless it asks to, or nothing else will do."""

import contextlib
import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from bayesd.sampling.engines.cmdstan import Compiled
from bayesd.sampling.engines.engine import Engine, Launcher, Program, Resources
from bayesd.sampling.engines.interpreter import Interpreted
from bayesd.sampling.progress import Progress
from bayesd.sampling.settings import Sampler
from bayesd.toolchain.builds import Build

log = logging.getLogger(__name__)

Objection = Callable[[Interpreted], str | None]
"""Loads a program into the interpreter, and says why that cannot sample it, if it cannot."""


@dataclass(frozen=True)
class ChosenEngine:
    engine: Engine
    fallback: str | None = None
    """Why CmdStan samples in place of the interpreter."""


@contextlib.contextmanager
def chosen_engine(
    program: Program,
    build: Build,
    sampler: Sampler,
    resources: Resources,
    launcher: Launcher,
    objection: Objection,
) -> Iterator[ChosenEngine]:
    wanted, fallback = sampler.engine or resources.engine, None
    if wanted == "interpreter" or not (sampler.engine or build.is_done()):
        with contextlib.closing(Interpreted(program, resources, launcher, sampler.chains)) as interpreted:
            if (fallback := objection(interpreted)) is None:
                if wanted == "cmdstan":
                    build.begin_in_background()
                yield ChosenEngine(interpreted)
                return
        log.warning("%s CmdStan samples it instead.", fallback)

    def compiling(_: str) -> None:
        resources.on_progress(Progress(stage="compiling", reason=fallback))

    executable = build.executable(compiling, copy_to=None if launcher.trusted else resources.scratch)
    resources.on_progress(Progress(stage="preparing"))
    yield ChosenEngine(Compiled(executable, program, resources, launcher), fallback)


def refusal(status: int, printed: str) -> str:
    said = " ".join(printed.split()).partition(" | in: ")[0][:300]
    return f"The interpreter cannot run this program ({said or f'it ended with status {status}'})."
