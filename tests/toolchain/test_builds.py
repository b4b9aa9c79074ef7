"""A first use that is interrupted, or that meets another, does no harm."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from bayesd.errors import SetupError
from bayesd.toolchain.builds import Build, trim_cache
from bayesd.toolchain.cache import make_once
from bayesd.toolchain.cmdstan import CmdStan, build_directory
from tests.serving import eventually

HALF_DONE = """
import sys, time
from pathlib import Path
from bayesd.toolchain.cache import make_once
from bayesd.toolchain.processes import start_child

def make():
    compiler = start_child(["sh", "-c", "sleep 600 & wait"])
    print(compiler.pid, flush=True)
    time.sleep(600)

make_once(Path(sys.argv[1]), make, "a thing", print)
"""


def test_uses_at_once_make_a_thing_once(tmp_path):
    target, made = tmp_path / "thing", []

    def make():
        made.append(True)
        time.sleep(0.2)
        target.write_text("whole")

    def use(_):
        make_once(target, make, "a thing", print)
        return target.read_text()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(use, range(4))) == ["whole"] * 4
    assert len(made) == 1


def test_a_killed_first_use_leaves_no_lock_and_no_process(tmp_path):
    target = tmp_path / "thing"
    with subprocess.Popen([sys.executable, "-c", HALF_DONE, target], stdout=subprocess.PIPE) as first:
        compiler = psutil.Process(int(first.stdout.readline()))
        eventually(lambda: any(each.name() == "sleep" for each in compiler.children()))
        family = [compiler, *compiler.children(recursive=True)]
        first.kill()

    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    eventually(lambda: not any(map(alive, family)))
    make_once(target, target.touch, "a thing", print)
    assert target.exists()


def test_a_cache_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SetupError, match="Could not prepare a thing") as refusal:
        make_once(tmp_path / "file" / "thing", print, "a thing", print)
    assert "BAYESD_CACHE_DIR" in refusal.value.hint


def test_a_failed_compile_leaves_no_program():
    broken = Build("model { target += nonsense; }")
    with pytest.raises(SetupError, match="nonsense"):
        broken.executable(print)
    assert not broken.is_done()


def test_the_cache_keeps_the_programs_that_were_last_used(tmp_path):
    for used, name in enumerate("cadb"):
        for suffix in ("program", "program.lock"):
            (tmp_path / f"{name}.{suffix}").touch()
        os.utime(tmp_path / f"{name}.program", (used, used))
    trim_cache(tmp_path, 2)
    assert sorted(path.name[0] for path in tmp_path.iterdir()) == list("bbdd")


def test_the_shells_settings_for_stan_do_not_reach_make(monkeypatch):
    def commands():
        cmdstan, main = CmdStan.find(print), build_directory() / "main.o"
        dry_run = [*cmdstan.make_command(main), "print-CXXFLAGS", "print-CPPFLAGS", "print-CMDSTAN_MAIN_O"]
        return subprocess.run(dry_run, env=cmdstan.environment, capture_output=True, check=True).stdout

    usual = commands()
    assert b"-O2" in usual
    for name, value in {"STAN_THREADS": "true", "STAN_OPENCL": "true", "CXXFLAGS": "-ffast-math"}.items():
        monkeypatch.setenv(name, value)
    assert commands() == usual
