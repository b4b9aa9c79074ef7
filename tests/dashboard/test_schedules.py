"""Making, following and deleting schedules on screen."""

from playwright.sync_api import expect

from tests.browsing import HISTORY, expect_estimate, field, follow, opened_id, plot, press, row, visit
from tests.serving import fit_id, simulated_csv, upload


def test_a_schedule_is_made_from_a_fit_followed_and_deleted(page, lab):
    dataset = upload(lab.api, simulated_csv(groups=2))
    visit(page, f"fits/{fit_id(lab.api, dataset, 'y ~ x + g', seed=1)}")
    page.get_by_label("As in brms").fill("x > 0")
    press(page, "Test")
    expect(row(page, "x > 0")).to_be_visible()
    follow(page, "Schedule")
    field(page, "Name").fill("Weekly")
    field(page, "By the clock").select_option("every week")
    field(page, "Time").fill("07:30")
    field(page, "Time zone").select_option("Europe/Berlin")
    field(page, "Flag when its probability crosses").fill("0.99")
    page.get_by_role("checkbox", name="means and contrasts").check()
    press(page, "Save the schedule")
    route = f"/v1/schedules/{opened_id(page, 'schedules')}"
    expect(page.locator("dl")).to_contain_text("At 07:30 on Monday (Europe/Berlin). On each new version")
    assert lab.ask(route)["watch"] == [{"hypothesis": "x > 0", "threshold": 0.99}]
    plot(page, "History")

    more = simulated_csv(30, groups=2)
    lab.api.post(f"/v1/datasets/{dataset}/versions?change=append", content=more).raise_for_status()
    expect(row(page, "new data")).to_contain_text("90 rows")
    contrast = lab.ask(f"{route}/history", kind="effect")["results"][-1]
    field(page, "Quantity").select_option(contrast["name"])
    expect_estimate(page.locator("tbody tr").first, contrast, HISTORY)

    press(page, "Pause")
    expect(page.locator("dl")).to_contain_text("Paused")
    press(page, "Run now")
    expect(row(page, "by hand")).to_contain_text("unchanged")
    lab.api.delete(f"/v1/fits/{lab.ask(f'{route}/runs/1')['fit']}").raise_for_status()
    expect(row(page, "first run")).to_contain_text("fit deleted")
    expect(row(page, "first run").get_by_role("link")).to_have_count(0)

    press(page, "Delete")
    expect(page.get_by_role("heading", name="Schedules")).to_be_visible()
    assert lab.api.get(route).status_code == 404
