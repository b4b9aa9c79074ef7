"""R's model matrix: learning its layout from the data of the fit, and filling it in for any rows."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, reduce

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.cost import expect_numbers
from bayesd.data.table import Factor, Logical, as_factor
from bayesd.design.algebra import Terms
from bayesd.design.contrasts import Coding, Contrasts, contrast_names, custom_contrasts
from bayesd.design.layout import INTERCEPT, Design, Term, Variable
from bayesd.design.linear import Linear, Placeholder, is_intercept
from bayesd.design.rows import ModelRows
from bayesd.design.stored_contrasts import own_contrasts
from bayesd.errors import InputError, LimitError
from bayesd.expr.parser import parse
from bayesd.expr.tree import Name, Node, deparse
from bayesd.expr.values import Basis, positions_among

MAX_COLUMNS = 2_000
MAX_CELLS = 250_000_000

ContrastChoice = Coding | Mapping[str, Contrasts] | None

_NUMBERS_AT_ONCE = 2**22
_ONES = Variable(text=INTERCEPT, inputs=(), ones=True)


def learn_design(
    linear: Linear, rows: ModelRows, contrasts: ContrastChoice, *, keep_ones: bool = True
) -> Design:
    """Without `keep_ones`, factors are coded as beside an intercept, and its column is left out."""
    variables = tuple(
        _ONES if linear.own_intercept and is_intercept(node) else learn_variable(node, rows, contrasts)
        for node in linear.terms.variables
    )
    spanned = linear.terms.intercept or linear.own_intercept or not linear.cell_means
    design = arrange(linear.terms, variables, spanned=spanned, intercept=linear.terms.intercept and keep_ones)
    return design.model_copy(update={"offsets": tuple(plain_variable(node, rows) for node in linear.offsets)})


def arrange(terms: Terms, variables: Sequence[Variable], *, spanned: bool, intercept: bool) -> Design:
    """`spanned` says that the model has a constant, whether or not it is this design's `intercept`."""
    factors = {position for position, variable in enumerate(variables) if variable.levels}
    design = Design(
        intercept=intercept, variables=tuple(variables), terms=_code_terms(terms.terms, factors, spanned)
    )
    if design.width > MAX_COLUMNS:
        widest = max(
            zip(design.spans, design.terms, strict=True), key=lambda each: each[0].stop - each[0].start
        )[1]
        raise LimitError(
            "too_many_coefficients",
            f"The formula has {design.width:,} coefficients, most of them for '{design.label(widest)}', "
            f"and the limit is {MAX_COLUMNS:,}.",
            hint="A factor with very many levels is better modelled by a group term, such as (1 | g).",
            place=terms.variables[widest.variables[0]].place,
        )
    refuse_repeated([column.name for column in design.columns])
    return design


def learn_variable(node: Node, rows: ModelRows, contrasts: ContrastChoice) -> Variable:
    if isinstance(node, Placeholder):
        return Variable(text=node.name, inputs=tuple(rows.scope.inputs(parse(node.name))), ones=True)
    value = rows.value(node)
    variable = plain_variable(node, rows)
    if isinstance(value, Basis) and len(value.names) > 1:
        return variable.model_copy(update={"suffixes": value.names})
    if not isinstance(value, Factor | Logical):
        return variable
    levels = as_factor(value).drop_unused().levels
    if len(levels) < 2:
        raise InputError(
            "single_level",
            f"'{variable.text}' is '{levels[0]}' in every row that is used, so it has no effect to estimate.",
            hint="Take it out of the formula, or check the filter.",
            place=node.place,
        )
    chosen = _chosen_contrasts(contrasts, contrast_keys(variable))
    if chosen is None:
        chosen, suffixes = own_contrasts(as_factor(value), node)
    elif isinstance(chosen, str):
        suffixes = contrast_names(chosen, levels)
    else:
        chosen, suffixes = custom_contrasts(chosen, variable.text, levels)
    declared = isinstance(node, Name) and rows.scope.has_declared_order(node.name)
    if chosen in ("treatment", "sum") and not (declared or (isinstance(value, Factor) and value.ordered)):
        present = set(levels)
        earlier = (level for level in rows.scope.level_orders.get(variable.text, ()) if level in present)
        levels = tuple(dict.fromkeys((*earlier, *levels)))
        suffixes = contrast_names(chosen, levels)
    return variable.model_copy(update={"levels": levels, "contrasts": chosen, "suffixes": suffixes})


