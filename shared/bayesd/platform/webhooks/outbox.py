"""Events for a project's webhooks, recorded in the transaction that makes them true."""

import json
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import select

from bayesd.platform.services import Transaction
from bayesd.platform.storage.tables import DeliveryRow, WebhookRow, new_id


def emit(transaction: Transaction, event: str, data: dict[str, Any]) -> None:
    """Queue an event, such as `fit.succeeded`, for each webhook that wants it. `data` is plain JSON."""
    hooks = transaction.session.scalars(
        select(WebhookRow).where(
            WebhookRow.project_id == transaction.project_id, WebhookRow.disabled_at.is_(None)
        )
    )
    timestamp = datetime.fromtimestamp(transaction.now, UTC).isoformat()
    for hook in hooks.all():
        if (wanted := json.loads(hook.events)) and event not in wanted:
            continue
        transaction.add(
            DeliveryRow(
                id=new_id("msg"),
                webhook_id=hook.id,
                event=event,
                body=json.dumps({"type": event, "timestamp": timestamp, "data": data}, allow_nan=False),
                next_attempt_at=transaction.now,
            )
        )
        transaction.afterwards.append(lambda: transaction.services.broker.announce("outbox"))
