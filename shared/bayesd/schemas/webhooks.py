"""Webhooks, and the record of what was sent to them."""

from datetime import datetime
from enum import StrEnum
from typing import Literal

from pydantic import Field

from bayesd.records import Record
from bayesd.schemas.resources import Page


class WebhookEvent(StrEnum):
    FIT_SUCCEEDED = "fit.succeeded"
    FIT_FAILED = "fit.failed"
    FIT_CANCELLED = "fit.cancelled"
    RUN_SUCCEEDED = "run.succeeded"
    RUN_FAILED = "run.failed"
    RUN_THRESHOLD_CROSSED = "run.threshold_crossed"


class WebhookRequest(Record):
    url: str = Field(
        max_length=2000, pattern=r"^https?://[!-~]+$", examples=["https://lab.example/hooks/bayesd"]
    )
    events: tuple[WebhookEvent, ...] = ()
    """The default is all."""


class Webhook(WebhookRequest):
    id: str
    created_at: datetime
    disabled_at: datetime | None = None
    """When its receiver answered 410. It has been sent nothing since."""


class NewWebhook(Webhook):
    secret: str
    """For checking signatures, as Standard Webhooks defines them. It is not shown again."""


class WebhookPage(Page[Webhook]):
    pass


class Delivery(Record):
    id: str
    """The `webhook-id` header, which is the same on each attempt."""
    event: str
    status: Literal["pending", "delivered", "abandoned"]
    attempts: int
    last_error: str | None
    created_at: datetime


class DeliveryPage(Page[Delivery]):
    pass
