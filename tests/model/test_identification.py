"""Models that only their priors identify are said to be so, and no others are."""

import re

import numpy as np
import pytest

from bayesd.data.table import table_from
from tests.model.planned import planned
from tests.posterior.test_every_model import EVERY_MODEL, TABLE
from tests.sampling.models import experiment, prior

WHOLE = experiment(400)
DATA = WHOLE.with_columns(
    table_from(
        {
            "row": np.arange(400),
            "twice": 2 * WHOLE.column("x").values + 3,
            "turn": ["first", "second"] * 200,
            "arm": np.arange(400) // 2 % 2,
            "year": np.arange(400) % 30 + 1990,
            "far": np.arange(400) % 5 * 500 + 1000,
            "rare": np.arange(400) == 17,
        }
    ).columns
)
NORMAL = [prior("normal(0, 1)")]
THRESHOLDS = "b_Intercept[1] b_Intercept[2] b_Intercept[3]"


def ordinal(formula, disc, **spec):
    return {"formula": formula, "formulas": [disc], "family": "cumulative", "link": "probit"} | spec


def nonlinear(formula, *names, **spec):
    return {"formula": formula, "formulas": [f"{name} ~ 1" for name in names], "nonlinear": True} | spec


def notes_of(spec, table=DATA):
    return [note.message for note in planned(table=table, **spec)[0].notes if note.code == "not_identified"]


@pytest.mark.parametrize(
    ("spec", "names"),
    [
        (ordinal("rating ~ x", "disc ~ 0 + turn"), f"{THRESHOLDS} b_x b_disc_turnfirst b_disc_turnsecond"),
        (
            ordinal("rating ~ x + (1 | item)", "disc ~ turn"),
            f"{THRESHOLDS} b_x b_disc_Intercept sd_item__Intercept",
        ),
        ({"formula": "y ~ x + twice + w", "priors": NORMAL}, "b_x b_twice"),
        (nonlinear("y ~ p * q * x + r", "p", "q", "r"), "b_p_Intercept b_q_Intercept"),
        (nonlinear("y ~ p * exp(q + r * x)", "p", "q", "r"), "b_p_Intercept b_q_Intercept"),
        ({"formula": "yes | trials(1) ~ 1", "family": "zero_inflated_binomial"}, "b_Intercept zi"),
        ({"formula": "y ~ x + (1 | row)"}, "sigma sd_row__Intercept"),
        ({"formula": "yes ~ x + (1 | row)", "family": "bernoulli"}, "sd_row__Intercept"),
        (
            {"formula": "y ~ (turn | pupil)"},
            "sigma sd_pupil__Intercept cor_pupil__Intercept__turnsecond sd_pupil__turnsecond",
        ),
        ({"formula": "y ~ (arm | pupil)"}, "cor_pupil__Intercept__arm sd_pupil__arm"),
        (
            {"formula": "y ~ (1 | pupil) + (1 | pupil:room)"},
            "sd_pupil__Intercept sd_pupil:room__Intercept",
        ),
    ],
)
def test_the_parameters_that_can_change_together_are_named(spec, names):
    (message,) = notes_of(spec)
    assert set(re.findall(r"'([^']+)'", message)) == set(names.split())


def test_the_note_gives_the_way_out_and_says_if_the_posterior_is_improper():
    assert "cmc = FALSE" in notes_of(ordinal("rating ~ x", "disc ~ 0 + turn"))[0]
    assert "improper" in notes_of(nonlinear("y ~ p * q * x", "p", "q"))[0]
    assert "improper" not in notes_of({"formula": "y ~ x + twice", "priors": NORMAL})[0]


@pytest.mark.parametrize(
    "spec",
    [
        ordinal("rating ~ x + (1 | item)", "lf(disc ~ 0 + turn, cmc = FALSE)"),
        ordinal("rating ~ x", "disc ~ 0 + turn", priors=[prior("constant(0.5)", coef="x")]),
        ordinal("rating ~ x + offset(w)", "disc ~ 1", threshold="equidistant"),
        {"formula": "y ~ year + I(year^2) + I(year^3)", "priors": NORMAL},
        {"formula": "y ~ rare + x + (x | subject) + (1 | item) + (1 | room / pupil)"},
        {"formula": "y ~ mo(rating) + s(x) + w", "priors": [prior("horseshoe(1)")]},
        {"formula": "count ~ x + (1 | row)", "family": "poisson"},
        {"formula": "y ~ 1", "family": "mixture(gaussian, gaussian, gaussian, gaussian)"},
        {"formula": "y ~ x + ar(row) + gp(w, k = 5, c = 1.5)"},
        {"formula": "y | se(weight) ~ x + (1 | row)"},
        {"formula": "y ~ (turn || pupil)", "formulas": ["sigma = 1"]},
        {"formula": "y ~ x + twice", "priors": NORMAL, "prior_only": True},
        nonlinear("y ~ p * exp(-q * far)", "p", "q"),
        nonlinear("y ~ p * exp(q * year / 20)", "p", "q"),
    ],
)
def test_a_model_that_its_data_identifies_gets_no_note(spec):
    assert notes_of(spec) == []


@pytest.mark.parametrize("name", EVERY_MODEL)
def test_no_family_or_term_is_taken_for_unidentified(name):
    assert notes_of(EVERY_MODEL[name], TABLE) == []


def test_one_row_among_many_is_enough_to_identify_a_coefficient():
    rng = np.random.default_rng(0)
    x = rng.normal(size=20_000)
    columns = {"y": rng.normal(size=len(x)), "x": x, "same": x, "nearly": x + (np.arange(len(x)) == 12_345)}
    assert notes_of({"formula": "y ~ x + nearly", "priors": NORMAL}, columns) == []
    assert len(notes_of({"formula": "y ~ x + same", "priors": NORMAL}, columns)) == 1
