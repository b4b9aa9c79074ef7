"""A document as plain blocks, and its two written forms. Every string in a block is text, never markup."""

import base64
import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

import jinja2

from bayesd.plots.chart import Chart
from bayesd.plots.rendering import MEDIA_TYPES, PlotFormat, render
from bayesd.report.notation import Equation

ReportFormat = Literal["html", "markdown"]

_TERMS_ON_A_LINE = 3
# What any common dialect reads as markup. An underscore inside a word is none.
_MARKUP = re.compile(
    r"[\\`*\[\]<>&|#~$^@{}]|(?<![^\W_])(?<!\w)_+|_+(?!\w)|:(?=/|\w+:)|(?<=www)\.|^[-+=:]",
    re.IGNORECASE,
)

_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
_IDLE_SPACE = re.compile(r"(?<=[A-Za-z]) +(?=[_})\], ])")  # TeX needs one only before a letter


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    tone: Literal["plain", "aside", "warning", "quote"] = "plain"


@dataclass(frozen=True)
class Listing:
    text: str


@dataclass(frozen=True)
class ReportTable:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: bool = False  # all columns but the first are set flush right


@dataclass(frozen=True)
class Equations:
    lines: Sequence[Equation]


Block = Heading | Paragraph | Listing | ReportTable | Equations | Chart


def write(title: str, blocks: Sequence[Block], report_format: ReportFormat) -> str:
    """One file that needs no other: its plots are inside it."""
    if report_format == "html":
        return _page().render(title=title, blocks=[(type(block).__name__, block) for block in blocks])
    # The images come last, so that the text stays readable as it is.
    images = (
        f"[figure-{number}]: {_data_url(block, 'png')}"
        for number, block in enumerate(blocks)
        if isinstance(block, Chart)
    )
    parts = (_markdown(block, number) for number, block in enumerate(blocks))
    return "\n\n".join(chain([f"# {_text(title)}"] * bool(title), parts, images)) + "\n"


@functools.cache
def _page() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("bayesd.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html", globals={"data_url": _data_url})


def _data_url(chart: Chart, plot_format: PlotFormat) -> str:
    image = base64.b64encode(render(chart.spec(), plot_format)).decode()
    return f"data:{MEDIA_TYPES[plot_format]};base64,{image}"


def _markdown(block: Block, number: int) -> str:
    match block:
        case Heading():
            return f"## {_text(block.text)}"
        case Paragraph():
            return {"warning": "> **Warning.** ", "quote": "> "}.get(block.tone, "") + _text(block.text)
        case Listing():
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
            return f"{fence}\n{block.text}\n{fence}"
        case ReportTable():
            rule = ["---", *["---:" if block.numeric else "---"] * (len(block.header) - 1)]
            lines = [map(_text, block.header), rule, *(map(_text, row) for row in block.rows)]
            caption = f"### {_text(block.caption)}\n\n" if block.caption else ""
            return caption + "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
        case Equations():
            aligned = _IDLE_SPACE.sub("", " \\\\\n".join(map(_tex, block.lines)))
            return f"$$\n\\begin{{aligned}}\n{aligned}\n\\end{{aligned}}\n$$"
        case Chart():
            return f"![{_text(block.title)}][figure-{number}]"


def _tex(equation: Equation) -> str:
    terms = [term.tex for term in equation.terms]
    lines = (" + ".join(terms[at : at + _TERMS_ON_A_LINE]) for at in range(0, len(terms), _TERMS_ON_A_LINE))
    return f"{equation.left.tex} &{equation.relation.tex} " + " \\\\\n&\\quad + ".join(lines)


def _text(text: str) -> str:
    escaped = _MARKUP.sub(lambda found: "".join(f"\\{char}" for char in found[0]), " ".join(text.split()))
    return _LIST_NUMBER.sub(r"\1\\\2", escaped)
