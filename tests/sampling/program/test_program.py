"""A program is short, depends on the kind of model alone, and holds no text of a user's."""

import re
from pathlib import Path

import numpy as np
import pytest

import bayesd
from bayesd.data.table import table_from
from bayesd.sampling.common_kinds import common_programs
from bayesd.sampling.program import parts
from tests.fitting import planned
from tests.sampling import compiled
from tests.sampling.compiled import source_of
from tests.sampling.models import experiment, prior

PACKAGE = Path(bayesd.__file__).parent


def source(formula, table=None, **spec):
    return source_of(*planned(table or experiment(), formula, **spec))


def test_a_crossed_ordinal_model_has_at_most_250_lines():
    text = source("rating ~ x + a + (x | subject) + (x | item)", family="cumulative")
    assert len(text.splitlines()) <= 250
    assert all(re.search(rf"\b{name} = ", text) for name in ("b", "thresholds", "sd_1", "L_2", "r_2", "mu"))


def test_the_manual_shows_a_real_program():
    page = (Path(__file__).parents[3] / "docs/method.md").read_text()
    assert re.search(r"```stan\n(.*?)```", page, re.DOTALL)[1] == source("y ~ x")


@pytest.mark.parametrize("family", ["gaussian", "student", "bernoulli", "cumulative"])
def test_data_names_predictors_and_numbers_make_no_other_program(family):
    y = {"bernoulli": "yes", "cumulative": "rating"}.get(family, "y")
    kinds = [
        (f"{y} ~ x + (x | subject) + (1 | item)", 600, "normal(0, 1)", 1),
        (f"{y} ~ a + (a | subject) + (1 | item)", 5000, "normal(3, 10)", 2),
        (f"{y} | weights(weight) ~ a * w + age + (x * w | item) + (0 + x | room)", 200, "normal(0, 0.2)", 4),
    ]
    found = {
        source(formula, experiment(rows), family=family, priors=[prior(b), prior(f"lkj({eta})", "cor")])
        for formula, rows, b, eta in kinds
    }
    assert len(found) == 1


def test_the_numbers_of_a_shrinkage_prior_make_no_other_program():
    assert source("y ~ x + w", priors=[prior("horseshoe(1)")]) == source(
        "y ~ x + a + age", priors=[prior("horseshoe(3, scale_slab = 0.3, par_ratio = 0.1)")]
    )


def test_the_programs_that_are_compiled_ahead_serve_other_data():
    ready = common_programs()
    assert len(set(ready)) == len(ready)
    assert source("y ~ a * x + (a | subject) + (1 | item)") in ready
    assert source("yes ~ age + (1 | room)", family="bernoulli") in ready


def test_no_text_of_a_user_reaches_stan():
    rng, rows = np.random.default_rng(0), 120
    levels = np.array(["mine; }", "mine */ //", 'mine"\n#include x'])
    table = table_from(
        {
            "mine y": rng.normal(size=rows),
            "mine_c": rng.choice(levels, rows),
            "mine{{x}}": rng.normal(size=rows),
            "mine_o": rng.integers(1, 5, rows),
            "mine_g": rng.choice(levels, rows),
        }
    )
    spec = {
        "formulas": ["minea ~ mo(mine_o) + (1 | mine_g)", "mineb ~ s(`mine{{x}}`, k = 4)"],
        "nonlinear": True,
        "responses": [{"formula": "mine_c ~ `mine{{x}}` + (1 | mine | mine_g)", "family": "categorical"}],
        "priors": [prior("normal(0, 1)", nlpar=name, resp="miney") for name in ("minea", "mineb")],
    }
    assert "mine" not in source("`mine y` ~ minea * exp(mineb * (mine_c == 'mine; }'))", table, **spec)


def test_the_programs_that_the_tests_compile_use_every_template(monkeypatch):
    used, load = set(), parts._TEMPLATES.get_template
    monkeypatch.setattr(
        parts._TEMPLATES, "get_template", lambda name, *more: used.add(name) or load(name, *more)
    )
    for model in compiled.MODELS:
        source_of(*model())
    assert used == {str(path.relative_to(PACKAGE)) for path in PACKAGE.rglob("*.stan")}
