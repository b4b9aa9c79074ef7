"""Expressions as steps for the Stan program, so that a new formula needs no new program.

A value here is an array of positions in the program's pool: one for each row or element, or one for all.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial, reduce

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.expr.definitions import Definition
from bayesd.expr.parser import parse
from bayesd.expr.primitives import PRIMITIVES, Primitive, Reducer
from bayesd.model.frame import Frame
from bayesd.model.plan import Plan
from bayesd.model.rescor import conditioning, observed_name


class Operations:
    def __init__(
        self, multiply: Callable[[Floats, Ints], int], operate: Callable[[int, Ints], int], one: Ints
    ) -> None:
        """`multiply` and `operate` each add a step, and give the position at which its result starts."""
        self._multiply, self._operate, self._one = multiply, operate, one
        self._reducer = Reducer[Ints](cache(lambda number: self._data(np.array([number]))), self._apply)

    def define(self, definition: Definition, positions: Callable[[Sequence[str]], Ints]) -> Ints:
        arguments = {name: positions(parts) for name, parts in definition.vectors.items()}
        for name, parts in definition.totals.items():
            arguments[name] = np.array([self._multiply(np.ones((1, len(parts))), positions(parts))])
        return self._reducer.reduce(parse(definition.expression), lambda name: arguments[name.name])

    def total(self, parts: Iterable[tuple[Ints, Floats | None]]) -> Ints:
        """The sum of some values, each times its factors if it has any."""
        scaled = (at if by is None else self._apply("*", at, self._data(by)) for at, by in parts)
        return reduce(partial(self._apply, "+"), scaled)

    def channels(self, plan: Plan, frame: Frame, given: Callable[[str], Ints]) -> dict[str, Ints]:
        """What model/joint.py makes of the `given` channels and parameters."""
        made: dict[str, Ints] = {}
        given = cache(given)
        for each in plan.nonlinear:
            lookup = each.lookup(given, cache(lambda text: self._data(frame.covariates[text])))
            made[each.channel] = self._reducer.reduce(parse(each.expression), lookup)
        if plan.rescor:
            for response, observed in zip(plan.responses[:-1], frame.observed, strict=False):
                assert observed.y is not None
                made[observed_name(response)] = self._data(observed.y)
            for target, expression in conditioning(plan.responses):
                made[target] = self._reducer.reduce(
                    parse(expression), lambda name: made[name.name] if name.name in made else given(name.name)
                )
        return {name: made[name] for response in plan.responses for name in response.channels if name in made}

    def _data(self, values: Floats) -> Ints:
        distinct, which = np.unique(values, return_inverse=True)
        return self._multiply(distinct[:, None], self._one) + which

    def _apply(self, primitive: Primitive, left: Ints, right: Ints) -> Ints:
        """Rows with the same operands, as those of one group often have, are worked out once."""
        base = int(right.max()) + 1
        pairs, which = np.unique(left * base + right, return_inverse=True)
        return self._operate(PRIMITIVES.index(primitive) + 1, np.concatenate(np.divmod(pairs, base))) + which
