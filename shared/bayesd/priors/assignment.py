"""Gives each parameter its prior, by brms's rule: its own before its group's, and that before its class's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from pydantic import Field

from bayesd.errors import InputError, quoted, suggest
from bayesd.priors.joint_kinds import JOINT_KINDS
from bayesd.priors.prior import Prior, read_prior
from bayesd.priors.sampled import Sampled
from bayesd.priors.spec import PriorSpec
from bayesd.records import Record

_OTHER_CLASSES = {"L": "cor", "Lme": "corme", "Lrescor": "rescor", "Lcortime": "cortime"}
SIMPLEX_CLASSES = ("simo", "theta", "sbhaz")
CORRELATION_CLASSES = frozenset(_OTHER_CLASSES.values())


@dataclass(frozen=True)
class Address:
    """What a prior is set on. The fields are in the order in which a mistake is looked for."""

    class_: str
    resp: str = ""
    dpar: str = ""
    nlpar: str = ""
    group: str = ""
    coef: str = ""

    def __str__(self) -> str:
        return ", ".join(f"{name.rstrip('_')} '{value}'" for name, value in vars(self).items() if value)

    @property
    def widening(self) -> tuple["Address", ...]:
        return self, replace(self, coef=""), replace(self, coef="", group="")


@dataclass(frozen=True)
class Slot:
    """A parameter that is waiting for its prior."""

    name: str
    address: Address
    default: Prior = field(default_factory=Prior)
    domain: tuple[float, float] = (-math.inf, math.inf)  # where the model is defined
    default_lower: float = -math.inf  # unlike the domain, a user may move it
    closed: bool = False  # it may be held at an end of its domain


class PriorInForce(Record):
    parameter: str
    prior: str
    class_: str = Field(alias="class")
    coef: str
    group: str
    resp: str
    dpar: str
    nlpar: str
    lb: float | None
    ub: float | None
    source: Literal["default", "user"]


def read_priors(specs: Sequence[PriorSpec]) -> dict[Address, tuple[Prior, PriorSpec]]:
    """Users' priors by address, after every check that needs no data."""
    given: dict[Address, tuple[Prior, PriorSpec]] = {}
    for spec in specs:
        class_ = _OTHER_CLASSES.get(spec.class_, spec.class_)
        dpar = "" if spec.dpar == "mu" else spec.dpar
        address = Address(class_, spec.resp, dpar, spec.nlpar, spec.group, spec.coef)
        prior = read_prior(spec.prior)
        if address in given:
            raise InputError("duplicate_prior", f"There are two priors for {address}.", hint="Keep one.")
        if (prior.kind == "lkj") != (class_ in CORRELATION_CLASSES):
            raise InputError(
                "bad_prior",
                f"The prior {prior} cannot be set on {address}.",
                hint="Correlations, of class cor, take lkj(eta), and nothing else does.",
            )
        if (
            (JOINT_KINDS.get(prior.kind) == "b" and class_ != "b")
            or (class_ in SIMPLEX_CLASSES) != (prior.kind == "dirichlet")
            or (prior.kind in JOINT_KINDS and class_ == "b" and spec.coef)
        ):
            raise InputError(
                "bad_prior",
                f"The prior {prior} cannot be set on {address}.",
                hint="The classes simo, theta and sbhaz take dirichlet(). "
                "horseshoe() and R2D2() are for the whole of class b.",
            )
        if (spec.lb, spec.ub) != (None, None) and (spec.coef or prior.kind in ("lkj", *JOINT_KINDS)):
            raise InputError(
                "bad_prior",
                f"Bounds cannot be set on {address}.",
                hint="Set lb and ub on a whole class, with no coef." if spec.coef else None,
            )
        given[address] = prior, spec
    return given


def assign_priors(slots: Sequence[Slot], specs: Sequence[PriorSpec]) -> list[tuple[Sampled, PriorInForce]]:
    given = read_priors(specs)
    known = dict.fromkeys(address for slot in slots for address in slot.address.widening)
    for address in given:
        if address not in known:
            raise _unmatched(address, slots)
    return [_assign(slot, [given[at] for at in slot.address.widening if at in given]) for slot in slots]


def _assign(slot: Slot, matches: Sequence[tuple[Prior, PriorSpec]]) -> tuple[Sampled, PriorInForce]:
    # As in brms, a blank prior on a coefficient or a group leaves the wider one in force.
    stated = [prior for prior, spec in matches if spec.prior.strip() or not (spec.coef or spec.group)]
    prior = stated[0] if stated else slot.default
    lb = next((spec.lb for _, spec in matches if spec.lb is not None), slot.default_lower)
    ub = next((spec.ub for _, spec in matches if spec.ub is not None), math.inf)
    # Cutting the bounds down to the support leaves the posterior as it is, and spares the sampler a wall.
    lower, upper = max(lb, slot.domain[0], prior.support[0]), min(ub, slot.domain[1], prior.support[1])
    if prior.kind == "constant":
        _check_constant(slot, prior.arguments[0])
        lower, upper = -math.inf, math.inf
    elif prior.kind not in ("lkj", *JOINT_KINDS) and not (lower < upper and prior.mass(lower, upper) > 0):
        raise InputError(
            "bad_prior",
            f"The prior {prior} gives '{slot.name}' no probability between its bounds, "
            f"{max(lb, slot.domain[0]):g} and {min(ub, slot.domain[1]):g}.",
        )
    low, high = (bound if math.isfinite(bound) else None for bound in (lower, upper))
    source: Literal["default", "user"] = "user" if matches else "default"
    return Sampled(name=slot.name, prior=prior, lower=low, upper=high), PriorInForce(
        parameter=slot.name, prior=str(prior), lb=low, ub=high, source=source, **vars(slot.address)
    )


def _check_constant(slot: Slot, value: float) -> None:
    lower, upper = slot.domain
    if not (lower <= value <= upper if slot.closed else lower < value < upper):
        raise InputError(
            "bad_prior",
            f"'{slot.name}' cannot be held at {value:g}: it lies between {lower:g} and {upper:g}.",
        )


def _unmatched(address: Address, slots: Sequence[Slot]) -> InputError:
    return InputError(
        "unmatched_prior",
        f"The prior for {address} matches no parameter of the model.",
        hint=_way_out(address, slots),
    )


def _way_out(address: Address, slots: Sequence[Slot]) -> str | None:
    """Advice on the first field of the address that leaves no parameter to choose from."""
    remaining = [slot.address for slot in slots]
    if any(each.dpar == address.class_ for each in remaining):
        return f"'{address.class_}' has a formula: use class 'Intercept' or 'b' with dpar '{address.class_}'."
    centered = Address("Intercept", address.resp, address.dpar) in remaining
    if centered and address.coef == "Intercept" and address.class_ in ("b", "Intercept"):
        return "Use class 'Intercept' with no coef, or write 0 + Intercept to put it in class 'b'."
    for name, value in vars(address).items():
        choices = dict.fromkeys(getattr(each, name) for each in remaining)
        if value not in choices:
            label = name.rstrip("_")
            choices.pop("", None)
            if not choices:
                return f"Leave out {label}."
            return (
                f"No such {label}. {suggest(value, choices)}" if value else f"Add {label}: {quoted(choices)}."
            )
        remaining = [each for each in remaining if getattr(each, name) == value]
    return None
