"""The commands that start, follow and stop fits."""

import itertools
import json
import warnings
from pathlib import Path
from typing import Annotated, Any

import typer

from bayesd_cli import arguments
from bayesd_cli.arguments import AsJson, FitName, Read, by_name, given
from bayesd_cli.connecting import connected, say, service_is_running
from bayesd_client import ClientError, Fit, Result, ResultWarning
from bayesd_client.imputations import COLUMN as IMPUTATION_COLUMN
from bayesd_client.options import SamplerOptions

PANEL = "Fitting"

commands = typer.Typer()


def _of_model(*names: str, help: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel="The model")


def _of_sampler(help: str) -> Any:
    return typer.Option(help=help, rich_help_panel="The sampler")


Chains = Annotated[int | None, _of_sampler("Default: 4.")]
Draws = Annotated[int | None, _of_sampler("Kept from each chain. Default: 1000.")]
Seed = Annotated[int | None, _of_sampler("The same seed gives the same draws.")]
Warmup = Annotated[int | None, _of_sampler("Default: chosen by the service.")]
Thin = Annotated[int | None, _of_sampler("Keep one iteration in this many.")]
AdaptDelta = Annotated[float | None, _of_sampler("Default: chosen by the service.")]
MaxTreedepth = Annotated[int | None, _of_sampler("Default: chosen by the service.")]
Engine = Annotated[str | None, _of_sampler("interpreter or cmdstan. Default: the service's.")]
Name = Annotated[str | None, typer.Option(help="A name for the fit, to use in other commands.")]
NoWait = Annotated[bool, typer.Option("--no-wait", help="Print the fit's id, and leave it running.")]


@commands.command(rich_help_panel=PANEL, no_args_is_help=True)
def fit(
    context: typer.Context,
    file: Annotated[str, typer.Argument(metavar="FILE", help="A file of data, or a stored data set.")],
    formulas: Annotated[
        list[str],
        typer.Argument(
            metavar="FORMULA...", help="A brms formula, in quotes. Others, such as 'sigma ~ x', may follow."
        ),
    ],
    family: Annotated[
        str | None, _of_model(help="Such as student, bernoulli or lognormal. Default: gaussian.")
    ] = None,
    link: Annotated[str | None, _of_model(help="Default: the family's.")] = None,
    prior: Annotated[
        list[str] | None, _of_model(help="As in brms: 'normal(0, 5), class = sd, group = g'. Repeatable.")
    ] = None,
    prior_only: Annotated[bool, _of_model("--prior-only", help="Sample from the priors alone.")] = False,
    contrasts: Annotated[
        list[str] | None,
        _of_model(help="treatment, sum, helmert, successive or polynomial; or COLUMN=CODING. Repeatable."),
    ] = None,
    factor: Annotated[
        list[str] | None,
        _of_model(metavar="COLUMN[=A,B,C]", help="Make a factor, with its levels in this order."),
    ] = None,
    condition: Annotated[
        str | None, _of_model("--filter", help="Use only the rows where an R condition holds: 'rt < 2000'.")
    ] = None,
    derive: Annotated[
        list[str] | None,
        _of_model(metavar="NAME=EXPRESSION", help="Add or replace a column: 'age=center(age)'."),
    ] = None,
    data2: Annotated[
        list[str] | None,
        _of_model(metavar="NAME=FILE", help="A matrix, such as the A of gr(g, cov = A). Repeatable."),
    ] = None,
    imputations: Annotated[
        str | None, _of_model(metavar="COLUMN", help="Pool the imputed data sets that this column numbers.")
    ] = None,
    imputed: Annotated[
        list[str] | None,
        _of_model(metavar="FILE", help="Pool FILE with this further imputed data set. Repeatable."),
    ] = None,
    model: Annotated[
        Path | None, _of_model(metavar="FILE", help="A JSON object with any other fields of a model.")
    ] = None,
    chains: Chains = None,
    draws: Draws = None,
    seed: Seed = None,
    warmup: Warmup = None,
    thin: Thin = None,
    adapt_delta: AdaptDelta = None,
    max_treedepth: MaxTreedepth = None,
    engine: Engine = None,
    name: Name = None,
    read: Read = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show the rows, parameters and priors.")
    ] = False,
    no_wait: NoWait = False,
    as_json: AsJson = False,
) -> None:
    """Fit a model to a file, and print its summary."""
    formula, *others = formulas
    if file.endswith(".stan") or formula.endswith(".stan"):
        raise typer.BadParameter("For a Stan program, use: bayesd fit-stan model.stan data.json")
    if "~" not in formula:
        raise typer.BadParameter(
            "Give the file, then the formula in quotes: data.csv 'y ~ x'.", param_hint="FORMULA"
        )
    prepare(no_wait)
    options = model_file(model) | given(
        formulas=others,
        family=family,
        link=link,
        priors=prior,
        prior_only=prior_only,
        contrasts=_contrasts(contrasts),
        factors=_factors(factor),
        filter=condition,
        imputations=IMPUTATION_COLUMN if imputed else imputations,
        derived=by_name(derive, "--derive") or None,
        read=arguments.read_options(read) or None,
    )
    with connected() as client:
        data = arguments.file_or_dataset(client, file)
        if imputed:
            others_data = (arguments.file_or_dataset(client, each) for each in imputed)
            data = client.stack(data, *others_data, read=options.pop("read", None))
        if matrices := options.get("data2", {}) | by_name(data2, "--data2"):
            options["data2"] = {
                key: arguments.file_or_dataset(client, each) if isinstance(each, str) else each
                for key, each in matrices.items()
            }
        if dry_run:
            return arguments.show(client.dry_run(data, formula, **options), as_json)
        fitted = client.fit(data, formula, name=name, wait=not no_wait, **options | _sampler(context))
        return _show_new(fitted, no_wait, as_json)


