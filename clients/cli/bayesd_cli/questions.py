"""The commands that put a question to a fit."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

from bayesd_cli import arguments
from bayesd_cli.arguments import AsJson, FitName, NewRows, PlotFile, by_name, given
from bayesd_cli.connecting import connected
from bayesd_client import Client, Fit, Result
from bayesd_client.options import Level

PANEL = "Results"

commands = typer.Typer()
command = commands.command(rich_help_panel=PANEL, no_args_is_help=True)

Center = Annotated[str | None, typer.Option(help="mean or median.")]
Interval = Annotated[str | None, typer.Option(help="equal_tailed or highest_density.")]
Probability = Annotated[float | None, typer.Option(help="The share in the interval. Default: 0.95.")]
At = Annotated[list[str] | None, typer.Option(metavar="COLUMN=A,B", help="A column's values. Repeatable.")]
Groups = Annotated[
    str | None, typer.Option(help="The group terms to use: all, none, or such as '(1 | subject)'.")
]
Dpar = Annotated[str | None, typer.Option(help="A parameter such as sigma, in place of the response.")]
Integrate = Annotated[
    list[str] | None,
    typer.Option(metavar="GROUP", help="Integrate over new levels of this group, or of all."),
]
NewLevels = Annotated[
    str | None, typer.Option(help="Allow new levels of a group: uncertainty, gaussian or old_levels.")
]
Hypotheses = Annotated[list[str] | None, typer.Option(help="About the rows, such as 'b2 > b1'. Repeatable.")]
MomentMatch = Annotated[bool, typer.Option("--moment-match", help="Improve the rows whose Pareto k is high.")]


@command
def summary(
    fit: FitName,
    center: Center = None,
    interval: Interval = None,
    probability: Probability = None,
    as_json: AsJson = False,
) -> None:
    """Print a fit's summary."""
    _ask(fit, as_json, Fit.summary, center=center, interval=interval, probability=probability)


@command
def hypothesis(
    fit: FitName,
    hypotheses: Annotated[
        list[str],
        typer.Argument(metavar="HYPOTHESIS...", help="Such as 'x > 0' or 'Intercept + x = 0', in quotes."),
    ],
    scope: Annotated[str | None, typer.Option(help="ranef or coef, to test each level of --group.")] = None,
    group: Annotated[str | None, typer.Option(help="A grouping factor.")] = None,
    prefix: Annotated[str | None, typer.Option("--class", help="The class of the names, such as sd.")] = None,
    alpha: Annotated[float | None, typer.Option(help="Default: 0.05.")] = None,
    center: Center = None,
    interval: Interval = None,
    as_json: AsJson = False,
) -> None:
    """Test hypotheses, or estimate functions of the parameters."""
    options = given(scope=scope, group=group, class_=prefix, alpha=alpha, center=center, interval=interval)
    _ask(fit, as_json, Fit.hypothesis, *hypotheses, **options)


@command
def indices(
    fit: FitName,
    parameters: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="Default: the coefficients.")
    ] = None,
    rope: Annotated[
        tuple[float, float] | None, typer.Option(help="Its two ends. The default suits the family.")
    ] = None,
    interval: Interval = None,
    probability: Probability = None,
    as_json: AsJson = False,
) -> None:
    """Probability of direction, ROPE and Bayes factors."""
    _ask(fit, as_json, Fit.indices, *parameters or (), rope=rope, interval=interval, probability=probability)


@command
def predict(
    fit: FitName,
    rows: NewRows = None,
    at: At = None,
    kind: Annotated[str | None, typer.Option(help="expected (the default), predictive or linear.")] = None,
    groups: Groups = None,
    new_levels: NewLevels = None,
    dpar: Dpar = None,
    seed: Annotated[int | None, typer.Option(help="For simulated responses and new levels.")] = None,
    probability: Probability = None,
    as_json: AsJson = False,
) -> None:
    """Predict the fitted rows, the rows of a file, or a grid of values."""
    options = given(kind=kind, new_levels=new_levels, dpar=dpar, seed=seed, probability=probability)
    with connected() as client:
        data = arguments.file_or_dataset(client, rows) if rows else None
        options |= given(grid=values_of(client, found := client.get_fit(fit), at)) | group_options(groups)
        arguments.show(found.predict(data, **options), as_json)


@command
def means(
    fit: FitName,
    variables: Annotated[
        list[str] | None, typer.Argument(metavar="[COLUMN]...", help="What to give means for.")
    ] = None,
    by: Annotated[
        list[str] | None, typer.Option(help="Take the contrasts within this column's levels.")
    ] = None,
    contrasts: Annotated[
        str | None, typer.Option(help="pairwise, revpairwise, consecutive, reference or effect.")
    ] = None,
    slope: Annotated[str | None, typer.Option(help="Give this column's slopes in place of means.")] = None,
    at: At = None,
    scale: Annotated[str | None, typer.Option(help="link (the default), response or expected.")] = None,
    weights: Annotated[str | None, typer.Option(help="equal (the default), proportional or cells.")] = None,
    ratios: Annotated[bool, typer.Option("--ratios", help="Divide in place of subtracting.")] = False,
    regrid: Annotated[
        bool, typer.Option(help="With --no-regrid, contrast on the link scale, as emmeans does.")
    ] = True,
    groups: Groups = None,
    integrate: Integrate = None,
    dpar: Dpar = None,
    hypothesis: Hypotheses = None,
    center: Center = None,
    interval: Interval = None,
    probability: Probability = None,
    as_json: AsJson = False,
) -> None:
    """Marginal means or slopes by condition, and contrasts between them, as emmeans gives."""
    options = given(by=by, contrasts=contrasts, slope=slope, scale=scale, dpar=dpar)
    options |= given(weights=weights, ratios=ratios, hypotheses=hypothesis) | {"regrid": regrid}
    options |= given(center=center, interval=interval, probability=probability) | group_options(
        groups, integrate
    )
    with connected() as client:
        options |= given(at=values_of(client, found := client.get_fit(fit), at))
        arguments.show(found.marginal_means(*variables or (), **options), as_json)


