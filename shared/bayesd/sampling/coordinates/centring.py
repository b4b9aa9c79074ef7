"""Partial centring of coefficients under a shrinkage prior, where each is b = z sd with z standard normal.

Where the data determines b well, z and sd lie on a narrow curved ridge. If the likelihood of b is about
exp(g b - H b² / 2), with score g and information H, then given sd, z is normal with precision r²:

    z = (g sd / r + noise) / r,  where r = sqrt(1 + H sd²).

The program samples the noise. The map is exact for any H and g, and at first both are zero.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bayesd.arrays import Floats
from bayesd.expr.definitions import Definition, define
from bayesd.model.plan import Plan
from bayesd.priors.joint import SHRUNK
from bayesd.priors.prior import Prior
from bayesd.priors.sampled import Sampled

_STEPS = {
    "log_r": ("log(1 + H * sd * sd) / 2", ("H", "sd")),
    "shifted": ("g * sd / exp(log_r) + noise", ("g", "sd", "log_r", "noise")),
    "z": ("shifted / exp(log_r)", ("shifted", "log_r")),
}
_ZERO = Prior(kind="constant", arguments=(0,))


@dataclass(frozen=True)
class Centring:
    products: tuple[Definition, ...]  # of z and sd

    def names(self, role: str) -> list[str]:
        """Of `b`, `z`, `sd`, `H`, `g`, `noise`, `log_r` or `shifted`, for each coefficient."""
        return [name for product in self.products for name in _names(product, role)]

    def sampled(self, sampled: Mapping[str, Sampled]) -> dict[str, Sampled]:
        """The sampled parameters, with the noise in place of z, and H and g as constants."""
        replaced = set(self.names("z"))
        own = [Sampled(name=name, prior=Prior()) for name in self.names("noise")]
        own += [Sampled(name=name, prior=_ZERO) for name in self.names("H") + self.names("g")]
        return {each.name: each for each in (*sampled.values(), *own) if each.name not in replaced}

    def definitions(self, definitions: Sequence[Definition]) -> list[Definition]:
        """The definitions, with those that give z from the noise placed before each b = z sd."""
        found = []
        for each in definitions:
            for role, (expression, given) in _STEPS.items() if each in self.products else ():
                vectors = {name: _names(each, name) for name in given}
                found.append(Definition(names=_names(each, role), expression=expression, vectors=vectors))
            found.append(each)
        return found

    def noise(self, plan: Plan, named: Mapping[str, Floats], information: Floats, score: Floats) -> Floats:
        """The inverse map, noise = z r - g sd / r: (..., coefficients)."""
        values = define(plan.parameters.definitions, named)
        z, sd = (np.stack([values[name] for name in self.names(role)], axis=-1) for role in ("z", "sd"))
        r = np.sqrt(1 + information * sd**2)
        return np.asarray(z * r - score * sd / r)


def centring_of(plan: Plan) -> Centring:
    return Centring(tuple(each for each in plan.parameters.definitions if each.expression == SHRUNK))


def _names(product: Definition, role: str) -> tuple[str, ...]:
    if role == "b":
        return product.names
    return product.vectors.get(role) or tuple(f"{role} of {name}" for name in product.names)
