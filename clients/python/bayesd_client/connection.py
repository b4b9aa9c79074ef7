"""Requests to the service: the key, safe retries, errors, and waiting for jobs."""

import contextlib
import json
import os
import random
import ssl
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from operator import itemgetter
from typing import Any

from bayesd_client import local
from bayesd_client.errors import ClientError, ServiceError
from bayesd_client.progress import Display
from bayesd_common.errors import BayesdError

# httpx loads its own command line when it can, which takes longer than all the rest of it.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
import httpx  # noqa: E402

Json = dict[str, Any]
Fields = Mapping[str, Any] | None

UNFINISHED = ("queued", "running")
_PASSING_TROUBLE = (429, 502, 503, 504)
_FIRST_CONTACT_SECONDS = 1
_TIMEOUT = httpx.Timeout(660, connect=10)  # the service may take ten minutes to read a file


class Connection:
    def __init__(self, url: str | None, key: str | None, patience: float, display: Display | None) -> None:
        address, key = _address_and_key(url, key)
        self.url = str(address).rstrip("/")
        self._patience, self._display, self._has_answered = patience, display, False
        self._http = httpx.Client(
            base_url=address,
            headers={"Authorization": f"Bearer {key}"},
            timeout=_TIMEOUT,
            trust_env=address.host
            not in ("localhost", "127.0.0.1", "::1", "0.0.0.0"),  # no proxy gets its key
            # Loading the certificates is slow, and plain HTTP has no use for them.
            verify=address.scheme == "https" or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        )

    def close(self) -> None:
        self._http.close()

    def send(
        self,
        method: str,
        path: str,
        body: Mapping[str, Any] | bytes | None = None,
        query: Mapping[str, Any] | None = None,
        *,
        wait: int = 0,
    ) -> httpx.Response:
        """One successful response. A repeat has the same Idempotency-Key, so it creates nothing twice."""
        headers = {"Prefer": f"wait={wait}"}
        if method == "POST":
            headers["Idempotency-Key"] = os.urandom(16).hex()
        if isinstance(body, Mapping):
            headers["Content-Type"], body = "application/json", to_json(body).encode()
        params = {name: value for name, value in (query or {}).items() if value is not None}
        request = self._http.build_request(method, path, content=body, params=params or None, headers=headers)
        response, repeated = self._persist(request)
        if response.is_success or (repeated and method == "DELETE" and response.status_code == 404):
            return response
        raise self._error_of(response)

    def get(self, path: str, **query: Any) -> Json:
        return self.answer("GET", path, None, query)

    def post(self, path: str, body: Mapping[str, Any] | None = None) -> Json:
        """What a request that creates or changes something answers at once."""
        return dict(self.send("POST", path, body).json())

    def answer(self, method: str, path: str, body: Fields = None, query: Fields = None) -> Json:
        return dict(self.result(method, path, body, query).json())

    def result(self, method: str, path: str, body: Fields = None, query: Fields = None) -> httpx.Response:
        """The response, after waiting for any job that the request begins."""
        return self.finish(self.send(method, path, body, query))

    def finish(self, response: httpx.Response) -> httpx.Response:
        """The response itself or, if it only says that a job has begun, the job's result."""
        if response.status_code != 202:
            return response
        job = response.json()
        with self.cancelling(path := f"/v1/jobs/{job['id']}"):
            self.follow(path, job)
        return self.send("GET", response.headers["Location"])

    def follow(
        self, path: str, state: Json, progress_of: Callable[[Json], Json] = itemgetter("progress")
    ) -> Json:
        """The state of a fit or another job once it has ended."""
        if state["status"] not in UNFINISHED:
            return state
        with self._display() if self._display else contextlib.nullcontext() as show:
            while (state := self.send("GET", path, wait=1 if show else 60).json())["status"] in UNFINISHED:
                if show:
                    show(progress_of(state))
        return state

    @contextlib.contextmanager
    def cancelling(self, path: str) -> Iterator[None]:
        """Ctrl-C stops the job too, as it would stop a sampler that ran here."""
        try:
            yield
        except KeyboardInterrupt:
            with contextlib.suppress(httpx.TransportError):
                self._http.post(f"{path}/cancel", timeout=5)
            raise

    def pages(self, path: str, **query: Any) -> Iterator[Json]:
        """The items of a list, newest first, fetched as they are needed."""
        page = self.get(path, **query)
        yield from page["items"]
        while page["next"]:
            page = self.get(path, **query, cursor=page["next"])
            yield from page["items"]

    def _persist(self, request: httpx.Request) -> tuple[httpx.Response, bool]:
        """The last response, and whether the request was sent more than once."""
        pause, failing_since = 0.1, None
        while True:
            try:
                response = self._http.send(request)
                self._has_answered = True
                if response.status_code not in _PASSING_TROUBLE:
                    return response, failing_since is not None
                asked = response.headers.get("Retry-After", "")
                pause = max(pause, int(asked) if asked.isdecimal() else 0)
                error = self._error_of(response)
            except httpx.TransportError as cause:
                hint = "Check the address, and that the service is running."
                detail = f"No answer from {self.url}: {str(cause).rstrip('.') or type(cause).__name__}."
                error = ClientError("unreachable", detail, hint=hint)
            failing_since = failing_since or time.monotonic()
            # A service that has answered before is probably restarting. Otherwise the address is suspect.
            patience = self._patience if self._has_answered else min(self._patience, _FIRST_CONTACT_SECONDS)
            if time.monotonic() + pause > failing_since + patience:
                raise error
            time.sleep(pause * random.uniform(1, 1.25))
            pause = min(2 * pause, 5)

    def _error_of(self, response: httpx.Response) -> BayesdError:
        if response.headers.get("Content-Type", "").startswith("application/problem+json"):
            return ServiceError(response.json())
        detail = (
            f"{self.url} answered {response.status_code} {response.reason_phrase}, and not as bayesd does."
        )
        moved = response.headers.get("Location")
        return ClientError(
            "not_bayesd", detail, hint=f"It points to {moved}." if moved else "Check the address."
        )


