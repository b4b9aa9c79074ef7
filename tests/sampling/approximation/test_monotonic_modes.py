"""A monotonic effect on simulated data that falls and then rises."""

import numpy as np
import pytest

from bayesd.data.table import table_from
from tests.fitting import planned, sample_of
from tests.sampling.models import prior


def test_each_direction_has_half_the_mass_of_a_symmetric_valley():
    row = np.arange(990)
    columns = {"x": row % 3, "y": np.abs(row % 3 - 1) + (row * 37 % 11 - 5) / 20}
    sample = sample_of(*planned(table_from(columns), "y ~ mo(x)", priors=[prior("flat", "Intercept")]))
    assert sample.diagnostics.ok
    assert np.mean(sample.draws.parameters["bsp_mox"] > 0) == pytest.approx(0.5, abs=0.03)
