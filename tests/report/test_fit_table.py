"""Tables of fits for a paper."""

import re
from html.parser import HTMLParser

import numpy as np
import pytest
from markdown_it import MarkdownIt

from bayesd.errors import InputError
from bayesd.report.fit_table import TableRequest, fit_table
from tests.plots.examples import AWKWARD
from tests.posterior.examples import made_up_fit
from tests.posterior.test_every_model import APART


def table(fits, **options):
    return fit_table(TableRequest(fits=["fit"] * len(fits), **options), fits)


def cells_of(text, written_as="html"):
    """The rows of a table, which may hold no elements but its own."""
    rows, open_tags = [], []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, _):
            assert not open_tags or open_tags[-1] not in ("th", "td"), tag
            open_tags.append(tag)
            rows.extend([[]] * (tag == "tr"))
            if tag in ("th", "td"):
                rows[-1].append("")

        def handle_endtag(self, tag):
            open_tags.append(None)

        def handle_data(self, data):
            if open_tags[-1:] in (["th"], ["td"]):
                rows[-1][-1] += data

    Reader().feed(text if written_as == "html" else MarkdownIt("commonmark").enable("table").render(text))
    return rows


def test_fits_stand_side_by_side_with_gaps_where_one_lacks_a_parameter():
    small, large = made_up_fit("y ~ x"), made_up_fit("y ~ x + h + (1 | g)", problems=(APART,))
    text = table([small, large], statistics=["icc", "r2", "loo_r2", "elpd"], digits=3, probability=0.9)
    rows = {label: cells for label, *cells in cells_of(text, "markdown")}
    assert list(rows)[:8] == [
        "",
        "Intercept",
        "x",
        "hv",
        "sigma",
        "g: sd(Intercept)",
        "Observations",
        "Levels of g",
    ]
    assert list(rows)[8:] == ["ICC", "R²", "LOO R²", "LOO elpd (SE)"]
    numbers = [large.values["b_hv"].mean(), *np.quantile(large.values["b_hv"], [0.05, 0.95])]
    assert rows["hv"] == ["", "{:z.3f} [{:z.3f}, {:z.3f}]".format(*numbers).replace("-", "−")]
    assert rows["Levels of g"] == ["", "4"]
    assert "Model 2: The fit did not converge." in text


@pytest.mark.parametrize("written_as", ["markdown", "html"])
def test_users_text_stays_text(written_as):
    fits = [made_up_fit("y ~ x")] * len(AWKWARD)
    text = table(fits, labels=AWKWARD, parameters={"x": AWKWARD[2]}, caption=AWKWARD[0], format=written_as)
    header, row, _ = cells_of(text, written_as)
    assert (header[1:], row[0]) == (AWKWARD, AWKWARD[2])
    assert "<img" not in text.replace("\\<", "")


def test_users_text_gives_latex_no_command():
    awkward = "[1cm] \\input{x} ^^5c 5% a_b & $c$ #1 ~ -- }\n\n\\end{table}"
    text = table(
        [made_up_fit("y ~ x")], labels=[awkward], parameters={"x": awkward}, caption=awkward, format="latex"
    )
    written = (
        r"[1cm] \textbackslash{}input\{x\} \textasciicircum{}\textasciicircum{}5c 5\% a\_b \& \$c\$ \#1 "
        r"\textasciitilde{} -{}- \} \textbackslash{}end\{table\}"
    )
    assert text.count(written) == 3
    assert f"\\midrule\n{{}}{written} & " in text
    assert not re.search(r"(?<!\\)[%#_^~]", text)


def test_an_unknown_parameter_is_refused():
    with pytest.raises(InputError, match="a parameter 'xx'"):
        table([made_up_fit("y ~ x")], parameters=["xx"])
