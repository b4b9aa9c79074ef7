import numpy as np
import pytest
from scipy import stats

from bayesd.stats.density import kernel_density


@pytest.mark.parametrize("seed", range(5))
def test_it_is_scipys_estimate_with_silvermans_bandwidth(seed):
    rng = np.random.default_rng(seed)
    samples = 1e6 + rng.standard_t(5, (2, rng.integers(20, 3000))) * 10 ** rng.uniform(-2, 2)
    grid = np.linspace(*np.quantile(samples, [0.05, 0.95]), 100)

    for run, density in zip(samples, kernel_density(samples, grid), strict=True):
        width = 0.9 * min(run.std(ddof=1), stats.iqr(run) / 1.34) * len(run) ** -0.2
        exact = stats.norm.pdf(grid[:, None], run, width).mean(axis=1)
        np.testing.assert_allclose(density, exact, atol=1e-3 * exact.max())


def test_no_mass_spills_over_a_bound():
    samples = np.random.default_rng(1).uniform(size=50_000)
    grid = np.linspace(-0.5, 1.5, 201)

    density = kernel_density(samples, grid, 0, 1)

    np.testing.assert_allclose(density, stats.uniform.pdf(grid), atol=0.06)


def test_samples_that_cannot_be_drawn_still_count():
    samples = np.random.default_rng(1).normal(size=1000)
    samples[:100], samples[100:200] = np.inf, 1e300
    grid = np.linspace(-6, 6, 200)

    assert np.trapezoid(kernel_density(samples, grid), grid) == pytest.approx(0.8, abs=1e-3)
    assert not kernel_density(np.full(5, np.nan), grid).any()
