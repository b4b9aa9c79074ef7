"""`bayesd serve` as a process: what it starts, and what it leaves."""

import socket
import stat
import subprocess

import psutil

from tests.faults import alive
from tests.serving import BAYESD, ENDLESS, eventually, fit_id, serving, simulated_csv, upload


def test_it_recovers_from_any_death_and_leaves_no_process(tmp_path):
    with serving(tmp_path, api_key=None, cores=1) as first:
        key_file, process = first.settings.data_dir / "key", psutil.Process(first.pid)
        assert stat.S_IMODE(key_file.stat().st_mode) == 0o600
        api = first.client(key := key_file.read_text().strip())
        done = fit_id(api, dataset := upload(api, simulated_csv()), "y ~ x")

        for child in process.children():
            child.kill()
        request = {"dataset": dataset, "model": {"formula": "y ~ x"}, "sampler": ENDLESS}
        place = api.post("/v1/fits", json=request, headers={"Prefer": "wait=0"}).headers["location"]
        eventually(lambda: api.get(place, headers={"Prefer": "wait=0"}).json()["progress"]["chains"])

        family = process.children(recursive=True)
        process.kill()
        eventually(lambda: not any(map(alive, family)), seconds=10)

    with serving(tmp_path, api_key=None, cores=1) as second:
        api = second.client(key, wait=0)
        assert api.get(f"/v1/fits/{done}/draws").is_success
        eventually(
            lambda: api.get(place).json()["attempts"] == 2 and api.get(place).json()["progress"]["chains"]
        )
        family = psutil.Process(second.pid).children(recursive=True)
    eventually(lambda: not any(map(alive, family)), seconds=10)
    assert not list((second.settings.data_dir / "scratch").iterdir())


def test_a_directory_or_port_in_use_is_named(service, tmp_path):
    def error(*options):
        done = subprocess.run([BAYESD, "serve", *options], env=clean, capture_output=True, text=True)
        assert done.returncode == 1
        return done.stderr

    clean = service.settings.environment()
    assert "Another bayesd is serving" in error("--port", "0")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in error("--data-dir", tmp_path, "--port", str(taken.getsockname()[1]))
