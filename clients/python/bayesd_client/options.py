"""The keywords of the client's methods. `make openapi` writes this file: do not edit it."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

Level = str | bool | int | float
Prior = str | Mapping[str, str | float]
"""The arguments of brms's `prior()`: as text, such as `normal(0, 5), class = sd`, or by name."""
CheckKind = Literal["density", "statistics", "bars", "loo-pit", "sensitivity"]
PlotKind = Literal[
    "prior_bayes_factors",
    "averages",
    "check",
    "classical",
    "conditional_effects",
    "group_effects",
    "loo_pit",
    "marginal_means",
    "trace",
    "rank",
    "density",
    "half_eye",
    "intervals",
    "pairs",
    "pareto_k",
    "conditional_smooths",
    "statistics_check",
    "variances",
]


class ReadOptions(TypedDict, total=False):
    format: (
        Literal["csv", "excel", "parquet", "spss", "stata", "rds", "rdata", "json", "jsonl", "binary"] | None
    )
    """By default the file's name tells."""
    sheet: str | None
    """The sheet of a workbook, or the data frame of an RData file."""
    encoding: str | None
    """Needed for text that is not in UTF-8, UTF-16, UTF-32 or Windows-1252."""
    delimiter: str | None
    """One character, or `tab`."""
    quotes: bool | None
    """Whether quotation marks enclose values. With false they are text like any other."""
    decimal: Literal[".", ","] | None
    header_row: int | None
    """The row of the file that names the columns, counted from 1. With 0 they are named V1, V2 and so
    on."""
    skip_after_header: int | None
    """Rows below the header that are not data, such as units."""
    skip_footer: int | None
    """Rows at the end that are not data, such as totals."""
    fill: bool
    """Whether a line of text with too few fields just ends in empty cells."""
    missing: Sequence[str | float]
    """Further codes for a missing value in every column."""
    labels: Sequence[str]
    """Spellings of a missing value that are labels in every column of text, such as `NA`."""
    columns: Mapping[str, Mapping[str, Any]]


class ModelOptions(TypedDict, total=False):
    formulas: Sequence[str]
    """Formulas for other parameters, such as `sigma ~ age`, or fixed values, such as `nu = 1`. Write
    `nlf(sigma ~ a * age)` for a non-linear one, and `lf(disc ~ 0 + g, cmc = FALSE)` to give one options."""
    family: str
    link: str | None
    """The link of the mean. The default is the family's."""
    links: Mapping[str, str]
    """The links of other parameters that have a formula, by parameter."""
    threshold: Literal["flexible", "equidistant"] | None
    """The spacing of an ordinal family's thresholds. The default is flexible."""
    nonlinear: bool
    """Read `formula` as arithmetic on columns and on the parameters that `formulas` define."""
    cmc: bool
    """Whether, without an intercept, a factor in `formula` gets a coefficient for every level."""
    center: bool
    """Whether the columns of `formula` are centred. If not, its intercept is of class b."""
    sparse: bool
    """As in brms, this implies that `center` is false. It has no other effect."""
    decomp: Literal["none", "QR"]
    """It has no effect, since coefficients are always sampled in uncorrelated coordinates."""
    responses: Sequence[Mapping[str, Any]]
    """Further responses, each with its own formula and family. To share them, write `mvbind(a, b) ~ x`."""
    rescor: bool | None
    """Whether the residuals of several responses are correlated. By default they are if all are gaussian,
    or all student."""
    mecor: bool
    """Whether the true values of several variables in `me()` are correlated."""
    priors: Sequence[Prior]
    """Priors that replace brms's defaults."""
    prior_only: bool
    """Sample from the priors and ignore the response."""
    contrasts: (
        Literal["treatment", "sum", "helmert", "successive", "polynomial"]
        | Mapping[
            str,
            Literal["treatment", "sum", "helmert", "successive", "polynomial"]
            | Sequence[Sequence[float]]
            | Mapping[str, Sequence[float]],
        ]
        | None
    )
    """One coding for all factors, or by column a coding, a matrix with a row for each level, or named
    weights. The default is what R stored with the factor; else treatment coding, or polynomial coding if it
    is ordered."""
    factors: Mapping[str, Sequence[str | bool | int | float]]
    """Columns to treat as factors, each with its levels in order. An empty list keeps the usual order."""
    knots: Mapping[str, Sequence[float]]
    """By column, the knots of its smooths, or the two ends of a cyclic one."""
    filter: str | None
    """An R condition, such as `rt < 2000 & correct`. Only the rows where it is true are used."""
    derived: Mapping[str, str]
    """New columns by name, each an R expression such as `center(age)`. They may build on one another, and
    one may replace the column that it is made from. New rows are given in the data's own columns."""
    data2: Mapping[str, Any]
    """The matrices that the formulas name, such as `A` in `gr(g, cov = A)`. Each is a data set whose first
    column and header hold the same labels."""
    imputations: str | None
    """A column that says which imputed data set each row is of. The model is fitted to each, and the draws
    are pooled, as by `brm_multiple()`. Rows where it is 0, the data before imputation, are left out."""
    units: Mapping[str, Any] | None
    """Keeps the coefficients in the units of an earlier fit. A schedule sets this for its runs."""


