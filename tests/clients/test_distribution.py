"""The Python client as a distribution of its own, and refitting with it."""

import sys
import tomllib
from pathlib import Path

import pytest

from bayesd_client import ClientError

ROOT = Path(__file__).parents[2]

ANALYSIS = """
import importlib.util, sys
from bayesd_client import Client, ClientError

assert not any(map(importlib.util.find_spec, ["bayesd", "numpy", "pyarrow", "pydantic"]))
fit = Client().fit(sys.argv[1], "rt ~ age")
print(fit.summary(), fit.predict({"age": [20, 60]}), sep="\\n")
try:
    Client().upload({"y": [1, 2]})
except ClientError as error:
    print(error)
"""


def test_the_client_installs_and_fits_without_the_service_or_its_libraries(run, stroop, tmp_path):
    uv, installed = [sys.executable, "-m", "uv", "--quiet"], tmp_path / "installed"
    run(*uv, "venv", "--python", sys.executable, installed)
    run(
        *uv,
        "pip",
        "install",
        "--python",
        installed,
        "-c",
        ROOT / "requirements.lock",
        ROOT / "clients/python",
    )
    printed = run(installed / "bin/python", "-c", ANALYSIS, stroop).stdout
    assert "Regression Coefficients" in printed
    assert "estimate" in printed
    assert "This needs pyarrow" in printed


def test_the_clients_have_the_version_of_the_service():
    whole, client = (
        tomllib.loads((each / "pyproject.toml").read_text())["project"]
        for each in (ROOT, ROOT / "clients/python")
    )
    assert client["version"] == whole["version"]
    assert set(client["dependencies"]) <= set(whole["dependencies"])
    assert f"\nVersion: {whole['version']}\n" in (ROOT / "clients/r/DESCRIPTION").read_text()


def test_an_update_changes_what_is_named_and_keeps_the_rest(client, stroop):
    first = client.fit(
        stroop, "rt ~ age", family="gamma", link="log", priors="normal(0, 1)", seed=5, chains=2
    )
    second = first.update(". ~ . + condition", family="lognormal", draws=1200)
    assert second.formula == "rt ~ age + condition"
    assert second.summary()["responses"][0]["links"] == {"mu": "identity"}
    assert second.json["model"]["priors"] == first.json["model"]["priors"]
    assert second.json["sampler"] == first.json["sampler"] | {"draws": 1200}
    assert first.update().id == first.id
    fewer = first.update(data=client.get_dataset(first.json["dataset"]).to_pandas().head(200))
    assert fewer.summary()["rows_used"] == 200
    with pytest.raises(ClientError, match="Cannot read"):
        first.update(data="no such file.csv")
