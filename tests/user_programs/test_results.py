"""A program's fit through the API, the clients and the dashboard, against closed forms."""

import hashlib
import json
import subprocess

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright
from scipy import stats
from sqlalchemy import select

from bayesd.platform.storage.tables import ProgramRow
from bayesd_api.app import bare_app
from bayesd_client import BayesdError
from bayesd_client.programs import read_data, read_program
from tests.browsing import chromium, signed_in, visit, window
from tests.serving import BAYESD, await_fit
from tests.user_programs.examples import DATA, PROGRAM, Fault, Y, exact_loo, line_of, posterior, request

BODIES = {
    "hypotheses": {"hypotheses": ["mu > 0"]},
    "plots": {"plot": "trace"},
    "marginal-means": {"variables": ["x"]},
    "prior-bayes-factors": {"parameter": "mu"},
}
ANSWERED = {"", "cancel", "events", "program", "program/data", "draws", "summary", "summary.txt"}
ANSWERED |= {"hypotheses", "plots", "loo", "waic"}


def test_the_summary_agrees_with_the_closed_form(fit):
    summary, exact = fit.summary(), posterior()
    rows = {row["name"]: row for row in summary.rows}
    assert list(rows) == ["mu", *(f"cell[{row},{column}]" for row in (1, 2) for column in (1, 2, 3))]
    mu = rows["mu"]
    assert mu["estimate"] == pytest.approx(exact.mean(), abs=4 * exact.std() / np.sqrt(mu["ess_bulk"]))
    assert mu["est_error"] == pytest.approx(exact.std(), rel=0.08)
    assert [rows[f"cell[{at}]"]["estimate"] for at in ("1,2", "2,1")] == [12, 21]
    assert rows["cell[2,3]"]["est_error"] == pytest.approx(mu["est_error"], rel=1e-4)  # it is mu + 1e9
    assert fit.converged
    assert f"{mu['estimate']:.2f}" in next(
        line for line in str(summary).split("\n") if line.startswith("mu ")
    )
    assert fit.summary(center="median").rows[0]["estimate"] == pytest.approx(fit.draws()["mu"].median())


def test_hypotheses(fit):
    above, point, element = fit.hypothesis("mu > 0.3", "mu = 0", "cell[2, 1] - cell[1,2] + mu").rows
    assert above["post_prob"] == pytest.approx(posterior().sf(0.3), abs=0.05)
    assert point["evid_ratio"] is None
    assert "prior" in point["reason"]
    assert element["estimate"] == pytest.approx(9 + point["estimate"])
    with pytest.raises(BayesdError, match=r"no parameter 'cell'[\s\S]*from cell\[1,1\] to cell\[2,3\]"):
        fit.hypothesis("cell > 0")
    with pytest.raises(BayesdError, match="needs a formula"):
        fit.hypothesis("mu > 0", scope="ranef")


def test_loo_agrees_with_exact_cross_validation(fit):
    loo = fit.loo(pointwise=True)
    errors = np.abs([row["elpd"] for row in loo.rows] - exact_loo())
    assert (errors < 5 * np.array([row["mcse"] for row in loo.rows])).all()
    assert fit.waic()["elpd"] == pytest.approx(exact_loo().sum(), abs=0.2)


def test_programs_are_compared_with_each_other_and_with_formulas(client, fit):
    narrow = client.fit_stan(PROGRAM, DATA | {"prior_sd": 0.01}, seed=1)
    formula = client.fit(
        {"y": Y}, "y ~ 1", priors=["normal(0, 2), class = Intercept", "constant(1), class = sigma"]
    )
    compared = client.compare(fit, narrow, formula)
    elpd = {row["fit"]: row["elpd"] for row in compared.rows}
    expected = {fit.id: exact_loo().sum(), narrow.id: exact_loo(0.01).sum(), formula.id: exact_loo().sum()}
    assert elpd == pytest.approx(expected, abs=0.2)
    assert any("only the length of log_lik" in warning for warning in compared.warnings)
    with pytest.raises(BayesdError, match=r"20 rows, and .* to 3"):
        client.compare(fit, client.fit_stan(PROGRAM, DATA | {"N": 3, "y": Y[:3]}))
    for rank in (client.bayes_factors, lambda *fits: client.compare(*fits, criterion="kfold")):
        with pytest.raises(BayesdError, match="needs the fit of a formula"):
            rank(formula, fit)


