"""How much memory a fit will need, known before it starts."""

from bayesd.model.frame import Frame
from bayesd.model.parameters.parameters import correlation_names
from bayesd.model.plan import Plan
from bayesd.sampling.approximation.ordering import term_order_of
from bayesd.sampling.compression import rotates_rows
from bayesd.sampling.settings import Sampler

_NUMBER = 8
# How many times over each kind of number is held at the peak, as arrays, as text, or on Stan's tape.
_DRAW_COPIES, _DESIGN_COPIES, _FRONT_COPIES, _BASIS_COPIES = 4, 16, 8, 24


def bytes_needed(plan: Plan, frame: Frame, sampler: Sampler) -> int:
    by_levels = [plan.groups[position] for position in term_order_of(plan, frame)]
    effects = [len(term.levels) * len(term.columns) for term in by_levels]
    scalars = len(plan.parameters.sampled) + sum(len(correlation_names(term)) for term in plan.groups)
    columns = sum(len(predictor.coefficients) for predictor in plan.predictors)
    columns += sum(len(term.columns) for term in plan.groups)
    columns += sum(len(response.dpars) for response in plan.responses)
    front = scalars + sum(effects if by_levels and by_levels[-1].related else effects[:-1])
    return _NUMBER * (
        _DRAW_COPIES * sampler.chains * sampler.draws * (scalars + sum(effects))
        + _DESIGN_COPIES * frame.size * columns
        + _FRONT_COPIES * front**2
        + _BASIS_COPIES * basis_entries(plan, frame)
    )


def basis_entries(plan: Plan, frame: Frame) -> int:
    """Of the dense matrices that each gradient multiplies the effects of related levels by."""
    related = (len(term.levels) ** 2 * len(term.columns) for term in plan.groups if term.related)
    return 0 if rotates_rows(plan, frame) else sum(related)
