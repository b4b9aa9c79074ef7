"""The dashboard on PostgreSQL and S3 behind a proxy, in Chromium and Firefox."""

import ssl

import httpx
import pytest
from playwright.sync_api import expect

from tests.browsing import (
    expect_numbers,
    field,
    press,
    row,
    shown_numbers,
    signed_in,
)
from tests.dashboard.firefox import END, ENTER, firefox
from tests.serving import eventually, simulated_csv, upload

# Its minute passes while these and other tests run. test_schedules.py has the outcome.
pytestmark = pytest.mark.usefixtures("clocked")


def test_from_upload_to_comparison_in_firefox(proxied, tmp_path):
    (file := tmp_path / "trials.csv").write_text(simulated_csv())
    key = proxied.service.new_key()
    with proxied.service.client(key) as api, firefox(tmp_path) as browser:

        def shown(text, title):
            cell = f"(//tr[contains(., '{text}')]/td[@data-title='{title}'])[last()]"
            return shown_numbers(browser.property(cell, "innerText"))[0]

        def fit(more, parameter):
            browser.type("//textarea[@data-formula]", more)
            browser.property(f"//td[. = '{parameter}']", "innerText")
            browser.click("//button[. = 'Fit']")
            mean, made = shown(parameter, "Mean"), api.get("/v1/fits").json()["items"][0]["id"]
            parameters = api.get(f"/v1/fits/{made}/summary").json()["parameters"]
            assert [each["estimate"] for each in parameters if each["name"] == parameter] == [mean]
            return made

        browser.open(f"{proxied.url}/#key={key}")
        browser.type("//input[@type='file']", str(file))
        first = fit("y ~ x", "b_x")
        assert eventually(lambda: browser.property("//img[@alt='Plot: Estimates']", "naturalWidth")) > 200
        browser.type("//input[@placeholder='x > 0']", f"x > 2{ENTER}")
        (tested,) = api.post(f"/v1/fits/{first}/hypotheses", json={"hypotheses": ["x > 2"]}).json()["results"]
        assert shown("x > 2", "Evidence") == tested["post_prob"]

        browser.click("//a[. = 'Change the model']")
        second = fit(f"{END}{ENTER}+ (1 | g)", "sd_g__Intercept")
        browser.click("//nav/a[. = 'Fits']")
        for place in (1, 2):
            browser.click(f"(//td//input[@type='checkbox'])[{place}]")
        browser.click("//button[. = 'Compare']")
        _, worse = api.post("/v1/comparisons", json={"fits": [first, second]}).json()["results"]
        assert shown("y ~ x", "Difference") == worse["elpd_diff"]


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


def test_the_proxy_keeps_the_metrics_to_itself_and_takes_large_files(proxied, deployment):
    trusted = ssl.create_default_context(cafile=deployment.certificate[0])
    headers = {"Authorization": f"Bearer {proxied.service.new_key()}"}
    with httpx.Client(
        base_url=proxied.url, verify=trusted, headers=headers, trust_env=False, timeout=60
    ) as client:
        assert client.get("/metrics").status_code == 404
        assert upload(client, "x,y\n" + "1.2345,abcdefg\n" * 100_000)
