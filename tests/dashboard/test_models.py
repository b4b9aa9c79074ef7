"""The model that is fitted is the one on screen."""

import re

import pytest
from playwright.sync_api import expect

from bayesd.model.spec import ModelSpec
from tests.browsing import (
    expect_estimate,
    field,
    fitted,
    follow,
    opened_id,
    press,
    requested,
    row,
    settled,
    visit,
)
from tests.serving import fit_id, simulated_csv, upload


@pytest.fixture
def as_stored(lab):
    def filled_in(model):
        stored = lab.api.post("/v1/models", json=model).raise_for_status().json()
        return stored | {"id": None, "created_at": None}

    return filled_in


def test_lines_and_comments_are_read_as_the_service_reads_them(page, lab):
    visit(page, f"data/{upload(lab.api, simulated_csv())}")
    field(page, "Formula").fill("y ~ x + (1 | gg)")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean 'g'?")
    expect(page.locator("mark")).to_have_text("gg")

    field(page, "Formula").fill("y ~ x  # fixed\n+ (1 | g)\nsigma ~ poly(x,\n  degree = 2)")
    fit = fitted(page)
    parameters = {each["name"]: each for each in lab.ask(f"/v1/fits/{fit}/summary")["parameters"]}
    for name in ("sd_g__Intercept", "b_sigma_polyxdegreeEQ22"):
        expect_estimate(row(page, name), parameters[name])


def test_a_model_is_built_without_json_and_survives_reload_and_back(page, lab, as_stored):
    visit(page, f"data/{lab.dataset}")
    field(page, "Formula").fill("correct ~ condition + years")
    field(page, "Family").select_option("bernoulli")
    field(page, "Link").select_option("probit")
    page.get_by_text("Rows, new columns").click()
    field(page, "Use only the rows where").fill("rt < 900")
    press(page, "Add a column")
    field(page, "Its name").fill("years")
    field(page, "Made as").fill("center(age)")
    press(page, "Add a factor")
    field(page, "Column").select_option("condition")
    expect(field(page, "Levels in order")).to_have_value("congruent\nincongruent")
    field(page, "Levels in order").fill("incongruent\ncongruent")
    field(page, "Contrasts").select_option("sum")
    page.get_by_text("More responses").click()
    page.get_by_label("Correlate the true values").uncheck()
    press(page, "Set the prior of b_years")
    page.keyboard.type("normal(0, 1)")
    field(page, "Coefficient").fill("")
    field(page, "At least").fill("-2")
    field(page, "At most").fill("0.5")
    expect(row(page, "b_condition1")).to_contain_text("normal(0, 1) ≥ -2 ≤ 0.5")

    page.reload()
    follow(page, "Schedules")
    page.go_back()
    assert as_stored(requested(page)["model"]) == as_stored(
        {
            "formula": "correct ~ condition + years",
            "family": "bernoulli",
            "link": "probit",
            "filter": "rt < 900",
            "derived": {"years": "center(age)"},
            "factors": {"condition": ["incongruent", "congruent"]},
            "contrasts": "sum",
            "mecor": False,
            "priors": [{"prior": "normal(0, 1)", "lb": -2, "ub": 0.5}],
        }
    )


def test_changing_a_model_starts_from_all_of_it(page, lab, as_stored):
    model = {
        "formula": "rt ~ 0 + condition # note\n + s(age, bs = 'cr', k = 3)",
        "formulas": ["sigma ~ condition"],
        "links": {"sigma": "softplus"},
        "cmc": False,
        "filter": "item == 'w01'",
        "responses": [{"formula": "age ~ 1", "center": False}],
        "rescor": False,
        "mecor": False,
        "knots": {"age": [18, 40.5, 68]},
        "contrasts": {"condition": {"a: b": [-0.5, 0.5]}},
        "priors": [{"prior": "normal(0, 9)", "resp": "rt", "lb": 0}],
        "units": {"levels": {"item": ["w02"]}},
    }
    sampler = {"chains": 1, "draws": 10, "adapt_delta": 0.9}
    visit(page, f"fits/{fit_id(lab.api, lab.dataset, model, **sampler)}")
    for fact in ("softplus link for sigma", "not centred", "a: b (-0.5 0.5)", "18, 40.5, 68", "item: w02"):
        expect(page.locator("dl")).to_contain_text(fact)
    follow(page, "Change the model")
    expect(page.get_by_label("Keep the units")).to_be_checked()
    expect(page.locator("main")).not_to_contain_text("JSON")
    sent = requested(page)
    # A field that is new to the API needs a place in the form, or a change would drop it.
    unused = {"link", "threshold", "factors", "derived", "data2", "imputations", "sparse", "decomp"}
    assert ModelSpec.model_fields.keys() - sent["model"].keys() == unused
    assert as_stored(sent["model"]) == as_stored(model)
    assert sampler.items() <= sent["sampler"].items()


def test_changing_an_older_fit_keeps_its_version_and_offers_the_latest(page, lab):
    dataset = upload(lab.api, simulated_csv())
    fit = fit_id(lab.api, dataset, "y ~ x", seed=1)
    lab.api.post(
        f"/v1/datasets/{dataset}/versions?change=append", content=simulated_csv(30)
    ).raise_for_status()
    visit(page, f"fits/{fit}")
    follow(page, "Change the model")
    field(page, "Formula").fill("y ~ x + g")
    expect(page.get_by_text("60 rows used")).to_be_visible()
    assert requested(page)["version"] == 1
    follow(page, "Use the latest version")
    expect(page.get_by_text("90 rows used")).to_be_visible()
    sent = requested(page)
    assert (sent["version"], sent["model"]["formula"]) == (2, "y ~ x + g")


def test_a_bad_fits_advice_leads_to_its_settings(page, lab):
    visit(page, f"fits/{fit_id(lab.api, lab.dataset, 'rt ~ age', draws=20, seed=1)}")
    expect(page.get_by_role("status")).to_contain_text("Ask for more draws")
    expect(page.get_by_alt_text("Plot: Traces")).to_be_visible()
    follow(page, "Fit again with other settings")
    expect(field(page, "Draws per chain")).to_have_value("20")
    field(page, "Draws per chain").fill("1000")
    field(page, "Target acceptance").fill("90")
    press(page, "Fit")
    expect(page.get_by_role("alert")).to_have_text("“Target acceptance” must be less than 1.")
    field(page, "Target acceptance").fill("0.9")
    assert requested(page)["sampler"] == {"draws": 1000, "adapt_delta": 0.9}


def test_a_fit_can_be_started_watched_and_cancelled_by_keyboard(page, lab):
    def press_on(name):
        settled(page)
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent") == name:
                return page.keyboard.press("Enter")
        pytest.fail(f"Tab never reaches {name}")

    upload(lab.api, simulated_csv(5000), name="long")
    expect(page.get_by_role("link", name="long")).to_be_visible()
    press_on("long")
    expect(field(page, "Formula")).to_be_focused()
    page.keyboard.type("y ~ x + (1 | g)")
    press_on("Sampling")
    for keys in ("", "5000", "", "1000"):
        page.keyboard.press("Tab")
        page.keyboard.type(keys)
    page.keyboard.press("Control+Enter")
    fit = opened_id(page, "fits")
    expect(page.get_by_role("progressbar")).to_have_count(4)
    expect(page.get_by_role("progressbar").first).to_have_attribute("value", re.compile("^[1-9]"))
    press_on("Cancel")
    expect(page.get_by_text("The fit was cancelled.")).to_be_visible()
    assert lab.ask(f"/v1/fits/{fit}")["status"] == "cancelled"
