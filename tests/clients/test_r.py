"""The R package: `R CMD check`, which runs its tests against the live service, and the example."""

from pathlib import Path

import pytest

from benchmarks.r_package import PACKAGE, r_environment
from tests.serving import BAYESD

EXAMPLE = Path(__file__).parents[2] / "examples" / "r" / "main_job.R"


@pytest.mark.timeout(1800)
def test_the_package_passes_its_check_with_no_note_and_runs_the_example(run, environment, stroop, tmp_path):
    r = environment | r_environment(print) | {"BAYESD_COMMAND": BAYESD, "_R_CHECK_TESTS_NLINES_": "0"}
    # The check looks for circular dependencies in CRAN's index. An empty one keeps it off the network.
    (index := tmp_path / "src/contrib").mkdir(parents=True)
    (index / "PACKAGES").touch()
    (profile := tmp_path / "Rprofile").write_text(f'options(repos = c(CRAN = "{tmp_path.as_uri()}"))\n')
    r["R_PROFILE_USER"] = str(profile)
    run("R", "CMD", "build", PACKAGE, env=r)
    (built,) = tmp_path.glob("bayesd_*.tar.gz")
    report = run("R", "CMD", "check", "--no-manual", built, env=r).stdout
    assert report.rstrip().endswith("Status: OK"), report
    tested = (tmp_path / "bayesd.Rcheck/tests/testthat.Rout").read_text()
    assert "[ FAIL 0 | WARN 0 | SKIP 0 | PASS" in tested, tested[-5000:]

    r["R_LIBS"] = f"{tmp_path / 'bayesd.Rcheck'}:{r['R_LIBS']}"
    printed = run("Rscript", EXAMPLE, stroop, env=r).stdout
    assert "conditionincongruent" in printed
    assert "elpd_diff" in printed
