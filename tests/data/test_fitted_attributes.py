"""A fit to an R file, from its upload to questions that name its dates."""

import pytest

from tests.data.test_attributes import SAVED_BY_R
from tests.serving import fit_id, upload


def test_contrasts_and_dates_reach_a_fit_and_its_questions(api):
    dataset = upload(api, (SAVED_BY_R / "design.rds").read_bytes(), filename="design.rds")
    fit = f"/v1/fits/{fit_id(api, dataset, 'y ~ f * g + day')}"
    summary = api.get(f"{fit}/summary").json()
    estimates = {each["name"]: each["estimate"] for each in summary["parameters"]}
    assert [estimates[name] for name in ("b_f1", "b_g1", "b_day")] == pytest.approx([2, -1, 0], abs=0.05)
    assert {note["code"] for note in summary["notes"]} == {"stored_contrasts", "time_slope"}
    asked = {"variables": ["day"], "at": {"day": ["2024-03-01", "2024-03-11"]}}
    first, later = (
        each["estimate"] for each in api.post(f"{fit}/marginal-means", json=asked).json()["means"]
    )
    assert later - first == pytest.approx(10 * estimates["b_day"], abs=0.005)
