"""The simulated data that R's reference values were made on, and short ways to plan a model."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from bayesd.data.reading import read_table
from bayesd.data.table import Numeric, Table, table_from
from bayesd.errors import InputError
from bayesd.model.plan import Plan
from bayesd.model.planning import plan_model
from bayesd.model.spec import ModelSpec

REFERENCE = Path(__file__).parents[1] / "reference" / "formulas"
PROPER = [{"prior": "normal(0, 1)", "class": "b"}]


@cache
def data():
    return read_table((REFERENCE / "data.csv").read_bytes(), "data.csv")[0]


def moved():
    """The new rows of shared.R."""
    rows = data().take(np.array([0, 1, 3, 4, 5]))
    shifts = {"x": [-9, -1, 0, 1, 9], "z": [0.1, 0, 3, 0, -0.5]}
    return rows.with_columns({name: Numeric(rows.column(name).values + by) for name, by in shifts.items()})


def cases(name):
    return [json.loads(line) for line in (REFERENCE / f"{name}.jsonl").read_text().splitlines()]


def planned(formula, table=None, **spec):
    """The plan, as it comes back from storage, and the frame of the fit."""
    table = data() if table is None else table if isinstance(table, Table) else table_from(table)
    plan, frame = plan_model(ModelSpec(formula=formula, **spec), table)
    return Plan.model_validate_json(plan.model_dump_json()), frame


def uncentered(plan, frame, dpar="mu"):
    (predictor,) = (each for each in plan.predictors if each.dpar_name == dpar)
    return frame.matrices[dpar] + predictor.centers


def refusal(formula, table=None, **spec):
    with pytest.raises(InputError) as raised:
        planned(formula, table, **spec)
    return raised.value


def underlined(error):
    return error.place.text[error.place.start : error.place.end]
