"""What a fit's pages show, against the API's own answers."""

import json
import math
import os
import subprocess
import sys

from playwright.sync_api import expect

from tests.browsing import (
    expect_estimate,
    expect_numbers,
    field,
    follow,
    plot,
    press,
    row,
    saved,
    signed_in,
    visit,
    window,
)

MEDIANS = ("Median", "MAD", "95% interval")
HDI = ("Median", "MAD", "95% HDI")


def add_hypothesis(page, text):
    page.get_by_label("As in brms").fill(text)
    press(page, "Test")
    expect(field(page, f"Remove {text}")).to_be_visible()
    return row(page, text)


def test_estimates_follow_the_chosen_summary(page, lab):
    visit(page, f"fits/{lab.fit}")
    for parameter in lab.ask("summary")["parameters"]:
        expect_estimate(row(page, parameter["name"]), parameter)
    page.get_by_text("How draws are summarised").click()
    field(page, "Centre").select_option("median")
    field(page, "Interval").select_option("highest_density")
    field(page, "Its probability").select_option("0.89")
    sigma = lab.ask("summary", center="median", interval="highest_density", probability=0.89)["parameters"][
        -1
    ]
    expect_estimate(row(page, "sigma"), sigma, ("Median", "MAD", "89% HDI"))


def test_each_kind_of_hypothesis_is_labelled_for_what_it_is(page, lab):
    visit(page, f"fits/{lab.fit}")
    texts = ["age > 0.5", "age = 0", "conditionincongruent = 400", "sigma * conditionincongruent = 0"]
    results = lab.ask("hypotheses", {"hypotheses": texts})["results"]
    (sided, point, huge, bounded), shown = results, [add_hypothesis(page, text) for text in texts]

    expect_numbers(shown[0], {"Evidence": [sided["post_prob"], sided["evid_ratio"]]})
    expect_numbers(shown[0], {"Interval": [sided["lower"], sided["upper"], 0.9]})
    expect_numbers(
        shown[1], {"Evidence": point["evid_ratio"], "Interval": [point["lower"], point["upper"], 0.95]}
    )
    expect(shown[1]).to_contain_text("BF₀₁ = ")
    expect(shown[1]).to_contain_text("favours equality")
    assert huge["evid_ratio"] < 1e-30
    expect_numbers(shown[2], {"Evidence": huge["evid_ratio"]})
    expect(shown[2]).to_contain_text(" × 10⁻")
    expect(shown[2]).to_contain_text("favours a difference")
    expect_numbers(shown[3], {"Evidence": bounded["evid_ratio_limit"]})
    expect(shown[3]).to_contain_text("BF₀₁ < ")

    page.get_by_label("As in brms").fill("agee > 0")
    press(page, "Test")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean")
    press(page, "Remove age = 0")
    expect(page.get_by_label("Remove")).to_have_count(3)


def test_a_link_shows_a_colleague_the_same_view(page, lab, browser, service):
    visit(page, f"fits/{lab.fit}")
    add_hypothesis(page, "age > 0")
    field(page, "Plot").select_option("Conditional effects")
    field(page, "Along").select_option("age")
    field(page, "By").select_option("condition")
    key = service.new_key("dashboard", can_write=False)
    with window(browser) as other, signed_in(other, service.url, key) as colleague:
        colleague.goto(page.url)
        expect(row(colleague, "age > 0")).to_be_visible()
        plot(colleague, "Conditional effects")
        request = {"plot": "conditional_effects", "effects": ["age:condition"]}
        assert json.loads(saved(colleague, "Vega-Lite").path().read_text()) == lab.ask(
            "plots", request, format="json"
        )


def test_a_plot_is_saved_as_its_fields_are_without_enter(page, lab):
    visit(page, f"fits/{lab.fit}")
    plot(page, "Estimates")
    page.get_by_label("Parameters, or classes").fill("sigma, r_subject[s01,Intercept]")
    download = saved(page, "Vega-Lite")
    request = {"plot": "half_eye", "parameters": ["sigma", "r_subject[s01,Intercept]"]}
    assert json.loads(download.path().read_text()) == lab.ask("plots", request, format="json")
    assert download.suggested_filename == "rt-condition-age-1-subject_Estimates.json"


