"""A real worker with one core, on PostgreSQL, Redis and SeaweedFS."""

import contextlib
import json
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from bayesd.platform.queue import leases
from bayesd.platform.storage.tables import JobRow
from bayesd.sampling.engines import interpreter_process
from bayesd.schemas.jobs import Progress
from bayesd_worker import supervisor
from bayesd_worker.runners import Runner
from tests.faults import alive
from tests.serving import ENDLESS, await_fit, eventually, fit_id, simulated_csv, upload

NO_WAIT = {"Prefer": "wait=0"}


class Lab:
    def __init__(self, deployment):
        self.settings = deployment.with_new_database()
        deployment.run("migrate", settings=self.settings)
        self.worker = deployment.start_worker(self.settings)
        self.server, self.service = deployment.start_api(self.settings)
        self.api = self.service.client()
        self.dataset = upload(self.api, simulated_csv())

    def submit(self, sampler=ENDLESS):
        request = {"dataset": self.dataset, "model": {"formula": "y ~ x"}, "sampler": sampler}
        return self.api.post("/v1/fits", json=request, headers=NO_WAIT).raise_for_status().json()["id"]

    def state(self, fit):
        return self.api.get(f"/v1/fits/{fit}", headers=NO_WAIT).json()

    def chains(self):
        """Under either engine. An idle interpreter and a child's watcher look alike, but use no CPU."""
        found = []
        for process in self.worker.family():
            with contextlib.suppress(psutil.Error):
                words = process.cmdline()
                if "sample" in words or interpreter_process.__file__ in words:
                    found += [process] if process.cpu_percent(interval=0.3) and alive(process) else []
        return found

    @contextlib.contextmanager
    def sampling(self):
        fit = self.submit()
        eventually(lambda: self.state(fit)["progress"]["chains"] and self.chains())
        yield fit
        self.api.post(f"/v1/fits/{fit}/cancel")


@pytest.fixture(scope="module")
def lab(deployment):
    lab = Lab(deployment)
    yield lab
    lab.worker.stop()
    lab.server.stop()


def test_a_runner_starts_before_the_database_is_migrated(deployment, tmp_path):
    with contextlib.closing(Runner(deployment.with_new_database(), tmp_path, niceness=0)) as runner:
        assert runner.await_ready()


def test_fifty_posts_with_one_key_make_one_job(lab):
    api = lab.service.client(lab.service.new_key(), wait=0)
    request = {"dataset": upload(api, simulated_csv()), "model": {"formula": "y ~ x"}}

    def post(body):
        return api.post("/v1/fits", json=body, headers={"Idempotency-Key": "once"}).json()

    with ThreadPoolExecutor(50) as callers:
        ids = {answer["id"] for answer in callers.map(post, [request] * 50)}
    assert [fit["id"] for fit in api.get("/v1/fits").json()["items"]] == list(ids)
    assert post(request | {"name": "another"})["code"] == "idempotency_key_reused"
    theirs = lab.api.post("/v1/models", json=request["model"], headers={"Idempotency-Key": "once"})
    assert theirs.status_code == 201


def test_one_core_runs_one_chain_and_cancel_frees_it(lab):
    with lab.sampling():
        (chain,) = lab.chains()
    eventually(lambda: not alive(chain), seconds=10)
    assert not lab.chains()


def test_a_worker_whose_job_ended_while_redis_was_down_takes_the_next(lab, deployment):
    with lab.sampling():
        deployment.redis.kill()
    try:
        eventually(lambda: not lab.chains())
        time.sleep(1)  # for the worker to find the queue empty, and go back to Celery
    finally:
        deployment.redis.start()
    following = lab.submit({"chains": 1, "draws": 100})
    eventually(lambda: lab.state(following)["status"] == "succeeded")


