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
    "marginal_means": "variables",
    "averages": "compare",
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
    hypothesis: Annotated[
        list[str] | None, typer.Option(help="To test, such as 'x > 0'. Repeatable.")
    ] = None,
    effect: Annotated[
        list[str] | None, typer.Option(help="A conditional effect to draw, such as x:f.")
    ] = None,
    compare: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Add its average effect.")
    ] = None,
    slope: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Add its average slope.")] = None,
    means: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Add its marginal means and contrasts.")
    ] = None,
    center: Center = None,
    interval: Interval = None,
    probability: Probability = None,
) -> None:
    """Write the model, estimates, diagnostics, plots and a paragraph for a paper to one file."""
    how = given(center=center, interval=interval, probability=probability)
    averages = [*({"compare": name} for name in compare or ()), *({"slope": name} for name in slope or ())]
    asked = given(
        hypotheses=hypothesis,
        effects=effect,
        averages=[each | how for each in averages],
        marginal_means=[{"variables": name, "contrasts": "pairwise", **how} for name in means or ()],
    )
    with _writing(fit, output) as found:
        found.report(output, plots=plots, **how, **asked)


@command
def table(
    fits: Annotated[list[str], typer.Argument(metavar="FIT...", help="By id or name.")],
    output: Annotated[
        Path | None, _output("Ends in .md, .html or .tex. Without it, Markdown is printed.")
    ] = None,
    label: Annotated[list[str] | None, typer.Option(help="What to call each fit, in order.")] = None,
    parameter: Annotated[
        list[str] | None, typer.Option(metavar="NAME[=LABEL]", help="Show only these. Repeatable.")
    ] = None,
    statistic: Annotated[
        list[str] | None, typer.Option(help="Add icc, r2, loo_r2 or elpd. Repeatable.")
    ] = None,
    digits: Annotated[int | None, typer.Option(help="After the point.")] = None,
    caption: Annotated[str | None, typer.Option(help="Above the table.")] = None,
    center: Center = None,
    interval: Interval = None,
    probability: Probability = None,
) -> None:
    """Set fits side by side, as a table for a paper."""
    options = given(labels=label, statistics=statistic, digits=digits, caption=caption)
    options |= given(center=center, interval=interval, probability=probability)
    options["parameters"] = dict(text.partition("=")[::2] for text in parameter or ())
    with connected() as client:
        found = [client.get_fit(each) for each in fits]
        text = client.table(*found, to=output, **options)
    say(f"Wrote {output}.") if output else print(text, end="")
    arguments.exit_unless_converged(all(each.converged for each in found))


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
