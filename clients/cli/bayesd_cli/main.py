"""The `bayesd` command. Each command imports what it needs when it runs, so that the others start quickly."""

import io
import os
import sys

import typer

from bayesd.errors import BayesdError
from bayesd_cli import datasets, demo, effects, fitting, operating, power, questions, saving
from bayesd_client.errors import explain

app = typer.Typer(
    help="Fit brms-style Bayesian regression models, fast.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(fitting.commands)
app.add_typer(datasets.commands, name="datasets", rich_help_panel=fitting.PANEL)
app.add_typer(questions.commands)
app.add_typer(effects.commands)
app.add_typer(power.commands, name="power", rich_help_panel=questions.PANEL)
app.add_typer(saving.commands)
app.add_typer(demo.commands)
app.add_typer(operating.commands)


def main() -> None:
    # Requests and chains are what runs in parallel. BLAS reads this once, when NumPy is first imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # a level's name may be outside the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except BayesdError as error:
        sys.exit(f"Error: {explain(error)}")
