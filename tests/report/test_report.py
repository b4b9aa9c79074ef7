"""The report's equations and words, and its two written forms."""

import random
import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from bayesd.posterior.predictions.covariates import Covariates
from bayesd.report.document import Equations, Heading, Listing, Paragraph, ReportTable, write
from bayesd.report.equations import equations
from bayesd.report.notation import Equation, name, plain
from bayesd.report.wording import in_words
from tests.fitting import planned
from tests.plots.examples import AWKWARD
from tests.posterior.test_every_model import EVERY_MODEL, TABLE

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html.partition("<body>")[2] or html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts += [data.strip()] * bool(data.strip())


def lines_of(formula, **spec):
    """Each equation with its subscripts in brackets."""
    found = equations(planned(TABLE, formula, **spec)[0])
    lines = (
        f"{each.left.html} {each.relation.html} {' + '.join(term.html for term in each.terms)}"
        for each in found
    )
    return [
        "".join(re.split("</?i>", line)).replace("<sub>", "[").replace("</sub>", "]").replace("&gt;", ">")
        for line in lines
    ]


def test_the_equations_of_a_multilevel_model_with_modelled_noise():
    assert lines_of("y ~ x + side + (x | g)", family="student", formulas=["sigma ~ z", "nu = 4"]) == [
        "y[i] ∼ StudentT(μ[i], σ[i], 4)",
        "μ[i] = b[Intercept] + b[x] · x[i] + b[sideright] · sideright[i]"
        " + r[g[i],Intercept] + r[g[i],x] · x[i]",
        "log(σ[i]) = b[sigma_Intercept] + b[sigma_z] · z[i]",
        "(r[g,Intercept], r[g,x]) ∼ MultiNormal(0, Σ[g])",
        "Σ[g] = diag(sd[g]) · cor[g] · diag(sd[g])",
    ]


@pytest.mark.parametrize(
    ("formula", "family", "first"),
    [
        ("k | trials(n) ~ x", "binomial", "k[i] ∼ Binomial(n[i], μ[i])"),
        ("k | rate(n) ~ x", "negbinomial", "k[i] ∼ Negbinomial(μ[i] · n[i], shape · n[i])"),
        ("y | se(share) ~ x", "gaussian", "y[i] ∼ Normal(μ[i], share[i])"),
        ("share | trunc(lb = 0) ~ x", "gaussian", "share[i] ∼ Normal(μ[i], σ) T[0, ]"),
        ("r ~ x", "cumulative", "logit(Pr(r[i] ≤ k)) = τ[k] − μ[i]"),
        ("r ~ cs(x)", "sratio", "logit(Pr(r[i] = k | r[i] ≥ k)) = τ[k] − (μ[i] + cs[k,i])"),
        ("r ~ x", "cratio('probit')", "probit(Pr(r[i] > k | r[i] ≥ k)) = μ[i] − τ[k]"),
        ("r ~ x", "acat", "logit(Pr(r[i] > k | k ≤ r[i] ≤ k + 1)) = μ[i] − τ[k]"),
        ("mvbind(y, z) ~ x", "student", "(y[i], z[i]) ∼ MultiStudentT((μ[y,i], μ[z,i]), Σ, ν)"),
    ],
)
def test_the_equation_of_the_response(formula, family, first):
    assert lines_of(formula, family=family)[0] == first


@pytest.mark.parametrize("model", EVERY_MODEL)
def test_equations_and_words_name_every_column_that_the_model_reads(model):
    plan, _ = planned(TABLE, **EVERY_MODEL[model])
    words, lines = " ".join(in_words(plan)), " ".join(lines_of(**EVERY_MODEL[model]))
    for column in (each.name for each in plan.inputs):
        assert re.search(rf"\b{column}\b", words), (column, words)
    for term in Covariates(plan, TABLE).terms(plan.responses):
        assert all(re.search(rf"(?:\b|mo){column}", lines) for column in term), (term, lines)


def test_the_words_for_a_logistic_model():
    plan, _ = planned(TABLE, "yes ~ x * side + (x || g)", family="bernoulli", contrasts="sum")
    assert in_words(plan) == [
        "The response yes follows a Bernoulli distribution. A success is '1', as opposed to '0'. "
        "The parameter mu (probability of success), on the logit scale, depends on x, side and x × side, "
        "and varies by g.",
        "Each of the 4 levels of g has its own intercept and slope of x, as uncorrelated normal deviations "
        "from the population's.",
        "The factor side has the levels 'left' and 'right', with sum coding: coefficient j compares level j "
        "with the unweighted mean of all levels, and the effect of 'right' is minus their sum.",
    ]


def noise(seed):
    pieces = [
        *"\\`*_{}[]()<>#+-.!|~$&:=^@\n ",
        "a",
        "1",
        "__",
        "```",
        "<b>",
        "http://",
        "www.",
        "&lt;",
        "---",
        "1. ",
    ]
    generator = random.Random(seed)
    return "".join(generator.choices(pieces, k=generator.randint(1, 12))).strip() or "x"


@pytest.mark.parametrize("report_format", ["html", "markdown"])
def test_any_text_stays_text(report_format):
    def page(text):
        blocks = [
            Heading(text),
            Paragraph(text),
            Paragraph(text, "quote"),
            Listing(text),
            ReportTable(text, [text, text], [[text, text]]),
        ]
        written = write(text, blocks, report_format)
        return Page(MARKDOWN.render(written) if report_format == "markdown" else written)

    for text in [*AWKWARD, *map(noise, range(400))]:
        shown = page(text)
        assert shown.tags == page("plain").tags, text
        assert [each.split() for each in shown.texts] == [text.split()] * 10


@pytest.mark.parametrize("report_format", ["html", "markdown"])
def test_a_name_in_an_equation_makes_no_link_or_element(report_format):
    for text in [*AWKWARD, *map(noise, range(200))]:
        written = write(
            "title", [Equations([Equation(name(text), plain("="), (name(text),))])], report_format
        )
        shown = Page(MARKDOWN.render(written) if report_format == "markdown" else written)
        assert set(shown.tags) <= {"h1", "p", "div", "span", "br"}, text
        if report_format == "markdown":
            tex = re.sub(r"\\.", "", written)
            assert (tex.count("$"), tex.count("&"), tex.count("{")) == (4, 1, tex.count("}")), text
