"""S3 behind a gateway on loopback that can be slow, refuse, or speak TLS."""

import contextlib
import http.client
import os
import ssl
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from bayesd.errors import SetupError
from bayesd.platform.refusals import StorageError, UnavailableError
from bayesd.platform.services import Services
from bayesd.platform.settings import load_settings
from bayesd.platform.storage import s3
from bayesd.platform.storage.objects import ObjectStore
from tests.serving import await_fit, own_settings, simulated_csv, upload


class Relay(BaseHTTPRequestHandler):
    def relay(self):
        self.server.seen.append(self.headers)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.cross_link(body)
        if refusal := self.server.refuse(self):
            (status, code), headers = refusal, []
            answer = (
                f"<Error><Code>{code}</Code><Seen>{self.headers['Authorization']}</Seen></Error>".encode()
            )
        else:
            with contextlib.closing(http.client.HTTPConnection(self.server.upstream)) as upstream:
                upstream.request(self.command, self.path, body, dict(self.headers))
                response = upstream.getresponse()
                status, headers, answer = response.status, response.getheaders(), response.read()
        with contextlib.suppress(OSError):  # the client has given up
            self.send_response_only(status)
            for name, value in headers:
                if name.lower() in ("etag", "last-modified", "content-length"):
                    self.send_header(name, value)
            self.end_headers()
            for start in range(0, len(answer), 2**16):
                self.cross_link(piece := answer[start : start + 2**16])
                self.wfile.write(piece)

    def cross_link(self, content):
        with self.server.link:
            time.sleep(len(content) / self.server.bytes_per_second)

    do_GET = do_PUT = do_POST = do_DELETE = relay


@contextlib.contextmanager
def gateway_to(deployment, *, tls=False):
    """`.refuse(request)` may give a status and an S3 error code."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server:
        if tls:
            (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(*deployment.certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.upstream = urlsplit(deployment.settings.s3_endpoint).netloc
        server.url = f"http{'s' * tls}://127.0.0.1:{server.server_port}"
        server.settings = own_settings(**dict(deployment.settings) | {"s3_endpoint": server.url})
        server.seen, server.refuse = [], lambda _: None
        server.link, server.bytes_per_second = threading.Lock(), float("inf")
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def gateway(deployment):
    with gateway_to(deployment) as server:
        yield server


def test_a_transfer_may_take_longer_than_a_server_may_be_silent(gateway, monkeypatch):
    monkeypatch.setattr(s3, "SILENCE_SECONDS", 1)
    gateway.bytes_per_second = 4 * 2**20
    store, content = ObjectStore(gateway.settings), os.urandom(6 * 2**20)
    assert store.get(store.put("slow", content, ".nc")) == content


def test_a_silent_server_is_an_outage_whose_cause_is_logged(gateway, monkeypatch, caplog):
    monkeypatch.setattr(s3, "SILENCE_SECONDS", 0.1)
    gateway.refuse = lambda _: time.sleep(0.5)
    with pytest.raises(UnavailableError):
        ObjectStore(gateway.settings).put("silent", b"draws", ".nc")
    assert "TimedOut" in caplog.text


@pytest.mark.parametrize(
    ("status", "code", "error", "words"),
    [
        (403, "AccessDenied", StorageError, r"403 Forbidden \(AccessDenied\)"),
        (400, "AuthorizationHeaderMalformed", StorageError, "AuthorizationHeaderMalformed"),
        (301, "PermanentRedirect", StorageError, "another region"),
        (404, "NoSuchBucket", StorageError, "(?i)bucket"),
        (400, "RequestTimeout", UnavailableError, "does not answer"),
        (429, "TooManyRequests", UnavailableError, "does not answer"),
        (503, "SlowDown", UnavailableError, "does not answer"),
    ],
)
def test_a_refusal_is_told_from_an_outage(gateway, caplog, status, code, error, words):
    gateway.refuse, store = lambda _: (status, code), ObjectStore(gateway.settings)
    for use in (store.try_writing, store.check):
        with pytest.raises(error, match=words):
            use()
    assert code in caplog.text or "region" in caplog.text
    assert gateway.settings.s3_access_key.get_secret_value() not in caplog.text


@pytest.mark.parametrize("command", [("api", "--port", "0"), ("worker",)])
def test_a_wrong_key_is_named_at_start_up(deployment, command):
    settings = own_settings(**dict(deployment.settings) | {"s3_secret_key": "wrong"})
    assert "403 Forbidden (SignatureDoesNotMatch)" in deployment.refusal(*command, settings=settings)


@pytest.mark.parametrize("method", ["PUT", "GET", "DELETE"])
def test_start_up_tries_every_right_and_outlasts_an_outage(gateway, method):
    gateway.refuse = lambda request: request.command == method and (503, "SlowDown")
    Services(gateway.settings).check_settings()
    gateway.refuse = lambda request: request.command == method and (403, "AccessDenied")
    with pytest.raises(StorageError, match="AccessDenied"):
        Services(gateway.settings).check_settings()


def test_a_fit_that_the_store_refuses_fails_with_the_reason(deployment, gateway):
    deployment.run("migrate", settings=(settings := deployment.with_new_database(s3_endpoint=gateway.url)))
    gateway.refuse = lambda request: request.path.endswith(".nc") and (403, "AccessDenied")
    worker, (server, service) = deployment.start_worker(settings), deployment.start_api(settings)
    api = service.client()
    request = {"dataset": upload(api, simulated_csv()), "model": {"formula": "y ~ x"}}
    fit = await_fit(api, api.post("/v1/fits", json=request).json())
    assert (fit["status"], fit["error"]["code"], fit["attempts"]) == ("failed", "storage_refused", 1)
    worker.stop()
    server.stop()


def test_a_service_without_bulk_delete_is_enough(gateway):
    gateway.refuse = lambda request: "?delete" in request.path and (501, "NotImplemented")
    store = ObjectStore(gateway.settings)
    store.delete([store.put("single", b"draws", ".nc") for _ in range(2)])
    assert list(store.list("single")) == []


def test_the_shell_cannot_send_objects_elsewhere(deployment, gateway, monkeypatch):
    with gateway_to(deployment) as elsewhere:
        for name in ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_PROXY_URL", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, elsewhere.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("AWS_SESSION_TOKEN", "stray")
        ObjectStore(gateway.settings).try_writing()
    assert not elsewhere.seen
    assert {headers["x-amz-security-token"] for headers in gateway.seen} == {None}


def test_a_certificate_is_verified(deployment, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with gateway_to(deployment, tls=True) as gateway:
        with pytest.raises(StorageError, match="certificate could not be verified"):
            ObjectStore(gateway.settings).check()
        assert not gateway.seen
        monkeypatch.setenv("SSL_CERT_FILE", str(deployment.certificate[0]))
        ObjectStore(gateway.settings).try_writing()


def test_an_endpoint_that_is_no_url_is_named():
    with pytest.raises(SetupError, match="BAYESD_S3_ENDPOINT"):
        load_settings(s3_endpoint="127.0.0.1:1")