@command
def loo(
    fit: FitName,
    pointwise: Annotated[bool, typer.Option("--pointwise", help="Give each row's share too.")] = False,
    moment_match: MomentMatch = False,
    as_json: AsJson = False,
) -> None:
    """Leave-one-out cross-validation."""
    _ask(fit, as_json, Fit.loo, pointwise=pointwise, moment_match=moment_match)


@command
def imputed(
    fit: FitName,
    variable: Annotated[str | None, typer.Option(help="One of the variables. Default: all.")] = None,
    as_json: AsJson = False,
) -> None:
    """The missing values of mi(), and the true values behind me() and mi(se)."""
    _ask(fit, as_json, Fit.imputed, variable=variable)


@command
def r2(
    fit: FitName,
    groups: Groups = None,
    loo: Annotated[bool, typer.Option("--loo", help="Predict each row from the others.")] = False,
    as_json: AsJson = False,
) -> None:
    """Bayesian R²."""
    _ask(fit, as_json, Fit.r2, loo=loo, **group_options(groups))


@command
def variances(
    fit: FitName,
    response: Annotated[str | None, typer.Option(help="One of several. Default: the first.")] = None,
    center: Center = None,
    interval: Interval = None,
    probability: Probability = None,
    as_json: AsJson = False,
) -> None:
    """The ICC, and the shares of the variance."""
    how = given(center=center, interval=interval, probability=probability)
    _ask(fit, as_json, Fit.variances, response=response, **how)


@command
def check(
    fit: FitName,
    statistics: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[STATISTIC]...", help="Such as sd or 'mean(y > 0)'. The default suits the family."
        ),
    ] = None,
    transform: Annotated[str | None, typer.Option(help="Such as log or '1000 / y'.")] = None,
    group: Annotated[str | None, typer.Option(help="Check within this column's values.")] = None,
    source: Annotated[str | None, typer.Option(help="posterior (the default) or prior.")] = None,
    as_json: AsJson = False,
) -> None:
    """Statistics of the response, against those of data sets that the model simulates."""
    options = given(statistics=statistics, transform=transform, group=group, source=source)
    _ask(fit, as_json, Fit.check, **options)


@command
def classical(
    fit: FitName,
    method: Annotated[str | None, typer.Option(help="REML (the default where lmer has it) or ML.")] = None,
    as_json: AsJson = False,
) -> None:
    """The same formula by maximum likelihood, as lm, glm, lmer and glmer give it."""
    _ask(fit, as_json, Fit.classical, method=method and method.upper())


@command
def simulate(
    fit: FitName,
    rows: NewRows = None,
    truth: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A parameter's value. Repeatable.")
    ] = None,
    count: Annotated[int | None, typer.Option(help="The number of data sets.")] = None,
    group_effects: Annotated[str | None, typer.Option(help="fitted (the default) or new.")] = None,
    seed: Annotated[int | None, typer.Option(help="Default: 0.")] = None,
    as_json: AsJson = False,
) -> None:
    """Simulate data sets from the posterior, or from given values."""
    options = given(truth=by_name(truth, "--truth"), count=count, group_effects=group_effects, seed=seed)
    with connected() as client:
        data = arguments.file_or_dataset(client, rows) if rows else None
        arguments.show(client.get_fit(fit).simulate(data, **options), as_json)


@command
def compare(
    fits: Annotated[
        list[str], typer.Argument(metavar="FIT...", help="Fits of the same rows, by id or name.")
    ],
    criterion: Annotated[str | None, typer.Option(help="loo (the default), waic, kfold or reloo.")] = None,
    moment_match: MomentMatch = False,
    plot: PlotFile = None,
    as_json: AsJson = False,
) -> None:
    """Rank fits by how well they predict."""
    options = given(criterion=criterion, moment_match=moment_match)
    with connected() as client:
        if plot:
            client.plot_comparison(*fits, to=plot, **options)
        arguments.show(client.compare(*fits, **options), as_json)


def _ask(fit: str, as_json: bool, question: Callable[..., Result], *subjects: str, **options: Any) -> None:
    chosen = {name: value for name, value in options.items() if value is not None}
    with connected() as client:
        arguments.show(question(client.get_fit(fit), *subjects, **chosen), as_json)


def values_of(client: Client, fit: Fit, texts: list[str] | None) -> dict[str, list[Level]] | None:
    """A factor's levels stay text, even `007` or `TRUE`."""
    if not texts:
        return None
    columns = client.get_dataset(fit.json["dataset"], fit.json["version"]).columns.rows
    factors = {column["name"] for column in columns if column["levels"] is not None}
    return {
        name: [each if name in factors else arguments.typed(each) for each in arguments.comma_separated(text)]
        for name, text in by_name(texts, "--at").items()
    }


def group_options(groups: str | None, integrate: list[str] | None = None) -> dict[str, Any]:
    chosen = {} if groups is None else {"groups": {"all": True, "none": False}.get(groups, groups)}
    return chosen | given(integrate=integrate == ["all"] or integrate)
