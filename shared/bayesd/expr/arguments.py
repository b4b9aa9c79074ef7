"""The arguments of a call, matched to names as R matches them, and those that must be written out."""

from collections.abc import Sequence
from dataclasses import replace

from bayesd.errors import InputError, quoted, suggest
from bayesd.expr.tree import Call, Name, Node, Text, bare

_FLAGS = {"TRUE": True, "T": True, "FALSE": False, "F": False}


def bind(call: Call, names: Sequence[str], required: int = 1) -> dict[str, Node]:
    """The arguments that were given, by name. The first `required` of `names` must be among them.

    Names after a "*" cannot be given by position. As in R, a name may be cut short while it stays unique.
    """
    known = [name for name in names if name != "*"]
    bound: dict[str, Node] = {}
    for argument in call.arguments:
        if argument.name is None:
            continue
        matches = [name for name in known if name == argument.name] or [
            name for name in known if name.startswith(argument.name)
        ]
        if len(matches) != 1:
            raise InputError(
                "unknown_argument",
                f"{call.function}() has no argument '{argument.name}' in bayesd.",
                hint=suggest(argument.name, known),
                place=argument.value.place,
            )
        if matches[0] in bound:
            raise InputError(
                "bad_argument", f"{call.function}() is given '{matches[0]}' twice.", place=call.place
            )
        bound[matches[0]] = argument.value
    by_position = names[: names.index("*")] if "*" in names else names
    free = [name for name in by_position if name not in bound]
    unnamed = [argument.value for argument in call.arguments if argument.name is None]
    if len(unnamed) > len(free):
        raise InputError(
            "bad_argument",
            f"{call.function}() is given too many arguments.",
            hint=f"It takes {quoted(known) or 'none'}.",
            place=unnamed[len(free)].place,
        )
    bound.update(zip(free, unnamed, strict=False))
    if absent := [name for name in known[:required] if name not in bound]:
        raise InputError("bad_argument", f"{call.function}() needs {quoted(absent)}.", place=call.place)
    return bound


def bind_rest(call: Call, names: Sequence[str]) -> tuple[list[Node], dict[str, Node]]:
    """For a function that starts with R's `...`: its unnamed arguments, and the others by name."""
    named = replace(call, arguments=tuple(each for each in call.arguments if each.name is not None))
    return [each.value for each in call.arguments if each.name is None], bind(named, names, required=0)


def each_of(node: Node, count: int) -> list[Node]:
    """A setting for each of several, from one for all or from `c(...)`."""
    given = (
        [each.value for each in node.arguments] if isinstance(node, Call) and node.function == "c" else [node]
    )
    if len(given) not in (1, count):
        raise InputError("bad_argument", f"This needs one value, or {count}.", place=node.place)
    return given * (count // len(given))


def flag(node: Node | None, default: bool = False) -> bool:
    if node is None:
        return default
    if (value := written_flag(node)) is None:
        raise InputError("bad_argument", "This argument must be TRUE or FALSE.", place=node.place)
    return value


def written_flag(node: Node) -> bool | None:
    node = bare(node)
    return _FLAGS.get(node.name) if isinstance(node, Name) else None


def word(node: Node) -> str:
    """An option such as a link, which R lets one write with or without quotes."""
    if isinstance(node, Text):
        return node.value
    if isinstance(node, Name):
        return node.name
    raise InputError("bad_argument", "This argument must be a word in quotes.", place=node.place)
