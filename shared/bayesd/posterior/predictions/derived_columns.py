"""Which derived columns a question holds and varies by themselves, and which follow their sources."""

from collections.abc import Collection, Iterable

import numpy as np

from bayesd.data.table import Column, Factor, Numeric, Table
from bayesd.design.layout import Variable
from bayesd.expr.parser import parse
from bayesd.expr.scope import Scope, derivation_order
from bayesd.expr.transforms import STATISTICS
from bayesd.expr.tree import Call, Name, Node, backticked, children, names_in
from bayesd.expr.values import spread
from bayesd.model.formulas import read_derived
from bayesd.model.plan import Plan
from bayesd.model.selection import describe_input, new_rows


def free_columns(
    plan: Plan, table: Table, variables: Collection[Variable], named: Collection[str]
) -> tuple[str, ...]:
    """The derived columns that count as columns made beforehand, in a request that names these.

    One that the formulas use follows a named source that they do not use. If it is made from their own
    predictors alone, as a square or a product is, it follows any of those.
    """
    if not (derived := read_derived(plan.spec)):
        return ()
    used, grouping = _names(variables), _names(each for term in plan.groups for each in term.factors)
    needed = used | grouping
    for name in reversed(order := derivation_order(derived)):
        needed |= {each.name for each in names_in(derived[name]) if name in needed}
    scope = new_rows(plan, table.take(np.arange(1))).scope
    known = {each.name for each in plan.inputs} | derived.keys()
    sources: dict[str, set[str]] = {}
    constants: set[str] = set()
    moving, free = set(named), []
    for name in order:
        direct = {each.name for each in names_in(derived[name])} & known - {name}
        behind = (sources.get(each, ()) for each in direct if each not in used)
        sources[name] = direct.union(*behind)
        unused = sources[name] - used
        tied = unused <= derived.keys() - table.columns.keys()
        if not _varies(derived[name], known - constants):
            constants.add(name)
        if (name not in used or name in constants) and not (name in named and name in needed):
            continue
        number = isinstance(scope.column(parse(backticked(name))), Numeric)
        if name in table.columns and number:
            continue  # it has its source's name, by which a request means the source
        if name not in named and moving & (sources[name] if tied and number else unused - grouping):
            moving.add(name)
        else:
            free.append(name)
    return tuple(free)


def made_beforehand(
    plan: Plan, table: Table, variables: Collection[Variable], names: Iterable[str]
) -> tuple[Plan, Table]:
    """The plan and its rows, as if the data had come with these derived columns."""
    scope, levels = new_rows(plan, table).scope, {each.text: each.levels for each in variables}
    columns = {name: scope.column(parse(backticked(name))) for name in names}
    for name, column in columns.items():
        if isinstance(column, Factor) and (order := levels.get(backticked(name))):
            columns[name] = column.with_levels(order)
    derived = {name: text for name, text in plan.spec.derived.items() if name not in columns}
    spec, table = plan.spec.model_copy(update={"derived": derived}), table.with_columns(columns)

    def with_inputs(labels: Collection[str]) -> Plan:
        own = (describe_input(name, column, as_labels=name in labels) for name, column in columns.items())
        inputs = (*(each for each in plan.inputs if each.name not in columns), *own)
        return plan.model_copy(update={"spec": spec, "inputs": inputs})

    # Only in evaluating the formulas do numbers turn out to be used as labels, as in factor(day).
    trial = new_rows(with_inputs(()), table.take(np.arange(1))).scope
    for variable in variables:
        trial.value(parse(variable.text))
    for variable in (*plan.discrete, *(factor for term in plan.groups for factor in term.factors)):
        trial.factor(parse(variable.text))
    return with_inputs(trial.used_as_labels), table


def scope_of(plan: Plan, table: Table) -> Scope:
    """Of the table's columns and the derived ones, whether or not the model uses them."""
    numbers, derived = np.arange(1, table.rows + 1), read_derived(plan.spec)
    return Scope(table, numbers, derived=derived, factors=plan.spec.factors, learned=plan.learned)


def column_of(plan: Plan, table: Table, name: str) -> Column:
    if name not in plan.spec.derived:
        table.column(name)  # refuses an unknown one
    return spread(scope_of(plan, table).column(parse(backticked(name))), table.rows)


def _varies(tree: Node, columns: Collection[str]) -> bool:
    """A statistic such as `mean(x)` is the same in every row, and so has no effect to show."""
    waiting = [tree]
    while waiting:
        if isinstance(node := waiting.pop(), Name) and node.name in columns:
            return True
        if not (isinstance(node, Call) and node.function in (*STATISTICS, "quantile")):
            waiting += children(node)
    return False


def _names(variables: Iterable[Variable]) -> set[str]:
    return {name.name for each in variables for name in names_in(parse(each.text))}