@commands.command(rich_help_panel=PANEL, no_args_is_help=True)
def fit_stan(
    context: typer.Context,
    program: Annotated[Path, typer.Argument(metavar="PROGRAM", help="A .stan file.")],
    data: Annotated[Path | None, typer.Argument(metavar="[DATA]", help="JSON, as CmdStan reads it.")] = None,
    chains: Chains = None,
    draws: Draws = None,
    seed: Seed = None,
    warmup: Warmup = None,
    thin: Thin = None,
    adapt_delta: AdaptDelta = None,
    max_treedepth: MaxTreedepth = None,
    engine: Engine = None,
    name: Name = None,
    no_wait: NoWait = False,
    as_json: AsJson = False,
) -> None:
    """Sample a Stan program of your own, and print its summary. It needs `bayesd keys allow-stan`."""
    prepare(no_wait)
    with connected() as client:
        fitted = client.fit_stan(program, data, name=name, wait=not no_wait, **_sampler(context))
        _show_new(fitted, no_wait, as_json)


@commands.command(rich_help_panel=PANEL)
def status(
    fit: Annotated[str | None, typer.Argument(metavar="[FIT]", help="A fit's id or name.")] = None,
    wait: Annotated[bool, typer.Option("--wait", help="Wait until the fit has ended.")] = False,
    limit: Annotated[int, typer.Option(min=1, help="The most fits to list.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Show how a fit is doing, or list the newest fits."""
    if wait and not fit:
        raise typer.BadParameter("Name the fit to wait for.", param_hint="--wait")
    with connected() as client:
        if fit is None:
            fits = list(itertools.islice(client.fits(), limit))
            rows = [each.json if as_json else each.overview() for each in fits]
            return (
                arguments.show(Result({"items": rows}, "items"), as_json)
                if rows or as_json
                else say("No fits yet.")
            )
        found = client.get_fit(fit)
        try:
            if wait or found.status in ("failed", "cancelled"):
                found.wait()
        finally:
            arguments.print_json(found.json) if as_json else print(repr(found))
        return arguments.exit_unless_converged(found.converged)


@commands.command(rich_help_panel=PANEL)
def cancel(fit: FitName, as_json: AsJson = False) -> None:
    """Stop a fit."""
    with connected() as client:
        found = client.get_fit(fit).cancel()
    arguments.print_json(found.json) if as_json else print(repr(found))
    if found.status != "cancelled":
        raise ClientError("fit_finished", f"The fit had already {found.status}, and stays as it is.")


@commands.command(rich_help_panel=PANEL)
def delete(fit: FitName) -> None:
    """Delete a fit with its draws."""
    with connected() as client:
        (found := client.get_fit(fit)).delete()
    say(f"Deleted {found.id}.")


def prepare(no_wait: bool) -> None:
    if no_wait and not service_is_running():
        raise ClientError(
            "no_service", "--no-wait needs a service that goes on running.", hint="Run `bayesd serve`."
        )
    warnings.simplefilter("ignore", ResultWarning)  # the summary has them
    warnings.showwarning = lambda message, *_, **__: say(f"Warning: {message}")


def _sampler(context: typer.Context) -> dict[str, Any]:
    """The command's options that are the sampler's."""
    return given(**{name: context.params[name] for name in SamplerOptions.__annotations__})


def _show_new(fitted: Fit, no_wait: bool, as_json: bool) -> None:
    if no_wait:
        return arguments.print_json(fitted.json) if as_json else print(fitted.id)
    try:
        return arguments.show(fitted.summary(), as_json, id=fitted.id)
    finally:
        if not as_json:
            print(end="", flush=True)
            say(f"\nKept as {f'{fitted.name} ({fitted.id})' if fitted.name else fitted.id}.")


def _contrasts(texts: list[str] | None) -> str | dict[str, str] | None:
    if texts and len(texts) == 1 and "=" not in texts[0]:
        return texts[0]
    return {name: coding.strip() for name, coding in by_name(texts, "--contrasts").items()} or None


def _factors(texts: list[str] | None) -> dict[str, list[str]] | None:
    declared = by_name((text if "=" in text else f"{text}=" for text in texts or ()), "--factor")
    return {name: arguments.comma_separated(levels) for name, levels in declared.items()} or None


def model_file(path: Path | None) -> dict[str, Any]:
    try:
        fields = json.loads(path.read_bytes()) if path else {}
    except (OSError, ValueError, RecursionError) as error:
        raise typer.BadParameter(f"Cannot read '{path}' as JSON: {error}", param_hint="--model") from None
    if not isinstance(fields, dict) or fields.keys() & {"formula", "name", "read", "wait", "data"}:
        raise typer.BadParameter(
            "It must hold an object with a model's fields, but for the formula.", param_hint="--model"
        )
    return fields
