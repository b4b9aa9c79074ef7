"""The commands that write a file about a fit."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, cast, get_args

import typer

from bayesd_cli import arguments
from bayesd_cli.arguments import FitName, given
from bayesd_cli.connecting import connected, say
from bayesd_cli.questions import PANEL, Center, Interval, Probability
from bayesd_client import Fit
from bayesd_client.options import PlotKind

commands = typer.Typer()
command = commands.command(rich_help_panel=PANEL, no_args_is_help=True)

_SUBJECTS = {
    "conditional_effects": "effects",
    "conditional_smooths": "smooths",
    "group_effects": "coefficients",
    "statistics_check": "statistics",
}


def _output(help: str) -> Any:
    return typer.Option("--output", "-o", metavar="FILE", help=help)


@command
def plot(
    fit: FitName,
    kind: Annotated[str, typer.Argument(metavar="KIND", help=f"{', '.join(get_args(PlotKind))}.")],
    output: Annotated[Path, _output("Ends in .svg, .png, or .json for Vega-Lite.")],
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="The parameters, effects or statistics to draw."),
    ] = None,
    option: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Another field of the request, such as lines=50."),
    ] = None,
) -> None:
    """Draw a fit's parameters, chains, effects or checks."""
    kind = kind.replace("-", "_")
    options = {name: _json_or_text(value) for name, value in arguments.by_name(option, "--set").items()}
    options |= given(**{_SUBJECTS.get(kind, "parameters"): names})
    with _writing(fit, output) as found:
        found.plot(cast(PlotKind, kind), output, **options)


@command
def report(
    fit: FitName,
    output: Annotated[Path, _output("Ends in .html or .md.")],
    plots: Annotated[bool, typer.Option(help="Without them it is small, and ready at once.")] = True,
    center: Center = None,
    interval: Interval = None,
    probability: Probability = None,
) -> None:
    """Write the model, estimates, diagnostics, plots and a paragraph for a paper to one file."""
    with _writing(fit, output) as found:
        found.report(output, plots=plots, **given(center=center, interval=interval, probability=probability))


@command
def draws(fit: FitName, output: Annotated[Path, _output("Ends in .nc for ArviZ, .csv or .parquet.")]) -> None:
    """Save every draw."""
    with _writing(fit, output) as found:
        found.save_draws(output)


@contextlib.contextmanager
def _writing(fit: str, output: Path) -> Iterator[Fit]:
    with connected() as client:
        yield (found := client.get_fit(fit))
    say(f"Wrote {output}.")
    if not found.converged:
        say("Warning: The fit did not converge. Its summary says what to do.")
    arguments.exit_unless_converged(found.converged)


def _json_or_text(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
