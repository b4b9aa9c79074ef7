"""What a fit's coefficients mean depends on what it learned from its data. A later fit can take that over."""

import json
from collections.abc import Iterator
from hashlib import sha256

from bayesd.design.rows import ModelRows
from bayesd.expr.arithmetic import COMPARISONS
from bayesd.expr.parser import parse
from bayesd.expr.scope import learned_key, sets_units
from bayesd.expr.tree import Binary, Call, Node, children
from bayesd.model.formulas import read_derived
from bayesd.model.plan import Plan
from bayesd.model.spec import Units


def units_of(plan: Plan) -> Units:
    """The centres and spreads of the plan's transforms, and the order of its factors' levels."""
    trees = [("", parse(text)) for text in plan.spec.all_formulas] + [*read_derived(plan.spec).items()]
    keys = (learned_key(defining, call) for defining, tree in trees for call in _unit_calls(tree))
    variables = (variable for design in plan.designs for variable in design.variables)
    earlier = plan.spec.units.levels if plan.spec.units else {}
    return Units.model_validate(
        {
            "transforms": {key: plan.learned[key] for key in keys if key in plan.learned},
            # A level that is gone for a time gets its place back.
            "levels": {
                each.text: tuple(dict.fromkeys((*earlier.get(each.text, ()), *each.levels)))
                for each in variables
                if each.levels
            },
        }
    )


def with_group_means(plan: Plan, rows: ModelRows) -> Plan:
    """Those of `ave()` are data, and not units, so other rows have their own."""
    means = {key: state for key, state in rows.scope.learned.items() if isinstance(state, dict)}
    return plan.model_copy(update={"learned": plan.learned | means})


def definitions(plan: Plan) -> dict[str, str]:
    """A digest of each transform's and each smooth's state. Group means are data, and are left out."""
    states = {key: json.dumps(state) for key, state in plan.learned.items() if not isinstance(state, dict)}
    for predictor in plan.predictors:
        for term in predictor.special:
            states |= {predictor.qualified(text): term.model_dump_json() for text in term.functions}
    return {key: sha256(state.encode()).hexdigest()[:16] for key, state in states.items()}


def _unit_calls(tree: Node) -> Iterator[Call]:
    """A statistic that sorts rows into classes or places knots is no unit, and must follow the data."""
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Call) and sets_units(node):
            yield node
        if isinstance(node, Call) and node.function in ("cut", "bs", "ns"):
            waiting += children(node)[:1]
        elif not (isinstance(node, Binary) and node.operator in COMPARISONS):
            waiting += children(node)
