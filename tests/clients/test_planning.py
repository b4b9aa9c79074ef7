"""Power analyses, simulations and the classical fit, from Python and the command line."""

import json

import pandas as pd
import pytest

from bayesd_client import ClientError

EFFECT = "conditionincongruent"
TRUTH = {"Intercept": 0, "x": 3, "sigma": 1}


def test_a_data_frame_is_a_design(client):
    design = pd.DataFrame({"x": [0, 1] * 10})
    study = {"data": design, "truth": TRUTH, "priors": "normal(0, 5)", "name": "from Python"}
    found = client.power("y ~ x", "x > 0", {"hypothesis": "x", "max_width": 0.1}, simulations=2, **study)
    assert found.to_pandas().power.tolist() == [1, 0]
    assert "x: interval narrower than 0.1" in str(found)
    assert client.get_power("from Python").rows == client.get_power(found.id).rows == found.rows
    long = client.power("y ~ x", "x > 0", simulations=10_000, wait=False, **study)
    assert (long.refresh().status in ("queued", "running"), long.cancel().status) == (True, "cancelled")
    with pytest.raises(ClientError, match="was cancelled"):
        long.wait()


def test_the_command_line_plans_a_study(bayesd, tmp_path):
    design = "--group subject=8 --group item=4 --between subject:arm=a,b --counterbalanced x=-0.5,0.5"
    truth = [f"--truth={name}={value}" for name, value in (TRUTH | {"armb": 0}).items()]
    rest = "--formula y~x+arm --size subject=8,12 --simulations 2 --name typed --plot power.svg"
    out, _ = bayesd("power", "run", "x > 0", *design.split(), *truth, *rest.split())
    assert "A power of 0.8 for x > 0 is reached at subject = 8." in out
    assert "subject" in (tmp_path / "power.svg").read_text()
    assert [row["rows"] for row in json.loads(bayesd("power", "show", "typed", "--json")[0])["results"]] == [
        32,
        48,
    ]
    assert "typed" in bayesd("power", "list")[0]
    bayesd("power", "delete", "typed")
    bayesd("power", "show", "typed", code=1)


def test_a_fit_gives_its_classical_twin_and_data_from_given_values(bayesd, constant, stroop, tmp_path):
    means = pd.read_csv(stroop).groupby("condition").rt.mean()
    found = json.loads(bayesd("classical", constant.id, "--method", "ml", "--json")[0])
    assert (found["like"], found["method"]) == ("lmer", "ML")
    assert found["parameters"][1]["estimate"] == pytest.approx(means.incongruent - means.congruent)
    assert "posterior_mean" in str(constant.classical())
    assert b"lmer (REML)" in constant.plot("classical").content
    given = {"Intercept": 1, EFFECT: 2, "sigma": 0, "sd_subject__Intercept": 0, "sd_item__Intercept": 0}
    out, _ = bayesd(
        "simulate", constant.id, *(f"--truth={name}={value}" for name, value in given.items()), "--json"
    )
    rows = json.loads(out)["results"]
    assert {(row["values"]["condition"], row["value"]) for row in rows} == {
        ("congruent", 1),
        ("incongruent", 3),
    }
