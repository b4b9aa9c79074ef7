"""A response's parameters that sum to 1: the weights of a mixture, and the shares of a baseline hazard."""

from collections.abc import Iterator, Mapping

from bayesd.expr.definitions import Definition
from bayesd.model.response.response import Response
from bayesd.priors.assignment import Address, Slot
from bayesd.priors.joint import Expansion, concentrations, simplex
from bayesd.priors.prior import Prior
from bayesd.terms.target import Reported

_UNIFORM = Prior(kind="dirichlet", arguments=(1,))


def simplex_parameters(response: Response) -> Iterator[tuple[Slot, list[Reported]]]:
    for name, address, parts in _simplexes(response):
        rows = [Reported(name=each, class_=address.class_, resp=response.resp or None) for each in parts]
        yield Slot(name, address, _UNIFORM), rows


def response_definitions(response: Response, priors: Mapping[str, Prior]) -> Iterator[Expansion]:
    """Of those, and of the parameters that are set to others."""
    for name, _, parts in _simplexes(response):
        yield simplex(name, concentrations(priors[name], name, len(parts), "parts"), parts)
    for name, other in response.equated.items():
        given = {"same": (response.dpar_name(other),)}
        yield [], [Definition(names=(response.dpar_name(name),), expression="same", vectors=given)]


def _simplexes(response: Response) -> Iterator[tuple[str, Address, tuple[str, ...]]]:
    if weights := response.free_weights:
        parts = tuple(map(response.dpar_name, weights))
        yield response.dpar_name("theta"), Address("theta", response.resp), parts
    for at, run in enumerate(response.baseline_runs):
        group = response.stratum_names[at]
        yield (
            response.dpar_name("sbhaz") + (f"_{at + 1}" if group else ""),
            Address("sbhaz", response.resp, group=group),
            run,
        )
