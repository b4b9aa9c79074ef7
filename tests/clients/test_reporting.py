"""What a paper reports, through the client and the commands: averages, variances, tables and the report."""

import json

import pandas as pd
import pytest

from bayesd_client import ServiceError

EFFECT = "conditionincongruent"


def test_an_average_effect_is_the_same_by_method_command_and_coefficient(bayesd, constant, tmp_path):
    found = constant.averages(compare="condition", center="mean", hypotheses="b1 > 0")
    (coefficient,) = constant.hypothesis(EFFECT).rows
    assert found.rows[0]["contrast"] == "incongruent - congruent"
    assert found.rows[0]["estimate"] == pytest.approx(coefficient["estimate"])
    asked = ("--compare", "condition=congruent,incongruent", "--center", "mean", "--hypothesis", "b1 > 0")
    out, _ = bayesd("averages", "constant", *asked, "--plot", "effect.svg", "--json")
    assert json.loads(out) == found.json
    assert "Average differences" in (tmp_path / "effect.svg").read_text()
    assert "b1 > 0" in bayesd("averages", "constant", *asked)[0]


def test_a_file_of_cells_is_poststratified(bayesd, constant, tmp_path):
    census = pd.DataFrame(
        {"condition": ["congruent", "incongruent"] * 2, "town": [*"aabb"], "n": [3, 1, 0, 5]}
    )
    census.to_csv(path := tmp_path / "census.csv", index=False)
    options = {"by": "town", "weights": "n", "integrate": True, "center": "mean"}
    found = constant.averages(path, **options)
    expected = constant.hypothesis(f"Intercept + {EFFECT} / 4", f"Intercept + {EFFECT}").rows
    assert [row["estimate"] for row in found.rows] == pytest.approx([row["estimate"] for row in expected])
    assert constant.averages(census, **options).json == found.json
    asked = ("--by", "town", "--weights", "n", "--integrate", "all", "--center", "mean", "--json")
    assert json.loads(bayesd("averages", "constant", path, *asked, "--plot", "towns.svg")[0]) == found.json
    assert "town = b" in (tmp_path / "towns.svg").read_text()
    text = constant.report(tmp_path / "r.md", plots=False, averages={"rows": path, **options}).read_text()
    assert f"| town = b | {expected[1]['estimate']:.2f} |" in text


def test_the_commands_give_what_the_methods_do(bayesd, constant):
    for arguments, expected in (
        (("variances",), constant.variances()),
        (("r2", "--loo"), constant.r2(loo=True)),
        (("loo", "--moment-match"), constant.loo(moment_match=True)),
        (
            ("check", "mean(y > 6.5)", "--transform", "log"),
            constant.check(statistics="mean(y > 6.5)", transform="log"),
        ),
        (
            ("means", "condition", "--integrate", "item", "--hypothesis", "b2 > b1"),
            constant.marginal_means("condition", integrate="item", hypotheses="b2 > b1"),
        ),
    ):
        assert json.loads(bayesd(arguments[0], "constant", *arguments[1:], "--json")[0]) == expected.json
        assert bayesd(arguments[0], "constant", *arguments[1:])[0].strip() == str(expected).strip()


def test_a_curve_of_bayes_factors_is_printed_and_drawn(bayesd, client, stroop, tmp_path):
    fit = client.fit(stroop, "rt ~ age", filter="item == 'w01'", chains=2)
    out, _ = bayesd("prior-bayes-factors", fit.id, "age", "--plot", "curve.svg")
    assert out.count("normal(0, ") == len(fit.prior_bayes_factors("age").rows) > 30
    assert "Bayes factor against the null" in (tmp_path / "curve.svg").read_text()


def test_a_table_has_the_fits_names_and_the_format_of_its_file(bayesd, client, varying, constant, tmp_path):
    out, _ = bayesd("table", "constant", "varying", "--parameter", f"{EFFECT}=Stroop effect", "--digits", 1)
    estimates = (fit.hypothesis(EFFECT).rows[0] for fit in (constant, varying))
    cells = " | ".join(
        rf"{row['estimate']:.1f} \[{row['lower']:.1f}, {row['upper']:.1f}\]" for row in estimates
    )
    assert out.splitlines()[0] == "|  | constant | varying |"
    assert out.splitlines()[2] == f"| Stroop effect | {cells} |"
    text = client.table(constant, to=tmp_path / "table.tex", statistics="icc")
    assert text == (tmp_path / "table.tex").read_text()
    assert "\nICC & 0." in text


def test_the_report_holds_what_was_asked_for(bayesd, client, constant, tmp_path):
    asked = ("--hypothesis", f"{EFFECT} > 50", "--compare", "condition", "--means", "condition")
    bayesd("report", "constant", "-o", "report.md", "--no-plots", *asked)
    text, effect = (tmp_path / "report.md").read_text(), constant.hypothesis(f"{EFFECT} > 50").rows[0]
    assert rf"| {EFFECT} \> 50 | {effect['estimate']:.2f} |" in text
    assert "| condition: incongruent - congruent |" in text
    assert "### Their contrasts: rt" in text
    with pytest.raises(ServiceError, match="nope"):
        constant.report(tmp_path / "other.md", hypotheses="nope > 0")
