"""Sends the outbox to its webhooks, signed as Standard Webhooks defines, at least once."""

import asyncio
import base64
import contextlib
import functools
import hmac
import secrets
import time
from dataclasses import dataclass
from datetime import UTC
from email.utils import parsedate_to_datetime

import httpx
from sqlalchemy import or_, select, update

from bayesd.errors import InputError
from bayesd.platform.services import Services
from bayesd.platform.storage.tables import DeliveryRow, WebhookRow
from bayesd.platform.webhooks.addresses import Resolver, system_resolver, vetted_addresses

RETRY_SECONDS = (1, 10, 60, 300, 1800, 2 * 3600, 6 * 3600, 16 * 3600)
TIMEOUT_SECONDS = 30
LONGEST_PAUSE_SECONDS = 24 * 3600
_OVERLOADED = dict.fromkeys((429, 502, 504), 10)
"""The seconds of rest for a receiver that answers so, and names none."""
_SECRET_PREFIX = "whsec_"


@dataclass(frozen=True)
class DueDelivery:
    id: str
    webhook_id: str
    attempt: int
    url: str
    secret: str
    body: str


def new_signing_secret() -> str:
    return _SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def take_due(services: Services, most: int) -> list[DueDelivery]:
    """Reserve deliveries. If this process dies, they fall due again when the reservation runs out."""
    now = services.database.now
    due = DeliveryRow.next_attempt_at <= now
    with services.database.read() as session:
        rested = or_(WebhookRow.paused_until.is_(None), WebhookRow.paused_until <= now)
        first = select(DeliveryRow.id, WebhookRow).join(WebhookRow).where(due, rested)
        hooks = dict(session.execute(first.order_by("next_attempt_at").limit(most)).all())
    if not hooks:
        return []
    with services.database.write() as session:
        unlocked = (
            select(DeliveryRow.id).where(DeliveryRow.id.in_(hooks), due).with_for_update(skip_locked=True)
        )
        taken = session.execute(
            update(DeliveryRow)
            .where(DeliveryRow.id.in_(unlocked))
            .values(attempts=DeliveryRow.attempts + 1, next_attempt_at=now + 1.5 * TIMEOUT_SECONDS)
            .returning(DeliveryRow.id, DeliveryRow.attempts, DeliveryRow.body)
        )
        return [
            DueDelivery(key, hooks[key].id, attempt, hooks[key].url, hooks[key].secret, body)
            for key, attempt, body in taken
        ]


async def deliver(services: Services, due: DueDelivery, resolve: Resolver = system_resolver) -> None:
    answer = None
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            addresses = await vetted_addresses(due.url, services.settings.webhook_networks, resolve)
            answer = await _post(due, addresses)
        failure = None if answer.is_success else f"It answered {answer.status_code}."
    except InputError as error:
        failure = error.detail
    except TimeoutError:
        failure = f"It did not answer within {TIMEOUT_SECONDS} seconds."
    except httpx.HTTPError as error:
        unverified = "CERTIFICATE_VERIFY_FAILED" in str(error)
        failure = (
            f"The connection failed ({'unverified certificate' if unverified else type(error).__name__})."
        )
    await asyncio.to_thread(_record, services, due, failure, answer)


async def _post(due: DueDelivery, addresses: list[str]) -> httpx.Response:
    url, timestamp = httpx.URL(due.url), str(int(time.time()))
    key = base64.b64decode(due.secret.removeprefix(_SECRET_PREFIX))
    signature = hmac.digest(key, f"{due.id}.{timestamp}.{due.body}".encode(), "sha256")
    request = httpx.Request(
        "POST",
        url.copy_with(host=addresses[0]),
        content=due.body,
        headers={
            "Host": url.netloc.decode(),
            "Content-Type": "application/json",
            "User-Agent": "bayesd",
            "webhook-id": due.id,
            "webhook-timestamp": timestamp,
            "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
        },
        extensions={"sni_hostname": url.raw_host.decode(), "timeout": {"connect": TIMEOUT_SECONDS / 6}},
    )
    try:
        # A bare transport follows no redirect, keeps no cookie and uses no proxy.
        async with httpx.AsyncHTTPTransport(verify=_certificates()) as transport:
            return await transport.handle_async_request(request)
    except (httpx.ConnectError, httpx.ConnectTimeout):
        if len(addresses) == 1:
            raise
        return await _post(due, addresses[1:])


_certificates = functools.cache(httpx.create_ssl_context)


def _pause_asked(answer: httpx.Response) -> float:
    """In seconds. `Retry-After` holds either those or a date."""
    asked = answer.headers.get("Retry-After", "").strip()
    seconds: float = _OVERLOADED.get(answer.status_code, 0)
    with contextlib.suppress(ValueError, OverflowError):
        if asked.isdecimal():
            seconds = float(asked)
        else:
            date = parsedate_to_datetime(asked)
            seconds = date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time()
    return min(max(0, seconds), LONGEST_PAUSE_SECONDS)


def _record(services: Services, due: DueDelivery, failure: str | None, answer: httpx.Response | None) -> None:
    now, hook = services.database.now, update(WebhookRow).where(WebhookRow.id == due.webhook_id)
    gone = answer is not None and answer.status_code == httpx.codes.GONE
    again = failure is not None and not gone and due.attempt <= len(RETRY_SECONDS)
    with services.database.write() as session:
        if gone:
            session.execute(hook.values(disabled_at=now))
            session.execute(
                update(DeliveryRow)
                .where(DeliveryRow.webhook_id == due.webhook_id, DeliveryRow.next_attempt_at.is_not(None))
                .values(next_attempt_at=None, last_error="The webhook is disabled, since it answered 410.")
            )
        elif failure and answer is not None and (pause := _pause_asked(answer)):
            session.execute(hook.values(paused_until=now + pause))
        session.execute(
            update(DeliveryRow)
            .where(DeliveryRow.id == due.id, DeliveryRow.attempts == due.attempt)
            .values(
                last_error=failure,
                delivered_at=None if failure else now,
                next_attempt_at=now + RETRY_SECONDS[due.attempt - 1] if again else None,
            )
        )
