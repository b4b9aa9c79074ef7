"""Known covariances, mixtures, imputations and several responses, set up on screen."""

import random

from playwright.sync_api import expect

from tests.browsing import expect_estimate, field, fitted, follow, press, requested, row, visit
from tests.serving import simulated_csv, upload


def expect_fit(page, lab):
    """Fits what the form holds, and gives its model once the table shows the API's estimates."""
    fit = fitted(page)
    for parameter in lab.ask(f"/v1/fits/{fit}/summary")["parameters"]:
        expect_estimate(row(page, parameter["name"]), parameter)
    return lab.ask(f"/v1/fits/{fit}")


def kinship(correlation):
    rows = [[f"g{i}", *(str(correlation ** abs(i - j)) for j in range(6))] for i in range(6)]
    return "\n".join(map(",".join, [["g", *(each[0] for each in rows)], *rows]))


def test_a_matrix_is_asked_for_chosen_and_shown_by_its_name(page, lab):
    matrix = upload(lab.api, kinship(0.5), name="kinship")
    visit(page, f"data/{upload(lab.api, simulated_csv())}")
    field(page, "Formula").fill("y ~ x + (1 | gr(g, cov = A))")
    expect(page.get_by_role("alert")).to_contain_text("Upload it as a data set, and add it under “Matrices”.")
    page.get_by_text("More responses").click()
    press(page, "Add a matrix")
    field(page, "Its name in the formula").fill("A")
    field(page, "Data set that holds it").select_option("kinship")
    fit = expect_fit(page, lab)
    assert fit["model"]["data2"] == {"A": {"dataset": matrix, "version": 1}}

    lab.api.post(f"/v1/datasets/{matrix}/versions?change=replace", content=kinship(0.2)).raise_for_status()
    follow(page, "Fits")
    expect(row(page, "cov = A")).to_contain_text("A: kinship, version 1 of 2")
    visit(page, f"fits/{fit['id']}?tab=schedule")
    expect(page.locator("dl")).to_contain_text("A: kinship, version 1 of 2")
    expect(page.locator("main")).not_to_contain_text(matrix)
    assert requested(page, "Save the schedule", "schedules")["model"]["data2"] == {"A": matrix}
    follow(page, "Change the model")
    assert requested(page)["model"]["data2"] == fit["model"]["data2"]
    field(page, "Version").fill("")
    assert requested(page)["model"]["data2"] == {"A": {"dataset": matrix}}


def test_a_mixture(page, lab):
    noise = random.Random(1)
    rows = "".join(f"{noise.gauss(4 + 10 * (n % 2), 1):.3f}\n" for n in range(60))
    visit(page, "data/" + upload(lab.api, f"y\n{rows}"))
    field(page, "Formula").fill("y ~ 1\nsigma2 = sigma1")
    field(page, "Family").select_option("a mixture")
    field(page, "Its components").fill("mixture(gaussian, nmix = 2)")
    model = expect_fit(page, lab)["model"]
    assert (model["family"], model["formulas"]) == ("mixture(gaussian, nmix = 2)", ["sigma2 = sigma1"])
    expect(row(page, "theta2")).to_be_visible()


def test_imputed_data_sets_are_pooled(page, lab):
    header, *rows = simulated_csv(40).splitlines()
    stacked = "\n".join([f"{header},imp", *(f"{each},{1 + at // 20}" for at, each in enumerate(rows))])
    visit(page, f"data/{upload(lab.api, stacked)}")
    field(page, "Formula").fill("y ~ x")
    page.get_by_text("Rows, new columns").click()
    field(page, "Imputed data sets are numbered by").select_option("imp")
    assert expect_fit(page, lab)["model"]["imputations"] == "imp"
    expect(page.locator("dl")).to_contain_text("Imputations numbered byimp")
    expect(page.get_by_role("status")).to_contain_text("20 rows · 8 chains")


def test_a_second_response_imputes_a_predictor(page, lab):
    visit(page, "data/" + upload(lab.api, simulated_csv(20) + "1.5,NA,g1\n"))
    field(page, "Formula").fill("y ~ mi(x)")
    expect(page.get_by_role("alert")).to_contain_text("Add x | mi() ~ 1 to “Further responses”")
    page.get_by_text("More responses").click()
    press(page, "Add a response")
    field(page, "Its formula").fill("x | mi() ~ 1")
    field(page, "Correlated residuals").select_option("no")
    route = f"/v1/fits/{expect_fit(page, lab)['id']}"

    follow(page, "Imputed values")
    (imputed,) = lab.ask(f"{route}/imputed")["results"]
    expect_estimate(row(page, "21"), imputed)
    follow(page, "Average effects")
    field(page, "Response").select_option("y")
    (slope,) = lab.ask(f"{route}/averages", {"slope": "x", "response": "y"})["results"]
    expect(page.locator("tbody tr")).to_have_count(1)
    expect_estimate(page.locator("tbody tr"), slope, ("Median", "MAD", "95% interval"))
