"""A program's text: what stanc finds in it, and stanc's and Stan's messages as errors with a line."""

import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bayesd.errors import InputError, LimitError, Place
from bayesd.sampling.engines.interpreter import Process
from bayesd.toolchain.cmdstan import CmdStan
from bayesd.toolchain.confinement import Confinement
from bayesd.toolchain.processes import Child, start_child
from bayesd.user_programs.declarations import Interface, interface_of

MAX_CHARACTERS = 200_000
FILENAME = "program.stan"
POSITION = re.compile(
    rf"'(?:{re.escape(FILENAME)}|string)', line (?P<line>\d{{1,9}}), column (?P<start>\d{{1,9}})"
    r"(?: to (?P<next>line \d+, )?column (?P<end>\d{1,9}))?"
)
"""In a message of stanc, or of a running program. Its columns count bytes, from 0."""

_STANC_SECONDS, _STANC_MEGABYTES, _STANC_FILE_BYTES = 10, 1024, 2**26
_LONGEST_MESSAGE = 2000
_MOST_WARNINGS = 20
_STRING_COMMENT_OR_INCLUDE = re.compile(r'"[^"\n]*"|//[^\n]*|/\*.*?(?:\*/|\Z)|(#include)', re.DOTALL)
_EXCERPT = re.compile(r"^ +-{20,}\n.*?^ +-{20,}\n", re.DOTALL | re.MULTILINE)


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


def checked_interface(source: str) -> Interface:
    """What a program declares, if the interpreter's stanc accepts it. `source` is from `clean_source`."""
    with tempfile.TemporaryDirectory(prefix="bayesd-") as directory:

        def start(command: Sequence[str | Path], readable: Sequence[Path], **options: Any) -> Child:
            return _start_stanc(Path(directory), command, readable, **options)

        process = Process.start(start)
        try:
            process.ask("translate", source=source)
            _check(source, *process.reply(iter(process.child.stdout or ()), "".join))
        finally:
            process.stop()
    if not (interface := interface_of(source)).parameters:
        raise InputError("no_parameters", "The program has no parameters, so there is nothing to sample.")
    return interface


def translate(cmdstan: CmdStan, source: str) -> tuple[bytes, list[str]]:
    """The program as C++, and stanc's warnings. It is given no option to allow functions in C++."""
    with tempfile.TemporaryDirectory(prefix="bayesd-") as temporary:
        directory = Path(temporary)
        (directory / FILENAME).write_text(source, encoding="utf-8")
        command: list[str | Path] = [cmdstan.home / "bin" / "stanc", "--o=program.hpp", FILENAME]
        with _start_stanc(directory, command, cmdstan.directories) as stanc:
            complaints, _ = stanc.communicate()
        _check(source, stanc.returncode, complaints)
        warnings = re.split(r"^(?=Warning)", complaints, flags=re.MULTILINE)[1 : _MOST_WARNINGS + 1]
        worded = [" ".join(_worded(source, warning)[0].split()) for warning in warnings]
        return (directory / "program.hpp").read_bytes(), worded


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


def _start_stanc(
    directory: Path, command: Sequence[str | Path], readable: Sequence[Path], **options: Any
) -> Child:
    environment = options.pop("environment", {})
    confinement = Confinement(
        directory, _STANC_SECONDS, _STANC_MEGABYTES, _STANC_FILE_BYTES, readable, environment
    )
    output = {
        "stdout": subprocess.PIPE,
        "stderr": subprocess.STDOUT,
        "encoding": "utf-8",
        "errors": "replace",
    }
    return start_child(confinement.command(command), **confinement.options, **output, **options)


def _check(source: str, status: int, complaints: str) -> None:
    if not status:
        return
    if error := re.search(r"^\w+ error in .*", complaints, re.MULTILINE | re.DOTALL):
        detail, place = _worded(source, error[0])
        raise InputError("stan_syntax_error", detail, place=place)
    if "Traceback" in complaints:
        raise RuntimeError(f"stanc could not be started:\n{complaints}")
    raise LimitError(
        "program_too_complex",
        f"Stan's compiler could not read the program within {_STANC_SECONDS} seconds "
        f"and {_STANC_MEGABYTES:,} MB. {complaints.strip()[:200]}".strip(),
        hint="Break up very long or deeply nested expressions.",
    )


def _worded(source: str, complaint: str) -> tuple[str, Place | None]:
    heading, _, message = complaint.partition("\n")
    return located(source, POSITION.search(heading), _EXCERPT.sub("", message) or heading)
