"""Webhooks. The guard is judged with a made-up resolver, and only this test's own receiver is ever called."""

import asyncio
import base64
import hashlib
import hmac
import json
import time
from email.utils import formatdate
from ipaddress import ip_network

import pytest
from sqlalchemy import delete, select, update

from bayesd.errors import InputError
from bayesd.platform.storage.tables import DeliveryRow, WebhookRow, new_id
from bayesd.platform.webhooks import delivery, outbox
from bayesd.platform.webhooks.addresses import vetted_addresses
from tests.receiving import receiving_webhooks
from tests.serving import eventually, fit_id, simulated_csv, upload


def resolving_to(*addresses):
    async def resolve(host):
        return addresses

    return resolve


def vet(*addresses, url="https://hooks.test/a", networks=()):
    return asyncio.run(vetted_addresses(url, list(map(ip_network, networks)), resolving_to(*addresses)))


@pytest.fixture
def receiver():
    with receiving_webhooks() as server:
        yield server


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"),
        *("224.0.0.1", "255.255.255.255", "192.0.0.100", "::1", "::", "fe80::1", "fd00::1", "ff0e::1"),
        *("::ffff:127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::1", "::7f00:1"),
    ],
)
def test_an_address_that_is_not_public_is_refused(address):
    with pytest.raises(InputError, match="not a public address"):
        vet(address)


def test_only_public_and_allowed_addresses_are_kept():
    found = ("10.0.0.7", "10.0.1.7", "93.184.215.14", "2606:2800::1")
    assert vet(*found) == ["93.184.215.14", "2606:2800::1"]
    assert vet(*found[:2], networks=["10.0.0.0/24"]) == ["10.0.0.7"]


@pytest.mark.parametrize(
    "url", ["https://me:secret@hooks.test/", "https:///a", "http://[::1", "http://a:99999"]
)
def test_a_malformed_url_is_refused(url):
    with pytest.raises(InputError, match="not valid"):
        vet("127.0.0.1", url=url, networks=["127.0.0.1/32"])


def test_a_fit_is_announced_signed_and_tried_again(api, receiver):
    receiver.answers = [307]
    url = f"http://127.0.0.1:{receiver.server_port}/hook"
    hook = api.post("/v1/webhooks", json={"url": url}).raise_for_status().json()
    api.post("/v1/webhooks", json={"url": f"{url}-of-failures", "events": ["fit.failed"]}).raise_for_status()
    assert hook["secret"] not in api.get("/v1/webhooks").text
    fit = fit_id(api, upload(api, simulated_csv()), "y ~ x")

    first, second = (receiver.received.get(timeout=30) for _ in range(2))
    path, headers, body = second
    assert (first[0], path, first[1]["webhook-id"], first[2]) == (
        "/hook",
        "/hook",
        headers["webhook-id"],
        body,
    )
    event = json.loads(body)
    assert (event["type"], event["data"]["id"], event["data"]["converged"]) == ("fit.succeeded", fit, True)
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    digest = hmac.new(base64.b64decode(hook["secret"][len("whsec_") :]), signed, hashlib.sha256).digest()
    assert headers["webhook-signature"] == f"v1,{base64.b64encode(digest).decode()}"
    assert abs(int(headers["webhook-timestamp"]) - time.time()) < 60

    def record():
        (sent,) = api.get(f"/v1/webhooks/{hook['id']}/deliveries").json()["items"]
        return sent["status"] == "delivered" and sent

    assert eventually(record)["attempts"] == 2
    assert receiver.received.empty()


def queue_event(services, project, url):
    with services.transaction(project) as transaction:
        transaction.session.execute(delete(WebhookRow))
        transaction.add(
            WebhookRow(id=new_id("hook"), url=url, events="[]", secret=delivery.new_signing_secret())
        )
        outbox.emit(transaction, "fit.failed", {})


