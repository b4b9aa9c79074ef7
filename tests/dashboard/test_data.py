"""Uploading, growing and declaring data sets on screen."""

import pytest
from playwright.sync_api import expect

from tests.browsing import choose_files, field, follow, opened_id, press, row, saved
from tests.serving import simulated_csv, upload

WITH_TOTAL = "g,y\n" + "".join(f"g{n % 3},{n}\n" for n in range(1, 13)) + "Total,78\n"


@pytest.fixture
def stored(lab):
    return lambda name: lab.ask(f"/v1/datasets/{name}")


def expect_facts(page, text):
    expect(page.locator(".facts").first).to_contain_text(text)


def test_a_missing_code_may_have_a_decimal_comma(page, stored):
    page.get_by_text("Name and reading options").click()
    field(page, "Name").fill("commas")
    field(page, "Missing-value codes").fill("-99,9")
    choose_files(page, {"export.csv": "year;y\n2019;1,5\n2020;9\n2021;-99,9\n2024;2,5\n"})
    expect(row(page, "year")).to_contain_text("2019 to 2024")
    expect(row(page, "1.5 to 9")).to_contain_text("1 missing")
    assert stored("commas")["options"]["missing"] == ["-99,9"]


def test_advice_is_taken_with_a_click_and_not_kept_for_the_next_file(page, stored):
    choose_files(page, {"summed.csv": WITH_TOTAL})
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.get_by_role("alert")).not_to_contain_text("skip_footer")
    press(page, "“Rows to skip at the end” to 1")
    expect_facts(page, "12 rows")

    follow(page, "Data")
    choose_files(page, {"summed again.csv": WITH_TOTAL})
    page.get_by_label("Upload").get_by_label("Rows to skip at the end").fill("1")
    choose_files(page, {"plain.csv": simulated_csv()})
    expect_facts(page, "60 rows")
    assert stored("plain")["options"]["skip_footer"] is None


def test_a_taken_name_gives_a_choice_and_so_do_repeated_rows(page, lab, stored):
    upload(lab.api, simulated_csv(), name="weekly")
    choose_files(page, {"weekly.csv": simulated_csv(30)})
    press(page, "Add these rows to it")
    expect_facts(page, "90 rows · 3 columns · version 2")

    follow(page, "Add or replace rows")
    choose_files(page, {"same.csv": simulated_csv(30)}, "Add rows")
    expect(page.get_by_role("alert")).to_contain_text("repeats rows 61 to 90")
    press(page, "Replace all rows with it")
    expect_facts(page, "30 rows · 3 columns · version 3")

    follow(page, "Versions")
    follow(page, "Version 2")
    expect_facts(page, "90 rows")
    follow(page, "Rows")
    press(page, "Next")
    last = lab.ask("/v1/datasets/weekly/rows", version=2, offset=89)["rows"][0]
    expect(page.locator("tbody tr").last.locator("td")).to_have_text(["90", *map(str, last.values())])
    assert saved(page, "CSV").suggested_filename == "weekly_version-2.csv"

    follow(page, "Data")
    choose_files(page, {"weekly.csv": simulated_csv(20)})
    field(page, "Or another name").fill("monthly")
    press(page, "Upload under that name")
    expect_facts(page, "20 rows")
    assert (stored("weekly")["rows"], stored("monthly")["rows"]) == (30, 20)


def test_several_files_make_one_data_set_or_one_each(page, stored):
    files = {f"s{number}.csv": simulated_csv(10 + number) for number in (10, 2, 1)}
    choose_files(page, files)
    field(page, "Name for them together").fill("everyone")
    press(page, "One data set with all rows")
    expect_facts(page, "43 rows")
    assert stored("everyone")["filename"] == "s10.csv"

    follow(page, "Data")
    choose_files(page, files)
    press(page, "A data set for each")
    expect(page.get_by_label("Upload").get_by_role("link")).to_have_count(3)
    assert [stored(name)["rows"] for name in ("s1", "s2", "s10")] == [11, 12, 20]


def test_columns_are_declared_and_the_file_is_read_again_from_the_data_sets_page(page, stored):
    rows = "".join(
        f"{dose},{age},{n}\n" for n, (dose, age) in enumerate([("low", 30), ("mid", 41), ("high", 25)] * 6)
    )
    files = {"doses.csv": f"dose,age,score\n{rows}mid,-99,lost\nlow,33,4\n"}
    choose_files(page, files)
    press(page, "Change dose")
    field(page, "Type").select_option("ordered")
    field(page, "Levels in order").fill("low\nmid\nhigh")
    press(page, "Save as a new version")
    expect(row(page, "dose")).to_contain_text("low < mid < high")

    press(page, "Change score")
    field(page, "Missing-value codes").fill("lost")
    press(page, "Save as a new version")
    press(page, "Read doses.csv again")
    expect(row(page, "score")).to_contain_text("1 missing")

    page.reload()  # after which the tab no longer has the file
    follow(page, "Read again")
    field(page, "Missing-value codes").fill("-99")
    choose_files(page, files, "Choose the files again")
    expect(row(page, "age")).to_contain_text("25 to 41")
    dose, age, score = stored("doses")["columns"]
    assert (dose["levels"], age["missing"], score["missing"]) == (["low", "mid", "high"], 1, 1)


def test_leaving_the_page_does_not_drop_an_upload(page, lab):
    held = []
    page.route("**/v1/datasets?name=*", lambda route: held.append(route))
    choose_files(page, {"slow.csv": simulated_csv()})
    expect(page.get_by_text("Reading slow.csv")).to_be_visible()
    follow(page, "Schedules")
    expect(page.get_by_role("heading", name="Schedules")).to_be_visible()
    held[0].continue_()
    expect(page.get_by_label("Upload")).to_contain_text("slow has 60 rows.")
    assert page.url.endswith("#/schedules")
    follow(page, "slow")
    dataset = opened_id(page, "data")
    press(page, "Delete")
    expect(page.get_by_role("heading", name="Data", exact=True)).to_be_visible()
    assert lab.api.get(f"/v1/datasets/{dataset}").status_code == 404
