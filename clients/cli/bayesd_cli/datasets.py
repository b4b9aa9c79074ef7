"""The commands for stored data sets."""

from pathlib import Path
from typing import Annotated

import typer

from bayesd_cli import arguments
from bayesd_cli.arguments import AsJson, Read
from bayesd_cli.connecting import connected, say
from bayesd_client import Dataset, Result

commands = typer.Typer(help="Upload, list, show and delete data sets.", no_args_is_help=True)

DatasetName = Annotated[str, typer.Argument(metavar="DATASET", help="A data set's id or name.")]
File = Annotated[Path, typer.Argument(help="CSV, Excel, SPSS, Stata, R, Parquet or JSON.")]


@commands.command()
def upload(
    file: File,
    name: Annotated[str | None, typer.Option(help="A name to use in other commands.")] = None,
    read: Read = None,
    as_json: AsJson = False,
) -> None:
    """Store a file, and show how it was read."""
    with connected() as client:
        _show(client.upload(file, name, **arguments.read_options(read)), as_json)


@commands.command()
def append(
    dataset: DatasetName,
    file: File,
    read: Read = None,
    allow_repeats: Annotated[
        bool, typer.Option("--allow-repeats", help="Even if the data set has these rows.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Make a new version, with a file's rows added."""
    with connected() as client:
        found = client.get_dataset(dataset)
        _show(found.append(file, allow_repeats=allow_repeats, **arguments.read_options(read)), as_json)


@commands.command()
def replace(dataset: DatasetName, file: File, read: Read = None, as_json: AsJson = False) -> None:
    """Make a new version, with only a file's rows."""
    with connected() as client:
        _show(client.get_dataset(dataset).replace(file, **arguments.read_options(read)), as_json)


@commands.command("list")
def list_datasets(as_json: AsJson = False) -> None:
    """List the data sets, newest first."""
    with connected() as client:
        found = client.datasets()
    shown = [
        {name: row[name] for name in ("id", "name", "filename", "version", "rows")} for row in found.rows
    ]
    if shown or as_json:
        arguments.show(found if as_json else Result({"items": shown}, "items"), as_json)
    else:
        say("No data sets yet.")


@commands.command()
def show(
    dataset: DatasetName,
    version: Annotated[int | None, typer.Option(help="Default: the latest.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show a data set's columns."""
    with connected() as client:
        _show(client.get_dataset(dataset, version), as_json)


@commands.command()
def delete(
    dataset: DatasetName,
    with_fits: Annotated[
        bool, typer.Option("--with-fits", help="Also the fits and schedules that use it.")
    ] = False,
) -> None:
    """Delete a data set with all its versions."""
    with connected() as client:
        (found := client.get_dataset(dataset)).delete(with_fits=with_fits)
    say(f"Deleted {found.id}.")


def _show(dataset: Dataset, as_json: bool) -> None:
    arguments.print_json(dataset.json) if as_json else print(dataset)
