"""The engine that runs a compiled program: a CmdStan process for each chain, in turn on the cores.

cmdstanpy's public functions give no hold on their processes, which stopping and confining a chain need.
"""

import json
import os
import re
import signal
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from bayesd.arrays import Floats
from bayesd.errors import SetupError
from bayesd.sampling.engines.engine import (
    NO_START,
    STARTING_RADII,
    STATISTICS,
    ChainRun,
    Engine,
    Finish,
    Launcher,
    Program,
    Resources,
    Result,
    disk_full,
)
from bayesd.toolchain.cmdstan import CmdStan

_COMMENT = re.compile(rb"#.*\n")
# Enough for standard normals and the energy; and for a user's value with a large offset.
_FIGURES, _USERS_FIGURES = 8, 14
_SMALL_DATA_BYTES = 2**20


class Compiled(Engine):
    name = "cmdstan"

    def __init__(self, executable: Path, program: Program, resources: Resources, launcher: Launcher) -> None:
        super().__init__(program, resources, launcher)
        self._executable = executable

    def log_density(self, points: Floats) -> Floats:
        output = self._data.with_name("density.csv")
        output.write_text("")
        given = _written(output, "points", {"params_r": points})
        command: list[str | Path] = [self._executable, "log_prob", f"unconstrained_params={given}"]
        command += ["data", f"file={self._data}", "output", f"file={output}", "sig_figs=17"]

        def run() -> None:
            with self._start(command, [], 1) as child:
                child.communicate()

        self._await([run])
        rows = _COMMENT.sub(b"", output.read_bytes()).splitlines()[1:]
        found = [float(row.partition(b",")[0]) for row in rows]
        if len(found) < len(points):  # CmdStan stops at a point that it rejects
            later = points[len(found) + 1 :]
            found += [-np.inf, *(self.log_density(later) if len(later) else ())]
        return np.array(found)

    def _sample(self, run: ChainRun, finish: Finish[Result], report: Callable[[], None]) -> list[Result]:
        # Chains differ in length. Two to a core end more nearly together, where memory is no concern.
        small = self._launcher.trusted and self._data.stat().st_size < _SMALL_DATA_BYTES
        chains = [partial(self._chain, run, chain, finish) for chain in range(run.chains)]
        return self._await(chains, report, to_a_core=2 if small else 1)

    def _chain(self, run: ChainRun, chain: int, finish: Finish[Result]) -> Result:
        output = self._data.with_name(f"chain-{chain + 1}.csv")
        readable = [] if self._launcher.trusted else CmdStan.find(lambda _: None).directories
        for radius in STARTING_RADII:
            with self._start(self._command(run, chain, radius, output), readable, 1) as child:
                printed = self._follow(self._launcher.lines(child, first=not chain), chain)
                status = child.wait()
            if not NO_START.search(printed):
                break
        if status == -signal.SIGILL and (level := os.environ.get("BAYESD_CPU_LEVEL")):
            detail = (
                f"The program was compiled for {level}, and this processor lacks some of its instructions."
            )
            raise SetupError(
                "wrong_cpu_level", detail, hint="Lower BAYESD_CPU_LEVEL, or the image's CPU_LEVEL."
            )
        self._launcher.check(status, printed)
        header, table = _read(output, run.draws)
        self.columns = [name for name in header if not name.endswith("__")]
        return finish(
            table[:, : len(STATISTICS)], table[:, len(header) - len(self.columns) :], run.rng(chain)
        )

    def _command(self, run: ChainRun, chain: int, radius: float, output: Path) -> list[str | Path]:
        tuning, start = run.tuning, run.start
        sampling = (
            f"num_warmup={tuning.warmup} num_samples={run.draws * tuning.thin} thin={tuning.thin}".split()
        )
        if run.iterations:
            sampling += f"adapt engaged={int(tuning.warmup > 0)} delta={tuning.adapt_delta}".split()
            sampling += f"algorithm=hmc engine=nuts max_depth={run.treedepth} metric={run.metric}".split()
            sampling += [f"stepsize={start.step_size}"]
            if start.variances is not None:
                sampling += [f"metric_file={_written(output, 'metric', {'inv_metric': start.variances})}"]
        else:
            sampling += ["algorithm=fixed_param", "adapt", "engaged=0"]
        init = (
            radius if start.points is None else _written(output, "init", self._by_name(start.points[chain]))
        )
        return [
            self._executable,
            *(f"id={run.first_stream + chain}", "random", f"seed={run.seed}", f"init={init}"),
            *("data", f"file={self._data}", "output", f"file={output}", f"refresh={run.refresh}"),
            f"sig_figs={_FIGURES if self._launcher.trusted else _USERS_FIGURES}",
            *("method=sample", *sampling),
        ]

    def _by_name(self, point: Floats) -> dict[str, Floats]:
        sizes = Counter(column.partition(".")[0] for column in self.columns)
        return dict(zip(sizes, np.split(point, np.cumsum(list(sizes.values()))[:-1]), strict=True))


def _written(output: Path, kind: str, vectors: Mapping[str, Floats]) -> Path:
    path = output.with_suffix(f".{kind}.json")
    path.write_text(json.dumps({name: each.tolist() for name, each in vectors.items()}))
    return path


def _read(path: Path, count: int) -> tuple[list[str], Floats]:
    """The names of the columns, and (draws, columns)."""
    text = path.read_bytes()
    path.unlink()
    if b"(Total)" not in text[-200:]:  # a whole file ends with its timings
        raise disk_full()
    first, _, rows = _COMMENT.sub(b"", text).partition(b"\n")
    header = first.decode().split(",")
    if not count:
        return header, np.empty((0, len(header)))
    # One long column parses much faster than thousands of short ones.
    numbers = csv.read_csv(
        pa.BufferReader(rows.replace(b",", b"\n")),
        csv.ReadOptions(use_threads=False, column_names=["number"]),
        convert_options=csv.ConvertOptions(column_types={"number": pa.float64()}, null_values=[]),
    )
    return header, np.asarray(numbers.column(0).to_numpy().reshape(count, -1))
