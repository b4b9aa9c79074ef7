"""The dashboard, in a real Chromium against a real service."""

import os
import re
import shutil

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from bayesd_cli.stroop import simulated_csv as stroop_csv
from tests.plots.examples import AWKWARD
from tests.serving import ENDLESS, fit_id, simulated_csv, upload

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE_MS = 300_000  # a first fit may wait for the compiler

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    on_path = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or next(on_path, None), args=OFFLINE
        )


@pytest.fixture
def key(service):
    return service.new_key()


@pytest.fixture
def client(service, key):
    with service.client(key) as opened:
        yield opened


@pytest.fixture
def page(browser, service, key):
    """Signed in by the link. A script error, a breach of the policy or a request elsewhere fails the test."""
    faults, requests = [], []
    with browser.new_context(base_url=service.url, viewport={"width": 1280, "height": 800}) as context:
        opened = context.new_page()
        opened.set_default_timeout(PATIENCE_MS)
        opened.on("pageerror", faults.append)
        opened.on("console", lambda line: is_fault(line) and faults.append(line.text))
        opened.on("request", lambda request: requests.append(request.url.removeprefix("blob:")))
        opened.goto(f"/#key={key}")
        yield opened
    assert not faults
    assert {
        url for url in requests if key in url.partition("#")[0] or not url.startswith(service.url)
    } == set()


def is_fault(line):
    """Chromium also logs each refusal by the API as an error."""
    return line.type in ("error", "warning") and "Failed to load resource" not in line.text


def choose_file(page, name, text):
    page.get_by_label("Drop a file here").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    )


def row(page, text):
    return page.get_by_role("row").filter(has_text=text)


def cells(page, text):
    return row(page, text).first.get_by_role("cell")


def expect_plot(page, title):
    plot = page.get_by_alt_text(f"Plot: {title}")
    expect(plot).to_be_visible()
    assert plot.evaluate("image => image.naturalWidth") > 300


def test_from_upload_to_comparison(page, client):
    assert page.url.endswith("/#/data")
    choose_file(page, "stroop.csv", stroop_csv())
    expect(row(page, "condition")).to_contain_text("congruent, incongruent")

    formula = page.get_by_label("Formula")
    formula.fill("rt ~ conditon")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean 'condition'?")
    expect(page.locator("mark")).to_have_text("conditon")
    formula.fill("rt ~ condition +\n (condition | subject)")
    expect(row(page, "b_conditionincongruent")).to_contain_text("flat")
    page.get_by_label("Set the prior of b_conditionincongruent").click()
    page.keyboard.type("normal(0, 100)")
    expect(row(page, "b_conditionincongruent")).to_contain_text("normal(0, 100)")
    page.get_by_role("button", name="Fit", exact=True).click()

    expect(page.get_by_text("The chains converged.")).to_be_visible()
    first = page.url.rpartition("/")[2]
    effect = client.get(f"/v1/fits/{first}/summary").json()["parameters"][1]
    expect(cells(page, effect["name"]).nth(1)).to_have_text(f"{effect['estimate']:.2f}")
    for title in page.get_by_role("combobox", name="Plot").locator("option").all_inner_texts():
        page.get_by_role("combobox", name="Plot").select_option(title)
        expect_plot(page, title)

    hypothesis = page.get_by_label("As in brms")
    hypothesis.fill("conditionincongruent > 60")
    hypothesis.press("Enter")
    tested = client.post(f"/v1/fits/{first}/hypotheses", json={"hypotheses": ["conditionincongruent > 60"]})
    expect(cells(page, "> 60").nth(3)).to_have_text(
        f"{tested.json()['results'][0]['estimate']:.2f}".replace("-", "−")
    )
    hypothesis.fill("sigma * conditionincongruent = 0")
    hypothesis.press("Enter")
    expect(cells(page, "= 0").nth(2)).to_have_text(re.compile(r"^< \d"))
    expect(cells(page, "= 0").nth(1)).to_have_text("–")
    with page.expect_download() as download:
        page.get_by_role("button", name="Report", exact=True).click()
    assert download.value.path().read_text() == client.get(f"/v1/fits/{first}/report").text

    page.get_by_role("link", name="Change the model").click()
    expect(page.get_by_role("textbox", name="prior")).to_have_value("normal(0, 100)")
    formula.fill("rt ~ condition")
    formula.press("Control+Enter")
    expect(page.get_by_text("The chains converged.")).to_be_visible()

    page.get_by_role("link", name="Fits").click()
    expect(page.get_by_role("checkbox")).to_have_count(2)
    for box in page.get_by_role("checkbox").all():
        box.check()
    page.get_by_role("button", name="Compare").click()
    expect_plot(page, "Comparison")
    fits = [each["id"] for each in client.get("/v1/fits").json()["items"]]
    best, worse = client.post("/v1/comparisons", json={"fits": fits}).json()["results"]
    assert best["fit"] == first
    expect(page.get_by_role("row").nth(1)).to_contain_text("(condition | subject)")
    expect(page.get_by_role("row").nth(2)).to_contain_text(f"−{-worse['elpd_diff']:,.1f}")


