"""Redis, which only wakes processes up. The database holds the truth, so a lost message costs only time."""

import contextlib
import functools
import logging
import re
import ssl
from collections.abc import Iterator
from typing import Any, Literal, cast
from urllib.parse import quote

import redis
import redis.asyncio
import redis.asyncio.retry
from celery import Celery
from kombu.exceptions import OperationalError
from kombu.utils.url import as_url
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.retry import Retry

from bayesd.errors import SetupError
from bayesd.platform.refusals import UnavailableError
from bayesd.platform.settings import Settings, drop_variables, required

WORK_TASK = "bayesd.work"
"""The one Celery task. It means: there may be a job for you in the database."""

Topic = Literal["progress", "finished", "outbox"]

_QUEUE = "bayesd"
_TALLIES = "bayesd:tallies"
_MOST_WAKE_UPS = 64  # a woken worker goes on until the queue is empty
_TIMEOUTS: dict[str, Any] = {"socket_timeout": 1, "socket_connect_timeout": 1}
_CERTIFICATE_CHECKS = {"required": ssl.CERT_REQUIRED, "optional": ssl.CERT_REQUIRED, "none": ssl.CERT_NONE}
_REFUSALS = {
    r"password|Authentication required|authenticated": "Redis does not accept bayesd's user or password.",
    r"no permissions": "bayesd's user lacks a right in Redis.",
    r"(?i)certificate": "A certificate for Redis could not be verified.",
    r"DB index": "Redis has no database of that number.",
}

log = logging.getLogger(__name__)


def channel(topic: Topic) -> str:
    return f"bayesd:{topic}"


class Broker:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @functools.cached_property
    def _address(self) -> dict[str, Any]:
        """redis-py and Celery each read a URL in a way of their own, so both are given this one reading."""
        return _parsed(
            required(self._settings.redis_url, "REDIS_URL", "`bayesd serve` needs no Redis of yours.")
        )

    @functools.cached_property
    def client(self) -> redis.Redis:
        return redis.Redis(decode_responses=True, retry=Retry(NoBackoff(), 0), **_TIMEOUTS | self._address)

    def async_client(self) -> redis.asyncio.Redis:
        once = redis.asyncio.retry.Retry(NoBackoff(), 0)
        return redis.asyncio.Redis(decode_responses=True, retry=once, **_TIMEOUTS | self._address)

    def check(self) -> None:
        """Raise unless Redis answers."""
        try:
            self.client.llen(_QUEUE)
        except redis.RedisError as error:
            raise _named(error) from error

    def celery(self, **transport_options: Any) -> Celery:
        drop_variables("CELERY_")  # they come before any configuration
        app = Celery("bayesd", set_as_current=False, fixups=[])
        app.conf.update(
            broker_url=_celery_url(self._address),
            broker_use_ssl={name: value for name, value in self._address.items() if name.startswith("ssl_")},
            broker_transport_options={**_TIMEOUTS, "socket_keepalive": True, **transport_options},
            broker_connection_max_retries=None,
            broker_connection_retry_on_startup=True,
            task_default_queue=_QUEUE,
            task_ignore_result=True,
            task_publish_retry=False,
            accept_content=["json"],
            worker_enable_remote_control=False,
            worker_prefetch_multiplier=1,
        )
        return app

    @functools.cached_property
    def _publisher(self) -> Celery:
        return self.celery(max_retries=0)

    def wake_workers(self, jobs: int) -> None:
        with best_effort():
            for _ in range(min(jobs, _MOST_WAKE_UPS)):
                self._publisher.send_task(WORK_TASK, ignore_result=True)

    def restore_wake_ups(self, jobs: int) -> None:
        """Make up for the messages that a failed publish or a restart of Redis lost."""
        with best_effort():
            if (missing := min(jobs, _MOST_WAKE_UPS) - self.client.llen(_QUEUE)) > 0:
                self.wake_workers(missing)

    def announce(self, topic: Topic, job_id: str = "") -> None:
        with best_effort():
            self.client.publish(channel(topic), job_id)

    def tally(self, amounts: dict[str, float]) -> None:
        """Add to counters that all processes share, for the metrics."""
        with best_effort(), self.client.pipeline(transaction=False) as pipeline:
            for name, amount in amounts.items():
                pipeline.hincrbyfloat(_TALLIES, name, amount)
            pipeline.execute()

    def tallies(self) -> dict[str, float]:
        with best_effort():
            found = cast(dict[str, str], self.client.hgetall(_TALLIES))
            return {name: float(amount) for name, amount in found.items()}
        return {}


@contextlib.contextmanager
def best_effort() -> Iterator[None]:
    try:
        yield
    except (redis.RedisError, OperationalError, OSError) as error:
        _named(error)


def _named(error: Exception) -> UnavailableError:
    """Also logs the cause, which names hosts and so is not for clients."""
    refusal = next((detail for sign, detail in _REFUSALS.items() if re.search(sign, str(error))), None)
    log.warning("%s %s", detail := refusal or "Redis does not answer.", error)
    if refusal:
        return UnavailableError(
            "broker_refused", detail, hint="Check BAYESD_REDIS_URL. The log has the cause."
        )
    return UnavailableError("broker_unavailable", detail)


def _parsed(url: str) -> dict[str, Any]:
    """As arguments of `redis.Redis`."""
    try:
        address: dict[str, Any] = parse_url(url)  # type: ignore[no-untyped-call]
        if (kind := address.pop("connection_class", redis.Connection)) is redis.SSLConnection:
            check = _CERTIFICATE_CHECKS[
                address.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
            ]
            by_name = check == ssl.CERT_REQUIRED and address.get("ssl_check_hostname", True)
            address |= {"ssl_cert_reqs": check, "ssl_check_hostname": by_name}
        kind(**address)  # refuses an option that it does not know
    except (ValueError, TypeError, KeyError):
        raise SetupError(
            "bad_setting",
            "BAYESD_REDIS_URL is not a redis://, rediss:// or unix:// URL with options that redis-py knows.",
            hint="Sentinel and Cluster are not supported. Give one server: redis://:password@host:6379/0.",
        ) from None
    if kind is redis.UnixDomainSocketConnection:
        address["unix_socket_path"] = address.pop("path", "")
    return address | {"ssl": kind is redis.SSLConnection}


def _celery_url(address: dict[str, Any]) -> str:
    user, password, number = address.get("username", ""), address.get("password", ""), address.get("db", 0)
    if path := address.get("unix_socket_path"):
        place = as_url("redis+socket", user=user, password=password, path=quote(path.lstrip("/")))
        return f"{place}?virtual_host={number}"
    return as_url(
        "redis", address.get("host", "localhost"), address.get("port", 0), user, password, str(number)
    )