def test_a_short_fit_runs_beside_a_long_one(lab):
    with lab.sampling() as long:
        (chain,) = lab.chains()
        short = lab.submit({"chains": 2, "draws": 500})
        assert await_fit(lab.api, lab.state(short))["status"] == "succeeded"
        assert alive(chain)
        assert (lab.state(long)["status"], lab.state(long)["attempts"]) == ("running", 1)


def test_a_fit_that_was_wrongly_forecast_short_keeps_its_work_and_keeps_nobody_out(
    lab, monkeypatch, tmp_path
):
    """Under a supervisor of the test's own, for which a second is long."""
    monkeypatch.setattr(supervisor, "SHORT_AT_MOST_SECONDS", 1)
    services, process = lab.service.services, psutil.Process(lab.worker.child.pid)
    eventually(lambda: not lab.chains())
    process.suspend()
    own = supervisor.Supervisor(services, tmp_path)
    working = threading.Thread(target=own.work)
    long = lab.submit()
    try:
        working.start()
        eventually(lambda: lab.state(long)["status"] == "running")
        misjudged = lab.submit()
        with services.database.write() as session:
            session.get(JobRow, misjudged).short = True
        eventually(lambda: lab.state(misjudged)["progress"]["chains"])
        short = lab.submit({"chains": 1, "draws": 100})
        assert await_fit(lab.api, lab.state(short))["status"] == "succeeded"
        for fit in (long, misjudged):
            assert (lab.state(fit)["status"], lab.state(fit)["attempts"]) == ("running", 1)
            lab.api.post(f"/v1/fits/{fit}/cancel")
    finally:
        own.stopping = True
        working.join()
        own.close()
        process.resume()


def test_a_worker_that_was_frozen_cannot_publish(lab):
    services, fit = lab.service.services, lab.submit({"chains": 2, "draws": 1000, "thin": 30})
    eventually(lambda: lab.state(fit)["status"] == "running")
    process = psutil.Process(lab.worker.child.pid)
    process.suspend()  # its runner finishes the job meanwhile
    try:
        eventually(lambda: lab.state(fit)["status"] == "queued" and not lab.chains())
        successor = leases.claim(services)
    finally:
        process.resume()

    def woke():
        assert leases.renew(services, successor, Progress(stage="sampling"))
        return any("no longer" in line or "handed back" in line for line in lines_about(fit, lab.worker))

    eventually(woke)
    assert (lab.state(fit)["status"], lab.state(fit)["attempts"]) == ("running", 2)
    leases.hand_back(services, successor)
    assert await_fit(lab.api, lab.state(fit))["attempts"] == 3


def lines_about(job, part):
    return [line for line in part.log.read_text().splitlines() if job in line]


@pytest.mark.parametrize("victim", ["the job's process", "a chain"])
def test_a_killed_process_costs_one_attempt(lab, victim):
    with lab.sampling() as fit:
        (chain,) = lab.chains()
        (chain if victim == "a chain" else chain.parent()).kill()
        eventually(lambda: lab.state(fit)["attempts"] == 2 and not alive(chain))


def test_metrics_count_jobs_and_the_age_of_the_queue(lab):
    def metrics():
        families = text_string_to_metric_families(lab.api.get("/metrics").text)
        return {
            (each.name, *each.labels.values()): each.value for family in families for each in family.samples
        }

    fit_id(lab.api, lab.dataset, "y ~ x")
    with lab.sampling():
        before, waiting = metrics(), lab.submit()
        busy = metrics()
        lab.api.post(f"/v1/fits/{waiting}/cancel")
    assert (busy["bayesd_jobs", "queued"], busy["bayesd_jobs", "running"]) == (1, 1)
    assert before["bayesd_queue_age_seconds",] == 0 < busy["bayesd_queue_age_seconds",]
    assert busy["bayesd_job_seconds_count", "fit"] >= busy["bayesd_jobs_ended_total", "fit", "succeeded"] >= 1
    cancelled = ("bayesd_jobs_ended_total", "fit", "cancelled")
    assert metrics()[cancelled] == busy.get(cancelled, 0) + 2


