"""The exact map of a term whose effects have a gaussian likelihood."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from bayesd.arrays import Floats
from bayesd.model.frame import Frame, GroupRows
from bayesd.sampling.coordinates.level_normals import WIDEST_BY_LEVEL
from bayesd.sampling.coordinates.matrices import diagonal_units
from bayesd.sampling.coordinates.scalars import Scalars
from bayesd.sampling.coordinates.transport import TermTransport, Transport

# Each gives the values that are gaussian around mu, and no number for a row that is not.
_GAUSSIAN_PART: dict[str, Callable[[Floats], Floats]] = {
    "gaussian": np.asarray,
    "lognormal": np.log,
    "hurdle_lognormal": np.log,
}
_MOST_SQUARES, _RIDGE = 1e9, 1e-10


def _has_gaussian_effects(transport: Transport) -> bool:
    """Whether its kind of model may allow that."""
    plan = transport.scalars.plan
    response, *others = plan.responses
    if others or not transport.terms or plan.nonlinear or plan.prior_only:
        return False
    last = plan.groups[transport.scalars.term_order[-1]]
    return (
        response.family in _GAUSSIAN_PART
        and response.link == "identity"
        and set(response.additions) <= {"weights"}
        and all(predictor.dpar_name != "sigma" for predictor in plan.predictors)
        and all(column.dpar_name == "mu" for column in last.columns)
        and (not last.kernel.several_levels if last.kernel else len(last.columns) <= WIDEST_BY_LEVEL)
        and (not (rotation := transport.terms[-1].rotation) or bool(rotation.rows))
        and not last.df
    )


def _is_linear(scalars: Scalars, rows: Frame) -> bool:
    """Whether mu is linear in the coordinates, and sigma their exponential."""
    constant = {each.name for each in scalars.plan.parameters.sampled if each.constant is not None}
    wanted = dict.fromkeys(_coefficients(scalars), (-np.inf, np.inf)) | {"sigma": (0, np.inf)}
    plain = not rows.has_series and not any(group.others for group in rows.groups)
    return plain and all(
        name in constant or scalars.bounds.get(name) == bounds for name, bounds in wanted.items()
    )


def _coefficients(scalars: Scalars) -> Sequence[str]:
    return next(each.coefficients for each in scalars.plan.predictors if each.dpar_name == "mu")


def exact_term(transport: Transport, rows: Frame) -> TermTransport | None:
    """With weights W and the centre's residuals e, H = Z'W Z, g0 = Z'W e, and G = Z'W [X, earlier Zs]."""
    if not (_has_gaussian_effects(transport) and _is_linear(transport.scalars, rows)):
        return None
    scalars, (observed,) = transport.scalars, rows.observed
    plan, values = scalars.plan, scalars.values(transport.center)
    assert observed.y is not None
    y = _GAUSSIAN_PART[plan.responses[0].family](observed.y)
    weights = np.isfinite(y) * observed.row_weights
    weights = weights / values[scalars.value_of["sigma"]] ** 2
    b = scalars.positions(_coefficients(scalars))
    matrix = rows.matrices["mu"][:, : len(b)]
    residuals = np.where(weights > 0, y, 0) - rows.offsets.get("mu", 0.0) - matrix @ values[b]
    *earlier, own = (
        _design(
            rows.groups[position],
            term,
            [column.dpar_name == "mu" for column in plan.groups[position].columns],
        )
        for position, term in zip(scalars.term_order, transport.terms, strict=True)
    )
    weighted, term = sparse.csr_array(own.T * weights), transport.terms[-1]
    gram, information = sparse.coo_array(weighted @ own), np.zeros_like(term.information)
    levels = len(information)
    information[gram.row % levels, gram.row // levels, gram.col // levels] = gram.data
    by_scalars = sparse.csr_array((weighted @ matrix) @ scalars.jacobian(transport.center)[b])
    coupling = sparse.hstack([by_scalars, *(weighted @ each for each in earlier)], "csr")
    exact = replace(
        term,
        information=information,
        score=weighted @ residuals,
        left=np.zeros((term.size, 0)),
        right=np.zeros((0, coupling.shape[1])),
        sparse_part=coupling.sorted_indices(),
        noise_shares=np.array(
            [name == "sigma" for name in scalars.coordinates[: scalars.n_hyper]], np.float64
        ),
        integrated=True,
    )
    plain = not (term.rotation or scalars.terms[-1].kernel) and plan.rows.used > transport.size
    return replace(exact, marginal=plain and _keeps_digits(exact, weights @ residuals**2))


def _keeps_digits(term: TermTransport, squares: float) -> bool:
    """The marginal likelihood is the sum of squares less what the effects explain, both over sigma².

    Something must be left, or sigma could fall until that difference is rounding alone.
    """
    units = diagonal_units(term.information)
    scores = term.score.reshape(term.width, -1).T / units
    information = term.information / units[:, :, None] / units[:, None] + _RIDGE * np.eye(term.width)
    explained = np.sum(scores * np.linalg.solve(information, scores[..., None])[..., 0])
    return bool(explained + 1 < squares < _MOST_SQUARES)


def _design(group: GroupRows, term: TermTransport, in_mu: list[bool]) -> sparse.csr_array:
    """Z, with its columns in the order of z."""
    cells = np.arange(len(group.index)), np.argsort(term.levels)[group.index]
    columns = (group.values * in_mu).T
    return sparse.hstack(
        [sparse.csr_array((each, cells), (len(each), len(term.levels))) for each in columns], "csr"
    )
