"""brms's default priors, which take their location and scale from the response."""

import math

import numpy as np

from bayesd.arrays import Floats
from bayesd.families.family import FamilyParameter
from bayesd.families.links import LINKS
from bayesd.model.response.response import Response
from bayesd.priors.prior import Prior, read_prior

_SCALED_LINKS = ("identity", "log", "inverse", "sqrt", "1/mu^2")
_LEAST_SCALE = 2.5
_MAD_OF_NORMAL = 1.4826


class DefaultPriors:
    def __init__(self, response: Response, y: Floats) -> None:
        self._response, self._y = response, y
        self._measured: dict[str, tuple[float, float]] = {}

    def mean_intercept(self, offset: Floats | None, dpar: str = "") -> Prior:
        if (link := self._response.links.get(dpar, self._response.link)) == "tan_half":
            return Prior(kind="student_t", arguments=(1, 0, 1))
        location, scale = self._location_and_scale(link)
        if offset is not None:
            location -= float(offset.mean())
        return Prior(kind="student_t", arguments=(3, location, scale))

    def group_sd(self) -> Prior:
        """On the scale of mu, whichever parameter the group term belongs to; in a mixture, on that of y."""
        link = "identity" if self._response.components else self._response.link
        return Prior(kind="student_t", arguments=(3, 0, self._location_and_scale(link)[1]))

    def scalar(self, parameter: FamilyParameter) -> Prior:
        if parameter.fixed is not None:
            return Prior(kind="constant", arguments=(parameter.fixed,))
        return self._filled(parameter.prior, "identity")

    def intercept(self, parameter: FamilyParameter) -> Prior:
        link = self._response.links[parameter.name]
        return self._filled(parameter.prior if link == "identity" else parameter.intercept_prior, link)

    def _filled(self, template: str, link: str) -> Prior:
        return read_prior(
            template.format(scale=self._location_and_scale(link)[1], least=float(self._y.min()))
        )

    def _location_and_scale(self, link: str) -> tuple[float, float]:
        family = self._response.definition
        if any(each.log_scale for each in family.components or [family]):  # brms lets one component decide
            link = "log"
        if link not in _SCALED_LINKS or self._response.categories:
            return 0.0, _LEAST_SCALE
        if link not in self._measured:
            self._measured[link] = _measure(self._y, link)
        return self._measured[link]


@np.errstate(all="ignore")
def _measure(y: Floats, link: str) -> tuple[float, float]:
    linked = LINKS[link].forward(np.where(y == 0, 0.1, y) if link in ("log", "inverse", "1/mu^2") else y)
    median = float(np.median(linked))
    spread = _MAD_OF_NORMAL * float(np.median(np.abs(linked - median)))
    return (
        _round_as_r(median) if math.isfinite(median) else 0.0,
        max(_LEAST_SCALE, _round_as_r(spread)) if math.isfinite(spread) else _LEAST_SCALE,
    )


def _round_as_r(x: float) -> float:
    """To one decimal. R compares the distances to the neighbours in floating point, unlike Python."""
    if abs(x) >= 1e14:
        return x
    tenths = math.floor(abs(x) * 10)
    down, up = abs(x) - tenths / 10, (tenths + 1) / 10 - abs(x)
    return math.copysign((tenths + (up < down or (up == down and tenths % 2 == 1))) / 10, x) + 0.0
