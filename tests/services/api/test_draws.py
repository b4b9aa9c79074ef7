"""What another program needs to read a fit's draws."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.serving import fit_id, simulated_csv, upload

DATA = pd.read_csv(io.StringIO(simulated_csv()))
MODEL = {"formula": "y ~ s(x, k = 4)", "priors": [{"prior": "normal(3, 2)", "class": "Intercept"}]}


@pytest.fixture(scope="module")
def fit(api):
    return f"/v1/fits/{fit_id(api, upload(api, simulated_csv()), MODEL, chains=2, draws=200, seed=1)}"


def numbers(api, path):
    line, _, doubles = api.get(path, params={"format": "binary"}).raise_for_status().content.partition(b"\n")
    head = json.loads(line)
    return pd.DataFrame(np.frombuffer(doubles, "<f8").reshape(-1, head["rows"]).T, columns=head["columns"])


def test_binary_draws_are_those_of_parquet_with_the_samplers_own(api, fit):
    draws = numbers(api, f"{fit}/draws")
    table = pd.read_parquet(io.BytesIO(api.get(f"{fit}/draws?format=parquet").content))
    np.testing.assert_array_equal(draws[table.columns], table)
    assert draws["divergent__"].sum() == api.get(f"{fit}/summary").json()["diagnostics"]["divergences"]


def test_the_draws_and_the_bases_give_the_log_likelihood(api, fit):
    found = api.post(f"{fit}/log-likelihood", json={"draws": 3}).raise_for_status().json()
    draws = numbers(api, f"{fit}/draws").iloc[np.subtract(found["draws"], 1)]
    bases = numbers(api, f"{fit}/smooth-bases")
    mu = draws[["b_Intercept"]].to_numpy() + draws[bases.columns].to_numpy() @ bases.to_numpy().T
    np.testing.assert_allclose(found["values"], stats.norm.logpdf(DATA.y, mu, draws[["sigma"]]))
    new = api.post(f"{fit}/log-likelihood", json={"draws": 3, "rows": DATA.tail(2).to_dict("records")}).json()
    np.testing.assert_allclose(new["values"], np.array(found["values"])[:, -2:])


def test_a_flat_prior_has_no_draws_and_leaves_no_marginal_likelihood(api, fit):
    draws = numbers(api, f"{fit}/prior-draws")
    assert stats.kstest(draws["Intercept"], stats.norm(3, 2).cdf).pvalue > 0.001
    assert "bs_sx_1" not in draws
    found = api.get(f"{fit}/marginal-likelihood").json()
    assert found["log_marginal_likelihood"] is None
    assert "bs_sx_1" in found["reason"]
