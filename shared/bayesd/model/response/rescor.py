"""Correlated residuals of several gaussian or student responses.

The joint density is the product of each response's density given those before it, which is of the same
family.
"""

from collections.abc import Iterator, Sequence

from bayesd.errors import InputError, LimitError
from bayesd.expr.definitions import Definition
from bayesd.expr.tree import backticked
from bayesd.model.response.response import Response
from bayesd.priors.joint import partial_shares
from bayesd.priors.sampled import Sampled

MAX_CORRELATED_RESPONSES = 10


def has_rescor(asked: bool | None, responses: Sequence[Response]) -> bool:
    """As in brms, residuals are correlated by default where the families allow it."""
    possible = len(responses) > 1 and {each.family for each in responses} in ({"gaussian"}, {"student"})
    if asked and not possible:
        raise InputError(
            "bad_rescor", "Only several responses, all gaussian or all student, can have `rescor`."
        )
    if asked is False or not possible:
        return False
    hint = "Set `rescor` to false to leave the residuals uncorrelated."
    if len(responses) > MAX_CORRELATED_RESPONSES:
        raise LimitError(
            "too_many_responses",
            f"At most {MAX_CORRELATED_RESPONSES} responses can have `rescor`.",
            hint=hint,
        )
    for each in responses:
        plain = each.link == "identity" and each.links.get("sigma") in (None, "log", "identity")
        if {*each.additions} - {"mi"} or not plain or "nu" in {*each.links, *each.constants}:
            raise InputError(
                "bad_rescor",
                f"With `rescor`, '{each.name}' can have no additions but mi(), no formula for nu, and only "
                "the identity link, or for sigma the log.",
                hint=hint,
            )
    return True


def pair_names(responses: Sequence[Response]) -> dict[tuple[int, int], str]:
    """The correlations by their positions, in brms's order."""
    return {
        (i, j): f"rescor__{first.resp}__{second.resp}"
        for j, second in enumerate(responses)
        for i, first in enumerate(responses[:j])
    }


def rescor_parameters(responses: Sequence[Response], eta: float) -> tuple[list[Sampled], list[Definition]]:
    """The partial correlations, moved to lie from 0 to 1; and from them the root and the correlations."""
    sampled, definitions = partial_shares("rescor", len(responses), eta), []
    names = (each.name for each in sampled)
    for row in range(1, len(responses)):
        shares = {f"s{column}": (next(names),) for column in range(row)}
        for column in range(row + 1):
            factors = [f"2 * sqrt(s{before} * (1 - s{before}))" for before in range(column)]
            expression = " * ".join(factors + [f"(2 * s{column} - 1)"] * (column < row))
            definitions.append(Definition(names=(_root(row, column),), expression=expression, vectors=shares))
    for (i, j), name in pair_names(responses).items():
        roots = {
            f"{side}{k}": (_root(row, k),) for side, row in (("a", j), ("b", i)) if row for k in range(i + 1)
        }
        expression = " + ".join(f"a{k} * b{k}" for k in range(i + 1)) if i else "a0"
        definitions.append(Definition(names=(name,), expression=expression, vectors=roots))
    return sampled, definitions


def root_names(responses: Sequence[Response]) -> list[str]:
    """The parameters that `conditioning` reads besides the family's: the correlations' Cholesky factor."""
    return [_root(row, column) for row in range(1, len(responses)) for column in range(row + 1)]


def observed_name(response: Response) -> str:
    return f"value of {response.resp}"


def conditioning(responses: Sequence[Response]) -> Iterator[tuple[str, str]]:
    """Steps, each a name and its new value, that condition every response's dpars on those before it."""
    for row, response in enumerate(responses):
        mu, sigma, nu = (backticked(response.dpar_name(name)) for name in ("mu", "sigma", "nu"))
        logged = response.links.get("sigma") == "log"
        scale, shrunk = f"exp({sigma})" if logged else sigma, backticked(_root(row, row)) if row else "1"
        if row:
            explained = " + ".join(f"{backticked(_root(row, k))} * `residual {k}`" for k in range(row))
            yield response.dpar_name("mu"), f"{mu} + {scale} * ({explained})"
        if row < len(responses) - 1:
            yield f"residual {row}", f"({backticked(observed_name(response))} - {mu}) / ({scale} * {shrunk})"
        if row and response.family == "student":
            squares = " + ".join(f"`residual {k}`^2" for k in range(row))
            shrunk += f" * sqrt(({nu} + {squares}) / ({nu} + {row}))"
        if row:
            yield response.dpar_name("sigma"), f"{sigma} + log({shrunk})" if logged else f"{sigma} * {shrunk}"
        if row and response.family == "student":
            yield response.dpar_name("nu"), f"{nu} + {row}"


def _root(row: int, column: int) -> str:
    return f"Lrescor[{row + 1},{column + 1}]"
