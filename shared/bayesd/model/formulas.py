"""Everything in a spec that is written in R, parsed. Only a `.` needs the data: the names of its columns."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from bayesd.design.linear import refuse_unsupported, unsupported
from bayesd.errors import InputError, LimitError, Place, suggest
from bayesd.expr.functions import check_calls
from bayesd.expr.parser import parse
from bayesd.expr.scope import Scope
from bayesd.expr.tree import Binary, Name, Node, deparse, names_in
from bayesd.families.family import Family
from bayesd.model.response.encoding import family_of
from bayesd.model.response.formula import LeftFormula, read_left_side
from bayesd.model.spec import MAX_RESPONSES, ModelSpec, ResponseSpec
from bayesd.model.statements import NonlinearFormula, read_nonlinear, read_statements
from bayesd.terms.autocorrelation import AutocorrelationFormula, only_one
from bayesd.terms.right_side import RightSide, read_right_side


@dataclass(frozen=True)
class ResponseFormulas:
    spec: ResponseSpec
    left: LeftFormula
    mean: RightSide | None  # None if it is among `nonlinear`
    others: Mapping[str, RightSide]  # by the family's parameter that they predict
    nonlinear: Mapping[str, NonlinearFormula]  # by the parameter that they give, in the order of their use
    nlpars: Mapping[str, RightSide]  # the parameters of those that have linear formulas
    places: Mapping[str, Place]  # of the names of the family's parameters in `formulas`
    constants: Mapping[str, float | str]
    autocorrelation: AutocorrelationFormula | None

    @property
    def right_sides(self) -> tuple[RightSide, ...]:
        return *([self.mean] if self.mean else []), *self.nlpars.values(), *self.others.values()

    @property
    def required(self) -> Iterator[Node]:
        """What a row in its subset must have a value for."""
        yield from self.left.required
        yield from self.autocorrelation.expressions if self.autocorrelation else ()
        for formula in self.nonlinear.values():
            yield from formula.covariates.values()
        for right in self.right_sides:
            yield from right.expressions


@dataclass(frozen=True)
class Formulas:
    responses: tuple[ResponseFormulas, ...]
    derived: Mapping[str, Node]
    filter: Node | None

    @property
    def required(self) -> Iterator[Node]:
        """What a row must have a value for."""
        return (node for response in self.responses for node in response.required)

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
    dot = [
        name for name in dict.fromkeys([*columns, *derived]) if name not in (*on_the_left, spec.imputations)
    ]
    responses = tuple(response for each in (spec, *spec.responses) for response in _read_responses(each, dot))
    if len(responses) > MAX_RESPONSES:
        raise LimitError("too_many_responses", f"A model may have at most {MAX_RESPONSES} responses.")
    formulas = Formulas(responses, derived, condition)
    optional = (node for each in responses for node in each.left.optional)
    for expression in (*formulas.required, *optional, *derived.values(), *([condition] if condition else [])):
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
    formula, family = _split(spec.formula), family_of(spec).family
    lefts, stated = read_left_side(formula.left), read_statements(spec.formulas, dot)
    written, places, mean = dict(stated.nonlinear), dict(stated.places), None
    if "mu" in written and deparse(formula.right) == "1":
        del places["mu"]
    elif spec.nonlinear:
        if family.outcome == "categorical":
            hint = "Give each category its own, as in nlf(mub ~ a * x)."
            raise unsupported("Non-linear formulas for all categories at once", formula.right.place, hint)
        if family.components:
            hint = "Give each component its own, as in nlf(mu1 ~ a * x)."
            raise unsupported("Non-linear formulas for all components at once", formula.right.place, hint)
        written["mu"] = formula.right
    else:
        mean = read_right_side(formula.right, dot).with_options(
            cmc=spec.cmc, center=spec.center, sparse=spec.sparse, decomposed=spec.decomp == "QR"
        )
        responses = {deparse(left.y) for left in lefts}
        for variable in mean.population.terms.variables:
            if deparse(variable) in responses:
                raise InputError("bad_term", "The response cannot predict itself.", place=variable.place)
    places = {name: place for name, place in places.items() if name not in stated.constants}
    used = {name.name for right in written.values() for name in names_in(right)}
    nlpars = [name for name in places if name in used and name not in family.by_name]
    places = {name: place for name, place in places.items() if name not in nlpars}
    if used and family.outcome != "categorical":
        _refuse_unused(places, family, used)
    others = {name: right for name, right in stated.linear.items() if name not in nlpars}
    linear = {name: right for name, right in stated.linear.items() if name in nlpars}
    nonlinear = read_nonlinear(written, nlpars)
    autocorrelation = only_one(
        [*(mean.autocorrelations if mean else ()), *stated.autocorrelations],
        [each for right in stated.linear.values() for each in right.autocorrelations],
    )
    return [
        ResponseFormulas(
            spec, left, mean, others, nonlinear, linear, places, stated.constants, autocorrelation
        )
        for left in lefts
    ]


def _refuse_unused(places: Mapping[str, Place], family: Family, used: Collection[str]) -> None:
    for name, place in places.items():
        if name not in family.by_name:
            raise InputError(
                "unknown_parameter",
                f"'{name}' has a formula, so it must be a parameter of the family or a non-linear one.",
                hint=suggest(name, [*used, *family.by_name]),
                place=place,
            )
