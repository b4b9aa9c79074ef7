"""How redis-py and Celery reach Redis: with TLS, and only where bayesd's settings say."""

import asyncio

import kombu.pools
import pytest

from bayesd.errors import SetupError
from bayesd.platform.queue.broker import Broker
from bayesd.platform.refusals import UnavailableError
from tests.serving import own_settings


@pytest.fixture(scope="module")
def tls_url(deployment):
    return f"rediss://:{deployment.secrets['REDIS_PASSWORD']}@127.0.0.1:{deployment.start_tls_redis()}/3"


def broker_at(url):
    return Broker(own_settings(redis_url=url))


def wake_ups_sent(broker, observer):
    kombu.pools.reset()  # they are shared by the process, whatever each broker says of TLS
    observer.client.delete("bayesd")
    broker.wake_workers(2)
    return observer.client.llen("bayesd")


@pytest.mark.parametrize(
    "options",
    [
        "ssl_ca_certs={}",
        "ssl_ca_certs={}&ssl_cert_reqs=CERT_REQUIRED",
        "ssl_ca_certs={}&ssl_cert_reqs=required",
        "ssl_cert_reqs=CERT_NONE",
    ],
)
def test_every_client_speaks_tls(deployment, tls_url, options):
    async def ping():
        async with broker.async_client() as client:
            return await client.ping()

    broker = broker_at(f"{tls_url}?{options.format(deployment.certificate[0])}")
    assert wake_ups_sent(broker, broker) == 2
    assert asyncio.run(ping())


def test_no_client_trusts_an_unknown_authority_or_another_name(deployment, tls_url):
    trusting = f"{tls_url}?ssl_ca_certs={deployment.certificate[0]}"
    for url in (tls_url, trusting.replace("127.0.0.1", "localhost")):
        assert wake_ups_sent(broker_at(url), broker_at(trusting)) == 0
        with pytest.raises(UnavailableError, match="certificate"):
            broker_at(url).check()


def test_a_bad_certificate_is_named_at_start_up(deployment, tls_url):
    settings = own_settings(**dict(deployment.settings) | {"redis_url": tls_url})
    assert "certificate for Redis could not be verified" in deployment.refusal("worker", settings=settings)


def test_a_wrong_password_or_number_is_named(deployment):
    url, password = deployment.settings.redis_url.get_secret_value(), deployment.secrets["REDIS_PASSWORD"]
    wrong = {
        url.replace(password, "wrong"): "password",
        url.replace(f":{password}@", ""): "password",
        url.removesuffix("0") + "99": "number",
    }
    for each, words in wrong.items():
        with pytest.raises(UnavailableError, match=words) as refusal:
            broker_at(each).check()
        assert refusal.value.code == "broker_refused"


@pytest.mark.parametrize(
    "url",
    [
        "sentinel://:secret@127.0.0.1:1",
        "127.0.0.1:1",
        "redis://:secret@127.0.0.1:port",
        "redis://127.0.0.1:1?visibility=3",
        "rediss://127.0.0.1:1?ssl_cert_reqs=maybe",
    ],
)
def test_a_url_that_cannot_work_is_named(url):
    with pytest.raises(SetupError, match="BAYESD_REDIS_URL") as refusal:
        broker_at(url).check()
    assert "secret" not in refusal.value.detail


@pytest.mark.parametrize("name", ["CELERY_BROKER_URL", "CELERY_BROKER_WRITE_URL"])
def test_the_shell_cannot_send_messages_elsewhere(tls_url, monkeypatch, name):
    monkeypatch.setenv(name, "memory://")
    broker = broker_at(f"{tls_url}?ssl_cert_reqs=none")
    assert wake_ups_sent(broker, broker) == 2