def test_logs_are_json_with_ids_and_without_secrets(lab, deployment):
    fit = fit_id(lab.api, lab.dataset, "y ~ x")
    lab.api.get(
        "/v1/fits", headers={"X-Request-Id": "from-the-proxy", "Authorization": "Bearer mistyped-key"}
    )
    eventually(lambda: lines_about("from-the-proxy", lab.server))
    logs = lab.server.log.read_text() + lab.worker.log.read_text()
    lines = [json.loads(line) for line in logs.splitlines()]
    assert any(line.get("job_id") == fit for line in lines)
    assert [line["status"] for line in lines if line.get("request_id") == "from-the-proxy"] == [401]
    assert not [
        secret for secret in (*deployment.secrets.values(), lab.service.key, "mistyped") if secret in logs
    ]


def test_a_fit_that_is_cancelled_keeps_its_last_whole_run(lab):
    """With no sigma to hide them, the rows' own effects make a funnel that takes several runs."""
    model = {"formula": "y ~ (1 | row)", "priors": [{"prior": "lognormal(-8, 4)", "class": "sigma"}]}
    rows = "row,y\n" + "".join(f"r{row},{(row * 37 % 101) / 20}\n" for row in range(300))
    request = {
        "dataset": upload(lab.api, rows),
        "model": model | {"family": "student"},
        "sampler": {"seed": 1, "engine": "interpreter", "chains": 8},
    }
    fit = lab.api.post("/v1/fits", json=request, headers=NO_WAIT).raise_for_status().json()["id"]
    eventually(lambda: lab.state(fit)["converged"] is False)
    assert lab.api.get(f"/v1/fits/{fit}/summary", headers=NO_WAIT).json()["code"] == "fit_not_finished"
    assert lab.api.post(f"/v1/fits/{fit}/cancel").json()["status"] == "cancelled"
    summary = lab.api.get(f"/v1/fits/{fit}/summary").raise_for_status().json()
    assert (summary["converged"], summary["draws"]) == (False, 1000)
    asked = lab.api.post(f"/v1/fits/{fit}/hypotheses", json={"hypotheses": ["Intercept > 0"]}).json()
    assert asked["results"][0]["estimate"] == pytest.approx(2.5, abs=0.5)
    assert not asked["converged"]


def test_a_worker_that_is_told_to_stop_hands_its_job_back(lab):
    with lab.sampling() as fit:
        family = lab.worker.family()
        lab.worker.child.send_signal(signal.SIGTERM)
        assert lab.worker.child.wait(20) == 0
        with lab.service.services.database.read() as session:
            job = session.get(JobRow, fit)
        assert (job.status, job.lost_workers) == ("queued", 0)
        lab.worker.stop()
        eventually(lambda: not any(map(alive, family)))
    assert json.loads(lab.worker.log.read_text().splitlines()[-1])["job_id"] == fit


@pytest.mark.parametrize(
    ("limit", "code"), [({"job_seconds": 1}, "time_limit"), ({"job_megabytes": 20}, "memory_limit")]
)
def test_a_job_outlives_its_message_and_is_stopped_at_a_limit(lab, deployment, limit, code):
    lab.worker.stop()
    submitted = lab.submit()
    lab.service.services.broker.client.flushdb()
    lab.worker = deployment.start_worker(lab.settings.model_copy(update=limit))
    fit = await_fit(lab.api, lab.state(submitted))
    assert (fit["status"], fit["error"]["code"], fit["attempts"]) == ("failed", code, 1)
    assert not lab.chains()


def test_chains_yield_the_cores_to_the_api(lab, deployment):
    """A new worker starts its interpreter as it warms up, before it lowers its own priority."""
    lab.worker.stop()
    lab.worker = deployment.start_worker(lab.settings)
    with lab.sampling():
        assert min(chain.nice() for chain in lab.chains()) >= supervisor._NICENESS
