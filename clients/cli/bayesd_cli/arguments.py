"""What the users' commands share: arguments, output and exit codes."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from bayesd.errors import suggest
from bayesd_client import BayesdError, Client, ClientError, Dataset, Result
from bayesd_client.options import Level, ReadOptions

NOT_CONVERGED = 3
"""The exit code after a result that is printed, but is not to be relied on."""

FitName = Annotated[str, typer.Argument(metavar="FIT", help="A fit's id or name.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the service's JSON.")]
PlotFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw it too, as .svg or .png.")]
NewRows = Annotated[
    str | None,
    typer.Argument(metavar="[FILE]", help="New rows, or a stored data set. Default: the fitted rows."),
]
Read = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=VALUE", help="How to read the file, such as sheet=Trials or missing=-99."),
]


def given(**options: Any) -> dict[str, Any]:
    """The options that the user set. The defaults are the service's."""
    return {
        name: value
        for name, value in options.items()
        if value is not None and value is not False and value != []
    }


def pairs(texts: Iterable[str] | None, option: str) -> list[tuple[str, str]]:
    split = [text.partition("=") for text in texts or ()]
    for name, equals, _ in split:
        if not (equals and name.strip()):
            raise typer.BadParameter(f"'{name}' is not of the form NAME=VALUE.", param_hint=option)
    return [(name.strip(), value) for name, _, value in split]


def by_name(texts: Iterable[str] | None, option: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, value in pairs(texts, option):
        if name in found:
            raise typer.BadParameter(f"'{name}' is given twice.", param_hint=option)
        found[name] = value
    return found


def comma_separated(text: str) -> list[str]:
    """As a line of CSV, so that quotes keep a comma inside a level."""
    import csv

    return [each.strip() for each in next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))]


def typed(text: str) -> Level:
    try:
        return float(text)
    except ValueError:
        return {"true": True, "false": False}.get(text.lower(), text)


def read_options(texts: Iterable[str] | None) -> Any:
    options: dict[str, list[str]] = {}
    for name, value in pairs(texts, "--read"):
        if (field := name.replace("-", "_")) not in ReadOptions.__annotations__:
            hint = suggest(field, ReadOptions.__annotations__)
            raise typer.BadParameter(f"There is no option '{name}'. {hint}", param_hint="--read")
        options.setdefault(field, []).append(value)
    return options


def file_or_dataset(client: Client, name: str) -> Path | Dataset:
    if Path(name).exists():
        return Path(name)
    try:
        return client.get_dataset(name)
    except BayesdError as error:
        if error.code != "not_found":
            raise
        raise ClientError("not_found", f"There is no file or stored data set '{name}'.") from None


def show(result: Result, as_json: bool, **more: Any) -> None:
    print_json(more | dict(result.json)) if as_json else print(result)
    exit_unless_converged(result.json.get("converged"))


def print_json(value: Mapping[str, Any]) -> None:
    print(json.dumps(value))


def exit_unless_converged(converged: bool | None) -> None:
    if converged is False:
        raise typer.Exit(NOT_CONVERGED)
