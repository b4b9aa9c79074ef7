"""A real Chromium, which talks only to the tests' own servers, and ways to read the dashboard's pages."""

import contextlib
import os
import re
import shutil
import time

import pytest
from playwright.sync_api import expect

PATIENCE_SECONDS = 120
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 700}
HISTORY = ("Estimate", "Error", "95% interval")

_OFFLINE_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ",")

expect.set_options(timeout=1000 * PATIENCE_SECONDS)


def installed(variable, *names):
    return os.environ.get(variable) or next(filter(None, map(shutil.which, names)), None)


def chromium(playwright):
    """The headless shell comes first, since it takes half the time of the whole browser."""
    program = installed(
        "CHROMIUM", "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    )
    return playwright.chromium.launch(executable_path=program, args=_OFFLINE_CHROMIUM)


@contextlib.contextmanager
def window(browser):
    with browser.new_context(viewport=DESKTOP, ignore_https_errors=True) as context:
        page = context.new_page()
        page.set_default_timeout(1000 * PATIENCE_SECONDS)
        page.on("dialog", lambda dialog: dialog.accept())
        yield page


@contextlib.contextmanager
def signed_in(page, url, key):
    """Opens the link. A script error, a breach of the policy or a request elsewhere fails the test."""
    faults, requests = [], []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda line: _is_fault(line) and faults.append(line.text),
        "request": lambda request: requests.append(request.url),
    }
    with contextlib.ExitStack() as stack:
        for event, listener in listeners.items():
            page.on(event, listener)
            stack.callback(page.remove_listener, event, listener)
        page.goto(f"{url}/#key={key}")
        page.locator("header nav").wait_for()
        stack.callback(_leave, page)
        yield page
    assert not faults, faults
    sent = {each.partition("#")[0] for each in requests if not each.startswith("blob:")}
    assert not (strays := {each for each in sent if key in each or not each.startswith(url)}), strays


def _leave(page):
    """Signing out drops all that the tab holds, and costs far less than a new window."""
    page.unroute_all()
    page.set_viewport_size(DESKTOP)
    page.get_by_role("button", name="Sign out").evaluate_all("found => found.forEach(each => each.click())")


def _is_fault(line):
    """Chromium also logs each refusal by the API as an error."""
    return line.type in ("error", "warning") and "Failed to load resource" not in line.text


def visit(page, place):
    page.goto(f"{page.url.partition('#')[0]}#/{place}")


def choose_files(page, files, label="Drop files here"):
    """`files` has their texts by name."""
    chosen = [{"name": name, "mimeType": "text/csv", "buffer": text.encode()} for name, text in files.items()]
    page.get_by_label(label).set_input_files(chosen)


def field(page, label):
    return page.get_by_label(label, exact=True)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).last.click()


def row(page, text):
    return page.locator("tbody tr").filter(has_text=text).first


def opened_id(page, section):
    """That of the page which a form leads to."""
    expect(page).to_have_url(address := re.compile(rf"#/{section}/(\w+)"))
    return address.search(page.url)[1]


def fitted(page):
    """Presses Fit, and gives the id once the results show."""
    press(page, "Fit")
    expect(page.get_by_text(re.compile("The chains (did not )?converge"))).to_be_visible()
    return opened_id(page, "fits")


def settled(page):
    """Waits until every answer on the page is up to date."""
    expect(page.locator("[aria-busy=true], .picture:empty")).to_have_count(0)
    page.evaluate("Promise.allSettled([...document.images].map(image => image.decode()))")


def plot(page, title):
    image = page.get_by_alt_text(f"Plot: {title}").last
    expect(image).to_be_visible()
    settled(page)
    assert image.evaluate("image => image.naturalWidth") > 200
    return image


def requested(page, button="Fit", route="fits"):
    """What a form sends, without the cost of sampling it."""
    address = f"**/v1/{route}?"
    page.route(address, lambda held: held.fulfill(status=422, json={"detail": "Held back."}), times=1)
    with page.expect_response(address) as answered:
        press(page, button)
    expect(page.get_by_text("Held back.")).to_be_visible()
    return answered.value.request.post_data_json


def saved(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value


def shown_numbers(text):
    """Each number in a text, as equal to all that would be rounded to it."""
    found = re.findall(r"(-?\d+)(?:\.(\d+))?(?: × 10(-?\d+))?(%?)", text.translate(_SUPERSCRIPTS))
    scales = [10.0 ** (int(power or 0) - 2 * bool(percent)) for _, _, power, percent in found]
    return [
        pytest.approx(float(f"{whole}.{digits}") * scale, abs=0.5001 * 10.0 ** -len(digits) * scale, rel=0)
        for (whole, digits, _, _), scale in zip(found, scales, strict=True)
    ]


def expect_numbers(table_row, columns):
    """`columns` has, by title, the number or numbers that the row's cell must start with."""
    wanted = {title: each if isinstance(each, list) else [each] for title, each in columns.items()}
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        cells = dict(table_row.evaluate("row => [...row.cells].map(c => [c.dataset.title, c.innerText])"))
        shown = {title: shown_numbers(cells.get(title, ""))[: len(each)] for title, each in wanted.items()}
        if shown == wanted or time.monotonic() > deadline:
            assert shown == wanted, cells
            return
        time.sleep(0.1)


def expect_estimate(table_row, estimate, titles=("Mean", "SD", "95% interval")):
    values = estimate["estimate"], estimate["est_error"], [estimate["lower"], estimate["upper"]]
    expect_numbers(table_row, dict(zip(titles, values, strict=True)))
