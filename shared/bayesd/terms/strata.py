"""`gr(g, by = t)`: the levels of a group fall into strata, each with SDs and correlations of its own."""

from collections.abc import Iterator

import numpy as np

from bayesd.arrays import Bools, Ints
from bayesd.design.layout import Variable, respell
from bayesd.design.matrix import level_codes, plain_variable
from bayesd.design.rows import ModelRows
from bayesd.errors import InputError
from bayesd.expr.tree import Name
from bayesd.records import Record


class Stratum(Record):
    by: Variable
    position: int
    """Among the levels of `by`."""
    name: str
    """What it adds to the names of SDs and correlations: `tA` in `sd_g__Intercept:tA`."""

    def holds(self, rows: ModelRows) -> Bools:
        return np.asarray(level_codes(self.by, rows) == self.position)


def learn_strata(
    by: Name, index: Ints, levels: tuple[str, ...], rows: ModelRows
) -> Iterator[tuple[Stratum, Ints]]:
    """Each stratum and the positions of its levels, from each row's `index` among the group's `levels`."""
    factor = rows.labels(by).drop_unused()
    of_level = np.empty(len(levels), dtype=np.int64)
    of_level[index] = factor.codes
    if (split := of_level[index] != factor.codes).any():
        raise InputError(
            "bad_term",
            f"Level '{levels[index[split.argmax()]]}' of the group has more than one value of '{by.name}'.",
            hint=f"`by` must be constant within a level. For one that varies, write (0 + {by.name} || g).",
            place=by.place,
        )
    variable = plain_variable(by, rows).model_copy(update={"levels": factor.levels})
    for position, label in enumerate(factor.levels):
        stratum = Stratum(by=variable, position=position, name=respell(by.name + label))
        yield stratum, np.flatnonzero(of_level == position)