class SamplerOptions(TypedDict, total=False):
    chains: int
    draws: int
    """Draws kept from each chain, after warm-up and thinning."""
    warmup: int | None
    thin: int
    seed: int | None
    adapt_delta: float | None
    max_treedepth: int | None
    engine: Literal["interpreter", "cmdstan"] | None
    """What runs the Stan program; by default the service's choice. `cmdstan` may wait for the compiler."""


class Summarizing(TypedDict, total=False):
    center: Literal["mean", "median"]
    """The mean, with the standard deviation as its error; or the median, with the MAD."""
    interval: Literal["equal_tailed", "highest_density"]
    probability: float
    """The share of the posterior that the interval holds."""


class HypothesisOptions(TypedDict, total=False):
    scope: Literal["standard", "ranef", "coef"]
    """`ranef` and `coef` test each level of `group`: its deviations, or its own coefficients."""
    group: str | None
    class_: str | None
    """The prefix of the names, such as `sd` (with `group`). Full names are always understood."""
    alpha: float
    """Intervals hold 1 − alpha, and for one-sided tests 1 − 2 alpha."""
    center: Literal["mean", "median"]
    interval: Literal["equal_tailed", "highest_density"]


class RowOptions(TypedDict, total=False):
    center: Literal["mean", "median"]
    """The mean, with the standard deviation as its error; or the median, with the MAD."""
    interval: Literal["equal_tailed", "highest_density"]
    probability: float
    """The share of the posterior that the interval holds."""
    groups: bool | str | Sequence[str]
    """The group terms to use: all, none, those of a formula such as `(1 | g)`, or those of these groups."""
    new_levels: Literal["uncertainty", "gaussian", "old_levels"] | None
    """Allows levels of a group that are new or null. Their effects are those of a fitted level chosen anew
    for each draw (`uncertainty`) or once (`old_levels`), or come from the groups' distribution
    (`gaussian`)."""
    response: str | None
    """One of several responses. The default is all."""
    draws: int | None
    """Use at most this many draws, evenly spaced. The default is all."""
    seed: int
    """For simulated responses and new levels."""
    include_draws: bool
    """Give each result's draws beside its summary."""
    loo: bool
    """Predict each row from the others, by PSIS, as brms's `loo_R2` does. It does not reward
    overfitting."""


