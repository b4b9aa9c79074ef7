"""Everything in a spec that is written in R, parsed. Only a `.` needs the data: the names of its columns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from bayesd.design.layout import INTERCEPT
from bayesd.design.linear import refuse_unsupported, unsupported
from bayesd.errors import InputError, LimitError, Place, suggest
from bayesd.expr.arithmetic import constant_number
from bayesd.expr.functions import check_calls
from bayesd.expr.parser import parse
from bayesd.expr.scope import Scope
from bayesd.expr.tree import Binary, Name, Node, deparse, names_in, operands
from bayesd.families.family import Family
from bayesd.model.response.encoding import family_of
from bayesd.model.response.formula import LeftFormula, read_left_side
from bayesd.model.spec import MAX_RESPONSES, ModelSpec, ResponseSpec
from bayesd.terms.nonlinear import separate
from bayesd.terms.right_side import RightSide, read_right_side


@dataclass(frozen=True)
class NonlinearFormula:
    expression: Node
    parameters: Mapping[str, RightSide]
    covariates: Mapping[str, Node]


@dataclass(frozen=True)
class ResponseFormulas:
    spec: ResponseSpec
    left: LeftFormula
    mean: RightSide | NonlinearFormula
    others: Mapping[str, RightSide]  # by the family's parameter that they predict
    places: Mapping[str, Place]  # of those parameters' names
    constants: Mapping[str, float]

    @property
    def right_sides(self) -> tuple[RightSide, ...]:
        means = [self.mean] if isinstance(self.mean, RightSide) else self.mean.parameters.values()
        return *means, *self.others.values()


@dataclass(frozen=True)
class Formulas:
    responses: tuple[ResponseFormulas, ...]
    derived: Mapping[str, Node]
    filter: Node | None

    @property
    def required(self) -> Iterator[Node]:
        """What a row must have a value for."""
        for response in self.responses:
            yield from response.left.required
            if isinstance(response.mean, NonlinearFormula):
                yield from response.mean.covariates.values()
            for right in response.right_sides:
                yield from right.expressions

    def inputs(self, scope: Scope) -> dict[str, Name]:
        """The columns of the data that the model reads, leaving out those that only the filter does."""
        optional = (node for response in self.responses for node in response.left.optional)
        return {
            name: node for each in (*self.required, *optional) for name, node in scope.inputs(each).items()
        }


def read_formulas(spec: ModelSpec, columns: Sequence[str]) -> Formulas:
    derived = read_derived(spec)
    condition = parse(spec.filter, "filter") if spec.filter and spec.filter.strip() else None
    on_the_left = {
        name.name for each in (spec, *spec.responses) for name in names_in(_split(each.formula).left)
    }
    dot = [name for name in dict.fromkeys([*columns, *derived]) if name not in on_the_left]
    responses = tuple(response for each in (spec, *spec.responses) for response in _read_responses(each, dot))
    if len(responses) > MAX_RESPONSES:
        raise LimitError("too_many_responses", f"A model may have at most {MAX_RESPONSES} responses.")
    formulas = Formulas(responses, derived, condition)
    for expression in (*formulas.required, *derived.values(), *([condition] if condition else [])):
        check_calls(expression)
    return formulas


def read_derived(spec: ModelSpec) -> dict[str, Node]:
    if "" in spec.derived:
        raise InputError("bad_name", "A derived column needs a name.")
    return {name: parse(text, f"definition of '{name}'") for name, text in spec.derived.items()}


def read_left_sides(spec: ModelSpec) -> list[LeftFormula]:
    return [left for each in (spec, *spec.responses) for left in read_left_side(_split(each.formula).left)]


def _split(text: str) -> Binary:
    formula = parse(text)
    if not (isinstance(formula, Binary) and formula.operator == "~"):
        raise InputError(
            "bad_formula",
            "A formula needs a response, a ~ and its terms.",
            hint="For example: y ~ x + (1 | g). What brms's bf() holds besides goes in `formulas`.",
            place=formula.place,
        )
    refuse_unsupported(formula)
    return formula


def _read_responses(spec: ResponseSpec, dot: Sequence[str]) -> list[ResponseFormulas]:
    formula = _split(spec.formula)
    lefts = read_left_side(formula.left)
    others: dict[str, RightSide] = {}
    constants: dict[str, float] = {}
    places: dict[str, Place] = {}
    for text in spec.formulas:
        for name, statement in _statements(text):
            if name.name in others or name.name in constants:
                raise InputError("repeated_formula", f"'{name.name}' is defined twice.", place=name.place)
            if statement.operator == "=":
                constants[name.name] = constant_number(statement.right)
            else:
                others[name.name], places[name.name] = read_right_side(statement.right, dot), name.place
    mean: RightSide | NonlinearFormula
    if spec.nonlinear:
        mean = _read_nonlinear(formula.right, others, family_of(spec).family)
        others = {name: right for name, right in others.items() if name not in mean.parameters}
    else:
        mean = read_right_side(formula.right, dot)
        responses = {deparse(left.y) for left in lefts}
        for variable in mean.population.terms.variables:
            if deparse(variable) in responses:
                raise InputError("bad_term", "The response cannot predict itself.", place=variable.place)
    places = {name: places[name] for name in others}
    return [ResponseFormulas(spec, left, mean, others, places, constants) for left in lefts]


def _read_nonlinear(right: Node, formulas: Mapping[str, RightSide], family: Family) -> NonlinearFormula:
    if family.outcome == "categorical":
        raise unsupported("Non-linear formulas for a categorical response", right.place)
    parameters = {name: formula for name, formula in formulas.items() if name not in family.by_name}
    used = {name.name for name in names_in(right)}
    for name, formula in parameters.items():
        if name not in used or not name.isalnum() or name == INTERCEPT:
            raise InputError(
                "unknown_parameter",
                f"'{name}' has a formula, so it must be a parameter of the family, or one of the non-linear "
                "formula with only letters and digits in its name.",
                hint=None if name in used else suggest(name, [*used, *family.by_name]),
                place=formula.place,
            )
    if not parameters:
        raise InputError(
            "bad_formula",
            "A non-linear formula needs parameters.",
            hint="Give each its own formula in `formulas`, such as a ~ 1.",
            place=right.place,
        )
    expression, covariates = separate(right, parameters)
    return NonlinearFormula(expression, parameters, covariates)


def _statements(text: str) -> list[tuple[Name, Binary]]:
    """`a + b ~ x` gives both parameters the same formula."""
    refuse_unsupported(statement := parse(text))
    if isinstance(statement, Binary) and statement.operator in ("~", "="):
        written = operands(statement.left, "+")
        if len(names := [name for name in written if isinstance(name, Name)]) == len(written):
            return [(name, statement) for name in names]
    raise InputError(
        "bad_formula",
        "Each of `formulas` gives a parameter its terms, as in sigma ~ x, or a value, as in nu = 1.",
        place=statement.place,
    )
