"""Every family, by name."""

from functools import lru_cache

from bayesd.families.asym_laplace import ASYM_LAPLACE
from bayesd.families.bernoulli import BERNOULLI
from bayesd.families.beta import BETA
from bayesd.families.beta_binomial import BETA_BINOMIAL
from bayesd.families.binomial import BINOMIAL
from bayesd.families.categorical import CATEGORICAL
from bayesd.families.cox import COX
from bayesd.families.dirichlet import DIRICHLET
from bayesd.families.exgaussian import EXGAUSSIAN
from bayesd.families.exponential import EXPONENTIAL
from bayesd.families.family import Family
from bayesd.families.gamma import GAMMA
from bayesd.families.gaussian import GAUSSIAN
from bayesd.families.geometric import GEOMETRIC
from bayesd.families.hurdle_cumulative import HURDLE_CUMULATIVE
from bayesd.families.inflation import hurdle, zero_inflated, zero_one_inflated
from bayesd.families.inverse_gaussian import INVERSE_GAUSSIAN
from bayesd.families.lognormal import LOGNORMAL
from bayesd.families.mixture import mixture
from bayesd.families.multinomial import MULTINOMIAL
from bayesd.families.negbinomial import NEGBINOMIAL
from bayesd.families.ordinal import ACAT, CRATIO, CUMULATIVE, SRATIO
from bayesd.families.poisson import POISSON
from bayesd.families.shifted_lognormal import SHIFTED_LOGNORMAL
from bayesd.families.skew_normal import SKEW_NORMAL
from bayesd.families.student import STUDENT
from bayesd.families.von_mises import VON_MISES
from bayesd.families.weibull import WEIBULL
from bayesd.families.wiener import WIENER

FAMILIES = {
    family.name: family
    for family in (
        GAUSSIAN,
        STUDENT,
        SKEW_NORMAL,
        EXGAUSSIAN,
        ASYM_LAPLACE,
        VON_MISES,
        LOGNORMAL,
        SHIFTED_LOGNORMAL,
        GAMMA,
        WEIBULL,
        EXPONENTIAL,
        INVERSE_GAUSSIAN,
        WIENER,
        COX,
        hurdle(LOGNORMAL),
        hurdle(GAMMA),
        BETA,
        zero_inflated(BETA),
        zero_one_inflated(BETA),
        BERNOULLI,
        BINOMIAL,
        BETA_BINOMIAL,
        zero_inflated(BINOMIAL),
        POISSON,
        NEGBINOMIAL,
        GEOMETRIC,
        zero_inflated(POISSON),
        zero_inflated(NEGBINOMIAL),
        hurdle(POISSON),
        hurdle(NEGBINOMIAL),
        CATEGORICAL,
        MULTINOMIAL,
        DIRICHLET,
        CUMULATIVE,
        SRATIO,
        CRATIO,
        ACAT,
        HURDLE_CUMULATIVE,
    )
}


@lru_cache(maxsize=256)
def family_named(name: str) -> Family:
    """One of those, or a mixture of them, by the name that it gives itself."""
    return FAMILIES.get(name) or mixture(
        [FAMILIES[each] for each in name.removeprefix("mixture(")[:-1].split(", ")]
    )