def test_means_contrasts_and_slopes(page, lab):
    visit(page, f"fits/{lab.fit}?tab=means")
    request = {"variables": ["condition"], "scale": "response", "contrasts": "revpairwise"}
    found = lab.ask("marginal-means", request)
    for each in (*found["means"], *found["contrasts"]):
        expect_estimate(row(page, each["label"]), each, HDI)

    field(page, "As ratios").check()
    press(page, "Add a column at chosen values")
    field(page, "Column").select_option("age")
    field(page, "At chosen values").fill("20, 60")
    crossed = {"variables": ["condition", "age"], "at": {"age": [20, 60]}, "ratios": True}
    last = lab.ask("marginal-means", request | crossed)["contrasts"][-1]
    expect_estimate(row(page, last["label"]), last, HDI)

    press(page, "Remove")
    field(page, "Contrasts").select_option("none")
    field(page, "Give").select_option("slopes along age")
    slope = lab.ask("marginal-means", {"variables": ["condition"], "slope": "age", "scale": "response"})[
        "means"
    ][0]
    expect_numbers(row(page, slope["label"]), {"Median": slope["estimate"], "P(> 0)": slope["prob_positive"]})


def test_average_effects(page, lab):
    visit(page, f"fits/{lab.fit}?tab=averages")
    (effect,) = lab.ask("averages", {"compare": {"condition": None}})["results"]
    expect_estimate(row(page, effect["label"]), effect, MEDIANS)

    field(page, "Effect of").select_option("age")
    field(page, "Measured by").select_option("range")
    field(page, "From").fill("20")
    field(page, "To").fill("60")
    field(page, "As").select_option("ratio")
    field(page, "condition").check()
    field(page, "Group effects").select_option("new")
    request = {"compare": {"age": [20, 60]}, "comparison": "ratio", "by": ["condition"], "integrate": True}
    for each in lab.ask("averages", request)["results"]:
        expect_estimate(row(page, each["label"]), each, MEDIANS)


def test_predictions_for_typed_rows(page, lab):
    visit(page, f"fits/{lab.fit}?tab=predictions")
    field(page, "Predict").select_option("predictive")
    field(page, "Group effects").select_option("as fitted")
    field(page, "age").fill("30")
    press(page, "Add a row")
    field(field(page, "row 2"), "condition").select_option("incongruent")
    field(field(page, "row 2"), "subject").select_option("s03")
    rows = [
        {"condition": "congruent", "age": 30, "subject": None},
        {"condition": "incongruent", "age": 30, "subject": "s03"},
    ]
    for each in lab.ask("predictions", {"rows": rows, "kind": "predictive", "new_levels": "gaussian"})[
        "predictions"
    ]:
        expect_estimate(row(page, f"Row {each['row']}"), each)


def test_each_group_levels_numbers(page, lab):
    visit(page, f"fits/{lab.fit}?tab=groups")
    for scope in ("coef", "ranef"):
        field(page, "Show").select_option(scope)
        third = lab.ask("group-effects", scope=scope)["results"][2]
        expect_estimate(row(page, third["level"]), third)
        expect(page.locator("tbody tr")).to_have_count(24)


def test_rope_and_bayes_factors(page, lab):
    visit(page, f"fits/{lab.fit}?tab=evidence")
    field(page, "Parameters").fill("age")
    field(page, "ROPE from").fill("-1")
    field(page, "ROPE to").fill("1")
    field(page, "Bayes factors").check()
    (age,) = lab.ask("indices", {"parameters": ["age"], "rope": [-1, 1]})["results"]
    columns = {
        "pd": "pd",
        "In the ROPE": "rope_full",
        "Against zero": "bf_point",
        "Against the ROPE": "bf_rope",
    }
    expect_numbers(row(page, "age"), {title: age[name] for title, name in columns.items()})
    expect(row(page, "age")).to_contain_text("favours no effect")

    priors = ["normal(0, 1)", "cauchy(0, 5)"]
    field(page, "Coefficient").select_option("b_age")
    field(page, "Priors, one a line").fill("\n".join(priors))
    press(page, "Work it out")
    for each in lab.ask("prior-bayes-factors", {"parameter": "b_age", "priors": priors})["results"]:
        expect_numbers(row(page, each["prior"]), {"Against zero": each["bf"]})
    plot(page, "Bayes factors by prior")


