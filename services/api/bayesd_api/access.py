"""Authentication by key, and each key's rate limit."""

import time
from dataclasses import dataclass

from bayesd.platform.keys import TRUST_SECONDS, digest_of, find_key
from bayesd.platform.refusals import BusyError, UnauthorizedError
from bayesd.platform.services import Services
from bayesd.platform.storage.tables import KeyRow
from bayesd_api.lookups import look_up

BURST_SECONDS = 10


@dataclass
class _CachedKey:
    key: KeyRow
    trusted_until: float = 0
    check_from: float = 0
    """One request checks the key early, so that all the others need not when the trust runs out."""
    paid_until: float = 0
    """The time by which the key's requests so far would have been made at the allowed rate."""


class Authenticator:
    """Belongs to the event loop, so it needs no lock."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._keys: dict[str, _CachedKey] = {}

    async def admit(self, authorization: str) -> KeyRow:
        scheme, _, secret = authorization.partition(" ")
        if scheme.lower() != "bearer":
            raise UnauthorizedError(
                "missing_key", "The request has no key.", hint="Send the header 'Authorization: Bearer KEY'."
            )
        held = await self._cached_key(digest_of(secret.strip()))
        now, rate = time.monotonic(), self._services.settings.requests_per_second
        if held.paid_until - now > BURST_SECONDS:
            raise BusyError(
                "rate_limited",
                f"A key may make {rate:g} requests a second.",
                hint="Send 'Prefer: wait=60' in place of asking again and again.",
            )
        held.paid_until = max(held.paid_until, now) + 1 / rate
        return held.key

    async def _cached_key(self, digest: str) -> _CachedKey:
        now = time.monotonic()
        if held := self._keys.get(digest):
            if now < min(held.check_from, held.trusted_until):
                return held
            held.check_from = now + TRUST_SECONDS / 2
        if (key := await look_up(find_key, self._services.database, digest)) is None:
            self._keys.pop(digest, None)
            raise UnauthorizedError("invalid_key", "The key is unknown, or has been revoked.")
        held = self._keys.setdefault(digest, _CachedKey(key))
        held.trusted_until, held.check_from = now + TRUST_SECONDS, now + TRUST_SECONDS / 2
        return held
