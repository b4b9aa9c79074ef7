"""A program's text: what stanc finds in it, and stanc's and Stan's messages as errors with a line."""

import re
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field

from bayesd.errors import InputError, LimitError, Place
from bayesd.toolchain.cmdstan import CmdStan
from bayesd.toolchain.confinement import Confinement
from bayesd.toolchain.processes import start_child

MAX_CHARACTERS = 200_000
FILENAME = "program.stan"
POSITION = re.compile(
    rf"'{re.escape(FILENAME)}', line (?P<line>\d{{1,9}}), column (?P<start>\d{{1,9}})"
    r"(?: to (?P<next>line \d+, )?column (?P<end>\d{1,9}))?"
)
"""In a message of stanc, or of a running program. Its columns count bytes, from 0."""

_STANC_SECONDS, _STANC_MEGABYTES, _STANC_FILE_BYTES = 10, 1024, 2**26
_LONGEST_MESSAGE = 2000
_MOST_WARNINGS = 20
_STRING_COMMENT_OR_INCLUDE = re.compile(r'"[^"\n]*"|//[^\n]*|/\*.*?(?:\*/|\Z)|(#include)', re.DOTALL)
_EXCERPT = re.compile(r"^ +-{20,}\n.*?^ +-{20,}\n", re.DOTALL | re.MULTILINE)


class Declaration(BaseModel):
    type: str | list["Declaration"]
    """`int`, `real`, `complex`, or the members of a tuple."""
    dimensions: int


class Interface(BaseModel):
    """What `stanc --info` says."""

    data: Mapping[str, Declaration] = Field(alias="inputs")
    parameters: Mapping[str, Declaration]

    def is_parameter(self, element: str) -> bool:
        """Whether `L.2.1` or `L[2,1]` is in the parameters block."""
        return re.split(r"[.:\[]", element, maxsplit=1)[0] in self.parameters


@dataclass(frozen=True)
class Translation:
    source: str
    interface: Interface
    cpp: bytes
    warnings: tuple[str, ...]


def clean_source(text: str) -> str:
    """The text as any editor would have saved it, if it passes the checks that need no stanc."""
    if len(text) > MAX_CHARACTERS:
        detail = f"The program has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}."
        raise LimitError("program_too_long", detail)
    source = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    if "\0" in source:
        raise InputError("stan_syntax_error", "The program is not plain text.", hint="Save it as UTF-8.")
    for found in _STRING_COMMENT_OR_INCLUDE.finditer(source):
        if found[1]:
            line = source.count("\n", 0, found.start()) + 1
            detail = f"Line {line}: a program cannot include other files."
            raise InputError("stan_include", detail, hint="Paste the file's text in place of the #include.")
    return source


def translate(cmdstan: CmdStan, source: str) -> Translation:
    """It takes a few hundredths of a second. `source` is from `clean_source`."""
    with tempfile.TemporaryDirectory(prefix="bayesd-") as temporary:
        directory = Path(temporary)
        (directory / FILENAME).write_text(source, encoding="utf-8")
        described, _ = _stanc(cmdstan, directory, source, "--info")
        interface = Interface.model_validate_json(described)
        if not interface.parameters:
            raise InputError("no_parameters", "The program has no parameters, so there is nothing to sample.")
        _, complaints = _stanc(cmdstan, directory, source, "--o=program.hpp")
        warnings = re.split(r"^(?=Warning)", complaints, flags=re.MULTILINE)[1 : _MOST_WARNINGS + 1]
        worded = tuple(" ".join(_worded(source, warning)[0].split()) for warning in warnings)
        return Translation(source, interface, (directory / "program.hpp").read_bytes(), worded)


def located(source: str, position: re.Match[str] | None, message: str) -> tuple[str, Place | None]:
    """The message after its line and column, counted from 1, and the place within that line."""
    message, lines = message.strip()[:_LONGEST_MESSAGE], source.split("\n")
    if not position or not 1 <= (number := int(position["line"])) <= len(lines):
        return message, None
    text = lines[number - 1].replace("\t", " ")
    start, end = (
        len(text.encode()[: int(column)].decode(errors="ignore"))
        for column in (position["start"], position["end"] or position["start"])
    )
    place = Place(text, start, len(text) if position["next"] else end)
    return f"Line {number}, column {start + 1}: {message}", place


def _stanc(cmdstan: CmdStan, directory: Path, source: str, option: str) -> tuple[str, str]:
    """Its output and its warnings. With no option to allow them, it refuses functions that have no body."""
    readable = [cmdstan.home, cmdstan.prefix]
    confinement = Confinement(directory, _STANC_SECONDS, _STANC_MEGABYTES, _STANC_FILE_BYTES, readable)
    command = confinement.command([cmdstan.home / "bin" / "stanc", option, FILENAME])
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", "errors": "replace"}
    with start_child(command, **confinement.options, **pipes) as stanc:
        output, complaints = stanc.communicate()
    if not stanc.returncode:
        return output, complaints
    if error := re.search(r"^\w+ error in .*", complaints, re.MULTILINE | re.DOTALL):
        detail, place = _worded(source, error[0])
        raise InputError("stan_syntax_error", detail, place=place)
    if "Traceback" in complaints:
        raise RuntimeError(f"stanc could not be started:\n{complaints}")
    raise LimitError(
        "program_too_complex",
        f"Stan's compiler could not read the program within {_STANC_SECONDS} seconds "
        f"and {_STANC_MEGABYTES:,} MB. {complaints[:200]}".strip(),
        hint="Break up very long or deeply nested expressions.",
    )


def _worded(source: str, complaint: str) -> tuple[str, Place | None]:
    heading, _, message = complaint.partition("\n")
    return located(source, POSITION.search(heading), _EXCERPT.sub("", message) or heading)
