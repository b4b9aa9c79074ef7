"""The functions that an expression over a table may call, beyond those of plain arithmetic."""

from collections.abc import Callable, Mapping

from bayesd.errors import InputError
from bayesd.expr import recoding, splines, transforms
from bayesd.expr.arguments import bind
from bayesd.expr.arithmetic import FUNCTIONS, unknown_function
from bayesd.expr.tree import Call, Node, walk
from bayesd.expr.values import Context, Value


def _as_is(context: Context, call: Call) -> Value:
    return context.value(bind(call, ("x",))["x"])


TABLE_FUNCTIONS: Mapping[str, Callable[[Context, Call], Value]] = {
    **dict.fromkeys(("I", "as.vector"), _as_is),
    **dict.fromkeys(transforms.STATISTICS, transforms.statistic),
    "quantile": transforms.quantile,
    "scale": transforms.scale,
    **dict.fromkeys(("center", "centre"), transforms.center),
    **dict.fromkeys(("standardize", "standardise"), transforms.standardize),
    "rescale": transforms.rescale,
    "ave": transforms.group_mean,
    "poly": transforms.poly,
    "bs": splines.b_spline,
    "ns": splines.natural_spline,
    **dict.fromkeys(("factor", "as.factor", "ordered", "as.ordered"), recoding.factor),
    "relevel": recoding.relevel,
    "interaction": recoding.interaction,
    "cut": recoding.cut,
    **dict.fromkeys(("as.numeric", "as.double", "as.integer"), recoding.as_numeric),
    "as.character": recoding.as_character,
    "as.Date": recoding.as_date,
    "as.logical": recoding.as_logical,
    "is.na": recoding.is_missing,
    **dict.fromkeys(("ifelse", "if_else"), recoding.ifelse),
    "case_when": recoding.case_when,
    "recode": recoding.recode,
}

_KNOWN = {*TABLE_FUNCTIONS, *FUNCTIONS, "c", "seq"}

# Other packages have functions of the same names that do something else, such as scales::rescale().
_PACKAGES = frozenset(
    f"{name}::" for name in ("arm", "base", "brms", "datawizard", "dplyr", "splines", "stats")
)

# These leave a value missing on purpose. From any other function, that is an argument outside its domain.
MAY_LEAVE_MISSING = frozenset({"factor", "ordered", "cut", "case_when", "ave"})


def check_calls(expression: Node) -> None:
    """Refuses a function that is in no table. It takes no data, so a model is checked when it is saved."""
    for call in walk(expression):
        if isinstance(call, Call):
            if call.package and call.package not in _PACKAGES:
                raise InputError(
                    "unknown_function", f"No function of {call.package} can be used.", place=call.place
                )
            if call.function not in _KNOWN:
                raise unknown_function(call, _KNOWN)
