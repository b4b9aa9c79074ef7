"""The users' commands against a live service."""

import json
from xml.etree import ElementTree

import pandas as pd
import pytest

from tests.serving import ENDLESS

EFFECT = "conditionincongruent"


def test_every_option_reaches_the_fit(bayesd, client, stroop, tmp_path):
    (tmp_path / "more.json").write_text('{"links": {"sigma": "log"}}')
    options = {
        "--family": "student",
        "--prior": "normal(0, 50), class = b",
        "--contrasts": "condition=sum",
        "--factor": "condition=incongruent, congruent",
        "--filter": "correct == 1",
        "--derive": "old=age >= 50",
        "--model": "more.json",
        "--read": "missing=478",
        "--chains": 2,
        "--draws": 900,
        "--seed": 0,
    }
    out, _ = bayesd("fit", stroop, "rt ~ condition + old", "sigma ~ old", *sum(options.items(), ()), "--json")
    summary, trials = json.loads(out), pd.read_csv(stroop)
    rows = {row["name"]: row["estimate"] for row in summary["parameters"]}
    assert rows.keys() == {
        "b_Intercept",
        "b_condition1",
        "b_oldTRUE",
        "b_sigma_Intercept",
        "b_sigma_oldTRUE",
        "nu",
    }
    assert rows["b_condition1"] == pytest.approx(35, abs=5)
    assert summary["rows_used"] == len(trials.query("correct == 1 and rt != 478"))
    state = client.get_fit(summary["id"]).json
    assert [state["sampler"][name] for name in ("chains", "draws", "seed")] == [2, 900, 0]
    assert (state["model"]["priors"][0]["prior"], state["model"]["links"]) == (
        "normal(0, 50)",
        {"sigma": "log"},
    )


def test_a_dry_run_shows_contrasts_and_priors(bayesd, stroop):
    out, _ = bayesd("fit", stroop, "rt ~ condition + (1 | item)", "--contrasts", "sum", "--dry-run")
    lines = [line.split() for line in out.splitlines()]
    assert ["incongruent", "-1"] in lines
    assert ["b_condition1", "flat", "b", "condition1", "default"] in lines


def test_json_is_the_services_own(bayesd, client, varying, constant):
    new = {"condition": ["congruent"], "subject": ["s01", "s02"]}
    at = ("--at", "condition=congruent", "--at", "subject=s01,s02", "--groups", "(1 | subject)")
    for arguments, expected in (
        (("summary", "varying", "--center", "median"), varying.summary(center="median")),
        (("hypothesis", varying.id, f"{EFFECT} > 60"), varying.hypothesis(f"{EFFECT} > 60")),
        (("predict", "varying", *at), varying.predict(grid=new, groups="(1 | subject)")),
        (
            ("means", "varying", "condition", "--contrasts", "effect"),
            varying.marginal_means("condition", contrasts="effect"),
        ),
        (("r2", "constant", "--groups", "none"), constant.r2(groups=False)),
        (("indices", "constant", "--rope", -5, 5), constant.indices(rope=(-5, 5))),
        (("loo", "constant"), constant.loo()),
        (("compare", "constant", "varying"), client.compare(constant, varying)),
    ):
        assert json.loads(bayesd(*arguments, "--json")[0]) == expected.json
        assert bayesd(*arguments)[0] == f"{expected}\n"


def test_numbers_on_the_command_line_are_numbers(bayesd, client, stroop):
    fit = client.fit(stroop, "rt ~ age")
    found = json.loads(bayesd("predict", fit.id, "--at", "age=20,30.5", "--json")[0])
    assert found["predictions"] == fit.predict(grid={"age": [20, 30.5]})["predictions"]


def test_files_are_written_in_the_format_of_their_name(bayesd, varying, tmp_path):
    bayesd("plot", "varying", "half-eye", EFFECT, "-o", "effect.svg", "--set", "probability=0.5")
    words = " ".join(ElementTree.parse(tmp_path / "effect.svg").getroot().itertext())
    assert EFFECT in words
    assert "50%" in words
    bayesd("report", "varying", "-o", "report.md", "--no-plots")
    assert varying.formula in (tmp_path / "report.md").read_text()
    bayesd("draws", "varying", "-o", "draws.csv")
    assert len(pd.read_csv(tmp_path / "draws.csv")) == 4000


def test_a_fit_can_be_left_running_and_cancelled(bayesd, stroop):
    endless = [word for name, value in ENDLESS.items() for word in (f"--{name}", value)]
    fit = bayesd("fit", stroop, "rt ~ age", "--no-wait", *endless)[0].strip()
    assert json.loads(bayesd("status", fit, "--json")[0])["status"] in ("queued", "running")
    assert "cancelled" in bayesd("cancel", fit)[0]
    assert "was cancelled" in bayesd("status", fit, code=1)[1]
    assert fit in bayesd("status")[0]
    bayesd("delete", fit)
    assert fit not in bayesd("status")[0]


def test_a_result_that_did_not_converge_is_printed_and_exits_with_3(bayesd, stroop):
    out, _ = bayesd("fit", stroop, "rt ~ age", "--draws", 10, "--warmup", 20, "--name", "short", code=3)
    assert "did not converge" in out
    assert "did not converge" in bayesd("hypothesis", "short", "age > 0", code=3)[0]
    assert "did not converge" in bayesd("draws", "short", "-o", "short.nc", code=3)[1]


def test_data_sets_are_stored_by_name(bayesd, tmp_path):
    (tmp_path / "a.csv").write_text("y;g\n1,5;a\n-99;b\n")
    out, _ = bayesd("datasets", "upload", "a.csv", "--name", "pilot", "--read", "missing=-99")
    assert ["y", "numeric", "1", "1.5", "to", "1.5,", "mean", "1.5"] in map(str.split, out.splitlines())
    assert "repeats rows 1 to 2" in bayesd("datasets", "append", "pilot", "a.csv", code=1)[1]
    assert "version 2: 4 rows" in bayesd("datasets", "append", "pilot", "a.csv", "--allow-repeats")[0]
    assert "version 3: 2 rows" in bayesd("datasets", "replace", "pilot", "a.csv")[0]
    assert json.loads(bayesd("datasets", "show", "pilot", "--version", 2, "--json")[0])["rows"] == 4
    assert "pilot" in bayesd("datasets", "list")[0]
    bayesd("datasets", "delete", "pilot")
    assert "no file or stored data set 'pilot'" in bayesd("fit", "pilot", "y ~ g", code=1)[1]


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (("fit", "DATA", "rt ~ conditon"), 1, "Did you mean 'condition'?"),
        (("fit", "DATA", "rt", "/home/me", "age"), 2, "formula in quotes"),
        (("fit", "DATA", "rt ~ age", "--derive", "age"), 2, "NAME=VALUE"),
        (("fit", "DATA", "rt ~ age", "--model", "DATA"), 2, "as JSON"),
        (("fit", "DATA", "rt ~ age", "--read", "shet=2"), 2, "Did you mean 'sheet'?"),
        (("datasets", "upload", "DATA", "--read", "name=x"), 2, "name"),
        (("summary", "varyng"), 1, "Did you mean 'varying'?"),
        (("cancel", "varying"), 1, "already succeeded"),
        (("draws", "varying", "-o", "draws.txt"), 1, "'.csv'"),
        (("draws", "varying", "-o", "absent/draws.nc"), 1, "Cannot write"),
    ],
)
def test_a_mistake_is_named_on_standard_error(bayesd, stroop, varying, arguments, code, words):
    assert words in bayesd(*(stroop if each == "DATA" else each for each in arguments), code=code)[1]
