"""The Stan densities of families/stan, and the lines that choose among them.

The file of a kernel defines any of these, each with its name as a prefix:

- `total`: the weighted sum of its log densities, less a constant;
- `log_zero`: each row's log probability of zero, for inflation and hurdles;
- `log_mass`, of intervals on all rows at once, or `log_tail`, on one row, for censoring and truncation.

Arguments marked `data` are matched by name. The others are the family's parameters, in order: a probability
as log odds, a positive one as its logarithm.
"""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from bayesd.families.links import LINKS

_DIRECTORY = files("bayesd.families") / "stan"
_SHARED = ("links", "shared")
KERNELS = tuple(sorted({each.name.removesuffix(".stan") for each in _DIRECTORY.iterdir()} - set(_SHARED)))
MEASURES = ("density", "zero", "below", "above", "between")

_IN_A_BLOCK = {
    "link": "block_link[block]",
    "steps": "block_steps[block]",
    "side": "measure[block]",
    "low": "numbers[y_at[block]:y_at[block] + n - 1]",
    **{
        name: f"numbers[{name}_at[block]:{name}_at[block] + n - 1]"
        for name in ("y", "high", "weights", "trials")
    },
}
_IN_A_ROW = {"y": "low", "above": "measure == measure_above()", "trials": "trials"}


def number_of(name: str, among: Sequence[str] = KERNELS) -> int:
    return among.index(name) + 1


def link_number(name: str) -> int:
    return number_of(name, list(LINKS))


@cache
def arguments_of(kernel: str, function: str) -> tuple[str, ...] | None:
    """As they are declared, or None if the kernel has no such function."""
    found = re.search(rf"^\w+ {kernel}_{function}\((.*?)\)", _text(kernel), re.MULTILINE | re.DOTALL)
    return tuple(each.strip() for each in found[1].split(",")) if found else None


def kernel_functions(kernels: Sequence[str]) -> str:
    constants = [f"int link_{name}() {{ return {link_number(name)}; }}" for name in LINKS]
    constants += [f"int measure_{name}() {{ return {number_of(name, MEASURES)}; }}" for name in MEASURES]
    return "\n".join([*constants, *map(_text, (*_SHARED, *kernels))])


def choice(kernels: Sequence[str], variable: str, function: str) -> str:
    """Statements that set a variable from that function of whichever kernel is in use."""
    kind, known = ("kind", _IN_A_ROW) if function == "log_tail" else ("kind[block]", _IN_A_BLOCK)
    lines = []
    for kernel in kernels:
        if declared := arguments_of(kernel, function):
            inputs = (f"input{slot}" for slot in range(1, 5))
            given = [
                known[each.split()[-1]] if each.startswith("data ") else next(inputs) for each in declared
            ]
            lines.append(
                f"if ({kind} == {number_of(kernel)}) {variable} = {kernel}_{function}({', '.join(given)});"
            )
    return "\n".join(lines)


@cache
def _text(name: str) -> str:
    return (_DIRECTORY / f"{name}.stan").read_text()
