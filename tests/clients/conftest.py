"""What the clients' tests share: one project of the live service, and the simulated Stroop experiment."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from bayesd_cli.main import main
from bayesd_cli.stroop import simulated_csv
from bayesd_client import Client
from tests.serving import BAYESD


@pytest.fixture(scope="session")
def key(service):
    return service.new_key()


@pytest.fixture(scope="session")
def client(service, key):
    with Client(service.url, key, progress=False) as client:
        yield client


@pytest.fixture(scope="session")
def stroop(tmp_path_factory):
    (path := tmp_path_factory.mktemp("stroop") / "stroop.csv").write_text(simulated_csv())
    return path


@pytest.fixture(scope="session")
def varying(client, stroop):
    return client.fit(stroop, "rt ~ condition + (condition | subject) + (1 | item)", name="varying")


@pytest.fixture(scope="session")
def constant(client, stroop):
    return client.fit(stroop, "rt ~ condition + (1 | subject) + (1 | item)", name="constant")


@pytest.fixture
def alone(tmp_path):
    """The environment of a user who has no service, and none of the settings of whoever runs the tests."""
    kept = {
        name: value for name, value in os.environ.items() if not name.startswith("BAYESD_") or "CACHE" in name
    }
    path = f"{Path(BAYESD).parent}{os.pathsep}{os.environ['PATH']}"
    return kept | {"BAYESD_DATA_DIR": str(tmp_path / "data"), "PATH": path, "no_proxy": "127.0.0.1"}


@pytest.fixture
def environment(alone, service, key):
    return alone | {"BAYESD_URL": service.url, "BAYESD_API_KEY": key}


@pytest.fixture
def run(environment, tmp_path):
    """Runs a program, checks its exit code, and gives the finished process."""

    def run(*command, code=0, env=environment, cwd=tmp_path):
        done = subprocess.run(list(map(str, command)), env=env, cwd=cwd, capture_output=True, text=True)
        assert done.returncode == code, done.stdout[-3000:] + done.stderr[-3000:]
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def bayesd(service, key, monkeypatch, capsys, tmp_path):
    """Runs a command in this process, checks its exit code, and gives its two outputs."""
    monkeypatch.setenv("BAYESD_URL", service.url)
    monkeypatch.setenv("BAYESD_API_KEY", key)
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.chdir(tmp_path)

    def bayesd(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["bayesd", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        status, message = (
            (1, ended.value.code) if isinstance(ended.value.code, str) else (ended.value.code, "")
        )
        assert status == code, out + err + message
        return out, err + message

    return bayesd