class PredictionOptions(TypedDict, total=False):
    center: Literal["mean", "median"]
    """The mean, with the standard deviation as its error; or the median, with the MAD."""
    interval: Literal["equal_tailed", "highest_density"]
    probability: float
    """The share of the posterior that the interval holds."""
    groups: bool | str | Sequence[str]
    """The group terms to use: all, none, those of a formula such as `(1 | g)`, or those of these groups."""
    new_levels: Literal["uncertainty", "gaussian", "old_levels"] | None
    """Allows levels of a group that are new or null. Their effects are those of a fitted level chosen anew
    for each draw (`uncertainty`) or once (`old_levels`), or come from the groups' distribution
    (`gaussian`)."""
    response: str | None
    """One of several responses. The default is all."""
    draws: int | None
    """Use at most this many draws, evenly spaced. The default is all."""
    seed: int
    """For simulated responses and new levels."""
    include_draws: bool
    """Give each result's draws beside its summary."""
    kind: Literal["expected", "predictive", "linear"]
    """The mean of the response, a new response, or the linear predictor."""
    dpar: str | None
    """A distributional parameter such as `sigma`, in place of the response."""
    grid: Mapping[str, str | bool | int | float | Sequence[str | bool | int | float]] | None
    """Values by column, to be crossed. Other numbers stay at their mean, and factors at their first
    level."""


class MembershipOptions(TypedDict, total=False):
    center: Literal["mean", "median"]
    """The mean, with the standard deviation as its error; or the median, with the MAD."""
    interval: Literal["equal_tailed", "highest_density"]
    probability: float
    """The share of the posterior that the interval holds."""
    groups: bool | str | Sequence[str]
    """The group terms to use: all, none, those of a formula such as `(1 | g)`, or those of these groups."""
    new_levels: Literal["uncertainty", "gaussian", "old_levels"] | None
    """Allows levels of a group that are new or null. Their effects are those of a fitted level chosen anew
    for each draw (`uncertainty`) or once (`old_levels`), or come from the groups' distribution
    (`gaussian`)."""
    response: str | None
    """One of several responses. The default is all."""
    draws: int | None
    """Use at most this many draws, evenly spaced. The default is all."""
    seed: int
    """For simulated responses and new levels."""
    include_draws: bool
    """Give each result's draws beside its summary."""


class ResidualOptions(TypedDict, total=False):
    center: Literal["mean", "median"]
    """The mean, with the standard deviation as its error; or the median, with the MAD."""
    interval: Literal["equal_tailed", "highest_density"]
    probability: float
    """The share of the posterior that the interval holds."""
    groups: bool | str | Sequence[str]
    """The group terms to use: all, none, those of a formula such as `(1 | g)`, or those of these groups."""
    new_levels: Literal["uncertainty", "gaussian", "old_levels"] | None
    """Allows levels of a group that are new or null. Their effects are those of a fitted level chosen anew
    for each draw (`uncertainty`) or once (`old_levels`), or come from the groups' distribution
    (`gaussian`)."""
    response: str | None
    """One of several responses. The default is all."""
    draws: int | None
    """Use at most this many draws, evenly spaced. The default is all."""
    seed: int
    """For simulated responses and new levels."""
    include_draws: bool
    """Give each result's draws beside its summary."""
    kind: Literal["predictive", "expected"]
    """What is taken from the response: a simulated response, as in brms, or the mean."""
    pearson: bool
    """Divide by the standard deviation of the row's simulated responses."""


class EffectOptions(TypedDict, total=False):
    center: Literal["mean", "median"]
    interval: Literal["equal_tailed", "highest_density"]
    probability: float
    """The share of the posterior that the interval holds."""
    groups: bool | str | Sequence[str]
    """The group terms to use, as for predictions. Name the group's level in `at` or in the effect."""
    new_levels: Literal["uncertainty", "gaussian", "old_levels"] | None
    """Allows levels of a group that are new or null. Their effects are those of a fitted level chosen anew
    for each draw (`uncertainty`) or once (`old_levels`), or come from the groups' distribution
    (`gaussian`)."""
    response: str | None
    """One of several responses. The default is all."""
    draws: int | None
    """Use at most this many draws, evenly spaced. The default is all."""
    seed: int
    """For simulated responses and new levels."""
    at: Mapping[str, str | bool | int | float | Sequence[str | bool | int | float]]
    """Values by column. For a column of the effect they are its points, and for another its conditions."""
    points: int
    """Along an effect's first column. A later number is taken at its mean and one SD to either side."""
    lines: int
    """Give this many draws at each point. The nth draws of all points make one regression line."""
    kind: Literal["expected", "predictive", "linear"]
    dpar: str | None
    """A distributional parameter such as `sigma`, in place of the response."""


