"""One live service, and one deployment, for all tests."""

import secrets
import signal

import pytest

from bayesd.platform import keys
from bayesd.platform.services import Services
from bayesd_migrations.upgrade import migrate
from tests.deployment import deployed
from tests.serving import own_settings, serving

# A background job ignores interrupts, and would pass that on to the processes that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("service"), webhook_networks="127.0.0.1/32") as live:
        yield live


@pytest.fixture(scope="module")
def api(service):
    """A client, with `Prefer: wait=60`, of a project that only this module uses."""
    with service.client(service.new_key()) as client:
        yield client


@pytest.fixture(scope="session")
def deployment():
    with deployed(lease_seconds=3) as running:
        yield running


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def services(request, deployment, tmp_path_factory):
    """A migrated database with no worker, so that a test can play the worker's part."""
    if request.param == "sqlite":
        redis_url = deployment.settings.redis_url.get_secret_value().removesuffix("/0") + "/1"
        settings = own_settings(data_dir=tmp_path_factory.mktemp("data"), redis_url=redis_url)
    else:
        settings = deployment.with_new_database(lease_seconds=30)
    services = Services(settings)
    migrate(services.database)
    yield services
    services.database.engine.dispose()


@pytest.fixture
def new_project(services):
    return lambda: keys.add_key(services.database, secrets.token_hex(6), keys.new_secret()).project_id


def pytest_collection_modifyitems(items):
    """`make test` builds the largest programs beside the tests, so those that need them come last."""
    items.sort(key=lambda item: item.path.name == "test_compiled.py")
