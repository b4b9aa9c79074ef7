"""What holds on every page: signing in, rights, users' text, and the room that things get."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from tests.browsing import DESKTOP, PHONE, field, follow, plot, press, row, settled, signed_in, visit
from tests.plots.examples import AWKWARD
from tests.serving import fit_id, simulated_csv, upload

LONG = "reaction_time_in_the_previous_trial_of_the_same_block_in_milliseconds"
OVERFLOWING = """() => [document.documentElement, ...document.querySelectorAll('.table:not(.scrolls)')]
    .filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.innerText.slice(0, 80))"""


@pytest.fixture(scope="module")
def awkward(lab):
    """A fit with a smooth, a long column name, and markup in its names and levels."""
    rows = simulated_csv().replace("g1", AWKWARD[0]).replace(",x,", f",{LONG},")
    dataset = upload(lab.api, rows, name=AWKWARD[0])
    formula = f"y ~ s({LONG}, k = 4) + I(g == '{AWKWARD[0]}') + (1 | g)"
    return dataset, fit_id(lab.api, dataset, formula, seed=1, draws=250), formula


def each_tab(page):
    expect(page.locator(".tabs")).to_be_visible()
    for name in page.locator(".tabs a").all_inner_texts():
        page.locator(".tabs").get_by_role("link", name=name, exact=True).click()
        expect(page.locator(".tabs [aria-current]")).to_have_text(name)
        settled(page)
        yield name


def test_users_text_stays_text_and_long_names_push_nothing_out_of_view(page, awkward):
    dataset, fit, formula = awkward
    for place, title in {f"data/{dataset}": AWKWARD[0], f"fits/{fit}": formula}.items():
        visit(page, place)
        expect(page.get_by_role("heading", level=1)).to_have_text(title)
        for tab in each_tab(page):
            for size in (PHONE, DESKTOP):
                page.set_viewport_size(size)
                assert page.evaluate(OVERFLOWING) == [], (tab, size)
            expect(page.get_by_text("bayesd failed")).to_have_count(0)
            expect(page.locator("main img:not([alt^=Plot])")).to_have_count(0)


def test_every_plot_is_drawn_for_a_phone_and_can_be_enlarged(page, awkward):
    page.set_viewport_size(PHONE)
    visit(page, f"fits/{awkward[1]}")
    plot(page, "Estimates")
    titles = field(page, "Plot").locator("option").all_inner_texts()
    assert "Smooths" in titles
    for title in titles:
        field(page, "Plot").select_option(title)
        drawn, shown = plot(page, title).evaluate("image => [image.naturalWidth, image.width]")
        assert 11 * shown / drawn >= 10, title  # the size of its smallest text
    press(page, "Enlarge")
    expect(page.locator("dialog img")).to_be_visible()
    assert plot(page, titles[-1]).evaluate("image => image.width") > 800
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)


def test_an_open_fit_notices_new_rows_and_its_own_deletion(page, lab):
    dataset = upload(lab.api, simulated_csv())
    visit(page, f"fits/{(fit := fit_id(lab.api, dataset, 'y ~ x', seed=1))}")
    expect(page.get_by_text("The chains converged.")).to_be_visible()
    lab.api.post(
        f"/v1/datasets/{dataset}/versions?change=append", content=simulated_csv(30)
    ).raise_for_status()
    expect(page.get_by_text("version 1 of 2")).to_be_visible()
    lab.api.delete(f"/v1/fits/{fit}").raise_for_status()
    expect(page.get_by_text("There is no such fit.")).to_be_visible()


def test_a_read_only_key_is_offered_nothing_that_it_cannot_do(tab, service, lab):
    changing = re.compile("^(Delete|Fit$|Change|Add or|Read again|Schedule$|Plan a study|Drop files)")
    with signed_in(tab, service.url, service.new_key("dashboard", can_write=False)) as page:
        for place in ("data", "power", f"data/{lab.dataset}", f"fits/{lab.fit}"):
            visit(page, f"{place}")
            expect(page.get_by_role("heading", level=1)).to_be_visible()
            settled(page)
            assert (
                page.locator("main :is(a, button, label)").filter(has_text=changing).all_inner_texts() == []
            )
        expect(row(page, "b_age")).to_be_visible()


def test_a_key_or_a_pasted_link_signs_in_and_keeps_the_place(page, lab, service):
    follow(page, "Fits")
    for given in (lab.key, f" {service.url}/#key={lab.key}"):
        press(page, "Sign out")
        field(page, "API key or link").fill("wrong")
        press(page, "Sign in")
        expect(page.get_by_role("alert")).to_contain_text("The key is unknown")
        field(page, "API key or link").fill(given)
        press(page, "Sign in")
        expect(page.get_by_role("heading", name="Fits")).to_be_visible()
    visit(page, f"fits/fit_{20 * '0'}")
    expect(page.get_by_role("alert")).to_have_text("There is no such fit.")


def test_the_files_need_no_key_and_carry_a_strict_policy(service):
    with httpx.Client(base_url=service.url, trust_env=False) as stranger:
        index = stranger.get("/")
        policy = index.headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
        assert stranger.get("/", headers={"If-None-Match": index.headers["etag"]}).status_code == 304
        assert stranger.get("/dashboard/absent.js").status_code == 404
        assert stranger.get("/dashboard/%2E%2E/app.py").status_code == 404
