"""The keywords of the client's methods. They go to the service as they are, and it checks them."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

Coding = Literal["treatment", "sum", "helmert", "successive", "polynomial"]
Level = str | bool | int | float
Values = Mapping[str, Level | Sequence[Level]]
PredictionKind = Literal["expected", "predictive", "linear"]
ContrastMethod = Literal["pairwise", "revpairwise", "consecutive", "reference", "effect"]
Prior = str | Mapping[str, str | float]
"""The arguments of brms's `prior()`: as text, such as `normal(0, 5), class = sd`, or by name."""
CheckKind = Literal["statistics", "bars", "density", "loo-pit", "sensitivity"]
PlotKind = Literal[
    "half_eye",
    "intervals",
    "density",
    "trace",
    "rank",
    "pairs",
    "group_effects",
    "conditional_effects",
    "conditional_smooths",
    "check",
    "statistics_check",
    "loo_pit",
    "pareto_k",
]


class ReadOptions(TypedDict, total=False):
    format: str
    sheet: str
    encoding: str
    delimiter: str
    quotes: bool
    decimal: Literal[".", ","]
    header_row: int
    skip_after_header: int
    skip_footer: int
    fill: bool
    missing: Sequence[str | float]
    labels: Sequence[str]
    columns: Mapping[str, Mapping[str, Any]]


class ModelOptions(TypedDict, total=False):
    formulas: Sequence[str]
    family: str
    link: str
    links: Mapping[str, str]
    threshold: Literal["flexible", "equidistant"]
    nonlinear: bool
    cmc: bool
    center: bool
    sparse: bool
    decomp: Literal["none", "QR"]
    responses: Sequence[Mapping[str, Any]]
    rescor: bool
    knots: Mapping[str, Sequence[float]]
    priors: Sequence[Prior]
    prior_only: bool
    contrasts: Coding | Mapping[str, Coding | Sequence[Sequence[float]] | Mapping[str, Sequence[float]]]
    factors: Mapping[str, Sequence[Level]]
    units: Mapping[str, Mapping[str, Any]]
    filter: str
    derived: Mapping[str, str]
    data2: Mapping[str, Any]
    """By name, each matrix: a data frame with labelled rows and columns, a file, or a stored data set."""


class SamplerOptions(TypedDict, total=False):
    chains: int
    draws: int
    warmup: int
    thin: int
    seed: int
    adapt_delta: float
    max_treedepth: int
    engine: str


class FitOptions(ModelOptions, SamplerOptions, total=False):
    pass


class Summarizing(TypedDict, total=False):
    center: Literal["mean", "median"]
    interval: Literal["equal_tailed", "highest_density"]
    probability: float


class HypothesisOptions(TypedDict, total=False):
    scope: Literal["standard", "ranef", "coef"]
    group: str
    class_: str
    alpha: float
    center: Literal["mean", "median"]
    interval: Literal["equal_tailed", "highest_density"]


class Predicting(Summarizing, total=False):
    groups: bool | str | Sequence[str]
    new_levels: Literal["uncertainty", "gaussian", "old_levels"]
    response: str
    draws: int
    seed: int


class RowOptions(Predicting, total=False):
    include_draws: bool


class PredictionOptions(RowOptions, total=False):
    kind: PredictionKind
    dpar: str
    grid: Values


class ResidualOptions(RowOptions, total=False):
    kind: Literal["predictive", "expected"]
    pearson: bool


class EffectOptions(Predicting, total=False):
    at: Values
    points: int
    lines: int
    kind: PredictionKind
    dpar: str


class SmoothOptions(Summarizing, total=False):
    at: Values
    surface: bool
    points: int
    lines: int


class MeanOptions(Predicting, total=False):
    by: Sequence[str]
    at: Values
    slope: str
    scale: Literal["link", "response", "expected"]
    weights: Literal["equal", "proportional", "cells"]
    contrasts: ContrastMethod | Mapping[str, Sequence[float] | Mapping[str, float]]
    interaction: bool
    ratios: bool
    regrid: bool
    dpar: str


class IndexOptions(Summarizing, total=False):
    rope: tuple[float, float]
    null: float
    bayes_factors: bool


class SimulationOptions(TypedDict, total=False):
    source: Literal["posterior", "prior"]
    count: int
    group_effects: Literal["fitted", "new"]
    seed: int


class Folding(TypedDict, total=False):
    folds: int
    group: str
    stratify: str
    seed: int


class ComparisonOptions(TypedDict, total=False):
    criterion: Literal["loo", "waic", "kfold", "reloo"]
    folding: Folding


class ReportOptions(Summarizing, total=False):
    plots: bool


_LISTS = (
    "statistics",
    "coefficients",
    "fits",
    "formulas",
    "priors",
    "hypotheses",
    "effects",
    "variables",
    "by",
    "parameters",
)


def as_fields(options: Mapping[str, Any]) -> dict[str, Any]:
    """Python's spellings as the service's: `class_` is `class`, and one item needs no list around it."""
    fields = {name.removesuffix("_"): value for name, value in options.items()}
    for name in fields.keys() & _LISTS:
        match fields[name]:
            case str() | Mapping() as one:
                fields[name] = [one]
            case ([*several],):  # a list, where the method takes its items
                fields[name] = several
    return fields
