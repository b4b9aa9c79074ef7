"""Webhooks. Even listing them takes a read-write key, since a URL often holds a secret."""

import json
from typing import Any

from sqlalchemy import func, select

from bayesd.errors import LimitError
from bayesd.platform.services import Transaction
from bayesd.platform.storage.tables import DeliveryRow, WebhookRow, new_id
from bayesd.platform.webhooks.addresses import system_resolver, vetted_addresses
from bayesd.platform.webhooks.delivery import new_signing_secret
from bayesd.schemas.webhooks import Delivery, DeliveryPage, NewWebhook, Webhook, WebhookPage, WebhookRequest
from bayesd_api.caller import Creator, Paging, Writer
from bayesd_api.routing import api_router

MAX_WEBHOOKS = 20

router = api_router("Webhooks")


@router.post("/webhooks", status_code=201)
async def create_webhook(request: WebhookRequest, caller: Creator) -> NewWebhook:
    """Have the project's events posted to a URL, signed, and tried again for a day if it fails."""

    def add(transaction: Transaction) -> str:
        count = select(func.count()).where(WebhookRow.project_id == caller.project_id)
        if transaction.session.execute(count).scalar_one() >= MAX_WEBHOOKS:
            raise LimitError("too_many_webhooks", f"A project can have at most {MAX_WEBHOOKS} webhooks.")
        events, secret = json.dumps(request.events), new_signing_secret()
        return transaction.add(
            WebhookRow(id=new_id("hook"), url=request.url, events=events, secret=secret)
        ).id

    await vetted_addresses(request.url, caller.services.settings.webhook_networks, system_resolver)
    row = await caller.run(lambda: caller.find(WebhookRow, caller.create(request.model_dump_json(), add)))
    return NewWebhook(**_fields(row), secret=row.secret)


@router.get("/webhooks")
def list_webhooks(caller: Writer, paging: Paging) -> WebhookPage:
    """The project's webhooks, without their secrets."""
    rows, cursor = caller.page(WebhookRow, paging)
    return WebhookPage(items=[Webhook(**_fields(row)) for row in rows], next=cursor)


@router.delete("/webhooks/{webhook_id}", status_code=204)
def delete_webhook(webhook_id: str, caller: Writer) -> None:
    """Delete a webhook, and what is still to be sent to it."""
    with caller.transaction() as transaction:
        transaction.delete(transaction.find(WebhookRow, webhook_id))


@router.get("/webhooks/{webhook_id}/deliveries")
def list_deliveries(webhook_id: str, caller: Writer, paging: Paging) -> DeliveryPage:
    """What was sent to a webhook in the last 30 days, and how it went."""
    hook = caller.find(WebhookRow, webhook_id)
    rows, cursor = caller.page(DeliveryRow, paging, webhook_id=hook.id)
    return DeliveryPage(items=list(map(_delivery, rows)), next=cursor)


def _fields(row: WebhookRow) -> dict[str, Any]:
    times = {"created_at": row.created_at, "disabled_at": row.disabled_at}
    return {"id": row.id, "url": row.url, "events": json.loads(row.events), **times}


def _delivery(row: DeliveryRow) -> Delivery:
    return Delivery(
        id=row.id,
        event=row.event,
        status="delivered" if row.delivered_at else "pending" if row.next_attempt_at else "abandoned",
        attempts=row.attempts,
        last_error=row.last_error,
        created_at=row.created_at,
    )