def test_draws_for_arviz_and_as_a_table(fit, tmp_path):
    import arviz

    tree, table = arviz.from_netcdf(fit.save_draws(tmp_path / "fit.nc", log_likelihood=True)), fit.draws()
    assert tree["posterior"]["cell"].shape == (4, 1000, 2, 3)
    assert (tree["posterior"]["cell"].sel(cell_dim_0=2, cell_dim_1=1) == 21).all()
    assert np.array_equal(tree["posterior"]["mu"].values.ravel(), table["mu"])
    assert table["log_lik[2]"].to_numpy() == pytest.approx(stats.norm.logpdf(Y[1], table["mu"]))
    assert arviz.loo(tree).elpd_loo == pytest.approx(fit.loo()["elpd"], abs=0.01)


def test_without_log_lik_there_is_no_loo(client):
    prior = client.fit_stan(PROGRAM, DATA | {"N": 0, "y": []})
    assert prior.summary().rows[0]["est_error"] == pytest.approx(2, rel=0.1)
    for ask in (prior.loo, prior.waic, lambda: prior.to_arviz(log_likelihood=True)):
        with pytest.raises(BayesdError, match="has no 'log_lik'"):
            ask()


@pytest.mark.parametrize("engine", ["interpreter", "cmdstan"])
def test_notes_have_what_stan_warned_of_and_the_program_printed(client, engine):
    printing = client.fit_stan(PROGRAM, DATA | {"fault": Fault.PRINT, "spare": 1}, engine=engine)
    assert printing.summary()["engine"] == engine
    notes = {note["code"]: note["message"] for note in printing.summary()["notes"]}
    assert notes.get("stanc_warning", "").startswith(f"Line {line_of('N / 2')}, ") == (engine == "cmdstan")
    assert notes["printed"].split("\n")[1:] == ["half is 10"]
    assert "'spare'" in notes["unused_data"]


def test_draws_that_are_not_numbers_spoil_nothing_else(client):
    unset = client.fit_stan(PROGRAM, DATA | {"fault": Fault.PADDING, "size": 1}, seed=1)
    assert unset.converged
    assert unset.summary().rows[-1]["estimate"] is None
    assert "Some draws of 'padding' are NaN" in str(unset.summary())
    unset.plot("density")
    with pytest.raises(BayesdError, match="undefined"):
        unset.plot("density", parameters="padding[1]")


def test_too_few_draws_get_the_usual_verdict(client):
    brief = client.fit_stan(PROGRAM, DATA, draws=30, warmup=50, wait=False).wait()
    assert brief.converged is False
    assert "effective draws of mu," in " ".join(brief.summary().warnings)


def test_every_route_of_a_fit_answers_or_says_that_it_needs_a_formula(api, fit):
    codes = {}
    for path, operations in bare_app().openapi()["paths"].items():
        for method in operations.keys() - {"delete"} if "{fit_id}" in path else ():
            route = path.partition("}")[2].lstrip("/")
            body = BODIES.get(route, {}) if method == "post" else None
            response = api.request(method, path.format(fit_id=fit.id), json=body)
            codes[route] = "answered" if response.is_success else response.json()["code"]
    assert len(codes) > 25
    assert codes == {route: "answered" if route in ANSWERED else "needs_formula" for route in codes}


@pytest.mark.parametrize("plot", ["trace", "rank", "density", "half_eye", "intervals", "pairs", "pareto_k"])
def test_plots(api, fit, plot):
    drawn = api.post(f"/v1/fits/{fit.id}/plots?format=json", json={"plot": plot}).raise_for_status()
    assert ("Pareto" if plot == "pareto_k" else "cell[2,3]") in drawn.text


