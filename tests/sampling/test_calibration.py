"""A short form of tests/sampling/calibration.py."""

from bayesd.sampling.settings import Sampler
from tests.sampling.calibration import SCENARIOS, miscalibrated, p_values, replicate

SHORT = Sampler(chains=1, draws=300, adapt_delta=0.9, warmup=100, max_treedepth=6)


def test_ranks_are_uniform():
    replicates = [replicate(name, seed, SHORT) for name in SCENARIOS for seed in range(7)]
    assert miscalibrated(p_values(replicates)) == []


def test_the_check_fails_without_the_jacobian_of_an_sd():
    """An SD is sampled as its logarithm, whose Jacobian is the SD itself.

    Taking 1 from the shape of its gamma prior removes just that term, with no compile.
    """
    told = {"sd_g__Intercept": "gamma(0.2, 2)"}
    replicates = [replicate("gaussian", seed, SHORT, told) for seed in range(40)]
    assert "sd_g__Intercept" in miscalibrated(p_values(replicates))
