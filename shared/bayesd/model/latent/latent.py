"""A variable whose true values are not all known.

Its values are a linear predictor of their own, and the unknown part of each is an effect of a group term.
Under `me()` that is the deviation from the variable's mean. Under `mi()` it is the distance from a stand-in,
whose prior is the density of the response.
"""

import numpy as np

from bayesd.arrays import Floats
from bayesd.records import Record

SPAN = "span of "
"""How the name starts of a constant that holds a `Latent.span`."""


class Latent(Record):
    dpar_name: str
    """Of its linear predictor."""
    variable: str
    se: str | None = None
    """The standard errors of its measurements."""
    group: str | None = None
    """What has one value for each of its levels, as in `me(x, se, gr = g)`."""
    response: int | None = None
    """Under `mi()`, the position of the response that it is."""
    idx: str | None = None
    """What says which row of that response each row takes, as in `mi(x, idx = g)`."""
    logged: bool = False
    """Whether the predictor is the logarithm of the values."""
    users: tuple[str, ...] = ()
    """The responses in whose formulas it stands. If there are none, new rows need no values of it."""
    span: float | None = None
    """If values of a response are sampled, the SD of their term. The density cancels that wide normal."""

    def values(self, linear: Floats) -> Floats:
        return np.exp(linear) if self.logged else linear

    def linear(self, values: Floats) -> Floats:
        return np.log(values) if self.logged else values

    def column(self, role: str) -> str:
        """The name of one of its columns among a frame's covariates.

        On the rows of the fit, `counted` is 1 in one row for each sampled value. Where it has standard
        errors there are `measured` and `se`, and on new rows also a `seed` for drawing the true value.
        """
        return f"{role} of {self.dpar_name}"