def test_a_request_is_kept_reused_and_deleted(service, api, fit):
    def submit(sent, **headers):
        return await_fit(api, api.post("/v1/stan-fits", json=sent, headers=headers).json())

    seeded, drawn = submit(request(seed=2)), submit(request(), **{"Idempotency-Key": "once"})
    windows = request(seed=2) | {"program": "\ufeff" + PROGRAM.read_text().replace("\n", "\r\n")}
    assert submit(windows) == seeded
    assert submit(request(), **{"Idempotency-Key": "once"}) == drawn
    assert submit(request(seed=2, prior_sd=3))["id"] != seeded["id"]
    assert seeded in api.get("/v1/fits").json()["items"]
    path = f"/v1/fits/{seeded['id']}"
    stored = [hashlib.sha256(api.get(f"{path}/{part}").content) for part in ("program", "program/data")]
    assert [each.hexdigest() for each in stored] == list(seeded["program"].values())
    assert (fit.program(), fit.program_data()) == (PROGRAM.read_text(), DATA)
    before = api.get(f"{path}/draws?format=csv").text
    api.delete(path).raise_for_status()
    with service.services.database.read() as session:
        assert not session.scalar(select(ProgramRow).where(ProgramRow.job_id == seeded["id"]))
    assert api.get(f"/v1/fits/{submit(request(seed=2))['id']}/draws?format=csv").text == before


def test_mistakes_are_refused_at_submission(api):
    misspelt = request() | {"program": PROGRAM.read_text().replace("y ~ normal", "y ~ nromal")}
    for sent, detail in ((misspelt, f"Line {line_of('y ~ normal')}, "), (request(N=1.5), "'N' is 1.5")):
        refusal = api.post("/v1/stan-fits", json=sent)
        assert refusal.status_code == 422
        assert refusal.json()["detail"].startswith(detail)


def test_the_command_line(service, key, fit, tmp_path):
    def bayesd(*arguments):
        environment = {"BAYESD_URL": service.url, "BAYESD_API_KEY": key}
        return subprocess.run([BAYESD, *arguments], env=environment, capture_output=True, text=True)

    (data := tmp_path / "data.json").write_text(json.dumps(DATA))
    same = bayesd("fit-stan", PROGRAM, data, "--seed", "1", "--name", "mean")
    assert (same.returncode, same.stdout.strip()) == (0, str(fit.summary()).strip())
    assert fit.id in same.stderr
    assert "Stan program" in bayesd("status").stdout
    assert "fit-stan" in bayesd("fit", PROGRAM, data).stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_client_reads_data_as_others_write_it(tmp_path, encoding):
    (path := tmp_path / "data.json").write_text('{"x": [[1, NaN]],\r\n"u": -Infinity}', encoding)
    expected = {"x": [[1, "NaN"]], "u": "-Infinity"}
    assert read_data(path) == read_data({"x": pd.DataFrame([[1, np.nan]]), "u": -np.inf}) == expected
    (path := tmp_path / "model.stan").write_text("model { } // é", encoding)
    assert read_program(path) == read_program(str(path)) == "model { } // é"


@pytest.mark.parametrize(
    ("text", "words"), [('{"N": 1, "N": 2}', "twice"), ("[1]", "by name"), ("N <- 1", "JSON")]
)
def test_the_client_refuses_other_data(tmp_path, text, words):
    (path := tmp_path / "data.json").write_text(text)
    with pytest.raises(BayesdError, match=words):
        read_data(path)


@pytest.fixture
def page(service, key):
    with (
        sync_playwright() as playwright,
        window(chromium(playwright)) as tab,
        signed_in(tab, service.url, key),
    ):
        yield tab


def test_the_dashboard(fit, page):
    visit(page, "fits")
    page.get_by_role("link", name="mean", exact=True).click()
    expect(page.get_by_text("The chains converged.")).to_be_visible()
    expect(page.get_by_role("cell", name="cell[2,3]")).to_be_visible()
    expect(page.get_by_role("img", name="Plot: Estimates")).to_be_visible()
    page.get_by_text("The Stan program").click()
    expect(page.locator("details pre")).to_contain_text("y ~ normal(mu, 1);")
    page.get_by_placeholder("mu > 0").fill("mu > -5")
    page.get_by_role("button", name="Test").click()
    expect(page.get_by_role("cell", name="P >99.9%")).to_be_visible()
