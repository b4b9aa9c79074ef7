"""Simulated experiments, each with the model that a researcher would fit to it."""

import json
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit

from bayesd.arrays import Floats, Ints

Rng = np.random.Generator
Simulation = Callable[[Rng], pd.DataFrame]
Outcome = Callable[[Rng, Floats], Any]

_HORSESHOE = [{"prior": "horseshoe(1)", "class": "b"}]


@dataclass(frozen=True)
class Case:
    name: str
    model: Mapping[str, Any]
    csv: Callable[[], bytes]
    with_peers: bool = True  # they would need days for the largest
    matrices: Mapping[str, Callable[[], bytes]] = field(default_factory=dict)  # of `data2`, each as CSV

    @property
    def uploaded_model(self) -> dict[str, Any]:
        """With the names that its matrices are uploaded under."""
        return {**self.model, "data2": {name: f"{self.name} {name}" for name in self.matrices}}


def cases_in(file: Path) -> list[Case]:
    """From a JSON list of `{id, data, model}`, where `data` names a CSV file in `data/` beside the list.

    So does each entry of any `data2`.
    """
    files = file.parent / "data"
    return [
        Case(
            each["id"],
            each["model"],
            (files / each["data"]).read_bytes,
            matrices={name: (files / own).read_bytes for name, own in each.get("data2", {}).items()},
        )
        for each in json.loads(file.read_text())
    ]


def _labels(prefix: str, codes: Ints) -> "pd.Categorical[str]":
    return pd.Categorical.from_codes(codes, pd.Index([f"{prefix}{code}" for code in range(codes.max() + 1)]))


def _ragged(rng: Rng, levels: int, rows: int) -> Ints:
    shares = rng.lognormal(0, 1, levels)
    return rng.choice(levels, rows, p=shares / shares.sum())