def to_json(value: object, *, allow_nan: bool = False) -> str:
    def plain(other: Any) -> object:
        if hasattr(other, "tolist"):  # NumPy's numbers and arrays, and pandas's columns
            return other.tolist()
        if hasattr(other, "to_numpy"):  # a data frame, as a matrix
            return other.to_numpy()
        raise ClientError(
            "not_json", f"An option has a {type(other).__name__} as its value, which none takes."
        )

    try:
        return json.dumps(value, default=plain, allow_nan=allow_nan)
    except ValueError:
        raise ClientError("not_json", "A request cannot hold a number that is NaN or infinite.") from None


def _address_and_key(url: str | None, key: str | None) -> tuple[httpx.URL, str]:
    url, key = url or os.environ.get("BAYESD_URL"), key or os.environ.get("BAYESD_API_KEY")
    if not (url and key) and (here := local.announced_url()) and (url or here).rstrip("/") == here:
        url, key = here, key or local.kept_key()
    if not url:
        hint = "Run `bayesd serve` in another terminal, or set BAYESD_URL and BAYESD_API_KEY."
        raise ClientError("no_service", "No service is named, and none runs on this machine.", hint=hint)
    try:
        address = httpx.URL(url.strip())
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host or address.fragment or address.userinfo:
        hint = "Give one such as http://127.0.0.1:8000, and the key apart from it."
        raise ClientError("bad_url", "The service's address is not a plain http or https URL.", hint=hint)
    if not (key := (key or "").strip()) or not (key.isascii() and key.isprintable()):
        raise ClientError("missing_key", f"There is no usable key for {url}.", hint="Set BAYESD_API_KEY.")
    return address.copy_with(path=address.path.rstrip("/").removesuffix("/v1")), key
