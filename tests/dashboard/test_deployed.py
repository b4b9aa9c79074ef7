"""The dashboard on PostgreSQL and S3 behind a proxy, in Chromium and Firefox."""

import ssl

import httpx
import pytest
from playwright.sync_api import expect

from tests.browsing import (
    choose_files,
    expect_estimate,
    expect_numbers,
    field,
    firefox,
    fitted,
    follow,
    plot,
    press,
    row,
    signed_in,
)
from tests.serving import eventually, simulated_csv, upload

# Its minute passes while these and other tests run. test_schedules.py has the outcome.
pytestmark = pytest.mark.usefixtures("clocked")


def test_from_upload_to_comparison_in_firefox(playwright, proxied):
    key = proxied.service.new_key()
    with (
        proxied.service.client(key) as api,
        firefox(playwright) as browser,
        signed_in(browser, proxied.url, key) as page,
    ):
        choose_files(page, {"trials.csv": simulated_csv()})
        field(page, "Formula").fill("y ~ x + (1 | g)")
        expect(row(page, "sd_g__Intercept")).to_contain_text("student_t")
        first = fitted(page)
        expect_estimate(row(page, "b_x"), api.get(f"/v1/fits/{first}/summary").json()["parameters"][1])
        plot(page, "Estimates")
        page.get_by_label("As in brms").fill("x > 2")
        press(page, "Test")
        (tested,) = api.post(f"/v1/fits/{first}/hypotheses", json={"hypotheses": ["x > 2"]}).json()["results"]
        expect_numbers(row(page, "x > 2"), {"Evidence": tested["post_prob"]})

        follow(page, "Change the model")
        expect(field(page, "Formula")).to_have_value("y ~ x + (1 | g)")
        field(page, "Formula").fill("y ~ x")
        second = fitted(page)
        follow(page, "Fits")
        field(page, "Compare y ~ x").check()
        field(page, "Compare y ~ x + (1 | g)").check()
        press(page, "Compare")
        plot(page, "Comparison")
        _, worse = api.post("/v1/comparisons", json={"fits": [first, second]}).json()["results"]
        expect_numbers(page.locator("tbody tr").last, {"Difference": worse["elpd_diff"]})


def test_an_open_page_follows_the_service_across_its_restart(browser, proxied):
    key = proxied.service.new_key()
    with signed_in(browser, proxied.url, key) as page:
        expect(page.get_by_text("There are no data sets yet.")).to_be_visible()
        proxied.api.stop()
        expect(page.get_by_role("alert")).to_contain_text("The service does not answer.")
        proxied.api.start()
        eventually(proxied.service.answers)
        with proxied.service.client(key) as api:
            upload(api, simulated_csv(), name="from a colleague")
        expect(page.get_by_role("link", name="from a colleague")).to_be_visible()
        expect(page.get_by_role("alert")).to_have_count(0)


def test_a_question_that_becomes_a_job_is_followed_under_the_prefix(browser, proxied, clocked):
    fit = clocked.api.get("/v1/fits").json()["items"][-1]["id"]
    with signed_in(browser, proxied.url, clocked.key) as page:
        page.goto(f"#/fits/{fit}?tab=checks")
        field(page, "Method").select_option("kfold")
        field(page, "Folds").fill("3")
        proxied.worker.pause()  # so that the job cannot end within its first request
        press(page, "Work it out")
        expect(page.get_by_role("progressbar")).to_be_attached()
        proxied.worker.resume()
        folded = clocked.api.post(f"/v1/fits/{fit}/kfold", json={"folds": 3}).json()
        expect_numbers(row(page, "K-fold"), {"elpd": folded["elpd"], "Its error": folded["se"], "Refits": 3})


def test_the_proxy_keeps_the_metrics_to_itself_and_takes_large_files(proxied, deployment, clocked):
    trusted = ssl.create_default_context(cafile=deployment.certificate[0])
    headers = {"Authorization": f"Bearer {proxied.service.new_key()}"}
    with httpx.Client(
        base_url=proxied.url, verify=trusted, headers=headers, trust_env=False, timeout=60
    ) as client:
        assert client.get("/metrics").status_code == 404
        assert upload(client, "x,y\n" + "1.2345,abcdefg\n" * 100_000)
