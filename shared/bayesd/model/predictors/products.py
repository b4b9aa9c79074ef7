"""Terms that are products of unknowns: a slope times `me()` or `mi()`, and a group's effect times `mo()`.

Each factor is a linear predictor of its own, and a non-linear formula adds the products to their parameter.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from bayesd.design.layout import INTERCEPT, Design, Term, Variable
from bayesd.errors import InputError
from bayesd.expr.parser import parse
from bayesd.expr.tree import Call, Node, backticked, deparse, names_in, walk
from bayesd.model.predictors.predictors import GroupColumn, GroupTerm, Predictor, helper_predictor
from bayesd.terms.latent import LatentCall, is_latent, substituted
from bayesd.terms.monotonic import Monotonic, share_names
from bayesd.terms.nonlinear import Nonlinear

_ONES = Design(
    intercept=False,
    variables=(Variable(text=INTERCEPT, inputs=(), ones=True),),
    terms=(Term(variables=(0,), all_levels=(False,)),),
)


class Products(NamedTuple):
    predictors: list[Predictor]  # the further ones
    groups: tuple[GroupTerm, ...]
    formulas: list[Nonlinear]


def learn_products(
    predictors: Sequence[Predictor], groups: Sequence[GroupTerm], value_of: Callable[[LatentCall], Node]
) -> Products:
    """`value_of` gives a latent variable in terms of its linear predictor."""
    owners = {each.prefix: each for each in predictors if each.kind == "b"}
    products: dict[str, dict[str, None]] = defaultdict(dict)  # by the parameter that they add to
    further: dict[str, Predictor] = {}

    def add(predictor: Predictor, *factors: str) -> None:
        latents = (f"({deparse(substituted(node, value_of))})" for node in _latent_factors(predictor))
        products[owners[predictor.prefix].dpar_name][" * ".join((*factors, *latents))] = None

    def redirected(column: GroupColumn) -> GroupColumn:
        """To the predictor that holds its population-level coefficient, or to one that mo() multiplies."""
        for predictor in (each for each in predictors if each.prefix == column.prefix):
            if predictor.kind == "slope" and _position(predictor.design, column) is not None:
                return column.model_copy(update={"dpar_name": predictor.dpar_name})
            if (term := predictor.monotonic) and (at := _position(term.design, column)) is not None:
                name, ladder = term.design.columns[at].name, term.ladders[at]
                effect = helper_predictor("effect", f"effect of {predictor.qualified(name)}")
                shape = helper_predictor(
                    "shape", f"shape of {predictor.qualified(name)}", share_names(predictor, name, ladder)
                ).model_copy(update={"monotonic": Monotonic(design=_ONES, ladders=(ladder,))})
                for each in (effect, shape):
                    further[each.dpar_name] = each.model_copy(update={"resp": predictor.resp})
                add(predictor, str(ladder.steps), backticked(effect.dpar_name), backticked(shape.dpar_name))
                return column.model_copy(update={"dpar_name": effect.dpar_name})
        raise InputError(
            "bad_term",
            f"'{column.coefficient}' varies by group, so it must also be a population-level coefficient.",
            hint="Write the term in both places, as in mo(x) + (mo(x) | g).",
        )

    for slope in (each for each in predictors if each.kind == "slope"):
        add(slope, backticked(slope.dpar_name))
    terms = []
    for term in groups:
        special = [_is_special(design) for design in term.designs for _ in range(design.width)]
        if any(special):
            columns = (
                redirected(each) if own else each for each, own in zip(term.columns, special, strict=True)
            )
            term = term.model_copy(update={"columns": tuple(columns)})
        terms.append(term)
    resps = {each.dpar_name: each.resp for each in predictors}
    formulas = [_sum(dpar, resps[dpar], list(own)) for dpar, own in products.items()]
    return Products(list(further.values()), tuple(terms), formulas)


def _sum(dpar: str, resp: str, products: Sequence[str]) -> Nonlinear:
    expression = " + ".join((backticked(dpar), *products))
    parameters = {each.name: each.name for each in names_in(parse(expression))}
    return Nonlinear(
        dpar_name=dpar, expression=expression, parameters=parameters, covariates={}, resp=resp, written=False
    )


def _latent_factors(predictor: Predictor) -> Iterator[Node]:
    """All the terms of a slope have the same."""
    designs = [predictor.design, *(each for term in predictor.special for each in term.designs)]
    texts = dict.fromkeys(each.text for design in designs for each in design.variables if each.ones)
    return filter(is_latent, map(parse, texts))


def _is_special(design: Design) -> bool:
    nodes = (node for each in design.variables if each.ones for node in walk(parse(each.text)))
    return any(isinstance(node, Call) and node.function in ("mo", "me", "mi") for node in nodes)


def _position(design: Design, column: GroupColumn) -> int | None:
    """An interaction is the same in any order."""
    wanted = sorted(column.coefficient.split(":"))
    return next(
        (at for at, each in enumerate(design.columns) if sorted(each.name.split(":")) == wanted), None
    )
