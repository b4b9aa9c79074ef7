"""The dashboard on PostgreSQL and S3 behind nginx with TLS and a path prefix, in Chromium and Firefox."""

import contextlib
import json
import re
import ssl
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect

from bayesd.platform.services import Services
from bayesd.toolchain.conda import conda_environment
from bayesd_migrations.upgrade import migrate
from tests.browsing import (
    HISTORY,
    choose_files,
    expect_estimate,
    expect_numbers,
    field,
    fitted,
    follow,
    opened_id,
    press,
    row,
    shown_numbers,
    signed_in,
    visit,
)
from tests.dashboard.firefox import END, ENTER, firefox
from tests.deployment import Part, accepts, free_port
from tests.receiving import receiving_webhooks
from tests.serving import eventually, simulated_csv, upload

MANUAL = Path(__file__).parents[2] / "docs/deployment.md"

# The schedule's minute passes while the tests run, and the last has the outcome.
pytestmark = pytest.mark.usefixtures("clocked")


@pytest.fixture(scope="module")
def proxied(deployment, tmp_path_factory):
    """The proxy's locations are those of the manual."""
    settings = deployment.with_new_database(webhook_networks="127.0.0.1/32", lease_seconds=30)
    migrate(database := Services(settings).database)
    database.engine.dispose()
    worker, (api, service) = deployment.start_worker(settings), deployment.start_api(settings)
    home, port, (certificate, key) = tmp_path_factory.mktemp("nginx"), free_port(), deployment.certificate
    locations = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (home / "nginx.conf").write_text(
        "user root root;\n"  # ignored for others. Root's default, the group nobody, does not exist in Debian
        f"daemon off; master_process off; pid {home}/pid; error_log stderr; events {{}}\n"
        f"http {{ access_log off; {' '.join(f'{kind}_temp_path {home}/{kind};' for kind in kinds)}\n"
        f"server {{ listen 127.0.0.1:{port} ssl; ssl_certificate {certificate}; ssl_certificate_key {key};\n"
        f"{locations.replace('http://127.0.0.1:8000', service.url)} }} }}"
    )
    program = next(conda_environment("nginx", ["nginx"], print).glob("sbin/nginx"))
    proxy = Part(home / "log", [program, "-e", "stderr", "-p", home, "-c", home / "nginx.conf"], {})
    with contextlib.ExitStack() as stack:
        for part in (worker, api, proxy):
            stack.callback(part.stop)
        eventually(lambda: accepts(port) or proxy.child.poll() is not None)
        assert proxy.child.poll() is None, proxy.log.read_text()
        yield SimpleNamespace(url=f"https://127.0.0.1:{port}/bayesd", service=service, api=api, worker=worker)


@pytest.fixture(scope="module")
def clocked(tab, proxied):
    """A schedule, made on screen to run every minute, whose data has grown since its first run."""
    key = proxied.service.new_key()
    with proxied.service.client(key) as api, receiving_webhooks() as receiver:
        hook = {"url": f"http://127.0.0.1:{receiver.server_port}/", "events": ["run.succeeded"]}
        api.post("/v1/webhooks", json=hook).raise_for_status()
        with signed_in(tab, proxied.url, key) as page:
            choose_files(page, {"growing.csv": simulated_csv()})
            field(page, "Formula").fill("y ~ x")
            fitted(page)
            follow(page, "Schedule")
            field(page, "On each new version of the data").uncheck()
            field(page, "By the clock").select_option("cron")
            field(page, "Cron line").fill("* * * * *")
            press(page, "Save the schedule")
            schedule = opened_id(page, "schedules")
            expect(row(page, "first run")).to_contain_text("converged")
            follow(page, "growing")
            follow(page, "Add or replace rows")
            choose_files(page, {"more.csv": simulated_csv(40)}, "Add rows")
            expect(page.get_by_text("100 rows · 3 columns")).to_be_visible()
        yield SimpleNamespace(key=key, api=api, schedule=schedule, received=receiver.received)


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


def test_an_open_page_follows_the_service_across_its_restart(tab, proxied):
    key = proxied.service.new_key()
    with signed_in(tab, proxied.url, key) as page:
        expect(page.get_by_text("There are no data sets yet.")).to_be_visible()
        proxied.api.stop()
        expect(page.get_by_role("alert")).to_contain_text("The service does not answer.")
        proxied.api.start()
        eventually(proxied.service.answers)
        with proxied.service.client(key) as api:
            upload(api, simulated_csv(), name="from a colleague")
        expect(page.get_by_role("link", name="from a colleague")).to_be_visible()
        expect(page.get_by_role("alert")).to_have_count(0)


def test_a_question_that_becomes_a_job_is_followed_under_the_prefix(tab, proxied, clocked):
    fit = clocked.api.get("/v1/fits").json()["items"][-1]["id"]
    with signed_in(tab, proxied.url, clocked.key) as page:
        visit(page, f"fits/{fit}?tab=checks")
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


def test_the_api_can_be_tried_under_the_prefix(tab, proxied, clocked):
    def with_one_route(request):  # the page takes ten seconds to read them all
        described = request.fetch().json()
        described["paths"] = {"/health/live": {"get": {"responses": {}}}}
        request.fulfill(json=described | {"components": {}})

    with signed_in(tab, proxied.url, clocked.key) as page:
        page.route("**/openapi.json", with_one_route)
        follow(page, "API")
        page.locator("[data-path='/health/live']").click()
        page.locator(".try-out__btn").click()
        with page.expect_response("**/health/live") as answered:
            page.locator(".execute").click()
        assert (answered.value.url, answered.value.status) == (f"{proxied.url}/health/live", 200)
        page.go_back()


def test_a_cron_time_fires_shows_on_the_open_page_and_reaches_a_webhook(tab, proxied, clocked):
    route = f"/v1/schedules/{clocked.schedule}"
    with signed_in(tab, proxied.url, clocked.key) as page:
        follow(page, "Schedules")
        expect(row(page, "y ~ x")).to_contain_text("Every minute")
        follow(page, "y ~ x")
        expect(row(page, "100 rows").filter(has_text="by the clock")).to_be_visible()
        press(page, "Pause")
        latest = clocked.api.get(f"{route}/history", params={"name": "b_x"}).json()["results"][-1]
        field(page, "Quantity").select_option("b_x")
        expect_estimate(page.locator("tbody tr").first, latest, HISTORY)
    while (run := json.loads(clocked.received.get(timeout=60)[2])["data"])["number"] != latest["run"]:
        pass
    assert (run["trigger"], run["version"], run["status"]) == ("cron", 2, "succeeded")
