"""The commands about effects: averages over rows, and Bayes factors across priors."""

from typing import Annotated, Any

import typer

from bayesd_cli import arguments
from bayesd_cli.arguments import AsJson, FitName, NewRows, PlotFile, given
from bayesd_cli.connecting import connected
from bayesd_cli.questions import (
    PANEL,
    At,
    Center,
    Dpar,
    Groups,
    Hypotheses,
    Integrate,
    Interval,
    NewLevels,
    Probability,
    group_options,
    values_of,
)
from bayesd_client import Client, Fit

commands = typer.Typer()
command = commands.command(rich_help_panel=PANEL, no_args_is_help=True)

Compare = Annotated[
    list[str] | None,
    typer.Option(
        metavar="COLUMN[=FROM,TO]",
        help="The effect of changing a column. After = may also stand a step, sd, consecutive or pairwise.",
    ),
]


@command
def averages(
    fit: FitName,
    rows: NewRows = None,
    by: Annotated[list[str] | None, typer.Option(help="Average within this column's values.")] = None,
    weights: Annotated[str | None, typer.Option(help="A column of the rows.")] = None,
    compare: Compare = None,
    comparison: Annotated[
        str | None, typer.Option(help="difference (the default), ratio or odds_ratio.")
    ] = None,
    slope: Annotated[str | None, typer.Option(help="Give this column's average slope.")] = None,
    at: At = None,
    kind: Annotated[str | None, typer.Option(help="expected (the default) or linear.")] = None,
    groups: Groups = None,
    integrate: Integrate = None,
    new_levels: NewLevels = None,
    dpar: Dpar = None,
    hypothesis: Hypotheses = None,
    center: Center = None,
    interval: Interval = None,
    probability: Probability = None,
    plot: PlotFile = None,
    as_json: AsJson = False,
) -> None:
    """Predictions, differences, ratios or slopes, averaged over rows, as marginaleffects gives."""
    options = given(by=by, weights=weights, comparison=comparison, slope=slope, kind=kind, dpar=dpar)
    options |= given(new_levels=new_levels, hypotheses=hypothesis) | group_options(groups, integrate)
    options |= given(center=center, interval=interval, probability=probability)
    with connected() as client:
        data, found = arguments.file_or_dataset(client, rows) if rows else None, client.get_fit(fit)
        options |= given(at=values_of(client, found, at), compare=_changes(client, found, compare))
        if plot:
            found.plot("averages", plot, rows=data, **options)
        arguments.show(found.averages(data, **options), as_json)


@command
def prior_bayes_factors(
    fit: FitName,
    parameter: Annotated[str, typer.Argument(metavar="COEFFICIENT")],
    prior: Annotated[
        list[str] | None, typer.Option(help="Such as 'cauchy(0, 1)'. Repeatable. Default: a range of scales.")
    ] = None,
    scale: Annotated[
        list[float] | None, typer.Option(help="In place of each prior's own. Repeatable.")
    ] = None,
    null: Annotated[float | None, typer.Option(help="Default: 0.")] = None,
    lb: Annotated[
        float | None, typer.Option(help="A lower bound on the priors, for a one-sided test.")
    ] = None,
    ub: Annotated[float | None, typer.Option(help="An upper bound on the priors.")] = None,
    plot: PlotFile = None,
    as_json: AsJson = False,
) -> None:
    """A coefficient's Bayes factor against a point, under other priors than the fit's."""
    options = given(priors=prior, scales=scale, null=null, lb=lb, ub=ub)
    with connected() as client:
        found = client.get_fit(fit)
        if plot:
            found.plot("prior_bayes_factors", plot, parameter=parameter, **options)
        arguments.show(found.prior_bayes_factors(parameter, **options), as_json)


def _changes(client: Client, fit: Fit, texts: list[str] | None) -> dict[str, Any] | None:
    if not texts:
        return None
    changed = values_of(client, fit, [text for text in texts if "=" in text]) or {}
    names = (text.partition("=")[0].strip() for text in texts)
    return {name: each[0] if (each := changed.get(name)) and len(each) == 1 else each for name in names}
