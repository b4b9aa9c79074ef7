"""The ranges that parameters most often lie in."""

import math

FROM_ZERO, UNIT = (0.0, math.inf), (0.0, 1.0)
