"""One live service and one deployment for each process of tests, and the order of the tests."""

import gc
import secrets
import signal
from pathlib import Path

import pytest

from bayesd.platform import keys
from bayesd.platform.services import Services
from bayesd_migrations.upgrade import migrate
from tests.deployment import deployed
from tests.serving import own_settings, serving

# One process runs all of a part, whose tests share fits and servers, and takes the next as it nears the end.
# Long parts come first, and those that wait for `make programs` later. Each other directory is a part too.
PARTS = (
    "clients/test_r.py",
    "services/test_deployment.py",
    "dashboard",
    "releases",  # short, since it waits behind the single test of R
    "services/worker",
    "platform",
    "clients",
    "services/api",
    "services",
    "user_programs",
    "posterior",
    "sampling",
    "model",
)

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


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """The imported modules stay to the end, and each search of them for garbage takes half a second."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.hookimpl(tryfirst=True)  # before xdist reads the marks
def pytest_collection_modifyitems(items):
    def place(item):
        path = item.path.relative_to(Path(__file__).parent)
        listed = (part for part in PARTS if path.is_relative_to(part))
        part = max(listed, key=len, default=path.parts[0])
        item.add_marker(pytest.mark.xdist_group(part.replace("/", ".")))
        return PARTS.index(part) if part in PARTS else len(PARTS)

    items.sort(key=place)
    for item in items:
        if hasattr(item, "operation_label"):  # schemathesis gives all operations one id
            item._id = item.parent.id.child(item.name)
    assert len({item.nodeid for item in items}) == len(items), "xdist would run one test of each id"
