"""Preconditioning: the numbers of the change of variables, from a normal approximation of the posterior."""

import logging
from dataclasses import replace
from itertools import accumulate

import numpy as np
from scipy import sparse

from bayesd.arrays import Floats
from bayesd.errors import SamplingError
from bayesd.model.frame import Frame
from bayesd.model.plan import Plan
from bayesd.sampling.approximation.bases import rotations_of
from bayesd.sampling.approximation.dpar_map import DparMap
from bayesd.sampling.approximation.integration import integrated
from bayesd.sampling.approximation.modes import Mode, search_modes
from bayesd.sampling.approximation.normal_transport import transport_of
from bayesd.sampling.approximation.ordering import term_order_of
from bayesd.sampling.approximation.parabolas import with_sigma
from bayesd.sampling.approximation.profiles import with_profiles
from bayesd.sampling.approximation.search import approximate
from bayesd.sampling.approximation.starting import Start, starting_point
from bayesd.sampling.compression import compress, without_fixed_misfit
from bayesd.sampling.coordinates.level_normals import WIDEST_BY_LEVEL
from bayesd.sampling.coordinates.orthogonalization import orthogonalized, projections_of
from bayesd.sampling.coordinates.scalars import Scalars
from bayesd.sampling.coordinates.scale_identification import identification_of
from bayesd.sampling.coordinates.transport import TermTransport, Transport
from bayesd.sampling.coordinates.warps import linear_warp

logger = logging.getLogger(__name__)


def precondition(plan: Plan, frame: Frame) -> tuple[Transport, Frame]:
    """The change of variables at the heaviest mode, and as few rows as have the same likelihood."""
    modes, rows = precondition_modes(plan, frame)
    return modes[0].transport, rows


@np.errstate(all="ignore")
def precondition_modes(plan: Plan, frame: Frame) -> tuple[list[Mode], Frame]:
    """The change of variables at every mode that may hold mass, heaviest first, and the compressed rows."""
    identification, whole = identification_of(plan, frame), frame
    frame = identification.without_intercept(frame) if identification else frame
    term_order = term_order_of(plan, frame)
    scalars = Scalars(plan, term_order, identification)
    if not scalars.size and not plan.groups:
        raise SamplingError("nothing_to_sample", "Every parameter of the model is held constant.")
    rows = compress(plan, frame)
    projections = projections_of(plan, rows)
    sampled = without_fixed_misfit(plan, rows)
    rotations = rotations_of(plan, sampled, term_order)
    searched = next((each.rows for each in rotations if each), None) or orthogonalized(sampled, projections)

    def mode_of(transport: Transport) -> Mode:
        return Mode(replace(transport, projections=projections), whole if identification else sampled)

    def search(start: Start) -> Mode:
        # The search changes the constants of shrinkage priors, so each has scalars of its own.
        dpar_map = DparMap(plan, searched, Scalars(plan, term_order, identification))
        found = approximate(dpar_map, *starting_point(scalars, frame, start.values), start, rotations)
        return mode_of(transport_of(dpar_map, found))

    if modes := search_modes(search, scalars, frame):
        return [_refined(each) for each in modes], rows
    logger.info("No normal approximation, so the model is sampled non-centred")
    plain = non_centered(DparMap(plan, searched, scalars), *starting_point(scalars, frame))
    terms = (replace(term, rotation=each) for term, each in zip(plain.terms, rotations, strict=True))
    return [mode_of(replace(plain, terms=tuple(terms)))], rows


def _refined(mode: Mode) -> Mode:
    """By the posterior's own density, which costs too much for each start of the search."""
    transport = with_profiles(integrated(mode.transport, mode.rows), mode.rows)
    return Mode(with_sigma(transport, mode.rows), mode.rows)


def non_centered(dpar_map: DparMap, start: Floats, units: Floats) -> Transport:
    """The model as brms samples it, only shifted and scaled."""
    scalars, frame = dpar_map.scalars, dpar_map.frame
    n_hyper, n_coefficients = scalars.n_hyper, scalars.size - scalars.n_hyper
    scales = np.ones(scalars.size)
    for predictor in dpar_map.plan.predictors:
        sizes = np.sqrt(np.mean(frame.matrices[predictor.dpar_name] ** 2, axis=0))
        for name, size in zip(predictor.coefficients, sizes, strict=True):
            if (at := scalars.coordinate_of.get(name, -1)) in scalars.unbounded:
                scales[at] = units[dpar_map.predicted.index(predictor.dpar_name)] / (4 * size or 1)
    befores = accumulate((J * M for J, M in dpar_map.shapes), initial=scalars.size)
    terms = [
        TermTransport(
            levels=np.arange(J),
            class_edges=np.array([0, J]),
            information=np.zeros((J if M <= WIDEST_BY_LEVEL else 1, M, M)),
            score=np.zeros(J * M),
            left=np.zeros((J * M, 0)),
            right=np.zeros((0, before)),
            sparse_part=sparse.csr_array((J * M, before)),
            stretches=np.zeros((J * M, 0)),
            noise_shares=np.zeros(n_hyper),
        )
        for (J, M), before in zip(dpar_map.shapes, befores, strict=False)
    ]
    unrelated = np.zeros((n_coefficients, n_hyper))
    return Transport(
        scalars,
        start,
        np.eye(n_hyper),
        linear_warp(np.ones(n_hyper)),
        unrelated,
        unrelated,
        np.diag(scales[n_hyper:]),
        unrelated,
        np.zeros(n_coefficients),
        tuple(terms),
    )
