"""A model and its change of variables as the data of stan/program.stan. Its indices go unchecked there."""

from typing import Any

import numpy as np
from pydantic_core import to_json

from bayesd.model.frame import Frame
from bayesd.sampling.coordinates.shearing import sheared
from bayesd.sampling.coordinates.transport import Transport
from bayesd.sampling.program.layout import Layout, stack_padded, starts_of
from bayesd.sampling.program.likelihood import likelihood_data
from bayesd.sampling.program.priors import prior_data


def stan_json(transport: Transport, frame: Frame) -> bytes:
    layout = Layout(transport, sheared(frame, transport.shears))
    data = (
        _scalar_data(transport)
        | prior_data(transport.scalars, transport.size + 1)
        | _covariance_data(transport)
        | _level_data(transport)
        | likelihood_data(transport.scalars, layout)  # which may add to the layout
        | layout.stan_data()
    )
    return to_json(data, fallback=lambda array: array.tolist())


def _scalar_data(transport: Transport) -> dict[str, Any]:
    scalars = transport.scalars
    return {
        "n_hyper": scalars.n_hyper,
        "hyper_root": transport.hyper_root,
        "warp": transport.warps,
        "n_coefficients": scalars.size - scalars.n_hyper,
        "coefficient_drift": transport.drift,
        "coefficient_root": transport.coefficient_root,
        "coefficient_shares": transport.coefficient_shares,
        "prior_shares": transport.prior_shares,
        "center": transport.center,
        "n_unbounded": len(scalars.unbounded),
        "unbounded": scalars.unbounded + 1,
        "n_one_sided": len(scalars.one_sided),
        "one_sided": scalars.one_sided + 1,
        "bound": scalars.bound,
        "direction": scalars.direction,
        "n_two_sided": len(scalars.two_sided),
        "two_sided": scalars.two_sided + 1,
        "floor_value": scalars.floor,
        "span": scalars.span,
        "n_constants": len(scalars.constants),
        "constants": scalars.constants,
        "n_thresholds": len(scalars.sum_map),
        "n_steps": len(scalars.steps),
        "steps": transport.size + 1 + scalars.steps,
        "threshold_map": scalars.sum_map,
    }


def _covariance_data(transport: Transport) -> dict[str, Any]:
    terms = transport.scalars.terms
    widest = max((term.width for term in terms), default=1)
    sds = np.zeros((len(terms), widest), dtype=np.int64)
    cells = np.ones((len(terms), widest, widest), dtype=np.int64)
    mask, center, power = np.zeros((3, *cells.shape))
    for t, term in enumerate(terms):
        sds[t, : term.width] = transport.size + 1 + term.sds
        if len(term.angle_powers):
            rows, columns = np.tril_indices(term.width, -1)
            at = t, rows, term.width - 1 - columns
            cells[at] = np.arange(term.angles.start, term.angles.stop) + 1
            mask[at], center[at], power[at] = 1, transport.center[term.angles], term.angle_powers
    return {
        "n_terms": len(terms),
        "width": [term.width for term in terms],
        "widest": widest,
        "sd_value": sds,
        "df_value": [0 if term.df is None else transport.size + 1 + term.df for term in terms],
        "angle_cell": cells.mT,
        "angle_mask": mask,
        "angle_center": center,
        "angle_power": power,
    }


def _level_data(transport: Transport) -> dict[str, Any]:
    terms = transport.terms
    wide = [term for term in terms if term.width > 1]
    widest = max((term.width for term in terms), default=1)
    roots = []
    for term in wide:
        values, vectors = np.linalg.eigh(term.information * (units := _units(term.information)) * units.mT)
        padding = (0, widest - term.width)
        roots += list(
            np.pad(vectors * np.sqrt(np.maximum(values, 0))[:, None] / units, ((0, 0), padding, padding))
        )
    thickest = max((len(term.right) for term in terms), default=0)
    n_before = max((term.right.shape[1] for term in terms), default=0)
    n_stretched = [term.stretches.shape[1] for term in terms]

    def joined(parts: list[Any]) -> list[Any]:
        return [number for part in parts for number in part.tolist()]

    return {
        "n_effects": sum(term.size for term in terms),
        "effect_start": starts_of([term.size for term in terms]),
        "noise_shares": [term.noise_shares for term in terms],
        "information": joined(
            [term.information.ravel() if term.width == 1 else np.zeros(term.size) for term in terms]
        ),
        "n_classes": len(roots),
        "class_start": starts_of([len(term.information) if term.width > 1 else 0 for term in terms]),
        "class_levels": joined([np.c_[term.class_edges[:-1] + 1, term.class_edges[1:]] for term in wide]),
        "information_root": roots,
        "pull": joined([term.pull for term in terms]),
        "thin_start": starts_of([len(term.right) for term in terms]),
        "thickest": thickest,
        "left_factors": stack_padded([term.left for term in terms], thickest),
        "n_before": n_before,
        "right_factors": stack_padded([term.right for term in terms], n_before),
        "sparse_start": starts_of([term.sparse_part.nnz for term in terms]),
        "sparse_values": joined([term.sparse_part.data for term in terms]),
        "sparse_columns": joined([term.sparse_part.indices + 1 for term in terms]),
        "sparse_rows": joined([term.sparse_part.indptr + 1 for term in terms]),
        "n_stretched": n_stretched,
        "stretches": stack_padded([term.stretches for term in terms], max(n_stretched, default=0)),
    }


def _units(matrices: Any) -> Any:
    """What gives symmetric matrices a unit diagonal, so that columns on wild scales keep their digits."""
    diagonal = np.diagonal(matrices, axis1=1, axis2=2)[:, :, None]
    return 1 / np.sqrt(np.where(diagonal > 0, diagonal, 1))