def test_a_fit_with_a_smooth_offers_its_plot(page, client):
    fit = fit_id(client, upload(client, stroop_csv()), "rt ~ s(age, k = 4)", seed=1)
    page.goto(f"/#/fits/{fit}")
    page.get_by_role("combobox", name="Plot").select_option("Smooths")
    expect_plot(page, "Smooths")


def test_a_fit_can_be_started_watched_and_cancelled_by_keyboard(page, client):
    upload(client, simulated_csv(5000), name="long")

    def press_on(name):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent") == name:
                return page.keyboard.press("Enter")
        pytest.fail(f"Tab never reaches {name}")

    page.reload()
    expect(page.get_by_role("link", name="long")).to_be_visible()
    press_on("long")
    expect(page.get_by_label("Formula")).to_be_focused()
    page.keyboard.type("y ~ x")
    press_on("Fit")
    expect(page.get_by_text("The chains converged.")).to_be_visible()

    endless = {"dataset": "long", "model": {"formula": "y ~ x + (1 | g)"}, "sampler": ENDLESS}
    page.goto(f"/#/fits/{client.post('/v1/fits', json=endless, headers={'Prefer': 'wait=0'}).json()['id']}")
    expect(page.get_by_role("progressbar")).to_have_count(4)
    expect(page.get_by_role("progressbar").first).to_have_attribute("value", re.compile("^[1-9]"))
    press_on("Cancel")
    expect(page.get_by_text("The fit was cancelled.")).to_be_visible()


def test_a_bad_file_can_be_read_again_with_options(page):
    choose_file(page, "short.csv", "a,b,c\n1,2,3\n4,5,6\n7,8,9\n1,2\n4,5,7\n1,2,3,4,5\n")
    expect(page.get_by_role("alert")).to_be_visible()
    page.get_by_text("Reading options").click()
    page.get_by_label("skip_footer").fill("3")
    page.get_by_role("button", name="Upload again").click()
    expect(page.get_by_text("3 rows · 3 columns")).to_be_visible()


def test_users_text_stays_text_and_a_bad_fit_says_so(page, client):
    name, rows = AWKWARD[0], simulated_csv().replace("g1", AWKWARD[0])
    dataset = upload(client, rows, name=name)
    page.goto(f"/#/data/{dataset}")
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    expect(row(page, "factor")).to_contain_text(name)

    model = {"formula": f"y ~ x + I(g == '{name}')"}
    page.goto(f"/#/fits/{fit_id(client, dataset, model, draws=20, seed=1)}")
    expect(page.get_by_role("heading", level=1)).to_have_text(model["formula"])
    expect(page.get_by_role("status")).to_contain_text("The chains did not converge.")
    expect(page.get_by_role("status")).to_contain_text("Ask for more draws")
    expect_plot(page, "Traces")
    expect(page.locator("main img")).to_have_count(1)


def test_a_schedules_history_grows_with_its_runs(page, client):
    dataset = upload(client, simulated_csv())
    saved = {
        "name": "Weekly",
        "dataset": dataset,
        "model": {"formula": "y ~ x + (1 | g)"},
        "hypotheses": ["x > 0"],
        "on_new_version": False,
    }
    client.post("/v1/schedules", json=saved).raise_for_status()
    page.get_by_role("link", name="Schedules").click()
    page.get_by_role("link", name="Weekly").click()
    expect_plot(page, "History")

    more = {"filename": "more.csv", "change": "replace"}
    client.post(
        f"/v1/datasets/{dataset}/versions", content=simulated_csv(80, 8), params=more
    ).raise_for_status()
    page.get_by_role("button", name="Run now").click()
    expect(row(page, "by hand")).to_contain_text("g7")
    expect(row(page, ">99.9%")).to_have_count(2)


def test_signing_out_and_in(page, key):
    page.get_by_role("button", name="Sign out").click()
    page.get_by_label("API key").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("The key is unknown")
    page.get_by_label("API key").fill(key)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Data")).to_be_visible()
    page.goto("/#/fits/fit_none")
    expect(page.get_by_role("alert")).to_contain_text("fit_none")


def test_the_files_need_no_key_and_carry_a_strict_policy(service):
    with httpx.Client(base_url=service.url, trust_env=False) as stranger:
        index = stranger.get("/")
        policy = index.headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
        assert stranger.get("/", headers={"If-None-Match": index.headers["etag"]}).status_code == 304
        assert stranger.get("/dashboard/absent.js").status_code == 404
