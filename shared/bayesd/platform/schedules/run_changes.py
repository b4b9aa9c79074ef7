"""What changed from one run to the next that a reader of the estimates should know."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from bayesd.errors import listed, quoted
from bayesd.schemas.schedules import Crossing, Findings, Flag, Watch


def changes(before: Findings | None, now: Findings) -> Iterator[Flag]:
    if not now.converged:
        yield Flag(code="not_converged", message="The fit did not converge. Its summary says what to do.")
    if before is None:
        return
    for name, levels in now.levels.items():
        earlier = before.levels.get(name, ())
        if added := _lacking(levels, earlier):
            yield Flag(code="new_levels", message=f"'{name}' has new levels: {quoted(added)}.")
        if gone := _lacking(earlier, levels):
            yield Flag(code="vanished_levels", message=f"'{name}' no longer has {quoted(gone)}.")
        if name not in now.groups and earlier and earlier[0] != levels[0]:
            yield Flag(
                code="changed_reference",
                message=f"The first level of '{name}' is now '{levels[0]}', and was '{earlier[0]}', so its "
                "coefficients have another meaning.",
            )
    if moved := [
        name for name, state in now.definitions.items() if before.definitions.get(name, state) != state
    ]:
        yield Flag(
            code="changed_definition",
            message=f"{quoted(moved)} changed with the data, so the coefficients that depend on it have "
            "another meaning.",
        )
    if priors := [
        f"{parameter} from {before.priors[parameter]} to {prior}"
        for parameter, prior in now.priors.items()
        if before.priors.get(parameter, prior) != prior
    ]:
        yield Flag(code="changed_prior", message=f"Default priors changed with the data: {listed(priors)}.")


def crossings(
    watches: Sequence[Watch], known: Mapping[str, float], now: Mapping[str, float]
) -> Iterator[Crossing]:
    """A probability that was not known before counts as having been below its threshold."""
    for watch in watches:
        if (probability := now.get(watch.hypothesis)) is None:
            continue
        previous = known.get(watch.hypothesis)
        if (above := probability >= watch.threshold) != ((previous or 0) >= watch.threshold):
            direction: Literal["above", "below"] = "above" if above else "below"
            yield Crossing(
                **dict(watch),
                post_prob=probability,
                previous=previous,
                direction=direction,
                message=f"The probability of {watch.hypothesis} is now {probability:.3f}, {direction} "
                f"{watch.threshold:g}.",
            )


def _lacking(levels: Sequence[str], others: Sequence[str]) -> list[str]:
    known = set(others)
    return [level for level in levels if level not in known]