@pytest.fixture
def emit(services, new_project, receiver, monkeypatch):
    """One event is queued for the receiver. This queues another."""

    def emit():
        with services.transaction(project) as transaction:
            outbox.emit(transaction, "fit.failed", {})

    allowing = services.settings.model_copy(update={"webhook_networks": (ip_network("127.0.0.1/32"),)})
    monkeypatch.setattr(services, "settings", allowing)
    queue_event(services, project := new_project(), f"http://hooks.test:{receiver.server_port}/")
    return emit


def deliver_one(services):
    return delivery.deliver(services, *delivery.take_due(services, 1), resolving_to("127.0.0.1"))


def stored(services, *columns):
    with services.database.read() as session:
        return session.execute(select(*columns)).all()


def let_pass(services, seconds):
    with services.database.write() as session:
        session.execute(update(DeliveryRow).values(next_attempt_at=DeliveryRow.next_attempt_at - seconds))
        session.execute(update(WebhookRow).values(paused_until=WebhookRow.paused_until - seconds))


def test_a_receiver_that_is_gone_is_sent_nothing_more(services, receiver, emit):
    receiver.answers = [410]
    emit()
    asyncio.run(deliver_one(services))
    emit()
    assert stored(services, DeliveryRow.next_attempt_at, DeliveryRow.delivered_at) == [(None, None)] * 2
    assert stored(services, WebhookRow.disabled_at) != [(None,)]


@pytest.mark.parametrize(
    ("status", "header", "seconds"),
    [
        (503, lambda: "600", 600),
        (429, lambda: formatdate(time.time() + 600, usegmt=True), 600),
        (429, lambda: "9" * 400, delivery.LONGEST_PAUSE_SECONDS),
        (429, lambda: "soon", 10),
    ],
)
def test_a_receiver_that_asks_for_a_pause_gets_it(services, receiver, emit, status, header, seconds):
    receiver.answers, receiver.headers = [status], {"Retry-After": header()}
    asyncio.run(deliver_one(services))
    emit()
    let_pass(services, 0.5 * seconds)
    assert delivery.take_due(services, 10) == []
    let_pass(services, 0.5 * seconds)
    assert len(delivery.take_due(services, 10)) == 2


@pytest.mark.parametrize(("seconds", "error"), [(20, None), (31, "It did not answer within 30 seconds.")])
def test_a_receiver_may_take_half_a_minute(services, receiver, emit, seconds, error):
    class Loop(asyncio.SelectorEventLoop):
        ahead = 0

        def time(self):
            return super().time() + self.ahead

    def delay():
        loop.call_soon_threadsafe(setattr, loop, "ahead", seconds)
        time.sleep(0.3)

    with asyncio.Runner(loop_factory=Loop) as runner:
        loop, receiver.delay = runner.get_loop(), delay
        runner.run(deliver_one(services))
    assert stored(services, DeliveryRow.last_error) == [(error,)]


def test_it_connects_to_the_address_that_was_checked(services, receiver, emit):
    (due,) = delivery.take_due(services, 10)
    assert delivery.take_due(services, 10) == []
    asyncio.run(delivery.deliver(services, due, resolving_to("127.0.0.1")))
    assert receiver.received.get_nowait()[1]["Host"] == f"hooks.test:{receiver.server_port}"


def test_a_name_that_turns_private_is_never_called_and_is_given_up(services, new_project, receiver):
    queue_event(services, new_project(), f"http://hooks.test:{receiver.server_port}/")
    while taken := delivery.take_due(services, 10):
        asyncio.run(delivery.deliver(services, due := taken[0], resolving_to("127.0.0.1")))
        with services.database.write() as session:
            session.execute(update(DeliveryRow).values(next_attempt_at=DeliveryRow.next_attempt_at - 1e6))
    with services.database.read() as session:
        given_up = session.get(DeliveryRow, due.id)
    assert (given_up.attempts, given_up.delivered_at) == (len(delivery.RETRY_SECONDS) + 1, None)
    assert "not a public address" in given_up.last_error
    assert receiver.received.empty()
