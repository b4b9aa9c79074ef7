"""A client for S3 that follows bayesd's settings alone, and what its errors mean."""

import re
from datetime import timedelta
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from obstore.store import S3Store

from bayesd.platform.refusals import StorageError
from bayesd.platform.settings import Settings, drop_variables, required

if TYPE_CHECKING:
    from obstore.store import ClientConfig

SILENCE_SECONDS = 15
"""A server that sends nothing for this long is taken to be down."""
SLOWEST_BYTES_PER_SECOND = 64 * 1024
PART_BYTES = 5 * 2**20  # the least that S3 takes
PARTS_AT_ONCE = 4

_PASSING = ("408", "409", "429", "RequestTimeout")  # and every 5xx but 501


class Bucket:
    def __init__(self, settings: Settings) -> None:
        drop_variables("AWS_")  # obstore reads them all, and has no switch
        self.store = _client(settings, SILENCE_SECONDS)
        # A server is silent while it receives, so a large upload has only the time limit of a slow link.
        self._patient = _client(settings, PART_BYTES * PARTS_AT_ONCE / SLOWEST_BYTES_PER_SECOND)

    def put(self, key: str, content: bytes | memoryview) -> None:
        small = len(content) < SLOWEST_BYTES_PER_SECOND * SILENCE_SECONDS / 2
        store = self.store if small else self._patient
        store.put(key, content, chunk_size=PART_BYTES, max_concurrency=PARTS_AT_ONCE)


def _client(settings: Settings, silence_seconds: float) -> S3Store:
    why = "S3 needs explicit keys: bayesd never asks a cloud's metadata service for them."
    endpoint = settings.s3_endpoint or f"https://s3.{settings.s3_region}.amazonaws.com"
    options: ClientConfig = {
        "connect_timeout": "5s",
        "read_timeout": timedelta(seconds=silence_seconds),
        "timeout": "1day",
    }
    if endpoint.startswith("http:"):
        # A proxy from the shell would see the draws. The only way to have none is to name one and exempt it.
        options |= {
            "allow_http": True,
            "proxy_url": endpoint,
            "proxy_excludes": urlsplit(endpoint).hostname or "",
        }
    return S3Store(
        settings.s3_bucket,
        endpoint=endpoint,
        region=settings.s3_region,
        access_key_id=required(settings.s3_access_key, "S3_ACCESS_KEY", why),
        secret_access_key=required(settings.s3_secret_key, "S3_SECRET_KEY", why),
        disable_bulk_delete=True,  # not every service has it, and objects are deleted one by one
        client_options=options,
        retry_config={"max_retries": 2, "retry_timeout": timedelta(seconds=5)},
    )


def refusal_in(message: str) -> StorageError | None:
    """What one of obstore's errors says, if trying again would not help. Most of them have no class."""
    if found := re.search(r"InvalidCertificate\(\s*(\w+)", message):
        detail = f"The object store's certificate could not be verified ({found[1]})."
        hint = "Check BAYESD_S3_ENDPOINT. SSL_CERT_FILE can name a private authority."
    elif "InvalidContentType" in message:
        detail, hint = "The object store does not speak TLS.", "Check BAYESD_S3_ENDPOINT."
    elif "redirect without LOCATION" in message:
        detail, hint = "The bucket is in another region.", "Check BAYESD_S3_REGION."
    elif (answer := _answer_in(message)) and answer.startswith(("3", "4", "501")):
        if any(sign in answer for sign in _PASSING):
            return None
        detail = f"The object store refuses bayesd: {answer}."
        hint = "Check the BAYESD_S3_* settings. The keys must be able to read, write, list and delete."
    else:
        return None
    return StorageError("storage_refused", detail, hint=hint)


def reason_in(message: str) -> str:
    """For the log. The whole message may hold the access key and a signature."""
    causes = re.findall(r'message: "(.*)"|error: "(.*)"|(TimedOut|IncompleteMessage)', message)
    return _answer_in(message) or ("".join(causes[-1]) if causes else message.partition("\n")[0][:300])


def _answer_in(message: str) -> str | None:
    """Such as `403 Forbidden (SignatureDoesNotMatch)`."""
    if status := re.search(r"status code: (\d{3}[\w ]*)", message):
        code = re.search(r"<Code>(\w+)</Code>", message)
        return f"{status[1]} ({code[1]})" if code else status[1]
    return None
