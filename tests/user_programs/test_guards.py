"""The grant, and the limits that a program runs under."""

import contextlib
import os
import resource
import socket
import subprocess

import psutil
import pytest

from bayesd.errors import BayesdError
from bayesd.platform import keys
from bayesd.sampling.settings import Sampler
from bayesd.toolchain.confinement import Confinement
from bayesd.user_programs.compiling import UsersBuild
from bayesd.user_programs.running import Limits
from bayesd.user_programs.sampler import Submission, sample_program
from tests.fitting import resources
from tests.serving import BAYESD, await_fit, eventually
from tests.user_programs.examples import DATA, PROGRAM, Fault, line_of, request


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


MISBEHAVIOUR = [
    ({"fault": Fault.ENDLESS_LOOP}, "time_limit", "1 s of CPU"),
    ({"fault": Fault.MEMORY, "size": 10**8}, "memory_limit", "300 MB"),
    ({"fault": Fault.ENDLESS_PRINT}, "output_limit", "500,000 lines. The last was: again"),
    ({"fault": Fault.PADDING, "size": 20_000}, "output_limit", "20,027 values in each draw"),
    ({"N": 0.5}, "bad_data", "'N' is 0.5"),
]
BY_ENGINE = {
    "cmdstan": [
        ({"fault": Fault.PADDING, "size": 3 * 10**6}, "output_limit", "output is too large"),
        ({"fault": Fault.INDEX}, "program_failed", f"^Line {line_of('y[N + 1]')}, .*index 21 out of range"),
        ({"fault": Fault.RECURSION}, "program_crashed", "Segmentation fault"),
        ({"fault": Fault.REJECTION}, "no_starting_point", f"Line {line_of('reject')}, .*never"),
        ({"N": 21}, "program_failed", f"^Line {line_of('vector[N] y')}, .*name=y"),
        ({"prior_sd": -1}, "program_failed", f"^Line {line_of('prior_sd;')}, column 3: prior_sd is -1"),
    ],
    "interpreter": [
        ({"fault": Fault.INDEX}, "program_failed", "21"),
        ({"fault": Fault.REJECTION}, "no_starting_point", "never"),
        ({"N": 21}, "program_failed", "name=y"),
        ({"prior_sd": -1}, "program_failed", "^prior_sd is -1"),
    ],
}


@pytest.mark.parametrize(
    ("engine", "change", "code", "words"),
    [(engine, *case) for engine, own in BY_ENGINE.items() for case in (*MISBEHAVIOUR, *own)],
)
def test_a_program_that_misbehaves_is_stopped(project, tmp_path, engine, change, code, words):
    submission, stages = Submission(project, PROGRAM.read_text(), DATA | change), set()
    limits = Limits(seconds=1 if code == "time_limit" else 60, megabytes=300)
    given = resources(tmp_path, cores=1, on_progress=lambda progress: stages.add(progress.reason))
    with pytest.raises(BayesdError, match=words) as failure:
        sample_program(submission, Sampler(seed=1, engine=engine), limits, given)
    assert failure.value.code == code
    assert stages == {None}  # a fault of the program's is no reason to wait for the compiler


@pytest.mark.parametrize(("engine", "chains"), [("interpreter", 4), ("cmdstan", 1)])
def test_chains_have_the_services_limits_but_no_secrets_and_are_cancelled(service, api, engine, chains):
    def chain():
        for process in psutil.Process(service.pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                own = process.name() == "program" if engine == "cmdstan" else "utf8" in process.cmdline()[:5]
                if own and endless["id"] in process.cwd():
                    return process
        return None

    sent = request(fault=Fault.ENDLESS_LOOP) | {"sampler": {"engine": engine}}
    endless = api.post("/v1/stan-fits", json=sent, headers={"Prefer": "wait=0"}).json()
    try:
        running = eventually(chain, 300)
        assert service.key in running.parent().environ().values()
        named = {name for name in running.environ() if not name.endswith("_NUM_THREADS")}
        assert named <= {"PATH", "TMPDIR", "LC_ALL", "LC_CTYPE", "PWD", "LD_LIBRARY_PATH"}
        assert running.rlimit(resource.RLIMIT_CPU)[0] == chains * service.settings.stan_seconds
        assert 0 < running.rlimit(resource.RLIMIT_DATA)[1] <= (service.settings.job_megabytes + 150) * 2**20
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
    assert UsersBuild(project, PROGRAM.read_text()).executable(print).exists()
    assert not UsersBuild("another project", PROGRAM.read_text()).is_done()
