"""The grant, and the limits that a program runs under."""

import os
import resource
import socket
import subprocess
import threading

import psutil
import pytest

from bayesd.errors import BayesdError
from bayesd.platform import keys
from bayesd.sampling.settings import Sampler
from bayesd.stan.compiling import cached_path, trim_cache
from bayesd.stan.running import Limits
from bayesd.stan.sampler import Submission, sample_program
from bayesd.toolchain.confinement import Confinement
from tests.serving import BAYESD, await_fit, eventually
from tests.stan.examples import DATA, PROGRAM, Fault, line_of, request


@pytest.fixture(scope="module")
def project(service, key, fit):
    """Its cache has the program."""
    return keys.find_key(service.services.database, keys.digest_of(key)).project_id


def test_only_a_key_that_the_operator_allows_can_submit(service):
    def operate(*arguments):
        command = [BAYESD, "keys", *arguments, "--data-dir", service.settings.data_dir]
        return subprocess.run(command, env={}, capture_output=True, text=True, check=True).stdout

    def submit():
        return api.post("/v1/stan-fits", json={"program": "no program"}).json()

    api = service.client(service.new_key("own-stan"))  # another key of this project has the grant
    refusal = submit()
    assert (refusal["status"], refusal["code"]) == (403, "stan_not_allowed")
    *_, command, key_id = refusal["hint"].split("`")[1].split()
    operate(command, key_id)
    assert submit()["code"] == "stan_syntax_error"
    assert any(key_id in line and "read-write+stan" in line for line in operate("list").splitlines())
    operate("deny-stan", key_id)
    assert submit() == refusal


@pytest.mark.parametrize(
    ("change", "code", "words"),
    [
        ({"fault": Fault.ENDLESS_LOOP}, "time_limit", "1 s of CPU"),
        ({"fault": Fault.MEMORY, "size": 10**8}, "memory_limit", "300 MB"),
        ({"fault": Fault.ENDLESS_PRINT}, "output_limit", "500,000 lines. The last was: again"),
        ({"fault": Fault.PADDING, "size": 20_000}, "output_limit", "20,027 values in each draw"),
        ({"fault": Fault.PADDING, "size": 3 * 10**6}, "output_limit", "output is too large"),
        ({"fault": Fault.INDEX}, "program_failed", f"^Line {line_of('y[N + 1]')}, .*index 21 out of range"),
        ({"fault": Fault.RECURSION}, "program_crashed", "Segmentation fault"),
        ({"fault": Fault.REJECTION}, "no_starting_point", f"Line {line_of('reject')}, .*never"),
        ({"N": 0.5}, "bad_data", "'N' is 0.5"),
        ({"N": 21}, "program_failed", f"^Line {line_of('vector[N] y')}, .*name=y"),
        ({"prior_sd": -1}, "program_failed", f"^Line {line_of('prior_sd;')}, column 3: prior_sd is -1"),
    ],
)
def test_a_program_that_misbehaves_is_stopped(project, tmp_path, change, code, words):
    submission = Submission(project, PROGRAM.read_text(), DATA | change)
    limits = Limits(seconds=1 if code == "time_limit" else 60, megabytes=300)
    watching = {"on_progress": lambda _: None, "stop": threading.Event()}
    with pytest.raises(BayesdError, match=words) as failure:
        sample_program(submission, Sampler(seed=1), limits, cores=1, scratch=tmp_path, **watching)
    assert failure.value.code == code


def test_a_chain_has_the_services_limits_and_none_of_its_secrets_and_is_cancelled(service, api, fit):
    def chain():
        for process in psutil.Process(service.pid).children(recursive=True):
            try:
                if process.name() == "program":
                    return process
            except psutil.NoSuchProcess:
                continue
        return None

    sent = request(fault=Fault.ENDLESS_LOOP)
    endless = api.post("/v1/stan-fits", json=sent, headers={"Prefer": "wait=0"}).json()
    try:
        running = eventually(chain)
        assert service.key in running.parent().environ().values()
        assert running.environ().keys() <= {"PATH", "TMPDIR", "LC_ALL", "LC_CTYPE", "PWD", "LD_LIBRARY_PATH"}
        assert endless["id"] in running.cwd()
        assert running.rlimit(resource.RLIMIT_CPU)[0] == service.settings.stan_seconds
        assert 0 < running.rlimit(resource.RLIMIT_DATA)[1] <= service.settings.job_megabytes * 2**20
        assert api.get(f"/v1/fits/{endless['id']}/program").text == sent["program"]
    finally:
        assert api.post(f"/v1/fits/{endless['id']}/cancel").json()["status"] == "cancelled"
    eventually(lambda: not running.is_running())


def test_a_failure_is_the_fits_error_and_the_worker_goes_on(api, fit):
    failed = await_fit(api, api.post("/v1/stan-fits", json=request(fault=Fault.RECURSION)).json())
    assert (failed["error"]["status"], failed["error"]["code"]) == (422, "program_crashed")
    assert failed["attempts"] == 1
    assert await_fit(api, api.post("/v1/stan-fits", json=request()).json())["converged"]


def test_a_confined_command_reaches_only_its_own_files(tmp_path):
    (own := tmp_path / "own").mkdir()
    for name in ("given", "other"):
        (tmp_path / name).write_text(name)
    confinement = Confinement(own, seconds=10, megabytes=200, file_bytes=1000, readable=[tmp_path / "given"])

    def works(script):
        """Each script works when it is not confined, so a failure is the confinement's doing."""
        command = ["bash", "-c", script]
        confined = subprocess.run(confinement.command(command), **confinement.options, capture_output=True)
        subprocess.run(command, cwd=own, capture_output=True, check=True)
        return confined.returncode == 0

    assert works("cat ../given > copy")
    with socket.create_server(("127.0.0.1", 0)) as server:
        denied = [
            "cat ../other",
            "ls ..",
            "echo more >> ../given",
            "touch ../new",
            f"cat /proc/{os.getpid()}/environ > /dev/null",
            f"echo > /dev/tcp/127.0.0.1/{server.getsockname()[1]}",
            "printf %2000s > large",
        ]
        assert list(filter(works, denied)) == []


def test_each_project_has_its_own_compiled_programs(project):
    assert cached_path(project, PROGRAM.read_text()).exists()
    assert not cached_path("another project", PROGRAM.read_text()).exists()


def test_the_cache_keeps_the_programs_that_were_last_used(tmp_path):
    for used, name in enumerate("cadb"):
        for suffix in ("program", "program.lock"):
            (tmp_path / f"{name}.{suffix}").touch()
        os.utime(tmp_path / f"{name}.program", (used, used))
    trim_cache(tmp_path, 2)
    assert sorted(path.name[0] for path in tmp_path.iterdir()) == list("bbdd")
