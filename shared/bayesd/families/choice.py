"""Reads the user's choice of family, written as a name or as in R: `cumulative("probit")`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bayesd.errors import InputError, quoted, suggest
from bayesd.expr.arguments import bind, bind_rest, word, written_flag
from bayesd.expr.arithmetic import whole_number
from bayesd.expr.parser import parse
from bayesd.expr.tree import Call, Name, Node, Number, Text, bare, children, deparse
from bayesd.families.family import Family
from bayesd.families.mixture import MAX_COMPONENTS, can_be_mixed, mixture
from bayesd.families.registry import FAMILIES

_OTHER_NAMES = {"normal": "gaussian", "inverse_gaussian": "inverse.gaussian"}
_MIXABLE = [name for name, family in FAMILIES.items() if can_be_mixed(family)]
_INSTEAD = {
    "cauchy": "Use student, with 'nu = 1' among the formulas.",
    "logistic": "Use bernoulli.",
    "ordinal": "Use cumulative.",
}
_ONLY_IN_BRMS = frozenset(
    [
        "com_poisson",
        "custom_family",
        "dirichlet_multinomial",
        "discrete_weibull",
        "frechet",
        "gen_extreme_value",
        "logistic_normal",
        "xbeta",
        "zero_inflated_beta_binomial",
    ]
)


@dataclass(frozen=True)
class Choice:
    family: Family
    links: Mapping[str, str]  # for every parameter
    equidistant: bool
    reference: str | None  # the category that the others are compared with
    ordered_means: bool = False  # the intercepts of a mixture's components increase


def choose_family(text: str, link: str | None, links: Mapping[str, str], threshold: str | None) -> Choice:
    return _chosen(parse(text, "family"), link, links, threshold)


def _chosen(node: Node, link: str | None, links: Mapping[str, str], threshold: str | None) -> Choice:
    text = deparse(node := bare(node))
    # R's own Gamma() has the inverse link, and brms's "gamma" the log.
    defaults = {"link_mu": "inverse"} if isinstance(node, Call) and node.function == "Gamma" else {}
    if isinstance(node, Name | Text):
        node = Call(word(node), (), node.place)
    if not isinstance(node, Call):
        raise InputError("unknown_family", f"'{text}' is not a family.", hint=suggest(text, FAMILIES))
    if node.function == "mixture":
        return _mixture(node, link, links, threshold)
    options: list[tuple[str, str | None]] = [(f"link_{name}", value) for name, value in links.items()]
    options += [("link_mu", link), ("threshold", threshold)]
    if node.function == "brmsfamily" and node.arguments:
        node = Call(word(node.arguments[0].value), node.arguments[1:], node.place)
    family = _family(node)
    settled = defaults | _settle([*options, *_written_options(node, family)])
    if (spacing := settled.pop("threshold", None)) and family.outcome != "ordinal":
        raise InputError(
            "bad_family", f"Only ordinal families have thresholds, and {family.name} is not one."
        )
    if spacing not in (None, "flexible", "equidistant"):
        raise InputError("bad_family", f"Thresholds are 'flexible' or 'equidistant', and not '{spacing}'.")
    reference = settled.pop("refcat", None)
    chosen = {name.removeprefix("link_"): value for name, value in settled.items()}
    return Choice(family, _links(family, chosen), spacing == "equidistant", reference)


def _mixture(call: Call, link: str | None, links: Mapping[str, str], threshold: str | None) -> Choice:
    """`link` is that of every component. In `links`, a parameter has its component's number."""
    written, options = bind_rest(call, ("nmix", "order"))
    chosen = []
    for node, count in zip(written, _repeats(options.get("nmix"), len(written)), strict=True):
        choice = _chosen(node, link, {}, threshold)
        if choice.family.name not in _MIXABLE:
            raise InputError(
                "unsupported_family",
                f"bayesd has no mixtures of the {choice.family.name} family.",
                hint=f"It mixes {quoted(_MIXABLE, most=len(_MIXABLE))}.",
                place=node.place,
            )
        chosen += [choice] * count
    families = [each.family for each in chosen]
    if not 2 <= len(families) <= MAX_COMPONENTS:
        raise InputError(
            "bad_family",
            f"A mixture has from 2 to {MAX_COMPONENTS} components, and this has {len(families)}.",
            hint="Write mixture(gaussian, gaussian), or mixture(gaussian, nmix = 3).",
            place=call.place,
        )
    if len({each.support.discrete for each in families}) > 1:
        raise InputError(
            "bad_family", "A mixture cannot have both counts and continuous families.", place=call.place
        )
    own = {f"{name}{k}": link for k, each in enumerate(chosen, 1) for name, link in each.links.items()}
    ordered = (
        _is_ordered(options["order"]) if "order" in options else len({each.name for each in families}) == 1
    )
    family = mixture(families)
    return Choice(family, _links(family, own | {**links}), False, None, ordered)


