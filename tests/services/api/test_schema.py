"""schemathesis on openapi.yaml: no 5xx, and no answer that departs from the schema.

SCHEMA_EXAMPLES sets the number of requests for each operation, and makes them differ from run to run.
"""

import os
from pathlib import Path

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_headers_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.serving import fit_id, simulated_csv, upload

EXAMPLES = os.environ.get("SCHEMA_EXAMPLES")
BRIEF = {"chains": 2, "draws": 200, "warmup": 100}
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_headers_conformance,
    response_schema_conformance,
]

config = schemathesis.Config.from_dict(
    {"phases": {"coverage": {"enabled": False}}, "generation": {"mode": "all"}}
)
schema = schemathesis.openapi.from_path(Path(__file__).parents[3] / "openapi.yaml", config=config)


@pytest.fixture(scope="module")
def real(api):
    """Ids that exist, so that requests get past the 404."""
    dataset = upload(api, simulated_csv())
    request = {"dataset": dataset, "model": {"formula": "y ~ x"}, "sampler": BRIEF}
    created = {
        "model_id": api.post("/v1/models", json=request["model"]),
        "batch_id": api.post("/v1/batches", json={"fits": [request]}),
        "schedule_id": api.post("/v1/schedules", json=request),
    }
    ids = {name: response.raise_for_status().json()["id"] for name, response in created.items()}
    fits = [fit_id(api, dataset, formula, **BRIEF) for formula in ("y ~ x + (1 | g)", "y ~ x")]
    yield ids | {"dataset": dataset, "fit_id": fits[0], "job_id": fits[0], "fits": fits}
    api.delete(f"/v1/datasets/{dataset}?with_fits=true")  # and with it, any job that is still running


@schema.parametrize()
@settings(
    max_examples=int(EXAMPLES or 6),
    derandomize=not EXAMPLES,
    database=None,
    deadline=None,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)
def test_answers_follow_the_schema(case, api, real, service):
    if case.method != "DELETE":
        case.path_parameters.update({name: real[name] for name in case.path_parameters.keys() & real.keys()})
    if isinstance(case.body, dict):
        # A made-up address is never sent: the service would look it up.
        pinned = {"dataset": real["dataset"], "fits": real["fits"], "url": f"{service.url}/health/live"}
        case.body.update({name: pinned[name] for name in case.body.keys() & pinned.keys()})
    headers = {"Authorization": api.headers["Authorization"], "Prefer": "wait=0"}
    case.validate_response(case.call(base_url=service.url, headers=headers, timeout=120), checks=CHECKS)