def plain_variable(node: Node, rows: ModelRows) -> Variable:
    return Variable(text=deparse(node), inputs=tuple(rows.scope.inputs(node)))


def contrast_keys(variable: Variable) -> list[str]:
    """The names under which `contrasts` may speak of a factor: `factor(day)`, or else `day`."""
    node = parse(variable.text)
    if isinstance(node, Name):
        return [node.name]
    return [variable.text, *variable.inputs] if len(variable.inputs) == 1 else [variable.text]


def model_matrix(design: Design, rows: ModelRows) -> Floats:
    """(rows, columns), each column contiguous."""
    check_size(rows.size, design.width)
    expect_numbers(rows.size * design.width)
    columns = np.empty((design.width, rows.size))
    columns[: design.intercept] = 1

    @cache
    def values_of(position: int, all_levels: bool) -> Callable[[slice], Floats]:
        variable = design.variables[position]
        if variable.levels:
            codes = level_codes(variable, rows)
            coding = np.eye(len(variable.levels)) if all_levels else variable.coding.T
            return lambda part: coding.take(codes[part], axis=1)
        if variable.ones:
            whole = np.ones((1, rows.size))
        else:
            value = rows.value(node := parse(variable.text))
            whole = value.values.T if isinstance(value, Basis) else rows.numbers(node)[None]
        return lambda part: whole[:, part]

    for term, span in zip(design.terms, design.spans, strict=True):
        factors = list(map(values_of, term.variables, term.all_levels))
        step = _NUMBERS_AT_ONCE // max(1, span.stop - span.start)  # so that no wide term is held twice
        for part in (slice(start, start + step) for start in range(0, rows.size, step)):
            columns[span, part] = reduce(row_products, (each(part) for each in factors))
    return columns.T


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise LimitError(
            "design_too_large",
            f"The design has {rows:,} rows and {columns:,} columns, and may have {MAX_CELLS:,} cells in all.",
            hint="Use fewer rows, or a group term in place of a factor with many levels.",
        )


def offset_of(design: Design, rows: ModelRows) -> Floats:
    return reduce(
        np.add, (rows.numbers(parse(offset.text)) for offset in design.offsets), np.zeros(rows.size)
    )


def level_codes(variable: Variable, rows: ModelRows) -> Ints:
    """Each row's position among a factor's levels. Refuses a level that the fit did not have."""
    node = parse(variable.text)
    factor = as_factor(rows.column(node))
    return positions_among(factor, variable.levels, node).astype(np.int64)


def refuse_repeated(names: Sequence[str]) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(
            "repeated_name",
            f"Two coefficients would be called '{repeated[0]}'.",
            hint="Names join a column's name to its levels, and lose spaces, brackets and quotes. "
            "Rename a column in `derived`, or recode() a level.",
        )


def _code_terms(terms: Sequence[tuple[int, ...]], factors: set[int], intercept: bool) -> tuple[Term, ...]:
    """R's rule: a factor gets contrasts if the rest of its term is empty or lies within an earlier term."""
    earlier: dict[int, set[int]] = {}  # by variable, the terms so far that have it
    coded = []
    ones_spanned = intercept
    for number, term in enumerate(terms):
        all_levels = []
        for variable in term:
            rest = [earlier.get(other, set()) for other in term if other != variable]
            contained = not rest or bool(rest[0].intersection(*rest[1:]))
            all_levels.append(variable in factors and not (contained and ones_spanned))
            ones_spanned = ones_spanned or variable in factors
        for variable in term:
            earlier.setdefault(variable, set()).add(number)
        coded.append(Term(variables=term, all_levels=tuple(all_levels)))
    return tuple(coded)


def _chosen_contrasts(contrasts: ContrastChoice, keys: Sequence[str]) -> Contrasts | None:
    if isinstance(contrasts, Mapping):
        return next((contrasts[key] for key in keys if key in contrasts), None)
    return contrasts


def row_products(fast: Floats, slow: Floats) -> Floats:
    """Each column of one times each of the other. All are (columns, rows)."""
    return (slow[:, np.newaxis] * fast).reshape(len(slow) * len(fast), fast.shape[1])
