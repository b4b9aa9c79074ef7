import shutil
from pathlib import Path

import pytest

import bayesd
from bayesd.sampling.version import sampler_version


@pytest.mark.parametrize(
    ("file", "matters"),
    [("families/gaussian.stan", True), ("sampling/settings.py", True), ("plots/chart.py", False)],
)
def test_the_samplers_version_follows_its_code(tmp_path, file, matters):
    copy = shutil.copytree(
        Path(bayesd.__file__).parent, tmp_path / "bayesd", ignore=lambda *_: ["__pycache__"]
    )
    assert sampler_version(copy) == sampler_version()
    with (copy / file).open("a") as changed:
        changed.write("\n")
    assert (sampler_version(copy) != sampler_version()) == matters
