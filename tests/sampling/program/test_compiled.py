"""The programs under CmdStan. `make densities` compiles them for every family, and all as users get them."""

import os
import subprocess

import pytest

from bayesd.data.table import table_from
from bayesd.families.registry import FAMILIES
from bayesd.toolchain.builds import Build
from bayesd.toolchain.cmdstan import CmdStan
from tests.families.examples import EXAMPLES
from tests.fitting import planned
from tests.sampling import compiled
from tests.sampling.densities import assert_stan_is_numpy
from tests.sampling.models import MODELS, experiment

CENSORABLE = [name for name, family in FAMILIES.items() if "cens" in family.additions]
BATCHES = [list(EXAMPLES)[first::10] for first in range(10)] if os.environ.get("EVERY_FAMILY") else []


@pytest.mark.timeout(2400)  # it may wait for other compiles, on a busy machine
@pytest.mark.parametrize(
    "model", [*compiled.MODELS, *BATCHES], ids=lambda each: getattr(each, "__name__", None)
)
def test_density_and_gradient_are_numpys(model):
    plan, frame = model() if callable(model) else compiled.side_by_side(model, intervals=CENSORABLE)
    with compiled.one_start():
        assert_stan_is_numpy(plan, frame, Build if BATCHES else compiled.MODELS[model])


@pytest.mark.parametrize("name", ["crossed", "joined terms", "horseshoe", "an intercept of disc"])
def test_stanc_keeps_every_vector_in_plain_arrays(name, tmp_path):
    """One element that is picked out alone would make it several times slower, with all that it meets."""
    (tmp_path / "model.stan").write_text(compiled.source_of(*planned(experiment(), **MODELS[name])))
    stanc = [CmdStan.find(print).home / "bin/stanc", "--O1", "--debug-mem-patterns", tmp_path / "model.stan"]
    printed = subprocess.run(stanc, capture_output=True, text=True, check=True).stdout
    assert "SoA" in printed
    assert "AoS" not in printed


def test_stanc_does_not_turn_a_product_of_matrices_into_one_by_element(tmp_path):
    """It does so to log(A) * B."""
    model = planned(table_from(compiled.series_columns((4, 3, 4))), "y ~ unstr(t, g)")
    (tmp_path / "model.stan").write_text(compiled.source_of(*model))
    subprocess.run([CmdStan.find(print).home / "bin/stanc", "--O1", tmp_path / "model.stan"], check=True)
    assert "lmultiply" not in (tmp_path / "model.hpp").read_text()
