"""The requests of `benchmarks.isolation`, and the simulated data and fits that they are about."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, repeat
from typing import Any

import httpx
import numpy as np
import pandas as pd

from bayesd.data.limits import MAX_FILE_BYTES

USUAL_ROWS = 180
MODEL = {"formula": "y ~ x + f + (1 | g)", "priors": [{"prior": "normal(0, 5)", "class": "b"}]}


@dataclass(frozen=True)
class Request:
    name: str
    path: str
    body: dict[str, Any] | Callable[[], Iterator[bytes]] | None = None
    followed: bool = False
    """Whether a job that it makes is waited for."""

    def content(self) -> str | Iterator[bytes] | None:
        if self.body is None:
            return None
        return self.body() if callable(self.body) else json.dumps(self.body)


def table(rows: int, groups: int, levels: int = 3, categories: int = 5) -> pd.DataFrame:
    rng, row = np.random.default_rng(rows), np.arange(rows)
    x = rng.normal(size=rows)
    y = x + rng.normal(size=groups)[row % groups] + rng.normal(size=rows)
    labels = {"g": row % groups, "f": rng.integers(levels, size=rows), "c": rng.permutation(row) % categories}
    numbers = {"y": y.round(3), "x": x.round(3), "r": 1 + labels["c"]}
    return pd.DataFrame(
        numbers | {name: np.char.add(name, codes.astype(str)) for name, codes in labels.items()}
    )


class Lab:
    def __init__(self, client: httpx.Client) -> None:
        self.client, self._seeds = client, count()

    def post(self, path: str, **options: Any) -> Any:
        return self.client.post(f"/v1/{path}", **options).raise_for_status().json()

    def upload(self, data: pd.DataFrame) -> str:
        return str(self.post("datasets?filename=data.csv", content=data.to_csv(index=False))["id"])

    def fit(self, dataset: str, model: dict[str, Any], **sampler: Any) -> str:
        fit = self.post("fits", json={"dataset": dataset, "model": model, "sampler": sampler | {"seed": 1}})
        while fit["finished_at"] is None:
            fit = self.client.get(f"/v1/fits/{fit['id']}").json()
        if fit["error"]:
            raise SystemExit(f"{model['formula']}: {fit['error']['detail']}")
        return str(fit["id"])

    def usual_fit(self) -> str:
        return self.fit(self.upload(table(USUAL_ROWS, 18)), MODEL)

    @cached_property
    def dataset(self) -> str:
        return self.upload(table(10 * USUAL_ROWS, 180))

    @cached_property
    def pair(self) -> list[str]:
        return [self.fit(self.dataset, MODEL | {"formula": each}) for each in (MODEL["formula"], "y ~ s(x)")]

    @cached_property
    def ordinal(self) -> str:
        return self.fit(self.upload(table(USUAL_ROWS, 18)), {"formula": "r ~ x", "family": "cumulative"})

    def effects(self, requests: int, points: int) -> list[Request]:
        """No two are the same, so none shares another's job."""
        path, name = f"fits/{self.ordinal}/conditional-effects", f"ordinal effects at {points:,} points"
        return [Request(name, path, {"points": points, "seed": next(self._seeds)}) for _ in range(requests)]


def tenfold(lab: Lab) -> Iterator[Request]:
    """Ten times the rows and subjects of a small experiment."""
    data, (one, other), order = lab.dataset, lab.pair, {"dataset": lab.dataset, "model": MODEL}
    schedule = lab.post("schedules", json=order | {"sampler": {"draws": 200}})["id"]
    lab.client.get(f"/v1/schedules/{schedule}/runs/1")
    of_data = ("rows?limit=1000", "export", "crosstab?columns=g&columns=f", "variation?group=g")
    of_fit = ("summary?center=median", "summary.txt", "group-effects", "loo?pointwise=true", "waic", "report")
    posted: dict[str, dict[str, Any]] = {
        **{each: {} for each in ("predictions", "residuals", "r2", "indices")},
        **{f"checks/{each}": {} for each in ("density", "statistics", "loo-pit", "sensitivity")},
        "hypotheses": {"hypotheses": [f"x > {each}" for each in range(10)]},
        "conditional-effects": {"points": 1000},
        "marginal-means": {
            "variables": ["f"],
            "at": {"x": list(range(10))},
            "by": ["x"],
            "contrasts": "pairwise",
        },
        "simulations": {"count": 10},
        "simulations/export": {"count": 10},
        "plots?format=png": {"plot": "trace"},
    }
    requests: list[tuple[str, dict[str, Any] | None]] = [
        *((f"datasets/{data}/{each}", None) for each in of_data),
        *(
            (f"fits/{one}/{each}", None)
            for each in (*of_fit, "draws", "draws?format=csv", "program", "program/data")
        ),
        *((f"schedules/{schedule}/{each}", None) for each in ("history", "history/plot")),
        *((f"fits/{one}/{each}", body) for each, body in posted.items()),
        (f"fits/{other}/conditional-smooths", {"points": 1000}),
        (f"fits/{lab.ordinal}/checks/bars", {"draws": 4000}),
        *((each, {"fits": lab.pair}) for each in ("comparisons", "comparisons/plot", "bayes-factors")),
        ("dry-runs", order),
    ]
    for path, body in requests:
        yield Request(f"tenfold: {path.split('/', 2)[-1]}", path, body, followed=True)


