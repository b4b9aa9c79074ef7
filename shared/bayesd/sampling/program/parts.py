"""Putting a program together from templates, each of which adds to some of its blocks."""

import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

import jinja2

_BLOCKS = ("functions", "data", "parameters", "model")
_FUNCTION = re.compile(r"(?://[^\n]*\n)*\w+ (\w+)\(.*?^}\n", re.MULTILINE | re.DOTALL)
_START_OF_PARAGRAPH = re.compile(r"(?<=[;}])( +//[^\n]*)?\n(?=//)")

# Only the project's own words are filled in. All that comes from a user is data.
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("bayesd", ""),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    auto_reload=False,
)


@dataclass(frozen=True)
class Value:
    """A Stan expression, with the expression for its size if it is a vector."""

    text: str
    size: str | None = None

    def __str__(self) -> str:
        return self.text

    @property
    def type(self) -> str:
        """Of a variable that holds it."""
        return f"vector[{self.size}]" if self.size else "real"

    @property
    def argument(self) -> str:
        """Its type among a function's arguments."""
        return "vector" if self.size else "real"

    def spread(self, size: str) -> "Value":
        return self if self.size else Value(f"rep_vector({self}, {size})", size)


class Parts:
    """The text and the data so far."""

    def __init__(self) -> None:
        self.data: dict[str, Any] = {}
        self._blocks: dict[str, list[str]] = {name: [] for name in _BLOCKS}
        self._names = {
            "N",
            "w",
            "x",
            "y",
            "free",
            "hyper",
            "growth",
            "spread",
            "weights",
            "rest",
            "shrinkage",
        }

    def add(self, template: str, data: Mapping[str, Any] | None = None, /, **context: Any) -> None:
        """A template with no blocks holds functions alone."""
        self.data.update(data or {})
        found = _TEMPLATES.get_template(template)
        if not found.blocks:
            self._blocks["functions"].append(found.render(context))
        for name, render in found.blocks.items():
            self._blocks[name].append("".join(render(found.new_context(context))))

    def comment(self, text: str, *blocks: str) -> None:
        for block in blocks:
            self._blocks[block].append(f"// {text}\n")

    def name(self, wanted: str) -> str:
        """That name, with a number if it is taken."""
        numbered = (f"{wanted}_{number}" if number > 1 else wanted for number in count(1))
        name = next(each for each in numbered if each not in self._names and each not in self.data)
        self._names.add(name)
        return name

    def given(self, wanted: str, value: Any, size: str | None = None) -> Value:
        """A number or a vector, as data."""
        self.data[name := self.name(wanted)] = value
        self._blocks["data"].append(f"{Value(name, size).type} {name};\n")
        return Value(name, size)

    def let(self, wanted: str, value: Value) -> Value:
        """A variable that holds the value."""
        self._blocks["model"].append(f"{value.type} {(name := self.name(wanted))} = {value};\n")
        return Value(name, value.size)

    def source(self) -> str:
        blocks = {name: _START_OF_PARAGRAPH.sub(r"\1\n\n", "".join(self._blocks[name])) for name in _BLOCKS}
        blocks["functions"] = "\n".join(_called(blocks["model"], blocks["functions"]))
        return "".join(
            f"{name} {{\n{textwrap.indent(text, '  ')}}}\n" for name, text in blocks.items() if text
        )


def _called(statements: str, library: str) -> list[str]:
    """The functions that the statements need, each after those that it calls."""
    functions = {found[1]: found[0] for found in _FUNCTION.finditer(library)}
    needed: dict[str, str] = {}

    def visit(text: str) -> None:
        for name in re.findall(r"(\w+)\(", text):
            if function := functions.pop(name, None):
                visit(function)
                needed[name] = function

    visit(statements)
    return list(needed.values())
