"""The change of variables of coordinates/transport.py, as parts of a program."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from bayesd.arrays import Floats
from bayesd.sampling.coordinates.joining import is_divided
from bayesd.sampling.coordinates.level_normals import WIDEST_BY_LEVEL
from bayesd.sampling.coordinates.matrices import SPARSE_COST, diagonal_units
from bayesd.sampling.coordinates.scalars import Scalars
from bayesd.sampling.coordinates.transport import TermTransport, Transport
from bayesd.sampling.program.autocorrelation import add_joining
from bayesd.sampling.program.like_levels import fewer_levels
from bayesd.sampling.program.parts import Parts, Value
from bayesd.sampling.program.scalars import Variables
from bayesd.sampling.program.structures import add_couplings, add_kernel, add_rotation


@dataclass(frozen=True)
class Covariance:
    """The variables that describe the spread of a group term's effects."""

    sd: Value
    correlation_root: str
    df: Value | None
    shape: list[Value]  # the parameters of its structure


def add_transport(parts: Parts, transport: Transport) -> None:
    scalars = transport.scalars
    data = {
        "N_hyper": scalars.n_hyper,
        "N_coef": scalars.size - scalars.n_hyper,
        "N_x": scalars.size + sum(term.size for term in transport.terms[:-1]),
        "center": transport.center,
        "hyper_root": transport.hyper_root,
        "warp": transport.warps,
        "coef_root": transport.coefficient_root,
        "drift": transport.drift,
        "bend": transport.bend,
        "variance_shares": transport.coefficient_shares,
        "prior_shares": transport.prior_shares,
    }
    data |= {} if transport.parabolas is None else {"parabolas": transport.parabolas}
    parts.add(
        "sampling/coordinates/transport.stan",
        data,
        curved="parabolas" in data,
        with_coefficients=not transport.mean_effects,
    )


def add_covariances(parts: Parts, variables: Variables, transport: Transport) -> list[Covariance]:
    """Call it before any coefficient is declared, since their map may need some of these."""
    found = {}
    if means := transport.mean_effects:
        found = {t: _covariance(parts, variables, transport.scalars, t + 1) for t in means.loadings}
        data: dict[str, Any] = {"rest": means.rest}
        for t, each in means.loadings.items():
            data |= {f"N_loading_{t + 1}": each.shape[1], f"loading_{t + 1}": each}
        numbered = [(t + 1, each) for t, each in found.items()]
        parts.add("sampling/coordinates/mean_effects.stan", data, covariances=numbered)
        parts.comment("The other parameters.", "model")
    terms = range(len(transport.terms))
    return [found.get(t) or _covariance(parts, variables, transport.scalars, t + 1) for t in terms]


def _covariance(parts: Parts, variables: Variables, scalars: Scalars, t: int) -> Covariance:
    term, where = scalars.plan.groups[scalars.term_order[t - 1]], scalars.terms[t - 1]
    names, width = [column.sd for column in term.columns], where.width
    sd = (
        variables.real(names[0], f"sd_{t}")
        if width == 1 or term.kernel
        else variables.vector(names, f"sd_{t}")
    )
    shape = [variables.real(name, f"shape_{t}") for name in term.structure_parameters]
    if correlated := len(where.partial_powers) > 0:
        data = {
            f"cor_{t}_at": np.arange(where.partials.start, where.partials.stop) + 1,
            f"lkj_powers_{t}": np.r_[where.partial_powers[1 - width :], 0],  # those of the last row
            f"half_of_later_{t}": np.triu(np.full((width, width), 0.5), 1),
        }
        parts.add("sampling/coordinates/correlations.stan", data, t=t, M=sd.size)
    root = f"L_{t}" if correlated else f"identity_matrix({sd.size})"
    return Covariance(sd, root, variables.real(term.df, f"df_{t}") if term.df else None, shape)


