"""What the formulas of a mixture say of its weights, and of parameters that its components share."""

from collections.abc import Collection, Mapping

from bayesd.errors import InputError, quoted
from bayesd.families.family import Family


def with_weights(
    family: Family, predicted: Collection[str], constants: Mapping[str, float]
) -> dict[str, float]:
    """The constants, in which fixed weights sum to 1."""
    names = [f"theta{k}" for k in range(1, len(family.components) + 1)]
    held = {name: constants[name] for name in names if name in constants}
    given = [name for name in names if name in predicted]
    if held and (len(held) < len(names) or min(held.values()) <= 0):
        raise InputError(
            "bad_formula",
            f"If one weight is held fixed, all of {quoted(names)} must be, at numbers above 0.",
        )
    if given and len(given) != len(names) - 1:
        raise InputError(
            "bad_formula",
            f"All but one of {quoted(names)} need a formula, and {len(given)} of them have one.",
            hint="Each is the log odds of its component against the one that has none.",
        )
    return {**constants} | {name: value / sum(held.values()) for name, value in held.items()}


def check_equated(family: Family, equated: Mapping[str, str], taken: Collection[str]) -> None:
    """As in `sigma2 = "sigma1"`. `taken` names the parameters that have a formula or a value."""
    for name, other in equated.items():
        stem = name.rstrip("0123456789")
        alike = {name, other} <= family.by_name.keys() and other.rstrip("0123456789") == stem
        if not alike or stem in ("mu", "theta") or other in (*taken, *equated):
            raise InputError(
                "bad_formula",
                f"'{name}' cannot be set to '{other}'.",
                hint='In a mixture, a parameter can equal its like, as in sigma2 = "sigma1". '
                "Means, weights and those with a formula cannot.",
            )
