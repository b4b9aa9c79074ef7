"""Which models have a classical fit. Only what is listed here is let through, so a new feature is refused."""

from collections.abc import Iterator

from bayesd.errors import InputError, in_series
from bayesd.expr.arithmetic import FUNCTIONS
from bayesd.expr.functions import TABLE_FUNCTIONS
from bayesd.expr.parser import parse
from bayesd.expr.tree import Call, deparse, walk
from bayesd.model.plan import Plan
from bayesd.records import Record

_BINARY_LINKS = ("logit", "probit", "cloglog")
_LINKS = {
    "gaussian": ("identity",),
    "lognormal": ("identity",),
    "bernoulli": _BINARY_LINKS,
    "binomial": _BINARY_LINKS,
    "poisson": ("log",),
}
_ADDITIONS = ("trials", "weights", "rate")
_CALLS = {*TABLE_FUNCTIONS, *FUNCTIONS, "c", "seq", "offset", "gr", *_ADDITIONS}
_GROUP_OPTIONS = (None, "group", "cor", "id")
_CLASSES = ("b", "sd", "cor", "sigma")
_MODEL_FIELDS = {
    *("formula", "family", "link", "links", "cmc", "center", "sparse", "decomp", "rescor"),
    *("priors", "prior_only", "contrasts", "factors", "knots", "filter", "derived", "data2", "units"),
}
_RESPONSE_FIELDS = {"name", "family", "link", "outcomes", "additions", "weight_scale"}
_GROUP_FIELDS = {"group", "levels", "columns", "correlated", "factors", "combinations", "designs"}


def refuse_others(plan: Plan) -> None:
    if found := list(dict.fromkeys(_written(plan))) or list(dict.fromkeys(_planned(plan))):
        raise InputError(
            "no_classical_fit",
            f"There is no classical fit of a model with {in_series(found)}.",
            hint=f"It is for the families {in_series(list(_LINKS))}, with plain terms, group terms, "
            "offsets, weights and trials.",
        )


def _written(plan: Plan) -> Iterator[str]:
    """In the user's own words."""
    response = plan.responses[0]
    if len(plan.responses) > 1:
        yield "several responses"
    elif response.family not in _LINKS:
        yield f"the family {response.family}"
    elif response.link not in _LINKS[response.family]:
        yield f"the link {response.link} for {response.family}"
    if plan.spec.nonlinear:
        yield "a non-linear formula"
        return
    yield from (f"'{text}'" for text in plan.spec.formulas)
    yield from (f"{name}()" for name in response.additions if name not in _ADDITIONS)
    for call in (node for node in walk(parse(plan.spec.formula)) if isinstance(node, Call)):
        if call.function.removeprefix("resp_") not in _CALLS:
            yield f"{call.function}()"
        elif call.function == "gr":
            options = (each for each in call.arguments if each.name not in _GROUP_OPTIONS)
            yield from (f"gr({each.name} = )" for each in options if deparse(each.value) != '"gaussian"')
    held = (row for row in plan.parameters.priors if row.prior.startswith("constant"))
    yield from (f"a constant {row.parameter}" for row in held)


def _planned(plan: Plan) -> Iterator[str]:
    yield from _set_beyond(plan.spec, _MODEL_FIELDS)
    yield from _set_beyond(plan.responses[0], _RESPONSE_FIELDS)
    for term in plan.groups:
        yield from _set_beyond(term, _GROUP_FIELDS)
    yield from (f"the parameter {row.name}" for row in plan.parameters.reported if row.class_ not in _CLASSES)


def _set_beyond(record: Record, known: set[str]) -> Iterator[str]:
    for name, field in type(record).model_fields.items():
        if name not in known and getattr(record, name) != field.get_default(call_default_factory=True):
            yield f"`{name}`"
