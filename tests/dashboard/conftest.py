"""One project with a few small fits to look at, and for each test a page."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import sync_playwright

from bayesd_cli.stroop import simulated_csv
from tests.browsing import chromium, signed_in, window
from tests.serving import fit_id, upload

PRIORS = [{"prior": "normal(0, 100)", "class": "b"}]
FORMULA = "rt ~ condition + age + (1 | subject)"


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright, chromium(playwright) as launched:
        yield launched


@pytest.fixture(scope="package")
def tab(browser):
    with window(browser) as opened:
        yield opened


@pytest.fixture(scope="package")
def lab(service):
    """Tests may add to it, and change nothing that it has."""
    with service.client(key := service.new_key("dashboard")) as api:
        dataset = upload(api, simulated_csv(), name="stroop")
        model = {"formula": FORMULA, "priors": PRIORS, "filter": "item %in% c('w01', 'w02', 'w03')"}
        fit = fit_id(api, dataset, model, seed=1)
        other = fit_id(api, dataset, model | {"contrasts": "sum", "family": "student"}, seed=1)

        def ask(route, body=None, **query):
            path = route if route.startswith("/") else f"/v1/fits/{fit}/{route}"
            response = api.request("GET" if body is None else "POST", path, json=body, params=query)
            assert response.status_code == 200, response.text
            return response.json()

        yield SimpleNamespace(key=key, api=api, dataset=dataset, model=model, fit=fit, other=other, ask=ask)


@pytest.fixture
def page(tab, service, lab):
    with signed_in(tab, service.url, lab.key) as opened:
        yield opened
