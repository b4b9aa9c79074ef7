import numpy as np
import pytest
from arviz_stats.base import array_stats
from scipy.signal import lfilter

from bayesd.stats.convergence import convergence


def autoregressive(chains, length, seed):
    """Simulated chains, from antithetic to sticky, then one shifted, one wider and one with many ties."""
    rng = np.random.default_rng(seed)
    series = [
        lfilter([1], [1, -phi], rng.normal(size=(chains, length))) for phi in (-0.4, 0, 0.3, 0.6, 0.9, 0.99)
    ]
    series.append(series[1] + np.arange(chains)[:, None])
    series.append(series[2] * (1 + np.arange(chains)[:, None]))
    series.append(np.round(series[3], 1))
    return np.stack(series, axis=-1)


@pytest.mark.parametrize(("chains", "length"), [(4, 1000), (2, 300)])
def test_agrees_with_arviz(chains, length):
    draws = autoregressive(chains, length, seed=length)
    found = convergence(draws)
    axes = {"chain_axis": 0, "draw_axis": 1}
    np.testing.assert_allclose(found.rhat, array_stats.rhat(draws, **axes), rtol=1e-9)
    np.testing.assert_allclose(found.ess_bulk, array_stats.ess(draws, method="bulk", **axes), rtol=1e-9)
    tail = array_stats.ess(draws, method="tail", prob=(0.05, 0.95), **axes)
    np.testing.assert_allclose(found.ess_tail, tail, rtol=1e-9)


def test_constant_and_broken_draws_have_no_diagnostics():
    draws = autoregressive(4, 100, seed=1)[:, :, :4]
    draws[:, :, 0] = 2.5
    draws[1, 7, 2] = np.inf
    found = convergence(draws)
    for values in (found.rhat, found.ess_bulk, found.ess_tail):
        assert np.isnan(values).tolist() == [True, False, True, False]


def test_chains_stuck_apart_are_not_called_converged():
    assert convergence(np.repeat([[[0.0]], [[1.0]], [[3.0]]], 100, axis=1)).rhat[0] > 10


@pytest.mark.parametrize("length", [1, 3, 5])
def test_too_few_draws_have_no_effective_size(length):
    assert np.isnan(convergence(autoregressive(2, length, seed=1)).ess_bulk).all()
