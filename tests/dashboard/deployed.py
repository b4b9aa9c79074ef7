"""The dashboard as a lab runs it: on PostgreSQL and S3, behind nginx with TLS and a path prefix."""

import contextlib
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from bayesd.toolchain.conda import conda_environment
from tests.browsing import choose_files, field, fitted, follow, opened_id, press, row, signed_in
from tests.deployment import Part, accepts, free_port
from tests.receiving import receiving_webhooks
from tests.serving import eventually, simulated_csv

MANUAL = Path(__file__).parents[2] / "docs/deployment.md"


@pytest.fixture(scope="package")
def proxied(deployment, tmp_path_factory):
    """The proxy's locations are those of the manual."""
    settings = deployment.with_new_database(webhook_networks="127.0.0.1/32", lease_seconds=30)
    deployment.run("migrate", settings=settings)
    worker, (api, service) = deployment.start_worker(settings), deployment.start_api(settings)
    home, port, (certificate, key) = tmp_path_factory.mktemp("nginx"), free_port(), deployment.certificate
    locations = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (home / "nginx.conf").write_text(
        "user root root;\n"  # ignored for others. Root's default, the group nobody, does not exist in Debian
        f"daemon off; master_process off; pid {home}/pid; error_log stderr; events {{}}\n"
        f"http {{ access_log off; {' '.join(f'{kind}_temp_path {home}/{kind};' for kind in kinds)}\n"
        f"server {{ listen 127.0.0.1:{port} ssl; ssl_certificate {certificate}; ssl_certificate_key {key};\n"
        f"{locations.replace('http://127.0.0.1:8000', service.url)} }} }}"
    )
    program = next(conda_environment("nginx", ["nginx"], print).glob("sbin/nginx"))
    proxy = Part(home / "log", [program, "-e", "stderr", "-p", home, "-c", home / "nginx.conf"], {})
    with contextlib.ExitStack() as stack:
        for part in (worker, api, proxy):
            stack.callback(part.stop)
        eventually(lambda: accepts(port) or proxy.child.poll() is not None)
        assert proxy.child.poll() is None, proxy.log.read_text()
        yield SimpleNamespace(url=f"https://127.0.0.1:{port}/bayesd", service=service, api=api, worker=worker)


@pytest.fixture(scope="package")
def clocked(browser, proxied):
    """A schedule, made on screen to run every minute, whose data has grown since its first run."""
    key = proxied.service.new_key()
    with proxied.service.client(key) as api, receiving_webhooks() as receiver:
        hook = {"url": f"http://127.0.0.1:{receiver.server_port}/", "events": ["run.succeeded"]}
        api.post("/v1/webhooks", json=hook).raise_for_status()
        with signed_in(browser, proxied.url, key) as page:
            choose_files(page, {"growing.csv": simulated_csv()})
            field(page, "Formula").fill("y ~ x")
            fitted(page)
            follow(page, "Schedule")
            field(page, "On each new version of the data").uncheck()
            field(page, "By the clock").select_option("cron")
            field(page, "Cron line").fill("* * * * *")
            press(page, "Save the schedule")
            schedule = opened_id(page, "schedules")
            expect(row(page, "first run")).to_contain_text("converged")
            follow(page, "growing")
            follow(page, "Add or replace rows")
            choose_files(page, {"more.csv": simulated_csv(40)}, "Add rows")
            expect(page.get_by_text("100 rows · 3 columns")).to_be_visible()
        yield SimpleNamespace(key=key, api=api, schedule=schedule, received=receiver.received)
