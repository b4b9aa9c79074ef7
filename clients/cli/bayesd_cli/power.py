"""The commands that plan a study."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from bayesd_cli import arguments
from bayesd_cli.arguments import AsJson, PlotFile, by_name, given
from bayesd_cli.connecting import connected, say
from bayesd_cli.fitting import NoWait, model_file, prepare
from bayesd_client import PowerAnalysis

commands = typer.Typer(help="Find the power of a planned study, by simulation.", no_args_is_help=True)

Analysis = Annotated[str, typer.Argument(metavar="ANALYSIS", help="A power analysis's id or name.")]


def _option(panel: str, help: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel=f"The {panel}")


@commands.command(no_args_is_help=True)
def run(
    hypotheses: Annotated[
        list[str],
        typer.Argument(
            metavar="HYPOTHESIS...", help="""Such as 'x > 0', or '{"hypothesis": "x", "max_width": 0.1}'."""
        ),
    ],
    data: Annotated[str | None, _option("design", "A file or stored data set with its rows.", "FILE")] = None,
    group: Annotated[list[str] | None, _option("design", "Such as subject=40.", "GROUP=N")] = None,
    within: Annotated[list[str] | None, _option("design", "Crossed with all else.", "FACTOR=A,B")] = None,
    between: Annotated[
        list[str] | None, _option("design", "Such as subject:arm=control,drug.", "GROUP:FACTOR=A,B")
    ] = None,
    counterbalanced: Annotated[
        list[str] | None, _option("design", "In a Latin square.", "FACTOR=A,B")
    ] = None,
    repeats: Annotated[int | None, _option("design", "Of every row.")] = None,
    size: Annotated[list[str] | None, _option("design", "Sizes to try: subject=20,40.", "GROUP=N,M")] = None,
    fit: Annotated[
        str | None, _option("truth", "A fit, whose model, rows and posterior are the defaults.")
    ] = None,
    truth: Annotated[list[str] | None, _option("truth", "A parameter's value.", "NAME=VALUE")] = None,
    from_priors: Annotated[
        bool, _option("truth", "Draw the rest from the priors.", None, "--from-priors")
    ] = False,
    formula: Annotated[str | None, _option("model", "A brms formula, in quotes.")] = None,
    family: Annotated[str | None, _option("model", "Default: gaussian.")] = None,
    prior: Annotated[list[str] | None, _option("model", "As in brms: 'normal(0, 5), class = b'.")] = None,
    model: Annotated[
        Path | None, _option("model", "A JSON object with any other fields of it.", "FILE")
    ] = None,
    simulations: Annotated[int | None, typer.Option(help="At each size. Default: 1000.")] = None,
    alpha: Annotated[float | None, typer.Option(help="Default: 0.05.")] = None,
    wanted_power: Annotated[float | None, typer.Option(help="Default: 0.8.")] = None,
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same result.")] = None,
    name: Annotated[str | None, typer.Option(help="A name for it, to use in other commands.")] = None,
    plot: PlotFile = None,
    no_wait: NoWait = False,
    as_json: AsJson = False,
) -> None:
    """Simulate a study, fit it and decide, many times. The options with a = may be repeated."""
    of_model = model_file(model) | given(family=family, priors=prior)
    if not formula and (of_model or not fit):
        raise typer.BadParameter("Give --fit, or a model with its --formula.")
    design = given(
        groups=by_name(group, "--group") or None,
        within=_levels(within, "--within") or None,
        between=_between(between) or None,
        counterbalanced=_levels(counterbalanced, "--counterbalanced") or None,
        repeats=repeats,
    )
    options = given(design=design or None, sizes=_levels(size, "--size"), truth=by_name(truth, "--truth"))
    options |= given(simulations=simulations, alpha=alpha, wanted_power=wanted_power, seed=seed, name=name)
    options |= given(source=from_priors and "prior") | {"wait": not no_wait}
    decisions = [_decision(each) for each in hypotheses]
    prepare(no_wait)
    with connected() as client:
        options["data"] = data and arguments.file_or_dataset(client, data)
        if fit:
            own = formula and {"formula": formula, **of_model}
            analysis = client.get_fit(fit).power(*decisions, model=own, **options)
        else:
            analysis = client.power(str(formula), *decisions, **of_model, **options)
        return print(analysis.id) if no_wait and not as_json else _show(analysis, plot, as_json)


@commands.command(no_args_is_help=True)
def show(
    analysis: Analysis,
    wait: Annotated[bool, typer.Option("--wait", help="Wait until it has ended.")] = False,
    plot: PlotFile = None,
    as_json: AsJson = False,
) -> None:
    """Print its results so far."""
    with connected() as client:
        found = client.get_power(analysis)
        _show(found.wait() if wait or found.status == "failed" else found, plot, as_json)


@commands.command("list")
def list_all(as_json: AsJson = False) -> None:
    """List the power analyses, newest first."""
    with connected() as client:
        found = client.power_analyses()
    arguments.show(found, as_json) if found["items"] or as_json else say("No power analyses yet.")


@commands.command(no_args_is_help=True)
def cancel(analysis: Analysis, as_json: AsJson = False) -> None:
    """Stop it, and print its results so far."""
    with connected() as client:
        arguments.show(client.get_power(analysis).cancel(), as_json)


@commands.command(no_args_is_help=True)
def delete(analysis: Analysis) -> None:
    """Delete it."""
    with connected() as client:
        (found := client.get_power(analysis)).delete()
    say(f"Deleted {found.id}.")


def _show(analysis: PowerAnalysis, plot: Path | None, as_json: bool) -> None:
    arguments.show(analysis, as_json)
    if plot:
        analysis.plot(plot)


def _decision(text: str) -> Any:
    try:
        return json.loads(text) if text.lstrip().startswith("{") else text
    except (ValueError, RecursionError) as error:
        raise typer.BadParameter(f"Cannot read it as JSON: {error}", param_hint="HYPOTHESIS") from None


def _levels(texts: list[str] | None, option: str) -> dict[str, list[Any]]:
    named = by_name(texts, option).items()
    return {name: list(map(arguments.typed, arguments.comma_separated(text))) for name, text in named}


def _between(texts: list[str] | None) -> dict[str, dict[str, list[Any]]]:
    found: dict[str, dict[str, list[Any]]] = {}
    for name, levels in _levels(texts, "--between").items():
        group, colon, factor = name.partition(":")
        if not colon:
            raise typer.BadParameter(f"'{name}' is not of the form GROUP:FACTOR.", param_hint="--between")
        found.setdefault(group, {})[factor] = levels
    return found
