"""Plots and reports over HTTP, on fits that were really sampled."""

import base64
import json
import re

import pytest

from tests.plots.examples import texts_of
from tests.report.test_report import MARKDOWN, Page
from tests.serving import await_fit, fit_id, simulated_csv, upload

MODEL = {
    "formula": "y ~ x + (1 | g)",
    "filter": "x < 1.5",
    "priors": [{"prior": "normal(0, 3)", "class": "b"}],
}


@pytest.fixture(scope="module")
def dataset(api):
    return upload(api, simulated_csv(120, 12))


@pytest.fixture(scope="module")
def fit(api, dataset):
    return fit_id(api, dataset, MODEL)


def test_a_plot_comes_in_three_formats(api, fit):
    svg, png, spec = (
        api.post(f"/v1/fits/{fit}/plots", json={"plot": "density", "parameters": ["x"]}, params=query)
        for query in ({}, {"format": "png"}, {"format": "json"})
    )
    assert [each.headers["content-type"] for each in (svg, png, spec)] == [
        "image/svg+xml",
        "image/png",
        "application/json",
    ]
    assert {"Densities", "x"} <= set(texts_of(svg.content))
    assert png.content.startswith(b"\x89PNG")
    assert "vega-lite" in spec.json()["$schema"]


@pytest.mark.parametrize(
    ("request_body", "cause"),
    [
        ({"plot": "tarce"}, "trace"),
        ({"plot": "trace", "group": "g"}, "group"),
        ({"plot": "pairs", "parameters": ["x"]}, "2 or more"),
        ({"plot": "group_effects", "group": "h"}, "no group 'h'"),
        ({"plot": "group_effects", "coefficients": ["x"]}, "does not vary"),
        ({"plot": "conditional_effects", "effects": ["z"]}, "'z'"),
    ],
)
def test_a_wrong_request_names_its_cause(api, fit, request_body, cause):
    response = api.post(f"/v1/fits/{fit}/plots", json=request_body)
    assert response.status_code == 422
    assert cause in response.text


def test_a_comparison_tells_fits_with_one_formula_apart(api, dataset, fit):
    other = fit_id(api, dataset, MODEL | {"priors": []})
    drawn = texts_of(api.post("/v1/comparisons/plot", json={"fits": [fit, other]}).content)
    assert {text.partition(":")[0] for text in drawn} >= {fit, other}


@pytest.mark.parametrize("report_format", ["html", "markdown"])
def test_the_report_is_whole_by_itself_and_agrees_with_the_other_results(api, fit, report_format):
    written = api.get(f"/v1/fits/{fit}/report", params={"format": report_format, "probability": 0.9}).text
    html = written if report_format == "html" else MARKDOWN.render(written)
    texts = Page(html).texts

    sources = re.findall(r'(?:src|href)="([^"]*)"', html)
    assert len(sources) == 6
    for source in sources:
        assert base64.b64decode(re.fullmatch("data:image/[a-z+]+;base64,(.*)", source)[1])[:4] in (
            b"<svg",
            b"\x89PNG",
        )
    slope = api.get(f"/v1/fits/{fit}/summary", params={"probability": 0.9}).json()["parameters"][1]
    interval = f"[{slope['lower']:.2f}, {slope['upper']:.2f}]"
    assert texts[texts.index(interval) - 3 :][:6] == [
        "x",
        f"{slope['estimate']:.2f}",
        f"{slope['est_error']:.2f}",
        interval,
        "> 99.9%",
        "< 0.1%",
    ]
    paper = texts[texts.index("For a paper") + 1]
    assert f"{slope['estimate']:.2f} {interval} for x" in paper
    assert "normal(0, 3) for the coefficients" in paper
    assert f"elpd of −{-api.get(f'/v1/fits/{fit}/loo').json()['elpd']:.1f}" in " ".join(texts)


def test_the_report_holds_what_reproduces_the_draws(service, api, fit):
    texts = Page(api.get(f"/v1/fits/{fit}/report", params={"plots": False}).text).texts
    with service.client(service.new_key()) as elsewhere:
        dataset = upload(elsewhere, simulated_csv(120, 12))
        assert elsewhere.get(f"/v1/datasets/{dataset}").json()["digest"] in texts
        again = await_fit(
            elsewhere, elsewhere.post("/v1/fits", json=json.loads(texts[-1]) | {"dataset": dataset}).json()
        )
        draws = elsewhere.get(f"/v1/fits/{again['id']}/draws", params={"format": "csv"})
    assert (
        draws.content == api.get(f"/v1/fits/{fit}/draws", params={"format": "csv"}).raise_for_status().content
    )


@pytest.mark.parametrize(
    ("model", "draws", "said"),
    [
        (MODEL, 20, "The chains did not converge, so the estimates cannot be relied on."),
        (MODEL | {"prior_only": True}, 1000, "We sampled from the priors alone"),
        ({"formula": "y ~ 1"}, 1, "each with 1 draw after"),
    ],
)
def test_the_report_of_an_unusual_fit_says_what_is_unusual(api, dataset, model, draws, said):
    unusual = fit_id(api, dataset, model, draws=draws, seed=1)
    assert said in api.get(f"/v1/fits/{unusual}/report").raise_for_status().text


def test_the_families_are_those_that_a_model_takes(api):
    families = api.get("/v1/families").json()["results"]
    assert len(families) > 20
    for family in families:
        model = {"formula": "y ~ x", "family": family["name"], "link": family["parameters"][0]["links"][-1]}
        assert api.post("/v1/models", json=model).status_code == 201, family["name"]
