"""What `benchmarks.isolation` sends each operation: ten times the usual size, and then the largest.

The largest are at or near a limit, or as large as is still answered at once.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from benchmarks.lab import IMPUTING, MODEL, POWER, Lab, binary_file, csv_file, file_of_text

Json = dict[str, Any]


@dataclass(frozen=True)
class Request:
    about: str = ""
    """The attribute of `Lab` that has the id for the path."""
    body: Json | Callable[[Lab], Json | Iterator[bytes]] | None = None
    query: str = ""
    name: str = ""
    followed: bool = False
    """Whether a job that it makes is waited for, as those of the first request of an operation always are."""
    refusal: str | None = None
    """The code of the error that it may get."""


def of_fits(body: Json | None = None, query: str = "", *others: str) -> list[Request]:
    """One question of a fit of ten times the usual rows and subjects, and of larger and other ones."""
    return [Request(fit, body, query) for fit in ("fit", "heavy", "long", *others)]


def of_data(query: str = "") -> list[Request]:
    return [Request(data, query=query) for data in ("dataset", "long_data")]


def of_pairs(**more: Any) -> list[Request]:
    return [
        Request(body=lambda lab: {"fits": [lab.fit, lab.smooth]} | more, name="two fits"),
        Request(body=lambda lab: {"fits": [lab.heavy, lab.heavy_twin]} | more, name="two heavy fits"),
    ]


def with_rows(about: str = "fit", **more: Any) -> Request:
    return Request(about, lambda lab: {"rows": lab.rows} | more, name="100,000 rows")


def model(formula: str, data: str = "dataset", matrix: str = "", refusal: str = "", **more: Any) -> Request:
    def order(lab: Lab) -> Json:
        matrices = {"A": getattr(lab, matrix)} if matrix else {}
        return {"dataset": getattr(lab, data), "model": {"formula": formula, "data2": matrices} | more}

    return Request(
        body=order, name=f"{formula.replace('|', 'by')}, {more.get('family', data)}", refusal=refusal
    )


def upload(name: str, file: Callable[[], Iterator[bytes]], query: str = "", about: str = "") -> Request:
    return Request(about, lambda _: file(), query or "filename=data.csv", name)


def hypotheses(count: int, parameter: str = "x") -> Json:
    return {"hypotheses": [f"{parameter} > {each}" for each in range(count)]}


def grid(points: int) -> Json:
    return {"x": np.linspace(0, 1, points).tolist()}


_STRUCTURES = ("mixture", "imputing", "series", "process", "related")
_MODELS = [
    model("y ~ x + f + (1 | g)"),
    model("c ~ f", "categories", family="categorical", refusal="separated_outcomes"),
    model("y ~ f", "long_data"),
    model("y ~ s(x, k = 400)", "species"),
    model("y ~ gp(z)", "heavy_data", derived={"z": "round(1.25 * x, 2)"}),
    model("y ~ gp(x, k = 490)", "long_data"),
    model("y ~ x + (1 | gr(g, cov = A))", matrix="matrix"),
    model("y ~ x + (1 | gr(g, cov = A))", "species", "largest_matrix"),
    model("y ~ x + ar(t, g, cov = TRUE)", "long_data"),
    model("y ~ x + unstr(t, g)", "long_data"),
    model("r ~ x + ar(t, g)", "long_data", family="poisson"),
    model("y ~ x + (1 | g)", "long_data", family="mixture(gaussian, nmix = 10)"),
    model(data="long_data", **IMPUTING),
    Request(body=lambda lab: lab.large_order, name="2,000 coefficients and priors"),
]
_PROGRAM = "data { int N; vector[N] y; } parameters { real mu; } model { y ~ normal(mu, 1); }"
_PAGES = [Request(query="limit=50"), Request("stocked", query="limit=500")]
_MEANS = {"variables": ["f"], "at": grid(10), "by": ["x"], "contrasts": "pairwise"}
_SCALES = {"parameter": "b_x", "scales": np.linspace(1, 5, 200).tolist()}


def _stan(size: int) -> Request:
    def order(_: Lab) -> Json:
        numbers = np.random.default_rng(0).normal(size=size).tolist()
        return {"program": _PROGRAM, "data": {"N": size, "y": numbers}}

    return Request(body=order, name=f"{size:,} numbers")


REQUESTS: dict[str, list[Request]] = {
    "upload_dataset": [
        upload("1 MB", lambda: csv_file(1)),
        upload("512 MB", lambda: csv_file(512)),
        upload("10,000 columns", lambda: file_of_text(2, 10_000)),
    ],
    "upload_version": [
        upload("1 MB", lambda: file_of_text(100_000, 1), "filename=a.csv&change=replace", "spare_data"),
        upload(
            "to 10 million rows", lambda: binary_file(10**6, 1), "filename=a.bin&change=append", "tall_data"
        ),
    ],
    "declare_columns": [
        Request("spare_data", {"columns": {"x0": {"type": "ordered"}}}),
        Request("tall_data", {"columns": {"x0": {"missing": [0]}}}),
    ],
    "get_dataset": [*of_data(), Request("wide_data")],
    "get_rows": [*of_data("limit=1000"), Request("wide_data", query="limit=1000"), Request("tall_data")],
    "export_dataset": [Request("dataset"), Request("long_data", followed=True), Request("tall_data")],
    "get_crosstab": [
        Request("dataset", query="columns=g&columns=f"),
        Request("long_data", query="columns=g"),
    ],
    "get_variation": [*of_data("group=g"), Request("wide_data", query="group=x0")],
    "split_formulas": [
        Request(body={"text": "y ~ x + (x | g)\n" * 10}, name="10"),
        Request(body={"text": f"y ~ {' + '.join('x' * 45)}\n" * 101}, name="20,000 characters"),
    ],
    "create_model": [Request(body=MODEL), Request(body=lambda lab: lab.large_model, name="2,000 priors")],
    "get_model": [Request("stored_model"), Request("large_stored_model")],
    "dry_run": [replace(each, followed=at == 1) for at, each in enumerate(_MODELS)],
    "create_fit": [replace(each, refusal="job_too_large") for each in _MODELS],
    "create_stan_fit": [_stan(1800), _stan(1_500_000)],
    "get_fit": [Request("fit"), Request("large_fit")],
    "get_fitted_model": of_fits(None, "", "related"),
    "get_program": of_fits(),
    "get_program_data": of_fits(),
    "get_summary": [*of_fits(None, "center=median"), Request("crowd")],
    "get_summary_text": [*of_fits(None, "center=median"), Request("crowd")],
    "get_group_effects": of_fits(None, "", "crowd"),
    "get_classical_fit": of_fits(),
    "get_imputed": [Request("imputing"), Request("much_imputing")],
    "evaluate_hypotheses": [
        *of_fits(hypotheses(10)),
        Request("fit", hypotheses(500, "Intercept") | {"scope": "coef"}, name="500 for each subject"),
    ],
    "predict": [
        *of_fits({}, "", *_STRUCTURES),
        with_rows(),
        Request("fit", lambda lab: {"rows": lab.rows[:1250], "include_draws": True}, name="5 million draws"),
        Request("fit", {"rows": [{"x": [0]}] * 100_000}, name="100,000 wrong rows", refusal="invalid_field"),
    ],
    "compute_residuals": [*of_fits({}), with_rows()],
    "compute_memberships": [Request("mixture", {}), with_rows("mixture")],
    "compute_r2": [*of_fits({"loo": True}), with_rows()],
    "compute_variances": of_fits({}, "", "related"),
    "compute_conditional_effects": [
        *of_fits({"points": 1000}, "", "process"),
        Request("ordinal", {"points": 10_000}, name="10,000 points"),
    ],
    "compute_conditional_smooths": [
        Request("smooth", {"points": 1000}),
        Request("smooth", {"points": 10_000, "lines": 500}, name="10,000 points"),
    ],
    "compute_marginal_means": [
        *of_fits(_MEANS),
        Request("fit", _MEANS | {"variables": ["x", "f"], "at": grid(45), "by": []}, name="9,000 contrasts"),
    ],
    "compute_averages": [
        *of_fits({"slope": "x", "by": ["f"]}, "", "mixture", "process"),
        Request("heavy", {"by": ["g", "f"]}, name="5,400 results"),
        with_rows(compare={"f": "pairwise"}),
        Request("ordinal", lambda lab: {"dataset": lab.long_data}, name="500,000 rows"),
    ],
    "get_loo": of_fits(None, "pointwise=true", "crowd", "series", "mixture"),
    "get_waic": of_fits(None, "pointwise=true"),
    "compare": [*of_pairs(), of_pairs(criterion="kfold", folding={"folds": 1000})[0]],
    "cross_validate": [Request("fit", {"folds": 2}), Request("long", {"folds": 1000}, name="1,000 folds")],
    "refit_loo": [Request("fit", {}), Request("fit", {"threshold": 0.2}, name="k above 0.2")],
    "compute_indices": [
        *of_fits({"bayes_factors": False}),
        Request("fit", {"parameters": [f"x + {k} * ff1" for k in range(2000)]}, name="2,000 sums"),
    ],
    "get_marginal_likelihood": of_fits(),
    "compute_prior_bayes_factors": [
        Request("fit", {"parameter": "b_ff1"}),
        *(Request(fit, _SCALES, name="200 priors") for fit in ("fit", "heavy", "long")),
    ],
    "compute_bayes_factors": of_pairs(),
    "check_density": [*of_fits({}), Request("usual", {"draws": 4000}, name="4,000 draws", followed=True)],
    "check_statistics": [
        *of_fits({}),
        Request("fit", {"draws": 20_000, "source": "prior", "group": "g"}, name="20,000 prior draws"),
    ],
    "check_bars": [
        Request("ordinal", {"draws": 4000}),
        Request("ordinal", {"draws": 20_000, "group": "g"}, name="20,000 draws"),
    ],
    "check_loo_pit": of_fits({}),
    "check_sensitivity": [
        *of_fits({}),
        Request("fit", {"powers": np.linspace(0.5, 1.5, 20).tolist()}, name="20 powers"),
    ],
    "simulate": [
        *of_fits({"count": 1}),
        Request("usual", {"count": 200}, name="200"),
        Request("usual", {"count": 5500}, name="5,500", followed=True),
        Request("ordinal", {"design": {"within": {"x": [0, 1]}, "repeats": 500_000}}, name="a million rows"),
    ],
    "export_simulations": [*of_fits({"count": 1}), Request("usual", {"count": 5500}, name="5,500")],
    "create_power_analysis": [
        Request(body=POWER),
        Request(body=POWER | {"design": POWER["design"] | {"repeats": 1250}}, name="a million rows"),
        Request(body=lambda lab: {"fit": lab.heavy, "sizes": {"g": [9000]}} | hypotheses(1), name="a pilot"),
    ],
    "get_power_analysis": [Request("power"), Request("large_power")],
    "plot_power_analysis": [Request("power"), Request("power", query="format=png&width=4000")],
    "cancel_power_analysis": [Request("power"), Request("large_power")],
    "plot_fit": [
        *of_fits({"plot": "trace"}, "format=png"),
        Request("heavy", {"plot": "group_effects"}, name="1,800 subjects"),
        Request("long", {"plot": "conditional_effects", "data": True}, name="300,000 points"),
        Request("usual", {"plot": "check", "draws": 100}, "format=png", "100 curves", followed=True),
        Request("usual", {"plot": "check", "draws": 100}, "format=png&width=4000", "the widest"),
        Request("usual", {"plot": "check", "draws": 4000}, name="4,000 curves"),
    ],
    "plot_comparison": of_pairs(),
    "get_report": of_fits(None, "", "crowd"),
    "write_report": [
        *of_fits({"plots": False, "averages": [{"by": ["f"]}]}),
        Request("fit", hypotheses(500) | {"marginal_means": [_MEANS] * 20}, name="all that it can hold"),
    ],
    "write_table": of_pairs(statistics=["r2", "elpd"]),
    "get_draws": [
        *of_fits(None, "format=csv"),
        Request("heavy", query="format=binary"),
        Request("fit", query="log_likelihood=true", followed=True),
        *(Request("crowd", query=query, followed=True) for query in ("", "format=csv")),
    ],
    "get_prior_draws": of_fits(),
    "get_smooth_bases": [Request("smooth"), Request("long_smooth")],
    "compute_log_likelihood": [*of_fits({"draws": 10}, "", "series"), with_rows(draws=50)],
    "create_batch": [
        Request(body=lambda lab: {"fits": [lab.order("y ~ x")] * 10}, name="10 fits"),
        Request(body=lambda lab: {"fits": [lab.order("y ~ x + (1 | g)")] * 1000}, name="1,000 fits"),
    ],
    "cancel_batch": [Request("batch"), Request("large_batch")],
    "get_batch": [Request("batch"), Request("large_batch")],
    "create_schedule": [
        Request(body=lambda lab: lab.order("y ~ x") | hypotheses(10)),
        Request(body=lambda lab: lab.large_order | hypotheses(100, "gg1"), name="100 hypotheses"),
    ],
    **{
        each: [Request("schedule"), Request("large_schedule")]
        for each in ("get_schedule", "list_runs", "get_history", "plot_history", "delete_schedule")
    },
    "cancel_job": [Request("folds"), Request("many_folds")],
    **dict.fromkeys(("list_datasets", "list_models", "list_fits", "list_jobs"), _PAGES),
    **dict.fromkeys(("list_schedules", "list_power_analyses"), _PAGES),
    "list_versions": [Request("spare_data"), Request("wide_data", query="limit=500")],
    "delete_power_analysis": [Request("power"), Request("large_power")],
    "delete_fit": [Request("smooth"), Request("fit", name="with thousands of refits"), Request("crowd")],
    "delete_dataset": [Request("spare_data"), Request("tall_data"), Request("wide_data")],
}
"""By operation. They are sent in this order, so deletions come last."""

FOLLOWED = ("get_job_result",)
"""Asked for with each job that is followed."""

OF_ONE_SIZE = (
    *("list_families", "get_key", "get_liveness", "get_readiness"),
    *("get_job", "stream_job_events", "stream_fit_events", "cancel_fit", "delete_model"),
    *("pause_schedule", "resume_schedule", "start_run", "get_run"),
    *("create_webhook", "list_webhooks", "delete_webhook", "list_deliveries"),
)
"""These take and give nothing that grows with a data set, a model or a fit."""
