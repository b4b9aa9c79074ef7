"""The kinds of model that most analyses have, whose programs a deployment compiles ahead of time."""

from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np

from bayesd.data.table import table_from
from bayesd.model.planning import plan_model
from bayesd.model.spec import ModelSpec
from bayesd.sampling.approximation.preconditioning import precondition
from bayesd.sampling.program.program import program_of
from bayesd.toolchain.builds import Build
from bayesd.toolchain.cache import Report

_FAMILIES = ("gaussian", "bernoulli")
# A program takes its group terms in the order of their numbers of levels.
_TERMS = (
    "1",
    "(1 | few)",
    "(x | few)",
    "(1 | few) + (1 | many)",
    "(x | few) + (1 | many)",
    "(1 | few) + (x | many)",
    "(x | few) + (x | many)",
)


def common_programs() -> list[str]:
    """Under the default priors. They are written for simulated rows, and are the same for any others."""
    rng, rows = np.random.default_rng(0), np.arange(120)
    table = table_from(
        {"y": rng.integers(2, size=120), "x": rng.normal(size=120), "few": rows % 11, "many": rows % 20}
    )
    specs = (
        ModelSpec(formula=f"y ~ x + {terms}", family=family) for family, terms in product(_FAMILIES, _TERMS)
    )
    return [program_of(*precondition(*plan_model(spec, table))).source for spec in specs]


def compile_common_programs(report: Report, at_once: int) -> None:
    with ThreadPoolExecutor(at_once) as pool:
        list(pool.map(lambda source: Build(source).executable(report), common_programs()))
