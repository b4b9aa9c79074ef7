"""The examples in the README and the docs run, and give what the text says."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest

from bayesd_client import Client, Dataset, Fit

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)


@pytest.fixture
def follow(run, service, environment, monkeypatch, tmp_path):
    """Runs a page's shell and then its Python. Gives what the shell printed, and Python's variables.

    A power analysis is cut to a few simulations.
    """
    monkeypatch.setenv("BAYESD_URL", service.url)
    monkeypatch.setenv("BAYESD_API_KEY", key := service.new_key())
    environment["BAYESD_API_KEY"] = key
    monkeypatch.chdir(tmp_path)

    def follow(page):
        script = "\n".join(each for each in blocks(page, "sh") if not each.startswith(("make ", ". .venv")))
        printed, variables = run("bash", "-euo", "pipefail", "-c", script).stdout, {}
        exec(re.sub(r"simulations=\d+", "simulations=2", "\n".join(blocks(page, "python"))), variables)
        return printed, variables

    return follow


def test_the_readme(follow):
    printed, variables = follow("README.md")
    row = re.compile(r"^conditionincongruent +([0-9.]+) ", re.MULTILINE)
    (shown,) = row.findall(*blocks("README.md", "text"))
    of_command, of_curl = map(float, row.findall(printed))
    assert [of_command, of_curl] == pytest.approx([float(shown)] * 2, abs=1)
    assert variables["fit"].converged


def test_the_tutorial(follow, tmp_path):
    _, found = follow("docs/tutorial.md")
    estimates = {row["name"]: row["estimate"] for row in found["fit"].summary().rows}
    assert estimates["b_conditionincongruent"] == pytest.approx(70, abs=5)
    assert estimates["sd_subject__conditionincongruent"] == pytest.approx(30, abs=5)
    assert all(0.025 < row["p_value"] < 0.975 for row in found["checked"].rows)
    assert found["over_50"].rows[0]["post_prob"] > 0.98
    (evidence,) = found["evidence"].rows
    assert evidence["rope_full"] == 0
    assert evidence["bf_point"] > 1000
    assert len(found["subjects"]) == 24
    worse = found["comparison"].rows[1]
    assert worse["name"] == "constant"
    assert worse["elpd_diff"] < -2 * worse["se_diff"]
    assert (tmp_path / "check.png").read_bytes().startswith(b"\x89PNG")
    assert "conditionincongruent" in (tmp_path / "report.html").read_text()
    assert [(row["subject"], row["true_value"]) for row in found["plan"].rows] == [
        (12, 20),
        (24, 20),
        (48, 20),
    ]
    assert "subject" in (tmp_path / "power.svg").read_text()


def test_the_clients_page(follow):
    printed, found = follow("docs/clients.md")
    young, old = json.loads(printed.splitlines()[-1])["predictions"]
    assert young["estimate"] < old["estimate"]
    assert found["predicted"].age.tolist() == [20, 40, 60]
    methods = re.findall(
        r"^\| `(Client|Dataset|Fit)`.*?\|(.*)", (ROOT / "docs/clients.md").read_text(), re.MULTILINE
    )
    for owner in (Client, Dataset, Fit):
        named = {
            name
            for of, cell in methods
            if of == owner.__name__
            for name in re.findall(r"`([a-z_0-9]+)`", cell)
        }
        public = {name for name in dir(owner) if callable(getattr(owner, name)) and not name.startswith("_")}
        assert named == public - {"close", "overview"}


def test_every_request_for_an_r_user(service, key, stroop):
    priors = ["normal(650, 200), class = Intercept", "normal(0, 100)"]
    trials = pd.read_csv(stroop).query("item == 'w01'")
    requests = re.findall(
        r"`(GET|POST) (/[^ `]+) ?([^`]*)`", (ROOT / "docs/r-as-requests.md").read_text().split("## After")[1]
    )
    assert len(requests) > 30
    with Client(service.url, key) as client, service.client(key) as api:
        a, b = (
            client.fit(trials, f"rt ~ {terms} + (1 | subject)", priors=priors).id
            for terms in ("condition * age + s(age, bs = 'cc', k = 4)", "age")
        )
        for method, path, body in requests:
            route = path if path.startswith("/v1") else f"/v1/fits/{a}{path}"
            response = api.request(
                method, route, json=json.loads(body.replace('"A", "B"', f'"{a}", "{b}"') or "null")
            )
            assert response.status_code == 200, (path, body, response.text)