def add_effects(parts: Parts, transport: Transport, covariances: list[Covariance]) -> None:
    """The effects of term t are `r_t`. Terms are in the order of their numbers of levels."""
    before = transport.scalars.size
    for t, (term, covariance) in enumerate(zip(transport.terms, covariances, strict=True), 1):
        last = t == len(covariances)
        assert not (last and term.stretches.size), "only a later term can offset a term's levels"
        kernel = transport.scalars.terms[t - 1].kernel
        by_class = bool(kernel and not kernel.several_levels) or term.width > WIDEST_BY_LEVEL
        if kernel:
            add_kernel(parts, t, term, kernel, covariance.shape)
        if rotated := bool(term.rotation and not term.rotation.rows):
            add_rotation(parts, t, term, covariance.shape)
        levels, counts = fewer_levels(term) if term.marginal and t == 1 else (term, np.ones(len(term.levels)))
        data = _level_data(levels, by_class) | {"before": before}
        data |= {"counts": counts} if term.marginal else {}
        data |= {} if last else {"stretches": term.stretches.shape[1], "S": term.stretches}
        parts.add(
            "sampling/coordinates/effects.stan",
            {f"{name}_{t}": value for name, value in data.items()},
            t=t,
            last=last,
            integrated=term.integrated,
            marginal=term.marginal,
            by_class=by_class,
            kernel=kernel,
            rotated=rotated,
            scaled=rotated and bool(covariance.shape),
            M=f"M_{t}" if kernel else covariance.sd.size,
            sd=covariance.sd,
            L=covariance.correlation_root,
            df=covariance.df,
        )
        if is_divided(group := transport.scalars.plan.groups[transport.scalars.term_order[t - 1]]):
            add_joining(parts, t, group, term.levels, covariance.sd, covariance.shape)
        before += term.size
    add_couplings(parts, transport, covariances)


def _level_data(term: TermTransport, by_class: bool) -> dict[str, Any]:
    units, roots = diagonal_units(term.information), term.information_roots
    information: dict[str, Any]
    if term.width == 1:
        information = {"H": term.information[:, 0, 0]}
    elif not by_class:
        information = {"H_root": roots.transpose(2, 0, 1).reshape(-1, term.width)}
    else:
        information = {"classes": len(roots), "H_root": roots, "class_ends": term.class_edges}
        units = np.repeat(units, np.diff(term.class_edges), axis=0)
    row_scale = units.T.ravel()
    left, right, sparse = _with_full_columns_dense(term)
    # The rows of G are summed in one run, so they are put on one scale. The run starts with a zero.
    entries = sparse.data / np.repeat(row_scale, np.diff(sparse.indptr))
    return information | {
        "J": len(term.levels),
        "g0": term.score,
        "rank": len(right),
        "U": left,
        # An exact G has no part of low rank, so its V would only pick columns.
        **({"U_at": right.nonzero()[1] + 1} if term.integrated else {"V": right}),
        "entries": sparse.nnz and sparse.nnz + 1,
        "G": np.r_[0, entries] if sparse.nnz else [],
        "columns": np.r_[0, sparse.indices] + 1 if sparse.nnz else [],
        "row_ends": sparse.indptr + 1,
        "row_scale": row_scale,
        "noise_shares": term.noise_shares,
    }


def _with_full_columns_dense(term: TermTransport) -> tuple[Floats, Floats, csr_array]:
    """G as U V plus a sparse matrix. Columns that most levels have, as the coefficients', go into U."""
    sparse = term.sparse_part
    full = np.bincount(sparse.indices, minlength=sparse.shape[1]) * SPARSE_COST > term.size
    picks = np.flatnonzero(full)[:, None] == np.arange(len(full))
    rest = sparse.copy()
    rest.data[full[rest.indices]] = 0
    rest.eliminate_zeros()
    return np.hstack([term.left, sparse[:, full].toarray()]), np.vstack([term.right, picks]), rest