class SmoothOptions(TypedDict, total=False):
    center: Literal["mean", "median"]
    interval: Literal["equal_tailed", "highest_density"]
    probability: float
    """The share of the posterior that the interval holds."""
    at: Mapping[str, str | bool | int | float | Sequence[str | bool | int | float]]
    """Values by column, in place of the usual points."""
    surface: bool
    """Cross two variables in full. Otherwise the second is taken at its mean and one SD to either side."""
    points: int | None
    """Along a curve, by default 100, or along each side of a surface, by default 30."""
    lines: int
    """Give this many draws at each point. The nth draws of all points make one curve."""


class MeanOptions(TypedDict, total=False):
    center: Literal["mean", "median"]
    interval: Literal["equal_tailed", "highest_density"]
    probability: float
    """The share of the posterior that the interval holds."""
    groups: bool | str | Sequence[str]
    """The group terms to use, as for predictions. Name the group in `variables`, `by` or `at`."""
    new_levels: Literal["uncertainty", "gaussian", "old_levels"] | None
    """Allows levels of a group that are new or null. Their effects are those of a fitted level chosen anew
    for each draw (`uncertainty`) or once (`old_levels`), or come from the groups' distribution
    (`gaussian`)."""
    response: str | None
    """One of several responses. The default is all."""
    draws: int | None
    """Use at most this many draws, evenly spaced. The default is all."""
    seed: int
    """For simulated responses and new levels."""
    integrate: bool | Sequence[str]
    """Average over the whole population of new groups: for every group term, or for those of these groups.
    `groups` says what becomes of the others."""
    dpar: str | None
    """A distributional parameter such as `sigma`, in place of the response."""
    hypotheses: Sequence[str]
    """About the means or averages: `b1` is the first row, `b2` the second, and so on."""
    alpha: float
    """Of the hypotheses. Their intervals hold 1 − alpha, and for one-sided tests 1 − 2 alpha."""
    include_draws: bool
    """Give each result's draws beside its summary."""
    by: Sequence[str]
    """Columns within whose levels the contrasts are taken, which makes them simple effects."""
    at: Mapping[str, str | bool | int | float | Sequence[str | bool | int | float]]
    """Values by column, in place of all of a factor's levels or of a number's mean."""
    slope: str | None
    """A numeric column. Its slope then takes the place of the mean."""
    scale: Literal["link", "response", "expected"]
    """`link` averages the linear predictor, and `response` turns that average into a mean of the response,
    undoing a transform such as `log(y)`. `expected` averages the model's means themselves."""
    weights: Literal["equal", "proportional", "cells"]
    """Of the levels that are averaged over: alike, by their frequency in the data, or in each cell. A row
    counts as often as the model's `weights()` say."""
    contrasts: (
        Literal["pairwise", "revpairwise", "consecutive", "reference", "effect"]
        | Mapping[str, Sequence[float] | Mapping[str, float]]
        | None
    )
    """A method, or by name a list of weights for the means, or weights by level."""
    interaction: bool
    """Apply the method to each of `variables` in turn, which gives differences of differences."""
    ratios: bool
    """Divide in place of subtracting. On the scale of a logit link that gives odds ratios."""
    regrid: bool
    """Contrast the means as they are given. If false, contrast them on the link scale, and give ratios
    where that is a log or a logit, as emmeans does with `type = "response"`."""


