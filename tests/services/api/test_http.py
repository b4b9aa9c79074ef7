"""What is the same for all routes: bodies, errors, CORS, rates, and the API's description."""

import re
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from bayesd.errors import SetupError
from bayesd.platform import keys
from bayesd.platform.services import Services
from bayesd.platform.settings import Settings, load_settings
from bayesd_api import description
from bayesd_api.app import bare_app, create_app
from bayesd_migrations.upgrade import migrate
from tests.serving import own_settings

ROOT = Path(__file__).parents[3]
JSON = {"Content-Type": "application/json"}


def app_with(tmp_path, **settings):
    services = Services(own_settings(data_dir=tmp_path, **settings))
    migrate(services.database)
    for secret in ("first", "second"):
        keys.add_key(services.database, "project", secret)
    return TestClient(create_app(services, lambda: True), headers={"Authorization": "Bearer first"})


@pytest.mark.parametrize(
    ("content", "headers", "status", "code"),
    [
        (b'{"formula": "y ~ x"', JSON, 400, "invalid_json"),
        (b'{"formula": NaN}', JSON, 400, "invalid_json"),
        (b'{"formula": "\\ud800"}', JSON, 400, "invalid_json"),
        (b"\xff\xfe", JSON, 400, "invalid_json"),
        (b"[" * 100_000, JSON, 400, "invalid_json"),
        (b"", JSON, 422, "missing_field"),
        (b"[]", JSON, 422, "invalid_field"),
        (b'{"formula": "y ~ x"}', {"Content-Type": "application/x-www-form-urlencoded"}, 415, "not_json"),
    ],
    ids=range(8),
)
def test_a_body_that_cannot_be_read_is_named(api, content, headers, status, code):
    response = api.post("/v1/models", content=content, headers=headers)
    assert (response.status_code, response.json()["code"]) == (status, code)


def test_a_byte_order_mark_is_allowed(api):
    assert api.post("/v1/models", content='{"formula": "y ~ x"}'.encode("utf-8-sig"), headers=JSON).is_success


def test_a_body_over_the_limit_is_refused_with_or_without_a_length(api):
    for content in (b" " * (33 * 2**20), iter([b" " * 2**20] * 33)):
        assert api.post("/v1/models", content=content, headers=JSON).json()["code"] == "body_too_large"


def test_unknown_routes_and_methods_are_problems_too(api):
    assert api.get("/v1/nothing").json()["code"] == "not_found"
    wrong = api.put("/v1/fits")
    assert (wrong.json()["code"], wrong.headers["content-type"]) == (
        "method_not_allowed",
        "application/problem+json",
    )


def test_an_unforeseen_error_shows_its_request_id_and_nothing_else(tmp_path, monkeypatch):
    client = app_with(tmp_path)
    monkeypatch.setattr("bayesd_api.routes.models.check_spec", lambda _: {}["a secret"])
    response = client.post("/v1/models", json={"formula": "y ~ x"})
    assert (response.status_code, response.json()["code"]) == (500, "internal_error")
    assert response.headers["x-request-id"] in response.text
    assert "secret" not in response.text


def test_each_key_has_its_own_rate(tmp_path):
    client = app_with(tmp_path, requests_per_second=0.01)
    first, second = client.get("/v1/fits"), client.get("/v1/fits")
    assert (first.status_code, second.status_code, second.headers["retry-after"]) == (200, 429, "1")
    assert client.get("/v1/fits", headers={"Authorization": "Bearer second"}).status_code == 200


def test_only_named_origins_may_call_from_a_browser(tmp_path, api):
    def allowed(client, origin):
        asking = {
            "Access-Control-Request-Method": "POST",
            "Access-Control-Request-Headers": "authorization,prefer",
        }
        response = client.options("/v1/fits", headers={"Origin": origin, **asking})
        return response.is_success and response.headers["access-control-allow-origin"] == origin

    client = app_with(tmp_path, cors_origins="https://lab.test")
    assert allowed(client, "https://lab.test")
    assert not allowed(client, "https://other.test")
    assert not allowed(api, "https://lab.test")
    with pytest.raises(SetupError, match="BAYESD_CORS_ORIGINS"):
        load_settings(cors_origins="*")


def test_the_api_page_needs_nothing_from_elsewhere(api):
    page = api.get("/docs").text
    assert not re.search(r"https?://", page)
    links = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert [api.get(link).status_code for link in (*links, "/openapi.json")] == [200] * 4


def test_openapi_yaml_is_what_the_app_describes():
    assert (ROOT / "openapi.yaml").read_text() == description.as_yaml(bare_app()), "run `make openapi`"


def test_operations_and_schemas_have_plain_names():
    described = bare_app().openapi()
    names = [each["operationId"] for path in described["paths"].values() for each in path.values()]
    assert len(set(names)) == len(names)
    assert [name for name in described["components"]["schemas"] if not name.isalnum()] == []


def test_the_docs_list_every_setting():
    listed = set(re.findall(r"BAYESD_(\w+)", (ROOT / "docs/deployment.md").read_text()))
    assert {name.upper() for name in Settings.model_fields} <= listed
