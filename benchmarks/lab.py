"""The simulated data, fits and other things that the requests of `benchmarks.isolation` are about.

Each is made when a request first names it. Work under way is cancelled after each request.
"""

import json
from collections.abc import Iterator
from functools import cached_property
from itertools import repeat
from typing import Any

import httpx
import numpy as np
import pandas as pd

from bayesd.data.matrices import MAX_MATRIX_LEVELS

USUAL_ROWS = 180
MODEL = {"formula": "y ~ x + f + (1 | g)", "priors": [{"prior": "normal(0, 5)", "class": "b"}]}
IMPUTING: dict[str, Any] = {"formula": "y ~ mi(m)", "responses": [{"formula": "m | mi() ~ 1"}]}
POWER: dict[str, Any] = {
    "design": {"groups": {"g": 400}, "within": {"x": [0, 1]}},
    "model": {"formula": "y ~ x"},
    "truth": {"b_Intercept": 0, "b_x": 0.1, "sigma": 1},
    "hypotheses": ["x > 0"],
    "simulations": 10,
    "seed": 1,
}
CARELESS = {"warmup": 20, "max_treedepth": 1}
"""For draws of which only the size matters."""


def table(rows: int, groups: int, levels: int = 3, categories: int = 5) -> pd.DataFrame:
    rng, row = np.random.default_rng(rows), np.arange(rows)
    x = rng.normal(size=rows)
    y = x + rng.normal(size=groups)[row % groups] + rng.normal(size=rows)
    labels = {"g": row % groups, "f": rng.integers(levels, size=rows), "c": rng.permutation(row) % categories}
    numbers = {"y": y.round(3), "x": x.round(3), "r": 1 + labels["c"], "t": row // groups}
    return pd.DataFrame(
        numbers
        | {"m": np.where(row % 7, numbers["x"], np.nan)}
        | {name: np.char.add(name, codes.astype(str)) for name, codes in labels.items()}
    )


def csv_file(megabytes: float) -> Iterator[bytes]:
    """Twenty columns of numbers, and a little less than that size."""
    numbers = pd.DataFrame(np.random.default_rng(0).normal(size=(250, 20))).add_prefix("x")
    header, _, block = numbers.to_csv(index=False).encode().partition(b"\n")
    return iter([header + b"\n", *repeat(block, int(megabytes * 2**20) // len(block) - 1)])


def binary_file(rows: int, columns: int) -> Iterator[bytes]:
    head = json.dumps({"rows": rows, "columns": [f"x{each}" for each in range(columns)]})
    return iter(
        [f"{head}\n".encode(), *repeat(np.random.default_rng(0).normal(size=rows).tobytes(), columns)]
    )


def file_of_text(rows: int, columns: int) -> Iterator[bytes]:
    """No two cells of a column are alike."""
    yield ",".join(f"x{each}" for each in range(columns)).encode()
    yield from (b"\n" + b",".join(repeat(b"answer%d" % row, columns)) for row in range(rows))


def matrix_file(levels: int) -> Iterator[bytes]:
    """The correlations of groups in a row, which fall off with their distance."""
    cells = [b"%.6g" % each for each in 0.99 ** np.abs(np.arange(1 - levels, levels))]
    yield ",".join(["label", *(f"g{each}" for each in range(levels))]).encode()
    for row in range(levels):
        yield b"\ng%d," % row + b",".join(cells[levels - 1 - row : 2 * levels - 1 - row])


class Lab:
    def __init__(self, client: httpx.Client) -> None:
        self.client = client
        self.under_way: list[str] = []
        """The `Location` of each 202."""

    def post(self, path: str, **options: Any) -> str:
        response = self.client.post(f"/v1/{path}", **options)
        if response.is_error:
            raise SystemExit(f"{path}: {response.text}")
        if response.status_code == httpx.codes.ACCEPTED:
            self.under_way.append(response.headers["Location"])
        return str(response.json()["id"])

    def start(self, path: str, body: dict[str, Any]) -> str:
        return self.post(path, json=body, headers={"Prefer": "wait=0"})

    def cancel_all(self) -> None:
        while self.under_way:  # some have been deleted
            self.client.post(f"{self.under_way.pop().removesuffix('/result')}/cancel")
        for status in ("queued", "running"):  # the runs of schedules
            for job in self.client.get(f"/v1/jobs?status={status}").json()["items"]:
                self.post(f"jobs/{job['id']}/cancel")

    def upload(self, data: pd.DataFrame | Iterator[bytes], filename: str = "data.csv") -> str:
        content = data.to_csv(index=False) if isinstance(data, pd.DataFrame) else data
        return self.post(f"datasets?filename={filename}", content=content)

    def fitted(self, dataset: str, model: dict[str, Any], **sampler: Any) -> str:
        fit_id = self.start("fits", {"dataset": dataset, "model": model, "sampler": sampler | {"seed": 1}})
        while (fit := self.client.get(f"/v1/fits/{fit_id}").json())["finished_at"] is None:
            pass
        if fit["error"]:
            raise SystemExit(f"{model['formula']}: {fit['error']['detail']}")
        return fit_id

    def order(self, formula: str, dataset: str | None = None, **model: Any) -> dict[str, Any]:
        return {"dataset": dataset or self.dataset, "model": MODEL | {"formula": formula} | model}

    @cached_property
    def usual_data(self) -> str:
        return self.upload(table(USUAL_ROWS, 18))

    @cached_property
    def dataset(self) -> str:
        return self.upload(table(10 * USUAL_ROWS, 180))

    @cached_property
    def spare_data(self) -> str:
        return self.upload(file_of_text(10 * USUAL_ROWS, 1))

    @cached_property
    def heavy_data(self) -> str:
        return self.upload(table(100 * USUAL_ROWS, 1800))

    @cached_property
    def long_data(self) -> str:
        return self.upload(table(500_000, 50_000, levels=495))

    @cached_property
    def tall_data(self) -> str:
        return self.upload(binary_file(9_000_000, 1), "data.bin")

    @cached_property
    def wide_data(self) -> str:
        return self.upload(file_of_text(1000, 500))

    @cached_property
    def categories(self) -> str:
        return self.upload(table(3000, 30, levels=100, categories=200))

    @cached_property
    def species(self) -> str:
        return self.upload(table(2 * MAX_MATRIX_LEVELS, MAX_MATRIX_LEVELS))

    @cached_property
    def matrix(self) -> str:
        return self.upload(matrix_file(180))

    @cached_property
    def largest_matrix(self) -> str:
        return self.upload(matrix_file(MAX_MATRIX_LEVELS))

    @cached_property
    def rows(self) -> list[dict[Any, Any]]:
        return table(100_000, 180).drop(columns=["m", "r", "c", "t"]).to_dict("records")

    @cached_property
    def usual(self) -> str:
        return self.fitted(self.usual_data, MODEL)

    @cached_property
    def fit(self) -> str:
        return self.fitted(self.dataset, MODEL)

    @cached_property
    def smooth(self) -> str:
        return self.fitted(self.dataset, MODEL | {"formula": "y ~ s(x)"})

    @cached_property
    def ordinal(self) -> str:
        return self.fitted(self.usual_data, {"formula": "r ~ x", "family": "cumulative"})

    @cached_property
    def mixture(self) -> str:
        model = {"formula": "y ~ x", "family": "mixture(gaussian, gaussian)"}
        return self.fitted(self.dataset, model, chains=1, **CARELESS)

    @cached_property
    def imputing(self) -> str:
        return self.fitted(self.dataset, IMPUTING, **CARELESS)

    @cached_property
    def much_imputing(self) -> str:
        return self.fitted(self.heavy_data, IMPUTING, chains=1, **CARELESS)

    @cached_property
    def series(self) -> str:
        return self.fitted(self.dataset, {"formula": "y ~ x + ar(t, g, cov = TRUE)"}, **CARELESS)

    @cached_property
    def process(self) -> str:
        return self.fitted(self.dataset, {"formula": "y ~ gp(x, k = 20)"}, **CARELESS)

    @cached_property
    def related(self) -> str:
        model = {"formula": "y ~ x + (1 | gr(g, cov = A))", "data2": {"A": self.matrix}}
        return self.fitted(self.dataset, model, **CARELESS)

    @cached_property
    def heavy(self) -> str:
        """Its draws are nearly the largest that the API loads."""
        return self.fitted(self.heavy_data, MODEL, **CARELESS)

    @cached_property
    def heavy_twin(self) -> str:
        return self.fitted(self.heavy_data, MODEL | {"formula": "y ~ x + (1 | g)"}, **CARELESS)

    @cached_property
    def long(self) -> str:
        """Of many rows, with small draws."""
        return self.fitted(self.upload(table(300_000, 18)), MODEL)

    @cached_property
    def long_smooth(self) -> str:
        return self.fitted(self.long_data, {"formula": "y ~ s(x)"}, **CARELESS)

    @cached_property
    def crowd(self) -> str:
        """Its draws are too large for the API to load."""
        data = self.upload(table(100_000, 50_000))
        return self.fitted(data, {"formula": "y ~ (1 | g)"}, chains=1, draws=600, **CARELESS)

    @cached_property
    def large_model(self) -> dict[str, Any]:
        """With as many coefficients and priors as a formula may have."""
        priors = [{"prior": "normal(0, 1)", "class": "b", "coef": f"gg{each}"} for each in range(1, 2000)]
        return {"formula": "y ~ g", "priors": priors}

    @cached_property
    def large_order(self) -> dict[str, Any]:
        return {"dataset": self.upload(table(20_000, 2000)), "model": self.large_model}

    @property
    def stored_model(self) -> str:
        return self.post("models", json=MODEL)

    @property
    def large_stored_model(self) -> str:
        return self.post("models", json=self.large_model)

    @property
    def large_fit(self) -> str:
        return self.start("fits", self.large_order)

    @cached_property
    def stocked(self) -> None:
        """Leaves more large models and fits than a page holds."""
        for _ in range(20):
            self.post("models", json=self.large_model)
        self.start("batches", {"fits": [self.large_order] * 20})
        self.cancel_all()

    @cached_property
    def schedule(self) -> str:
        return self._schedule(10)

    @cached_property
    def large_schedule(self) -> str:
        return self._schedule(100)

    @cached_property
    def power(self) -> str:
        return self.post("power-analyses", json=POWER)

    @property
    def large_power(self) -> str:
        sizes = {"g": list(range(10, 40))}
        return self.start("power-analyses", POWER | {"sizes": sizes, "simulations": 10_000})

    @property
    def batch(self) -> str:
        return self.start("batches", {"fits": [self.order("y ~ x")] * 10})

    @cached_property
    def large_batch(self) -> str:
        return self.start("batches", {"fits": [self.order("y ~ x", self.usual_data)] * 1000})

    @property
    def folds(self) -> str:
        return self.start(f"fits/{self.fit}/kfold", {"folds": 100})

    @property
    def many_folds(self) -> str:
        return self.start(f"fits/{self.fit}/kfold", {"folds": 1000})

    def _schedule(self, hypotheses: int) -> str:
        asked = {"hypotheses": [f"x > {each}" for each in range(hypotheses)], "sampler": {"draws": 200}}
        schedule = self.post("schedules", json=self.order("y ~ x") | asked)
        self.client.get(f"/v1/schedules/{schedule}/runs/1")
        return schedule
