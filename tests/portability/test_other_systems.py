"""The one-machine path with Linux's own names taken away. This is not a run on any other system."""

import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bayesd.errors import SetupError
from bayesd.platform.isolated_reading import SMALL_FILE_BYTES
from bayesd_cli.main import app
from bayesd_client import local
from tests.serving import fit_id, serving, simulated_csv, upload


@pytest.fixture
def without_linux(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).with_name("without_linux")))


@pytest.mark.parametrize(
    "use",
    [
        "import fcntl",
        "import os; os.sched_getaffinity(0)",
        "import pathlib; pathlib.Path('/proc/cpuinfo').read_text()",
        "import ctypes; ctypes.CDLL(None).prctl",
    ],
)
def test_the_names_are_gone(without_linux, use):
    command = [sys.executable, "-c", f"__package__ = 'bayesd'; {use}"]
    assert subprocess.run(command, env={}).returncode == 0
    assert subprocess.run(command, capture_output=True).returncode == 1


def test_the_service_reads_fits_and_answers(without_linux, tmp_path, monkeypatch):
    with serving(tmp_path, cores=1) as service:
        api = service.client(service.new_key(stan=True))
        upload(api, "text\n" + f"{'x' * 999}\n" * (SMALL_FILE_BYTES // 900))  # read by a process of its own
        fit = fit_id(api, upload(api, simulated_csv()), "y ~ x + (1 | g)")
        answer = api.post(f"/v1/fits/{fit}/hypotheses", json={"hypotheses": ["x > 0"]}).json()
        assert answer["results"][0]["estimate"] == pytest.approx(2, abs=0.5)
        assert api.get("/metrics").is_success
        assert api.post("/v1/stan-fits", json={"program": ""}).json()["code"] == "stan_unconfined"
        monkeypatch.setenv("BAYESD_DATA_DIR", str(service.settings.data_dir))
        assert local.announced_url() == service.url
    assert local.announced_url() is None
    assert "Traceback" not in service.log.read_text()


@pytest.mark.parametrize("command", [["serve"], ["api"], ["worker"], ["demo"]])
def test_windows_is_sent_to_wsl_or_docker(monkeypatch, command):
    monkeypatch.setattr("bayesd.platform.settings.sys", type("Windows", (), {"platform": "win32"}))
    with pytest.raises(SetupError, match="Windows") as refusal:
        CliRunner().invoke(app, command, catch_exceptions=False)
    assert "WSL or in Docker" in refusal.value.hint
