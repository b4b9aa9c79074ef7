"""What kernels and related levels add to the program around a term's effects."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bayesd.sampling.coordinates.transport import TermTransport, Transport
from bayesd.sampling.program.parts import Parts, Value
from bayesd.terms.structures import Kernel


def add_kernel(parts: Parts, t: int, term: TermTransport, kernel: Kernel, shape: Sequence[Value]) -> None:
    data = kernel.stan_data() | {"M": term.width}
    if kernel.diagonal:
        information = term.information[0, ::-1, ::-1]
        data["H_reversed"] = (information + information.T) / 2  # Stan checks the symmetry
    parts.add(kernel.template, _named(data, t), t=t, kernel=kernel, shape=shape)


def add_rotation(parts: Parts, t: int, term: TermTransport, shape: Sequence[Value]) -> None:
    """Both the rows and the columns of the basis are put in the program's order of levels."""
    rotation = term.rotation
    assert rotation
    mixing = np.empty((0, 0)) if rotation.mixing is None else rotation.mixing
    basis = rotation.basis[np.ix_(term.levels, term.levels)]
    data: dict[str, Any] = {"N_B": len(basis), "B": basis, "N_mixing": len(mixing), "mixing": mixing}
    if rotation.slopes is not None:
        base = 1 / (1 + rotation.reference * rotation.slopes)
        data |= {"base": base, "slopes": base * rotation.slopes, "power": rotation.power}
    parts.add("sampling/coordinates/rotation.stan", _named(data, t), t=t, shape=shape)


def add_couplings(parts: Parts, transport: Transport, covariances: Sequence[object]) -> None:
    for coupling in transport.couplings:
        sizes, first = [f"J_{at + 1}" for at in coupling.terms], coupling.terms[0] + 1
        strata = [
            (at + 1, f"{' + '.join([*sizes[:k], '1'])}:{' + '.join(sizes[: k + 1])}", covariances[at])
            for k, at in enumerate(coupling.terms)
        ]
        data = _named({"excess": coupling.excess}, first)
        parts.add("sampling/coordinates/coupling.stan", data, t=first, size=" + ".join(sizes), strata=strata)


def _named(data: dict[str, Any], t: int) -> dict[str, Any]:
    return {f"{name}_{t}": value for name, value in data.items()}