class AverageOptions(TypedDict, total=False):
    center: Literal["mean", "median"]
    interval: Literal["equal_tailed", "highest_density"]
    probability: float
    """The share of the posterior that the interval holds."""
    groups: bool | str | Sequence[str]
    """The group terms to use: all, none, those of a formula such as `(1 | g)`, or those of these groups."""
    new_levels: Literal["uncertainty", "gaussian", "old_levels"] | None
    """Allows levels of a group that are new or null. Their effects are those of a fitted level chosen anew
    for each draw (`uncertainty`) or once (`old_levels`), or come from the groups' distribution
    (`gaussian`)."""
    response: str | None
    """One of several responses. The default is all."""
    draws: int | None
    """Use at most this many draws, evenly spaced. The default is all."""
    seed: int
    """For simulated responses and new levels."""
    integrate: bool | Sequence[str]
    """Average over the whole population of new groups: for every group term, or for those of these groups.
    `groups` says what becomes of the others."""
    dpar: str | None
    """A distributional parameter such as `sigma`, in place of the response."""
    hypotheses: Sequence[str]
    """About the means or averages: `b1` is the first row, `b2` the second, and so on."""
    alpha: float
    """Of the hypotheses. Their intervals hold 1 − alpha, and for one-sided tests 1 − 2 alpha."""
    include_draws: bool
    """Give each result's draws beside its summary."""
    by: Sequence[str]
    """Columns of the rows, which need not be in the model. Each combination gets an average of its own."""
    weights: str | Literal[False] | None
    """A column of the rows. By default the fit's own rows count as often as the model's `weights()` say.
    With false, all count alike."""
    at: Mapping[str, str | bool | int | float | Sequence[str | bool | int | float]]
    """Values by column, to be crossed. Each combination gets an average, as if every row had it."""
    compare: Mapping[
        str,
        tuple[str | bool | int | float, str | bool | int | float]
        | Literal["reference", "consecutive", "pairwise", "sd"]
        | float
        | None,
    ]
    """For each column, the change whose effect to give: `[from, to]`; `reference`, `consecutive` or
    `pairwise` among levels; a number to add to each row's own; or `sd`, from half an SD below the mean to
    half above. Null compares levels with the first, 1 with 0 in a column of just those, and else adds 1."""
    comparison: Literal["difference", "ratio", "odds_ratio"]
    """Of the two averages."""
    slope: str | None
    """A numeric column, whose average slope to give."""
    kind: Literal["expected", "linear"]
    """The mean of the response, or the linear predictor."""


class VarianceOptions(TypedDict, total=False):
    center: Literal["mean", "median"]
    """The mean, with the standard deviation as its error; or the median, with the MAD."""
    interval: Literal["equal_tailed", "highest_density"]
    probability: float
    """The share of the posterior that the interval holds."""
    response: str | None
    """One of several responses. The default is the first."""
    draws: int | None
    """Use at most this many draws, evenly spaced. The default is all."""
    include_draws: bool
    """Give each result's draws beside its summary."""


class AcrossPriorsOptions(TypedDict, total=False):
    priors: Sequence[str]
    """The default is the fit's own over a range of scales, or else a normal one around the null."""
    scales: Sequence[float]
    """Each prior is taken with each of these in place of its own scale, which makes a curve."""
    null: float
    lb: float | None
    """A lower bound on the priors, which with 0 makes the test one-sided. The fit's own bounds hold too."""
    ub: float | None


class TableOptions(TypedDict, total=False):
    center: Literal["mean", "median"]
    """The mean, with the standard deviation as its error; or the median, with the MAD."""
    interval: Literal["equal_tailed", "highest_density"]
    probability: float
    """The share of the posterior that the interval holds."""
    labels: Sequence[str]
    """What to call each fit, in order. The default is its name, or else its number."""
    parameters: Sequence[str] | Mapping[str, str]
    """Those to show, in order, by their names in the summary; or what to call each. The default is all."""
    statistics: Sequence[Literal["icc", "r2", "loo_r2", "elpd"]]
    """Further rows, below the numbers of observations and of levels."""
    digits: int | None
    """After the point. The default is 2, or as many as show two digits of an estimate's error."""
    caption: str
    format: Literal["markdown", "html", "latex"]


