"""The variables that a program declares as data and as parameters. stanc has checked the text already."""

import re
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass

_TOKEN = re.compile(r'"[^"\n]*"|//[^\n]*|/\*.*?\*/|(\w+|\S)', re.DOTALL)
_CLOSING = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True)
class VariableDeclaration:
    type: str | list["VariableDeclaration"]
    """`int`, `real`, `complex`, or the members of a tuple."""
    dimensions: int


@dataclass(frozen=True)
class Interface:
    data: Mapping[str, VariableDeclaration]
    parameters: Mapping[str, VariableDeclaration]

    def is_parameter(self, element: str) -> bool:
        """Whether `L.2.1` or `L[2,1]` is in the parameters block."""
        return re.split(r"[.:\[]", element, maxsplit=1)[0] in self.parameters


def interface_of(source: str) -> Interface:
    tokens, blocks = deque(filter(None, _TOKEN.findall(source))), {}
    while tokens:
        name = []
        while tokens[0] != "{":
            name.append(tokens.popleft())
        tokens.popleft()
        blocks[" ".join(name)] = _until(tokens, "}")
    return Interface(*(_declared(blocks.get(name, deque())) for name in ("data", "parameters")))


def _declared(tokens: deque[str]) -> dict[str, VariableDeclaration]:
    found: dict[str, VariableDeclaration] = {}
    while tokens:
        if statement := _until(tokens, ";"):
            declaration = _type(statement)
            found |= {name: declaration for name in statement if name != ","}
    return found


def _type(tokens: deque[str]) -> VariableDeclaration:
    """Takes a type from the front of the tokens."""
    word = tokens.popleft()
    if word == "array":
        tokens.popleft()
        dimensions, element = len(_items(_until(tokens, "]"))), _type(tokens)
        return VariableDeclaration(element.type, dimensions + element.dimensions)
    if word == "tuple":
        tokens.popleft()
        return VariableDeclaration(list(map(_type, _items(_until(tokens, ")")))), 0)
    for opening, closing in ("<>", "[]"):
        if tokens and tokens[0] == opening:
            tokens.popleft()
            _until(tokens, closing)
    if word in ("int", "real", "complex"):
        return VariableDeclaration(word, 0)
    two_way = "matrix" in word or word.startswith("cholesky")
    return VariableDeclaration("complex" if word.startswith("complex") else "real", 1 + two_way)


def _items(tokens: deque[str]) -> list[deque[str]]:
    """Split at the commas that are outside brackets and bounds."""
    items: list[deque[str]] = []
    while tokens:
        item = _until(tokens, ",")
        if item and items and item[0] in ("lower", "upper", "offset", "multiplier"):
            items[-1] += [",", *item]
        elif item:
            items.append(item)
    return items


def _until(tokens: deque[str], end: str) -> deque[str]:
    """Takes the tokens up to an `end` that is outside brackets, and drops that."""
    taken: deque[str] = deque()
    awaited = [end]
    while tokens:
        token = tokens.popleft()
        if token == awaited[-1]:
            awaited.pop()
            if not awaited:
                break
        elif token in _CLOSING:
            awaited.append(_CLOSING[token])
        taken.append(token)
    return taken
