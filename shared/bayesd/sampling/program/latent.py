"""The factors of model/latent/density.py, as parts of a program."""

from collections.abc import Iterator, Mapping

import numpy as np

from bayesd.model.frame import Frame
from bayesd.model.latent.density import normal_factors, sampled_responses
from bayesd.model.plan import Plan
from bayesd.sampling.program.factors import LikelihoodFactor, WeightedRows
from bayesd.sampling.program.parts import Parts, Value


def add_latents(
    parts: Parts, plan: Plan, frame: Frame, values: Mapping[str, Value]
) -> Iterator[tuple[str, Value]]:
    """Adds the normal factors, and gives the means that take the place of the responses' own."""
    for each in normal_factors(plan, frame):
        rows = WeightedRows(np.arange(frame.size), -0.5 * each.weights / each.scales**2, whole=True)
        if each.latent.group or each.latent.response is not None:
            rows = rows.where(each.weights != 0)
        comment = (
            "The measurements." if each.of_values else "This takes back their group term's normal prior."
        )
        factor = LikelihoodFactor(parts, "measured" if each.of_values else "unknown", rows, comment)
        value = factor.on_rows(values[each.latent.dpar_name])
        value = f"exp({value})" if each.of_values and each.latent.logged else value
        factor.add(f"square({value} - {factor.known('center', each.centers[rows.positions])})")
    for position, latent in sampled_responses(plan).items():
        mean = plan.responses[position].dpar_name("mu")
        stand_ins = parts.given("stand_ins", frame.offsets[latent.dpar_name], "N")
        parts.comment("Moving an unknown value from its stand-in is moving its mean the other way.", "model")
        moved = Value(f"{values[mean]} - ({values[latent.dpar_name]} - {stand_ins})", "N")
        yield mean, parts.let(f"moved_{values[mean]}", moved)
