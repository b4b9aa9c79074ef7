"""The arguments of the priors that are set on several parameters at once."""

import math

from bayesd.errors import InputError
from bayesd.expr.arguments import bind, flag
from bayesd.expr.arithmetic import constant_number
from bayesd.expr.tree import Call, Node, children

JOINT_KINDS = {"dirichlet": "simo", "horseshoe": "b", "R2D2": "b"}
"""The class that each is set on. dirichlet() is also for the other classes of simplex."""

# brms's defaults. A `par_ratio` of 0 is one that was not given. `autoscale` comes last, as 1 or 0.
_DEFAULTS: dict[str, dict[str, float]] = {
    "horseshoe": {"df": 1, "scale_global": 1, "df_global": 1, "scale_slab": 2, "df_slab": 4, "par_ratio": 0},
    "R2D2": {"mean_R2": 0.5, "prec_R2": 2, "cons_D2": 0.5},
}


def joint_arguments(call: Call) -> tuple[float, ...]:
    if call.function == "dirichlet":
        alpha = bind(call, ("alpha",))["alpha"]
        listed = isinstance(alpha, Call) and alpha.function == "c" and alpha.arguments
        return tuple(_within(node, math.inf) for node in (children(alpha) if listed else [alpha]))
    defaults = _DEFAULTS[call.function]
    given = bind(call, (*defaults, "autoscale"), required=0)
    numbers = (
        _within(given[name], 1 if name == "mean_R2" else math.inf) if name in given else default
        for name, default in defaults.items()
    )
    return (*numbers, flag(given.get("autoscale"), True))


def joint_text(kind: str, arguments: tuple[float, ...]) -> str:
    if kind == "dirichlet":
        numbers = ", ".join(f"{number:.15g}" for number in arguments)
        return f"dirichlet({numbers})" if len(arguments) == 1 else f"dirichlet(c({numbers}))"
    parts = [
        f"{name} = {number:.15g}" for name, number in zip(_DEFAULTS[kind], arguments, strict=False) if number
    ]
    return f"{kind}({', '.join(parts)}, autoscale = {'TRUE' if arguments[-1] else 'FALSE'})"


def _within(node: Node, upper: float) -> float:
    if not 1e-100 < (value := constant_number(node)) < upper:
        limits = "be above zero" if upper > 1 else "lie between 0 and 1"
        raise InputError("bad_prior", f"This argument must {limits}, and it is {value:g}.", place=node.place)
    return value
