"""What a program writes in each draw: how much, and CmdStan's columns as variables."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from bayesd.arrays import Floats
from bayesd.errors import InputError, LimitError
from bayesd.sampling.settings import Sampler
from bayesd.user_programs.declarations import Interface
from bayesd.user_programs.running import Limits

_INDEX = re.compile(r"\.(\d+)")


def check_outputs(columns: Sequence[str], interface: Interface, sampler: Sampler, limits: Limits) -> None:
    if not any(map(interface.is_parameter, columns)):
        raise InputError("no_parameters", "With this data, every parameter has a size of 0.")
    total = len(columns) * sampler.chains * sampler.draws
    if len(columns) > limits.values_per_draw or total > limits.values:
        raise LimitError(
            "output_limit",
            f"The program writes {len(columns):,} values in each draw, and {total:,} in all. "
            f"The limits are {limits.values_per_draw:,} and {limits.values:,}.",
            hint="Ask for fewer draws, or make variables local with { }.",
        )


def variables_of(columns: Sequence[str], table: Floats) -> dict[str, Floats]:
    """From (chains, draws, columns). Parts of tuples and complex numbers are variables: `t.1`, `z.real`."""
    found: dict[str, dict[tuple[int, ...], int]] = defaultdict(dict)
    for position, column in enumerate(columns):
        index = tuple(int(number) - 1 for number in _INDEX.findall(column))
        found[_INDEX.sub("", column).replace(":", ".")][index] = position
    variables = {}
    for name, positions in found.items():
        shape = tuple(last + 1 for last in max(positions))
        in_order = [positions[index] for index in np.ndindex(shape)]
        variables[name] = table.take(in_order, axis=2).reshape(*table.shape[:2], *shape)
    return variables
