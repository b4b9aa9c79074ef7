"""A formula's Stan program, and its engine, over HTTP."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from cmdstanpy import CmdStanModel

from bayesd.toolchain.builds import Build
from bayesd.toolchain.cmdstan import CmdStan
from tests.serving import await_fit, fit_id, simulated_csv, upload

MODEL = {"formula": "y ~ x + (1 | g)"}


@pytest.fixture(scope="module")
def dataset(api):
    return upload(api, simulated_csv(240, 12))


def draws_of(api, fit):
    return pd.read_parquet(io.BytesIO(api.get(f"/v1/fits/{fit}/draws?format=parquet").content))


def test_cmdstan_runs_the_program_and_data_as_they_are_given(api, dataset, tmp_path, monkeypatch):
    fit = fit_id(api, dataset, MODEL, seed=1)
    program, data = (api.get(f"/v1/fits/{fit}/{part}") for part in ("program", "program/data"))
    assert program.headers["content-type"].startswith("text/plain")
    (tmp_path / "data.json").write_bytes(data.content)
    executable = Build(program.text).executable(print)
    monkeypatch.setenv("CMDSTAN", str(CmdStan.find(print).home))
    model = CmdStanModel(exe_file=executable)
    theirs = model.sample(tmp_path / "data.json", chains=2, seed=1, show_progress=False, output_dir=tmp_path)
    ours = draws_of(api, fit)["lp__"]
    assert theirs.method_variables()["lp__"].mean() == pytest.approx(ours.mean(), abs=4 * ours.std() / 20)


@pytest.mark.parametrize("engine", [None, "interpreter", "cmdstan"])
def test_a_fit_records_its_engine_and_its_report_repeats_it(api, dataset, engine):
    fit = fit_id(api, dataset, MODEL, seed=2, engine=engine)
    ran = api.get(f"/v1/fits/{fit}/summary").json()["engine"]
    assert ran == (engine or "interpreter")
    report = api.get(f"/v1/fits/{fit}/report", params={"format": "markdown"}).text
    assert ("Stan (CmdStan 2" in report, "Stan (stanli 0" in report) == (ran == "cmdstan", ran != "cmdstan")
    request = json.loads(re.findall(r"```\w*\n(\{.*?)```", report, re.DOTALL)[-1])
    assert request["sampler"]["engine"] == ran
    before = draws_of(api, fit)["b_x"]
    api.delete(f"/v1/fits/{fit}")  # or the same request would be given the same fit
    again = await_fit(api, api.post("/v1/fits", json=request).json())
    assert again["id"] != fit
    np.testing.assert_array_equal(draws_of(api, again["id"])["b_x"], before)


def test_an_unknown_engine_is_refused(api, dataset):
    refusal = api.post("/v1/fits", json={"dataset": dataset, "model": MODEL, "sampler": {"engine": "rstan"}})
    assert refusal.status_code == 422
    assert "cmdstan" in refusal.json()["detail"]
