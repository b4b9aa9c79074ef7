"""How PostgreSQL is reached: through PgBouncer, with TLS, with the URL's own options, or not at all."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import make_url, text

from bayesd.platform.refusals import UnavailableError
from bayesd.platform.storage.database import Database
from bayesd_migrations.upgrade import migrate
from tests.serving import fit_id, own_settings, simulated_csv, upload


@pytest.fixture(scope="module")
def pgbouncer(deployment):
    return deployment.start_pgbouncer()


def changed(settings, **parts):
    url = make_url(settings.database_url.get_secret_value()).set(**parts)
    return own_settings(**dict(settings) | {"database_url": url.render_as_string(hide_password=False)})


def ask(settings, question="SELECT 1", how=Database.read):
    database = Database(settings)
    try:
        with how(database) as session:
            return session.scalar(text(question))
    finally:
        database.engine.dispose()


def test_a_fit_runs_through_pgbouncer_and_redis_with_tls(deployment, pgbouncer):
    redis = f":{deployment.secrets['REDIS_PASSWORD']}@127.0.0.1:{deployment.start_tls_redis()}"
    redis_url = f"rediss://{redis}?ssl_ca_certs={deployment.certificate[0]}"
    settings = changed(deployment.with_new_database(redis_url=redis_url), port=pgbouncer)
    deployment.run("migrate", settings=settings)
    worker, (server, service) = deployment.start_worker(settings), deployment.start_api(settings)
    api = service.client()
    fit = fit_id(api, upload(api, simulated_csv()), "y ~ x")
    with ThreadPoolExecutor(8) as threads:  # enough for psycopg to prepare statements, if it were to
        assert set(threads.map(lambda _: api.get(f"/v1/fits/{fit}").status_code, range(80))) == {200}
    for part in (worker, server):
        part.stop()
        assert "The database failed" not in part.log.read_text()


def test_a_transaction_has_time_limits_that_do_not_stay_in_the_pool(deployment, pgbouncer):
    settings = changed(deployment.settings, port=pgbouncer)
    for name, limit in [("lock_timeout", "20s"), ("idle_in_transaction_session_timeout", "10s")]:
        assert ask(settings, f"SHOW {name}", Database.write) == limit
        assert ask(settings, f"SHOW {name}") == "0"


def test_the_urls_own_options_hold(deployment):
    settings = deployment.with_new_database()
    name = make_url(settings.database_url.get_secret_value()).database
    deployment.postgres_tool("psql", "--command", "CREATE SCHEMA lab", name)
    migrate(database := Database(changed(settings, query={"options": "-c search_path=lab"})))
    database.engine.dispose()
    assert ask(settings, "SELECT schemaname FROM pg_tables WHERE tablename = 'jobs'") == "lab"


@pytest.mark.parametrize("pooled", [False, True])
@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"database": "absent"}, "does not exist"),
        ({"password": "wrong"}, "user or password"),
        ({"username": "nobody"}, "user or password"),
        ({"query": {"colour": "red"}}, "option"),
        ({"query": {"options": "-c colour=red"}}, "option"),
        ({"query": {"sslmode": "require"}}, "certificate|TLS"),
    ],
)
def test_a_refusal_is_named(deployment, pgbouncer, pooled, parts, words):
    with pytest.raises(UnavailableError, match=words) as refusal:
        ask(changed(deployment.settings, port=pgbouncer if pooled else None, **parts))
    assert refusal.value.code == "database_refused"


def test_a_missing_database_is_named_at_start_up(deployment):
    said = deployment.refusal("migrate", settings=changed(deployment.settings, database="absent"))
    assert "Error: The database does not exist." in said


def test_a_trusted_certificate_is_accepted_for_its_own_name_only(deployment, pgbouncer, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(deployment.certificate[0]))
    settings = changed(deployment.settings, port=pgbouncer, query={"sslmode": "require"})
    assert ask(settings) == 1
    with pytest.raises(UnavailableError, match="certificate"):
        ask(changed(settings, host="localhost"))


def test_the_shell_cannot_redirect_or_restrict_the_database(deployment, monkeypatch):
    monkeypatch.setenv("PGHOSTADDR", "127.0.0.2")
    monkeypatch.setenv("PGOPTIONS", "-c default_transaction_read_only=on")
    assert ask(deployment.settings, "SHOW transaction_read_only") == "off"
