# /// script
# dependencies = ["bambi>=0.21", "nutpie[pymc]"]
# ///
"""Times Bambi on nutpie, in an environment of its own. It takes the same job as brms.R, and prints the same.

Bambi keeps its own default priors, and has no correlations between group effects.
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


def build(job: dict[str, Any]) -> Any:
    model, data = job["model"], pd.read_csv(job["data"])
    if re.search("horseshoe|R2D2", json.dumps(model.get("priors"))):
        raise SystemExit("its default priors do not shrink")
    for name, levels in model.get("factors", {}).items():
        data[name] = pd.Categorical(data[name].astype(str), levels)
    family = FAMILIES.get(model.get("family"), model.get("family", "gaussian"))
    response, terms = (side.strip() for side in model["formula"].split("~"))
    if family in ("cumulative", "sratio"):
        data[response] = pd.Categorical(data[response], ordered=True)
    terms = re.sub(r"\(1 \| (\w+) / (\w+)\)", r"(1 | \1) + (1 | \1:\2)", terms)
    if model.get("contrasts") == "sum":
        for name in data.select_dtypes(exclude="number"):
            terms = re.sub(rf"(?<![|(\w])(?<!\| )\b{name}\b(?!\()", f"C({name}, Sum)", terms)
    built = bambi.Model(bambi.Formula(f"{response} ~ {terms}", *model.get("formulas", ())), data, family)
    built.build()
    return built.backend.model


def main() -> None:
    job = json.loads(Path(sys.argv[1]).read_text())
    started = time.perf_counter()
    model = build(job)
    # Like brms's summary: no single group effects, and nothing by row.
    names = [each.name for each in model.free_RVs if "|" not in each.name or each.name.endswith("_sigma")]
    compiled = nutpie.compile_pymc_model(model, var_names=names)
    compile_seconds = time.perf_counter() - started
    for seed in job["seeds"]:
        started = time.perf_counter()
        trace = nutpie.sample(
            compiled, chains=4, draws=1000, cores=job["cores"], seed=seed, progress_bar=False
        )
        summary = arviz.summary(trace, var_names=names, round_to="none")
        found = {
            "seconds": time.perf_counter() - started,
            "compile_seconds": compile_seconds,
            "ess_bulk": float(summary["ess_bulk"].min()),
            "ess_tail": float(summary["ess_tail"].min()),
            "divergences": int(trace.sample_stats["diverging"].sum()),
        }
        print(json.dumps(found), flush=True)


if __name__ == "__main__":
    main()
