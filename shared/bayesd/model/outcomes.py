"""Which of a response's values a model is about, where its labels leave that open."""

from collections.abc import Iterator

from bayesd.errors import quoted
from bayesd.model.plan import Note, Plan

_PLAIN = (("0", "1"), ("FALSE", "TRUE"))


def outcome_notes(plan: Plan) -> Iterator[Note]:
    for response in plan.responses:
        name, categories = response.name, response.categories
        ordered = categories[response.hurdles :]
        if response.outcomes and response.outcomes not in _PLAIN:
            failure, success = response.outcomes
            message = (
                f"The model is of the probability that {name} is '{success}', and not '{failure}'. "
                "For the reverse, list the two in `factors`, with the one to model last."
            )
        elif response.family == "dirichlet":
            message = f"The coefficients are log ratios of each mean share to that of '{categories[0]}'."
        elif response.definition.outcome == "categorical":
            message = f"The coefficients are log odds of each category of {name} against '{categories[0]}'."
        elif categories and categories != tuple(
            str(k + 1 - response.hurdles) for k in range(len(categories))
        ):
            message = f"From lowest to highest, the categories of {name} are {quoted(ordered)}."
            message += f" '{categories[0]}' is the hurdle, and stands outside that order." * response.hurdles
        else:
            continue
        yield Note(code="modelled_outcome", message=message)