def test_accuracy_fit_and_sensitivity(page, lab):
    visit(page, f"fits/{lab.fit}?tab=checks")
    expect_numbers(row(page, "Leave-one-out"), {"elpd": lab.ask("loo")["elpd"]})
    expect_estimate(row(page, "R² of rt"), lab.ask("r2", {})["results"][0])
    icc = next(each for each in lab.ask("variances", {})["results"] if each["quantity"] == "icc")
    expect_estimate(row(page, "ICC of"), icc)
    sigma = lab.ask("checks/sensitivity", {})["results"][-1]
    expect_numbers(row(page, "sigma"), {"Prior": sigma["prior"], "Likelihood": sigma["likelihood"]})
    field(page, "Method").select_option("reloo")
    press(page, "Work it out")
    exact = lab.ask("reloo", {})
    expect_numbers(row(page, "exact refits"), {"elpd": exact["elpd"], "Refits": exact["refits"]})


def test_the_classical_fit(page, lab):
    visit(page, f"fits/{lab.fit}?tab=classical")
    field(page, "Method").select_option("ML")
    for each in lab.ask("classical", method="ML")["parameters"][:3]:
        expect_numbers(row(page, each["name"]), {"Estimate": each["estimate"], "SE": each["std_error"]})


def test_the_report_the_program_and_code_that_gives_the_same_fit(page, lab):
    visit(page, f"fits/{lab.fit}")
    add_hypothesis(page, "age > 0")
    follow(page, "Report and code")
    field(page, "With the average effects, as you set them").check()
    report = saved(page, "Report as Markdown")
    assert report.suggested_filename == "rt-condition-age-1-subject_report.md"
    asked = {"format": "markdown", "hypotheses": ["age > 0"], "averages": [{"compare": {"condition": None}}]}
    assert report.path().read_text() == lab.api.post(f"/v1/fits/{lab.fit}/report", json=asked).text
    field(page, "With ICC").check()
    table = {"fits": [lab.fit], "format": "latex", "statistics": ["icc"]}
    assert saved(page, "LaTeX").path().read_text() == lab.api.post("/v1/tables", json=table).text

    def run(language, *command):
        field(page, "Show").select_option(language)
        environment = os.environ | {"BAYESD_API_KEY": lab.key, "NO_PROXY": "127.0.0.1"}
        return subprocess.check_output([*command, saved(page, "Save").path()], env=environment, text=True)

    assert json.loads(run("curl", "sh"))["id"] == lab.fit
    assert (
        run("Python", sys.executable).strip() == lab.api.get(f"/v1/fits/{lab.fit}/summary.txt").text.strip()
    )
    assert f'dataset = "{lab.dataset}",\n  version = 1,\n  model = list("formula" = "rt ~' in run("R", "cat")
    assert run("Stan", "cat") == lab.api.get(f"/v1/fits/{lab.fit}/program").text


def test_fits_of_one_formula_are_told_apart_and_compared(page, lab):
    visit(page, f"fits/{lab.other}")
    for fact in ("student", "sum", lab.model["filter"], "normal(0, 100)"):
        expect(page.locator("dl")).to_contain_text(fact)

    follow(page, "Fits")
    for fit in (lab.fit, lab.other):
        page.locator("tr", has=page.locator(f"[href$={fit}]")).get_by_role("checkbox").check()
    page.reload()
    press(page, "Compare")
    expect(page.locator("thead").first.locator("th")).to_have_text(["Fit", "Family", "Contrasts"])
    fits = {"fits": [lab.fit, lab.other]}
    _, worse = lab.ask("/v1/comparisons", fits)["results"]
    last = page.locator("tbody tr").last
    expect_numbers(
        last, {"elpd": worse["elpd"], "Difference": worse["elpd_diff"], "Stacking weight": worse["weight"]}
    )
    assert "B: rt ~" in saved(page, "SVG").path().read_text()

    field(page, "Method").select_option("Bayes factor")
    press(page, "Compare")
    best, worse = lab.ask("/v1/bayes-factors", fits)["results"]
    expect_numbers(last, {f"Against {'AB'[fits['fits'].index(best['fit'])]}": math.exp(worse["log_bf"])})
    expect(page.locator("main")).not_to_contain_text("fit_")

    visit(page, f"compare?fit={lab.fit}")  # a link to other fits, opened on this page
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(page.get_by_role("alert")).to_contain_text("at least 2")
