"""Planning a study on screen."""

from playwright.sync_api import expect

from tests.browsing import expect_numbers, field, follow, opened_id, plot, press, visit


def expect_results(page, lab):
    analysis = lab.ask(f"/v1/power-analyses/{opened_id(page, 'power')}")
    for at, each in enumerate(analysis["results"]):
        interval = [each["power_lower"], each["power_upper"]]
        columns = {"Power": each["power"], "Its 95% interval": interval, "Simulations": 4}
        expect_numbers(page.locator("tbody tr").nth(at), columns)
    plot(page, "Power")
    return analysis


def test_from_a_pilots_fit(page, lab):
    visit(page, f"fits/{lab.fit}")
    follow(page, "Plan a study")
    press(page, "Add a true value")
    field(page, "Parameter").fill("b_conditionincongruent")
    field(page, "Value").fill("10")
    field(page, "Hypothesis or quantity").fill("conditionincongruent > 0")
    field(page, "Simulations at each size").fill("4")
    press(page, "Simulate")
    analysis = expect_results(page, lab)
    expect(page.locator("dl").get_by_role("link")).to_have_text(lab.model["formula"])
    assert [(each["size"], each["true_value"]) for each in analysis["results"]] == [
        ({"subject": 24}, 10),
        ({"subject": 48}, 10),
    ]


def test_from_a_design(page, lab):
    follow(page, "Power")
    follow(page, "Plan a study")
    press(page, "Add a factor")
    field(page, "Factor").fill("arm")
    field(page, "Its levels").fill("control\ndrug")
    field(page, "Varies").select_option("between subject")
    field(page, "Formula").fill("y ~ arm")
    press(page, "Add a true value")
    field(page, "Parameter").last.fill("b_armdrug")
    for at, value in enumerate(["0", "1", "0.6"]):
        field(page, "Value").nth(at).fill(value)
    field(page, "Hypothesis or quantity").fill("armdrug")
    field(page, "Succeeds if").select_option("outside_rope")
    field(page, "Region").fill("-0.1 0.1")
    field(page, "Simulations at each size").fill("4")
    field(page, "Name").fill("Trial")
    press(page, "Simulate")
    request = expect_results(page, lab)["request"]
    assert request["design"]["between"] == {"subject": {"arm": ["control", "drug"]}}
    assert request["hypotheses"][0]["outside_rope"] == [-0.1, 0.1]

    follow(page, "Power")
    follow(page, "Trial")
    press(page, "Delete")
    expect(page.get_by_role("heading", name="Power", exact=True)).to_be_visible()
    assert lab.ask("/v1/power-analyses", name="Trial")["items"] == []
