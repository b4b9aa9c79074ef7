"""The default region of practical equivalence: a tenth of a standard deviation, on the link's scale.

For a slope it is that much for each standard deviation of the predictor, so that units do not matter.
"""

import math
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from bayesd.arrays import Floats
from bayesd.design.layout import Design, Term, Variable
from bayesd.design.matrix import model_matrix
from bayesd.families.links import LATENT_VARIANCES, LINKS, PROBABILITY_LINKS
from bayesd.model.parameters.parameters import has_intercept, intercept_name, threshold_names
from bayesd.model.response.response import Observed, Response
from bayesd.model.selection import new_rows
from bayesd.posterior.fit import Fit
from bayesd.posterior.frequencies import are_counts
from bayesd.terms.target import Target

_SHARE = 0.1  # Kruschke (2018): half of what Cohen calls a small effect
_STANDARD_SPREADS = (1, 0.5)  # the second is Gelman's (2008), which matches a binary predictor
_NEAR_SPREAD, _NEAR_CENTER = 0.1, 0.25  # rows may be left out after a column was standardised


class Rope(NamedTuple):
    lower: float
    upper: float
    basis: str


class _Unit(NamedTuple):
    """The change in a coefficient's column that the ROPE is for."""

    size: float = 1
    words: tuple[str, ...] = ()


def default_rope(fit: Fit, weights: Mapping[str, float]) -> Rope | None:
    """For a weighted sum of these parameters. None unless they share a scale that suggests one."""
    scales = fit.remember(Rope, lambda: _scales_by_name(fit))
    found = {scales.get(name, (None, _Unit())) for name in weights}
    rope, unit = found.pop()
    if found or rope is None or not unit.words:
        return None if found else rope
    # A multiple of a slope is that slope in other units.
    half = rope.upper * max(map(abs, weights.values())) / unit.size
    return Rope(-half, half, f"{rope.basis} per {' × '.join(unit.words)}")


def _scales_by_name(fit: Fit) -> dict[str, tuple[Rope | None, _Unit]]:
    scales: dict[str, tuple[Rope | None, _Unit]] = {}
    pairs = zip(fit.plan.responses, fit.frame.observed, strict=True)
    for response, observed in ((own, rows) for each, rows in pairs for own in (each, *each.components)):
        of_mean = _of_mean(response, observed)
        scales |= dict.fromkeys([*response.threshold_dpars, *threshold_names(response)], (of_mean, _Unit()))
        for target, name, unit in _linear_parameters(fit, _Units(fit, observed.weights)):
            if target.dpar_name in (*response.mean_dpars, *response.cs_dpars):
                scales[name] = of_mean, unit
            elif target.dpar_name in response.dpars:
                scales[name] = _of_link(response.link_of(target.dpar_name).name), unit
    return scales


class _Units:
    def __init__(self, fit: Fit, weights: Floats | None) -> None:
        self._rows = new_rows(fit.plan, fit.table)
        self._weights = weights

    def of_design(self, design: Design, resp: str) -> list[_Unit]:
        """For each column. That of an interaction is the product of its variables' units."""
        units = [_Unit()] * design.intercept
        for term in design.terms:
            factors = map(
                partial(self._of_variable, resp),
                (design.variables[at] for at in term.variables),
                term.all_levels,
            )
            for chosen in product(*reversed(list(factors))):
                words = tuple(sorted(word for each in chosen for word in each.words))
                units.append(_Unit(math.prod(sorted(each.size for each in chosen)), words))
        return units

    def of_column(self, values: Floats, label: str) -> _Unit:
        low, high = float(values.min()), float(values.max())
        center, spread = _mean_and_sd(values, self._weights)
        standard = any(abs(spread / each - 1) < _NEAR_SPREAD for each in _STANDARD_SPREADS)
        if not spread or (standard and abs(center) < _NEAR_CENTER * spread):
            return _Unit()
        if not np.isin(values, (low, high)).all():
            return _Unit(spread, (f"sd({label})",))
        coded = math.isclose(high - low, 1) or (low, high) == (-1, 1)
        return _Unit() if coded else _Unit(high - low, (f"range({label})",))

    def _of_variable(self, resp: str, variable: Variable, all_levels: bool) -> list[_Unit]:
        if variable.levels or variable.ones:
            return [_Unit()] * len(variable.levels if all_levels else variable.suffixes)
        alone = Design(
            intercept=False, variables=(variable,), terms=(Term(variables=(0,), all_levels=(False,)),)
        )
        columns = zip(model_matrix(alone, self._rows.filled([resp])).T, variable.suffixes, strict=True)
        return [self.of_column(values, variable.text + suffix) for values, suffix in columns]


def _linear_parameters(fit: Fit, units: _Units) -> Iterator[tuple[Target, str, _Unit]]:
    """Those that are on the scale of a linear predictor, each with that predictor."""
    for predictor in fit.plan.predictors:
        own = units.of_design(predictor.design, predictor.resp)
        for at in range(len(own), predictor.sampled_width):
            own.append(units.of_column(fit.frame.matrices[predictor.dpar_name][:, at], predictor.columns[at]))
        named = list(zip(predictor.coefficients, own, strict=False))
        named += [(intercept_name(predictor), _Unit())] * has_intercept(predictor)
        for special in predictor.special:
            for design in special.designs:
                names = (f"{special.class_}_{predictor.qualified(each.name)}" for each in design.columns)
                named += zip(names, units.of_design(design, predictor.resp), strict=True)
        yield from ((predictor, name, unit) for name, unit in named)
    for term in fit.plan.group_terms:
        own = []
        for design in term.designs:
            own += units.of_design(design, term.columns[len(own)].resp)
        yield from ((column, column.sd, unit) for column, unit in zip(term.columns, own, strict=True))


def _mean_and_sd(values: Floats, weights: Floats | None) -> tuple[float, float]:
    """Counts give what the rows would if they were written out. The scale of other weights has no effect."""
    if not len(values) or not np.ptp(values) or (weights is not None and not weights.any()):
        return 0, 0
    size = float(weights.sum()) if are_counts(weights) else len(values)
    center = float(np.average(values, weights=weights))
    return center, math.sqrt(np.average((values - center) ** 2, weights=weights) * size / max(size - 1, 1))


def _of_mean(response: Response, observed: Observed) -> Rope | None:
    family, link = response.definition, response.link
    if link in PROBABILITY_LINKS or (link == "log" and family.support.discrete):
        return _of_link(link)
    if family.name in ("cox", "wiener"):  # a hazard or a drift is not in the units of the response
        return _of_link(link)
    assert observed.y is not None
    y: Floats = observed.y if observed.trials is None else observed.y / np.maximum(observed.trials, 1)
    transforms = ["log"] * family.log_scale + [link] * (link != "identity")
    label = response.name
    with np.errstate(all="ignore"):
        for name in transforms:
            y, label = LINKS[name].forward(y), f"{name}({label})"
    finite = np.isfinite(y)
    _, spread = _mean_and_sd(y[finite], None if observed.weights is None else observed.weights[finite])
    return _around_zero(spread, f"0.1 sd({label})") if spread else None


def _of_link(link: str) -> Rope | None:
    if link in LATENT_VARIANCES:
        spread = math.sqrt(LATENT_VARIANCES[link])
        return _around_zero(spread, f"0.1 latent standard deviations on the {link} scale")
    return None if link == "identity" else _around_zero(1, f"0.1 on the {link} scale")


def _around_zero(spread: float, basis: str) -> Rope:
    return Rope(-_SHARE * spread, _SHARE * spread, basis)
