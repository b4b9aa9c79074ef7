"""The entries of a response's `formulas`: what each defines, and the order that non-linear ones need."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from bayesd.design.layout import INTERCEPT
from bayesd.design.linear import refuse_unsupported
from bayesd.errors import InputError, Place, quoted
from bayesd.expr.arguments import bind, flag, word
from bayesd.expr.arithmetic import constant_number
from bayesd.expr.parser import parse
from bayesd.expr.tree import Binary, Call, Name, Node, Text, names_in, operands
from bayesd.terms.autocorrelation import AutocorrelationFormula, read_acformula
from bayesd.terms.nonlinear import separate
from bayesd.terms.right_side import RightSide, read_right_side

_OPTIONS = {"lf": ("cmc", "center", "sparse", "decomp"), "nlf": ("loop",)}


@dataclass(frozen=True)
class NonlinearFormula:
    expression: Node
    parameters: tuple[str, ...]
    covariates: Mapping[str, Node]


@dataclass(frozen=True)
class Statements:
    """Each is by the parameter that it defines."""

    linear: dict[str, RightSide]
    nonlinear: dict[str, Node]
    constants: dict[str, float | str]  # a number, or another parameter
    places: dict[str, Place]  # of the names
    autocorrelations: list[AutocorrelationFormula]  # those of acformula(), which are of the mean


def read_statements(texts: Sequence[str], dot: Sequence[str]) -> Statements:
    found = Statements({}, {}, {}, {}, [])
    for text in texts:
        if isinstance(call := parse(text), Call) and call.function == "acformula":
            refuse_unsupported(call)
            found.autocorrelations.extend(read_acformula(call))
            continue
        for name, statement, kind, options in _statements(text):
            if name.name in found.places:
                raise InputError("repeated_formula", f"'{name.name}' is defined twice.", place=name.place)
            found.places[name.name] = name.place
            if statement.operator == "=":
                found.constants[name.name] = _held_at(statement.right)
            elif kind == "nlf":
                found.nonlinear[name.name] = statement.right
            else:
                found.linear[name.name] = _with_options(read_right_side(statement.right, dot), options)
    return found


def read_nonlinear(written: Mapping[str, Node], defined: Collection[str]) -> dict[str, NonlinearFormula]:
    """Each comes after those that it uses. `defined` has the names that stand for parameters."""
    formulas = {}
    for name, right in written.items():
        used = {each.name for each in names_in(right)}
        parameters = tuple(each for each in defined if each in used)
        if not parameters:
            raise InputError(
                "bad_formula",
                "A non-linear formula needs parameters.",
                hint="Give each its own formula in `formulas`, such as a ~ 1.",
                place=right.place,
            )
        if odd := [each for each in parameters if not each.isalnum() or each == INTERCEPT]:
            raise InputError(
                "unknown_parameter",
                f"'{odd[0]}' cannot be a non-linear parameter, whose name has only letters and digits, "
                f"and is not {INTERCEPT}.",
                place=right.place,
            )
        expression, covariates = separate(right, parameters)
        formulas[name] = NonlinearFormula(expression, parameters, covariates)
    try:
        order = TopologicalSorter({name: each.parameters for name, each in formulas.items()}).static_order()
        return {name: formulas[name] for name in order if name in formulas}
    except CycleError as error:
        circle = error.args[1][1:]
        raise InputError(
            "bad_formula",
            f"The formulas of {quoted(circle)} go round in a circle.",
            place=written[circle[0]].place,
        ) from None


def _held_at(node: Node) -> float | str:
    """A number, or a mixture's parameter such as sigma1, with or without quotes."""
    if isinstance(node, Text) or (isinstance(node, Name) and node.name[-1:].isdigit()):
        return word(node)
    return constant_number(node)


def _with_options(right: RightSide, options: Mapping[str, Node]) -> RightSide:
    if (decomp := options.get("decomp")) and word(decomp) not in ("none", "QR"):
        raise InputError("bad_argument", 'decomp is "none" or "QR".', place=decomp.place)
    return right.with_options(
        cmc=flag(options.get("cmc"), True),
        center=flag(options["center"]) if "center" in options else None,
        sparse=flag(options.get("sparse")),
        decomposed=bool(decomp and word(decomp) == "QR"),
    )


def _statements(text: str) -> Iterator[tuple[Name, Binary, str, dict[str, Node]]]:
    """`a + b ~ x` gives both parameters the same formula. It may stand in `lf()` or `nlf()`, with options."""
    statement, kind, options = parse(text), "lf", {}
    if isinstance(statement, Call) and (kind := statement.function) in _OPTIONS:
        options = bind(statement, ("formula", "*", *_OPTIONS[kind]))
        statement = options["formula"]
    refuse_unsupported(statement)
    if isinstance(statement, Binary) and statement.operator in ("~", "="):
        written = operands(statement.left, "+")
        if len(names := [name for name in written if isinstance(name, Name)]) == len(written):
            return ((name, statement, kind, options) for name in names)
    raise InputError(
        "bad_formula",
        "Each of `formulas` gives a parameter its terms, as in sigma ~ x, or a value, as in nu = 1.",
        place=statement.place,
    )