def largest(lab: Lab) -> Iterator[Request]:
    """At or near a limit, or the largest that is still answered at once."""
    own, small = f"fits/{lab.pair[0]}", f"fits/{lab.usual_fit()}"
    yield Request("5,500 simulations", f"{small}/simulations", {"count": 5500}, followed=True)
    yield Request("200 simulations", f"{small}/simulations", {"count": 200})
    yield Request("5,500 simulations as a file", f"{small}/simulations/export", {"count": 5500})
    yield Request("a density check of 4,000 draws", f"{small}/checks/density", {"draws": 4000}, followed=True)
    yield Request("a plot of 100 of them", f"{small}/plots?format=png", {"plot": "check", "draws": 100}, True)
    yield Request("a plot of them all", f"{small}/plots", {"plot": "check", "draws": 4000})
    replicated = {"draws": 20_000, "source": "prior", "group": "g"}
    yield Request("statistics of 20,000 prior draws", f"{own}/checks/statistics", replicated)
    yield Request("bars of 20,000 draws", f"fits/{lab.ordinal}/checks/bars", {"draws": 20_000, "group": "g"})
    yield Request(
        "sensitivity at 20 powers",
        f"{own}/checks/sensitivity",
        {"powers": np.linspace(0.5, 1.5, 20).tolist()},
    )
    rows = table(100_000, 180).to_dict("records")
    for route in ("predictions", "residuals", "r2"):
        yield Request(f"{route} for 100,000 rows", f"{own}/{route}", {"rows": rows})
    yield Request(
        "5 million draws of predictions", f"{own}/predictions", {"rows": rows[:1250], "include_draws": True}
    )
    by_level = {"hypotheses": [f"Intercept > {each}" for each in range(500)], "scope": "coef"}
    yield Request("500 hypotheses for each subject", f"{own}/hypotheses", by_level)
    yield Request(
        "indices of 2,000 sums", f"{own}/indices", {"parameters": [f"x + {k} * ff1" for k in range(2000)]}
    )
    grid = {"variables": ["x", "f"], "at": {"x": np.linspace(0, 1, 45).tolist()}, "contrasts": "pairwise"}
    yield Request("9,000 contrasts", f"{own}/marginal-means", grid)
    yield Request(
        "smooths at 10,000 points",
        f"fits/{lab.pair[1]}/conditional-smooths",
        {"points": 10_000, "lines": 500},
    )
    yield Request("draws with the log-likelihood", f"{own}/draws?log_likelihood=true", followed=True)
    yield Request("1,000 folds", f"{own}/kfold", {"folds": 1000})
    yield Request("refits of the rows with a high k", f"{own}/reloo", {"threshold": 0.2})
    yield Request(
        "a comparison by 1,000 folds",
        "comparisons",
        {"fits": lab.pair, "criterion": "kfold", "folding": {"folds": 1000}},
    )

    answers = {"formula": "c ~ f", "family": "categorical"}
    order = {"dataset": lab.upload(table(3000, 30, levels=100, categories=200)), "model": answers}
    yield Request("a dry run of 200 categories by 100 items", "dry-runs", order, followed=True)
    data = lab.upload(table(500_000, 50_000, levels=495))
    order = {"dataset": data, "model": {"formula": "y ~ f"}}
    for route in ("dry-runs", "fits"):
        yield Request(f"{route} of 500,000 rows and 495 levels", route, order)
    yield Request("500,000 rows as CSV", f"datasets/{data}/export", followed=True)
    yield Request("a crosstab of 50,000 subjects", f"datasets/{data}/crosstab?columns=g")
    yield Request("variation among them", f"datasets/{data}/variation?group=g")
    usual = {"dataset": lab.dataset, "model": MODEL}
    yield Request("a batch of 1,000 fits", "batches", {"fits": [usual] * 1000})
    hypotheses = {"hypotheses": [f"x > {each}" for each in range(100)], "sampler": {"draws": 100}}
    yield Request("a schedule of 100 hypotheses", "schedules", usual | hypotheses)
    priors = [{"prior": "normal(0, 1)", "class": "b", "coef": f"x{each}"} for each in range(5000)]
    yield Request("a model of 5,000 priors", "models", MODEL | {"priors": priors})
    program = "data { int N; vector[N] y; } parameters { real mu; } model { y ~ normal(mu, 1); }"
    numbers = {"N": 1_500_000, "y": np.random.default_rng(0).normal(size=1_500_000).tolist()}
    yield Request("a Stan program with 30 MB of data", "stan-fits", {"program": program, "data": numbers})

    # Only the size of these draws matters, so they are sampled carelessly.
    careless = {"chains": 1, "draws": 600, "warmup": 20, "max_treedepth": 1}
    crowd = lab.fit(lab.upload(table(100_000, 50_000)), {"formula": "y ~ (1 | g)"}, **careless)
    for name, route in (("netCDF", "draws"), ("CSV", "draws?format=csv")):
        yield Request(f"600 draws of 50,000 subjects as {name}", f"fits/{crowd}/{route}", followed=True)
    for route in ("group-effects", "loo", "waic", "report", "summary.txt?center=median"):
        yield Request(f"their {route}", f"fits/{crowd}/{route}")

    numbers_only = pd.DataFrame(np.random.default_rng(0).normal(size=(2500, 20))).add_prefix("x")
    header, _, block = numbers_only.to_csv(index=False).encode().partition(b"\n")

    def file(size: int) -> Callable[[], Iterator[bytes]]:
        return lambda: iter([header + b"\n", *repeat(block, size // len(block) - 1)])

    yield Request("an upload of 512 MB", "datasets?filename=large.csv&name=large", file(MAX_FILE_BYTES))
    yield Request("a look at its rows", "datasets/large/rows")
    yield Request("all its rows as CSV", "datasets/large/export")
    yield Request(
        "a version of 50 MB", "datasets/large/versions?filename=a.csv&change=replace", file(50 * 2**20)
    )
    yield from lab.effects(1, 10_000)
