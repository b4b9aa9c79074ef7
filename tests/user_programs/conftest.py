"""One program for all of these tests, because a compile takes a minute."""

import pytest

from bayesd_client import Client
from tests.user_programs.examples import DATA, PROGRAM


@pytest.fixture(scope="session")
def key(service):
    return service.new_key("own-stan", stan=True)


@pytest.fixture(scope="session")
def api(service, key):
    with service.client(key) as opened:
        yield opened


@pytest.fixture(scope="session")
def client(service, key):
    with Client(service.url, key, progress=False) as opened:
        yield opened


@pytest.fixture(scope="session")
def fit(client):
    return client.fit_stan(PROGRAM, DATA, seed=1, name="mean")
