# /// script
# dependencies = ["bambi>=0.21", "nutpie[pymc]"]
# ///
"""Times Bambi on nutpie, in an environment of its own. It takes the same job as brms.R, and prints the same.

Bambi keeps its own default priors, and has no correlations between group effects. Its compile is not timed.
"""

import json
import re
import sys
import time
from pathlib import Path
from typing import Any

import arviz
import bambi
import nutpie
import pandas as pd

FAMILIES = {"student": "t", "negbinomial": "negativebinomial"}
_ONLY_IN_BRMS = r"\b(s|t2|cs|mo|gp|gr|me|mi|ar|arma|unstr|cbind|mvbind)\(|\|\s*\w+\s*\|"


def build(job: dict[str, Any]) -> Any:
    model, data = job["model"], pd.read_csv(job["data"])
    if re.search("horseshoe|R2D2", json.dumps(model.get("priors"))):
        raise SystemExit("its default priors do not shrink")
    response, terms = (side.strip() for side in model["formula"].split("~"))
    response = re.sub(r"(\w+) \| trials\((\w+)\)$", r"p(\1, \2)", response)
    if (
        model.keys() & {"nonlinear", "responses"}
        or "|" in response
        or re.search(_ONLY_IN_BRMS, model["formula"])
    ):
        raise SystemExit("it has no such formula")
    if "filter" in model:
        data = data.query(model["filter"])
    for name, levels in model.get("factors", {}).items():
        data[name] = pd.Categorical(data[name].astype(str), levels or None)
    family = FAMILIES.get(model.get("family"), model.get("family", "gaussian"))
    if family in ("cumulative", "sratio"):
        data[response] = pd.Categorical(data[response], ordered=True)
    terms = re.sub(r"\(1 \| (\w+) / (\w+)\)", r"(1 | \1) + (1 | \1:\2)", terms)
    if model.get("contrasts") == "sum":
        terms = sum_coded(terms, data)
    formula = bambi.Formula(f"{response} ~ {terms}", *model.get("formulas", ()))
    built = bambi.Model(formula, data, family, link=model.get("link"))
    built.build()
    return built.backend.model


def sum_coded(terms: str, data: pd.DataFrame) -> str:
    """With each factor that is no group as a sum of numeric columns, which are added to the data."""
    groups = re.findall(r"\|\s*(\w+)\s*\)", terms)
    for name in data.select_dtypes(exclude="number").columns.difference(groups):
        if re.search(word := rf"\b{name}\b", terms):
            dummies = pd.get_dummies(data[name], dtype=float).to_numpy()
            columns = [f"{name}{level}" for level in range(1, dummies.shape[1])]
            data[columns] = dummies[:, :-1] - dummies[:, -1:]
            terms = re.sub(word, f"({' + '.join(columns)})" if columns[1:] else columns[0], terms)
    return terms


def main() -> None:
    job = json.loads(Path(sys.argv[1]).read_text())
    model = build(job)
    # Like brms's summary: no single group effects, and nothing by row.
    names = [each.name for each in model.free_RVs if "|" not in each.name or each.name.endswith("_sigma")]
    compiled = nutpie.compile_pymc_model(model, var_names=names)
    for seed in job["seeds"]:
        started = time.perf_counter()
        trace = nutpie.sample(
            compiled, chains=4, draws=1000, cores=job["cores"], seed=seed, progress_bar=False
        )
        summary = arviz.summary(trace, var_names=names, round_to="none")
        found = {
            "seconds": time.perf_counter() - started,
            "ess": float(summary[["ess_bulk", "ess_tail"]].min(axis=None)),
            "rhat": float(summary["r_hat"].max()),
            "divergences": int(trace.sample_stats["diverging"].sum()),
        }
        print(json.dumps(found), flush=True)


if __name__ == "__main__":
    main()
