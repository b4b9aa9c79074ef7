"""Imputed values, pooled imputations and models that only priors identify, through a live service."""

import json

import arviz
import pandas as pd
import pytest

from bayesd_client import ClientError, ModelWarning
from tests.model.latent.examples import columns

DATA = pd.DataFrame(columns())[["y", "xm", "z", "f", "dose"]]
IMPUTED = [DATA.fillna({"xm": value}) for value in (-2, 1, 4)]


def test_imputed_values_are_in_the_answer_and_in_the_draws(bayesd, client, tmp_path):
    fit = client.fit(DATA, "y ~ mi(xm)", responses=[{"formula": "xm | mi() ~ z"}], rescor=False)
    found = fit.imputed().to_pandas().set_index("name")
    assert list(found.row) == list(DATA.index[DATA.xm.isna()] + 1)
    assert fit.draws()[found.index].mean().to_numpy() == pytest.approx(found.estimate)
    stored = arviz.from_netcdf(fit.save_draws(tmp_path / "fit.nc")).posterior["Ymi_xm"]
    assert stored.mean(("chain", "draw")).to_numpy() == pytest.approx(found.estimate)
    assert "Ymi_xm[3]" in bayesd("imputed", fit.id)[0]


def test_data_frames_and_files_are_pooled_alike(bayesd, client):
    fit = client.fit_multiple(IMPUTED, "y ~ xm + f", seed=1)
    for number, each in enumerate(IMPUTED):
        each.to_csv(f"{number}.csv", index=False)
    further = ["--imputed", "1.csv", "--imputed", "2.csv"]
    summary = json.loads(bayesd("fit", "0.csv", "y ~ xm + f", *further, "--seed", 1, "--json")[0])
    assert (summary["chains"], summary["rows_used"], summary["converged"]) == (12, 60, True)
    assert [row["estimate"] for row in summary["parameters"]] == pytest.approx(
        list(fit.summary().to_pandas().estimate), abs=0.02
    )
    assert "4 for each of 3 imputed data sets" in fit.report("report.md", plots=False).read_text()
    with pytest.raises(ClientError, match="number 2"):
        client.stack(DATA, DATA[["y"]])
    DATA.assign(y=["timeout", *DATA.y[1:]]).to_csv("stray.csv", index=False)
    with pytest.raises(ClientError, match="timeout"):
        client.stack("stray.csv", "stray.csv")


def test_a_model_that_only_priors_identify_is_named_at_every_step(client):
    model = {"formulas": ["disc ~ 0 + f"], "family": "cumulative", "derived": {"rating": "dose + 1"}}
    (note,) = (
        each
        for each in client.dry_run(DATA, "rating ~ z", **model)["notes"]
        if each["code"] == "not_identified"
    )
    with pytest.warns(ModelWarning, match="Only the priors identify"):
        fit = client.fit(DATA, "rating ~ z", **model, chains=1, draws=20, wait=False)
    assert fit.json["notes"] == [note]
    assert f"Note: {note['message']}" in str(fit.wait().summary())