class IndexOptions(TypedDict, total=False):
    center: Literal["mean", "median"]
    """The mean, with the standard deviation as its error; or the median, with the MAD."""
    interval: Literal["equal_tailed", "highest_density"]
    probability: float
    """The share of the posterior that the interval holds."""
    rope: tuple[float, float] | None
    """The region of practical equivalence. The default lies around `null`, on each parameter's scale."""
    null: float
    """The point that `pd` and `bf_point` are about."""
    bayes_factors: bool
    """Without them the answer is immediate."""


class SimulationOptions(TypedDict, total=False):
    design: Mapping[str, Any] | None
    """Rows from numbers of subjects and items, and factors. All its groups' levels are new."""
    source: Literal["posterior", "prior"]
    truth: Mapping[str, float]
    """Values of parameters, under the summary's names, in place of their draws."""
    count: int
    """The number of data sets. Each comes from one draw of the parameters."""
    group_effects: Literal["fitted", "new"]
    """`new` draws every level's effects afresh, as for a new study."""
    seed: int


class PowerOptions(TypedDict, total=False):
    design: Mapping[str, Any] | None
    """The design as numbers of subjects and items, and factors, in place of a data set."""
    sizes: Mapping[str, Sequence[int]]
    """By group, the numbers of its levels to try; or `repeats` of a design, or `rows` of a data set."""
    truth: Mapping[str, float]
    """Values of parameters, under the summary's names."""
    true_model: Mapping[str, Any] | str | None
    """Without `fit`, the model that makes the data. The default is `model`."""
    source: Literal["posterior", "prior"]
    """With `prior`, what `truth` leaves out is drawn from the priors."""
    alpha: float
    """As for a fit's hypotheses: intervals hold 1 − alpha, and for one-sided tests 1 − 2 alpha."""
    interval: Literal["equal_tailed", "highest_density"]
    wanted_power: float
    simulations: int
    """At each size."""
    seed: int | None
    sampler: Mapping[str, Any] | None
    """For every fit. By default each has a brief run, and a usual fit only if that has trouble."""
    name: str | None
    """A label for people."""


class Folding(TypedDict, total=False):
    folds: int | None
    """The default is 10, or one for each observation or level if there are fewer."""
    group: str | None
    """A column whose levels are held out whole, so that each is predicted as a new one."""
    stratify: str | None
    """A column whose levels are spread evenly over the folds."""
    seed: int


class ComparisonOptions(TypedDict, total=False):
    criterion: Literal["loo", "waic", "kfold", "reloo"]
    """`kfold` and `reloo` sample again. `reloo` is LOO with a refit for each row whose Pareto k is high."""
    folding: Mapping[str, Any]
    """How `kfold` splits the rows."""
    moment_match: bool
    """For `loo`: improve the rows whose Pareto k is too high, by moment matching."""


class ReportOptions(TypedDict, total=False):
    center: Literal["mean", "median"]
    """The mean, with the standard deviation as its error; or the median, with the MAD."""
    interval: Literal["equal_tailed", "highest_density"]
    probability: float
    """The share of the posterior that the interval holds."""
    plots: bool
    """Without them, the file is small and comes sooner."""
    hypotheses: Sequence[str]
    """To test, such as `x > 0`."""
    effects: Sequence[str]
    """The conditional effects to draw, such as `x:f`. The default is the model's terms."""
    averages: Sequence[Mapping[str, Any]]
    """Each gets a table and a plot. Those that name a data set must name the same."""
    marginal_means: Sequence[Mapping[str, Any]]


class FitOptions(ModelOptions, SamplerOptions, total=False):
    pass