def _repeats(nmix: Node | None, families: int) -> list[int]:
    if nmix is None:
        return [1] * families
    nodes = children(nmix) if isinstance(nmix, Call) and nmix.function == "c" else [nmix] * families
    if len(nodes) != families:
        raise InputError("bad_family", "nmix needs one number, or one for each family.", place=nmix.place)
    return [whole_number(each, 1, MAX_COMPONENTS) for each in nodes]


def _is_ordered(order: Node) -> bool:
    if (stated := written_flag(order)) is not None:
        return stated
    if word(order) not in ("mu", "none"):
        raise InputError("bad_family", 'The order of a mixture is "mu" or "none".', place=order.place)
    return word(order) == "mu"


def _family(call: Call) -> Family:
    name = call.function.lower().replace("zi_", "zero_inflated_").replace("hu_", "hurdle_")
    if family := FAMILIES.get(_OTHER_NAMES.get(name, name)):
        return family
    if name in _ONLY_IN_BRMS:
        raise InputError(
            "unsupported_family",
            f"bayesd does not have brms's family '{call.function}'.",
            hint=f"It has {quoted(FAMILIES, most=len(FAMILIES))}.",
            place=call.place,
        )
    raise InputError(
        "unknown_family",
        f"There is no family '{call.function}'.",
        hint=_INSTEAD.get(name) or suggest(name, FAMILIES),
        place=call.place,
    )


def _written_options(call: Call, family: Family) -> list[tuple[str, str]]:
    extra = {"ordinal": ["threshold"], "categorical": ["refcat"]}.get(family.outcome, [])
    names = ["link", *(f"link_{parameter.name}" for parameter in family.parameters[1:]), *extra]
    return [
        ("link_mu" if name == "link" else name, deparse(value) if isinstance(value, Number) else word(value))
        for name, value in bind(call, names, required=0).items()
    ]


def _settle(options: Sequence[tuple[str, str | None]]) -> dict[str, str]:
    settled: dict[str, str] = {}
    for name, value in options:
        if value is not None and settled.setdefault(name, value) != value:
            raise InputError(
                "bad_family",
                f"The {name.removesuffix('_mu')} is given twice, as '{settled[name]}' and as '{value}'.",
            )
    return settled


def _links(family: Family, chosen: Mapping[str, str]) -> dict[str, str]:
    for name, link in chosen.items():
        if name not in family.by_name:
            raise InputError(
                "unknown_parameter",
                f"A link is given for '{name}', which the {family.name} family does not have.",
                hint=suggest(name, family.by_name),
            )
        if link not in (allowed := family.by_name[name].links):
            raise InputError(
                "unknown_link",
                f"In the {family.name} family, {name} cannot have the link '{link}'.",
                hint=f"Choose from {quoted(allowed, most=len(allowed))}.",
            )
    return {parameter.name: chosen.get(parameter.name, parameter.links[0]) for parameter in family.parameters}
