"""Non-linear formulas: arithmetic on the data and on parameters that each have a linear predictor."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import TypeVar

from pydantic import Field

from bayesd.arrays import Floats
from bayesd.design.layout import Variable
from bayesd.design.linear import check_variable, is_bar
from bayesd.errors import InputError
from bayesd.expr.arithmetic import calculate
from bayesd.expr.parser import parse
from bayesd.expr.stan import in_stan
from bayesd.expr.tree import Call, Name, Node, Number, Parentheses, Unary, deparse, names_in, unchain, walk
from bayesd.records import Record

T = TypeVar("T")


class Nonlinear(Record):
    dpar_name: str = Field(alias="channel")
    """What the formula gives: a parameter of a later one, or of the family on the scale of its link."""
    expression: str
    """The formula, with a name in place of each covariate. Fitting and prediction read this one text."""
    parameters: dict[str, str]
    """The name of each parameter's linear predictor, or of the earlier formula that gives it."""
    covariates: dict[str, Variable]
    """The largest parts of the formula that depend on the data alone, by their names in `expression`."""
    resp: str = ""
    written: bool = True
    """False if it only adds to a linear predictor those of its terms that are products of unknowns."""

    def value(self, dpars: Mapping[str, Floats], covariates: Mapping[str, Floats]) -> Floats:
        return calculate(parse(self.expression), self.lookup(dpars.__getitem__, covariates.__getitem__))

    def lookup(self, dpar: Callable[[str], T], covariate: Callable[[str], T]) -> Callable[[Name], T]:
        def value_of(name: Name) -> T:
            if name.name in self.parameters:
                return dpar(self.parameters[name.name])
            return covariate(self.covariates[name.name].text)

        return value_of


def separate(formula: Node, parameters: Collection[str]) -> tuple[Node, dict[str, Node]]:
    """The formula with a name in place of each part that has data and no parameter, and those parts."""
    covariates: dict[str, Node] = {}

    def rewritten(node: Node) -> Node:
        names = [each.name for each in names_in(node)]
        if not names or (isinstance(node, Name) and node.name in parameters):
            return node
        if not any(name in parameters for name in names):
            check_variable(node)
            covariates[name := node.name if isinstance(node, Name) else deparse(node)] = node
            return Name(name, node.place)
        match node:
            case Parentheses():
                return replace(node, inner=rewritten(node.inner))
            case Unary():
                return replace(node, operand=rewritten(node.operand))
            case Call():
                return replace(
                    node, arguments=tuple(replace(a, value=rewritten(a.value)) for a in node.arguments)
                )
        first, steps = unchain(node)
        while not any(each.name in parameters for part in (first, steps[0].right) for each in names_in(part)):
            first = steps.pop(0)
        first = rewritten(first)
        for step in steps:
            first = replace(step, left=first, right=rewritten(step.right))
        return first

    for found in walk(formula):
        if is_bar(found) and isinstance(found.left, Number):
            raise InputError(
                "bad_term",
                "A non-linear formula is arithmetic, and has no group terms.",
                hint="They belong in the formulas of its parameters, as in a ~ 1 + (1 | g).",
                place=found.place,
            )
    expression = rewritten(formula)
    in_stan(expression, str)  # refuses what Stan cannot do to a parameter
    return expression, covariates