def _trials(
    rng: Rng, outcome: Outcome, subjects: int, items: int, *, rows: int | None = None, spread: float = 0.6
) -> pd.DataFrame:
    """Subjects crossed with items in two factors: fully, or raggedly in `rows` trials."""
    if rows is None:
        subject, item = np.divmod(np.arange(subjects * items), items)
        a, b = (subject + item) % 2 - 0.5, (subject // 2 + item // 2) % 2 - 0.5
    else:
        subject, item = _ragged(rng, subjects, rows), _ragged(rng, items, rows)
        a, b = rng.integers(2, size=(2, rows)) - 0.5
    x = rng.normal(size=len(subject)).round(3)
    by_subject = rng.normal(0, spread * np.array([1, 0.5, 0.2]), (subjects, 3))[subject]
    by_item = rng.normal(0, spread * np.array([0.7, 0.1]), (items, 2))[item]
    predictor = by_subject[:, 0] + by_item[:, 0] + (0.4 + by_subject[:, 1] + by_item[:, 1]) * a
    predictor += (by_subject[:, 2] - 0.2) * b + 0.3 * x
    noisiness = rng.lognormal(0, 0.3, subjects)[subject]
    return pd.DataFrame(
        {
            "subject": _labels("s", subject),
            "item": _labels("i", item),
            "a": a,
            "b": b,
            "x": x,
            "y": outcome(rng, predictor),
            "noisy": predictor + noisiness * rng.normal(size=len(x)),
            "curved": predictor + np.sin(2 * x) + rng.normal(size=len(x)),
        }
    ).round(4)


def _schools(rng: Rng) -> pd.DataFrame:
    room = _ragged(rng, 200, 3000)
    school, x = room // 5, rng.normal(size=len(room))
    y = 0.3 * x + rng.normal(0, 0.15, 40)[school] + rng.normal(0, 0.3, 200)[room] + rng.normal(size=len(x))
    return pd.DataFrame({"school": _labels("s", school), "room": _labels("r", room), "x": x, "y": y}).round(4)


def _diaries(rng: Rng, subjects: int, rows: int) -> pd.DataFrame:
    subject, x = np.sort(_ragged(rng, subjects, rows)), rng.normal(size=rows)
    parts = np.split(rng.normal(size=rows), np.flatnonzero(np.diff(subject)) + 1)
    y = (
        0.3 * x
        + rng.normal(size=subjects)[subject]
        + np.concatenate([lfilter([1], [1, -0.6], each) for each in parts])
    )
    return pd.DataFrame({"subject": _labels("s", subject), "day": np.arange(rows), "x": x, "y": y}).round(4)


def _phylogeny(species: int) -> pd.DataFrame:
    """The correlations on a random tree whose tips are all equally far from its root."""
    rng, shared = np.random.default_rng(species), np.eye(species)
    clades = [[tip] for tip in range(species)]
    for depth in np.sort(rng.uniform(0, 0.98, species - 1) ** 0.5)[::-1]:
        first, second = (clades.pop(rng.integers(len(clades))) for _ in range(2))
        shared[np.ix_(first, second)] = shared[np.ix_(second, first)] = round(depth, 6) * bool(clades)
        clades.append(first + second)
    names = _labels("sp", np.arange(species)).astype(str)
    return pd.DataFrame(shared, names, names)


def _traits(rng: Rng, species: int) -> pd.DataFrame:
    shared, (x, noise, inherited) = _phylogeny(species), rng.normal(size=(3, species))
    y = 0.3 * x + np.linalg.cholesky(shared) @ inherited + 0.7 * noise
    return pd.DataFrame({"species": shared.index, "x": x, "y": y}).round(4)


def _few_that_matter(rng: Rng, rows: int = 200, predictors: int = 20) -> pd.DataFrame:
    x = rng.normal(size=(rows, predictors)) + rng.normal(0, 0.5, (rows, 1))
    return (
        pd.DataFrame(x, columns=[f"x{number + 1}" for number in range(predictors)])
        .assign(y=rng.normal(x[:, :3] @ [1, -0.5, 0.25]))
        .round(4)
    )


def _gaussian(rng: Rng, predictor: Floats) -> Floats:
    return rng.normal(predictor)


def _student(rng: Rng, predictor: Floats) -> Floats:
    return predictor + rng.standard_t(4, len(predictor))


def _binary(rng: Rng, predictor: Floats) -> Ints:
    return rng.binomial(1, expit(predictor))


def _counts(rng: Rng, predictor: Floats) -> Ints:
    return rng.poisson(np.exp(1 + predictor))


def _dispersed_counts(rng: Rng, predictor: Floats) -> Ints:
    return rng.poisson(np.exp(1 + predictor) * rng.gamma(3, 1 / 3, len(predictor)))


def _counts_with_zeros(rng: Rng, predictor: Floats) -> Ints:
    return _counts(rng, predictor) * rng.binomial(1, 0.75, len(predictor))


def _ratings(rng: Rng, predictor: Floats) -> Ints:
    return 1 + np.digitize(rng.logistic(predictor), [-2, -0.7, 0.5, 1.8])


def _reaction_times(rng: Rng, predictor: Floats) -> Floats:
    return 0.25 + rng.lognormal(-1 + predictor / 3, 0.4)


def _proportions(rng: Rng, predictor: Floats) -> Floats:
    return np.clip(rng.beta(12 * expit(predictor), 12 * expit(-predictor)), 1e-4, 1 - 1e-4)


def _case(name: str, simulate: Simulation, formula: str, **model: Any) -> Case:
    def csv() -> bytes:
        return simulate(np.random.default_rng(zlib.crc32(name.encode()))).to_csv(index=False).encode()

    return Case(name, {"formula": formula, **model}, csv)


def _design(outcome: Outcome, subjects: int = 40, items: int = 32, **options: Any) -> Simulation:
    return partial(_trials, outcome=outcome, subjects=subjects, items=items, **options)


_USUAL = "y ~ a + x + (a | subject) + (1 | item)"
_INTERCEPTS = "y ~ a + x + (1 | subject) + (1 | item)"

SIMULATED = [
    _case("line", _design(_gaussian, 10, 20), "y ~ a + x"),
    _case("four_groups", _design(_gaussian, 4, 20), "y ~ x + (1 | subject)"),
    _case("four_trials", _design(_binary, 60, 4), "y ~ a + (a | subject)", family="bernoulli"),
    _case("horseshoe", _few_that_matter, "y ~ .", priors=_HORSESHOE),
    _case("crossed", _design(_gaussian, 48, 40, spread=1.5), _USUAL),
    _case("nested", _schools, "y ~ x + (1 | school / room)"),
    _case("ragged_student", _design(_student, 60, 50, rows=2000), _USUAL, family="student"),
    _case("binary", _design(_binary, 60, 48), _USUAL, family="bernoulli"),
    _case("negbinomial", _design(_dispersed_counts), _USUAL, family="negbinomial"),
    _case("ratings", _design(_ratings), _USUAL, family="cumulative"),
    _case("reaction_times", _design(_reaction_times), _USUAL, family="shifted_lognormal"),
    _case("own_noise", _design(_gaussian), "noisy" + _USUAL[1:], formulas=["sigma ~ 1 + (1 | subject)"]),
    _case("smooth", _design(_gaussian), "curved ~ a + s(x) + (1 | subject) + (1 | item)"),
    _case("two_responses", _design(_gaussian), "mvbind(y, noisy) ~ a + x + (1 | p | subject) + (1 | item)"),
    _case("maximal", _design(_gaussian, spread=0.3), "y ~ a * b + (a * b | subject) + (a * b | item)"),
    _case("ragged_poisson", _design(_counts, 150, 30, rows=2500), _INTERCEPTS, family="poisson"),
    _case("proportions", _design(_proportions), _INTERCEPTS, family="beta"),
    _case("zero_inflated", _design(_counts_with_zeros), _INTERCEPTS, family="zero_inflated_poisson"),
]

LARGE = [
    # The groups stay the same, so that these four show the cost of rows alone.
    *(
        _case(f"{family}_{rows}", _design(outcome, 1000, 200, rows=rows), _INTERCEPTS, family=family)
        for family, outcome in (("gaussian", _gaussian), ("bernoulli", _binary))
        for rows in (100_000, 1_000_000)
    ),
    _case("pairs_50000", _design(_gaussian, 50_000, 2), "y ~ x + (1 | subject)"),
    _case("horseshoe_100", partial(_few_that_matter, rows=60, predictors=100), "y ~ .", priors=_HORSESHOE),
    *(
        _case(name, partial(_diaries, subjects=subjects, rows=100_000), formula)
        for name, subjects, formula in (
            ("ar_100000", 1, "y ~ x + ar(day)"),
            ("ar_by_subject_100000", 1000, "y ~ x + (1 | subject) + ar(day, subject)"),
            ("ar_cov_100000", 1000, "y ~ x + (1 | subject) + ar(day, subject, cov = TRUE)"),
        )
    ),
    replace(
        _case("phylogeny_2000", partial(_traits, species=2000), "y ~ x + (1 | gr(species, cov = A))"),
        matrices={"A": lambda: _phylogeny(2000).to_csv().encode()},
    ),
]
LARGE = [replace(case, with_peers=False) for case in LARGE]
