"""The Stan programs. Each takes its model as data, so it is compiled once for the life of the cache.

They share one engine. The core program has only the commonest densities, so that first use waits less.
"""

import functools
import os
import re
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import psutil

from bayesd.model.plan import Plan
from bayesd.model.response import Response
from bayesd.sampling.program.kernels import KERNELS, choice, kernel_functions
from bayesd.toolchain.cache import Report
from bayesd.toolchain.cmdstan import Program, compile_program

_DIRECTIVE = re.compile(r"^#(\w+) ?(.*)$", re.MULTILINE)
_COMMENT = re.compile(" *//.*")
_CORE_KERNELS = ("bernoulli", "gaussian", "poisson", "student")
_BEYOND_CORE = ("probabilities.stan", "tails.stan")
_MEMORY_FOR_BOTH = 12 * 2**30


def program_for(plan: Plan) -> Program:
    return _program(core=plan.prior_only or all(map(_is_core, plan.responses)))


def compile_core(report: Report) -> None:
    compile_program(_program(core=True), report)


def compile_programs(report: Report) -> None:
    at_once = len(os.sched_getaffinity(0)) > 1 and psutil.virtual_memory().available > _MEMORY_FOR_BOTH
    with ThreadPoolExecutor(2 if at_once else 1) as pool:
        list(pool.map(lambda core: compile_program(_program(core=core), report), (True, False)))


def _is_core(response: Response) -> bool:
    family = response.definition
    plain = not {"cens", "trunc"} & set(response.additions)
    return plain and (family.kernel or family.name) in (*_CORE_KERNELS, "binomial") and not family.base


@functools.cache
def _program(*, core: bool) -> Program:
    source = _COMMENT.sub("", _source("program.stan", core))  # so that editing one costs no compile
    return Program("core" if core else "extended", source)


def _source(name: str, core: bool) -> str:
    """A file with its directives carried out, so that the cache's key covers all of the program."""
    kernels = _CORE_KERNELS if core else KERNELS

    def expand(directive: re.Match[str]) -> str:
        if directive[1] == "include":
            return "" if core and directive[2] in _BEYOND_CORE else _source(directive[2], core)
        return (
            choice(kernels, *directive[2].split()) if directive[1] == "choose" else kernel_functions(kernels)
        )

    return _DIRECTIVE.sub(expand, (files("bayesd.sampling.program") / "stan" / name).read_text())
