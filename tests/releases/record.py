"""Makes a release's archive: a data directory of simulated data, and the answers that the release gave.

    RELEASE/.venv/bin/python -P tests/releases/record.py

It runs on the release's own code, and names the archive after it. An archive is never made again by later
code: tests/releases/test_releases.py holds every later version to it.
"""

import contextlib
import csv
import io
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
from importlib.metadata import version
from pathlib import Path

import httpx
import numpy as np
import psutil

from bayesd.families.registry import FAMILIES

KEY = "key-of-a-simulated-lab"
BRIEF = {"chains": 2, "draws": 50, "warmup": 150, "seed": 1}
PROGRAM = """
data { int N; vector[N] y; }
parameters { real mu; real<lower=0> sigma; }
model { mu ~ normal(0, 5); sigma ~ exponential(1); y ~ normal(mu, sigma); }
generated quantities {
  array[2, 2] real cell = {{1, 2}, {3, mu}};
  vector[N] log_lik;
  for (n in 1:N) log_lik[n] = normal_lpdf(y[n] | mu, sigma);
}
"""
# With no work small enough for the API, each kind of question can wait as a job on little data.
SERVE = """
import bayesd_api.fitted
bayesd_api.fitted.MOST_CELLS_IN_API = 0
from bayesd_cli.main import main
main()
"""


def on_b(prior, **more):
    return [{"prior": prior, "class": "b", **more}]


LEFT_SIDES = {
    "wiener": "share | dec(yes)",
    "multinomial": "cbind(k, rest = n - k) | trials(n)",
    "dirichlet": "cbind(share, rest = 1 - share)",
}


def model_of(family):
    left = LEFT_SIDES.get(family.name) or {"binary": "yes", "ordinal": "r", "categorical": "c"}.get(
        family.outcome
    )
    counts = "k | trials(n)" if "trials" in family.additions else "k"
    left = left or (counts if family.support.discrete else "share")
    return {"formula": f"{left} ~ x + (1 | g)", "family": family.name}


MODELS = {name: model_of(family) for name, family in FAMILIES.items()} | {
    "crossed": {"formula": "y ~ x * f + h + (x | g) + (1 | g2)", "contrasts": {"f": "sum"}},
    "distributional": {"formula": "y ~ x + h", "formulas": ["sigma ~ h + (1 | g)"]},
    "prepared": {
        "formula": "y ~ scale(x) + poly(z, 2) + high + factor(m)",
        "derived": {"high": "share > 0.5"},
        "filter": "n > 6",
        "factors": {"h": ["yes", "no"]},
    },
    "missing": {"formula": "y ~ x + patchy"},
    "smooth": {"formula": "y ~ h + s(x, by = h, k = 5) + s(z, bs = 'cc', k = 5)"},
    "surface": {"formula": "y ~ t2(x, z, k = 3) + s(share, bs = 'cr', k = 4)"},
    "splines": {"formula": "y ~ ns(x, 2) + bs(z, df = 4)"},
    "monotonic": {"formula": "y ~ x + mo(m) * h"},
    "strata": {"formula": "y ~ x + (1 | gr(g, by = side))"},
    "student groups": {"formula": "y ~ x + (1 | gr(g, dist = 'student'))"},
    "membership": {"formula": "y ~ x + (1 | mm(g, g2))"},
    "correlated responses": {"formula": "mvbind(y, z) ~ x + (1 | p | g)"},
    "two families": {"formula": "y ~ x", "responses": [{"formula": "k ~ x", "family": "poisson"}]},
    "nonlinear": {
        "formula": "y ~ a * exp(b * x)",
        "formulas": ["a ~ h", "b ~ 1"],
        "nonlinear": True,
        "priors": [*on_b("normal(1, 1)", nlpar="a"), *on_b("normal(0, 1)", nlpar="b")],
    },
    "horseshoe": {"formula": "y ~ x + h + z", "priors": on_b("horseshoe(1)")},
    "R2D2": {"formula": "y ~ x + h + z", "priors": on_b("R2D2()")},
    "category-specific": {"formula": "r ~ x + cs(h)", "family": "acat", "priors": on_b("normal(0, 2)")},
    "equidistant": {"formula": "r ~ x", "family": "cumulative", "link": "probit", "threshold": "equidistant"},
    "censored": {"formula": "y | se(share, sigma = TRUE) + cens(yes) ~ x"},
    "truncated": {"formula": "y | trunc(lb = -5) ~ x"},
    "weighted": {"formula": "y | weights(n) ~ x"},
    "exposure": {"formula": "k | rate(n) ~ x + offset(log(share))", "family": "poisson"},
    "prior only": {"formula": "y ~ x", "priors": on_b("normal(0, 1)"), "prior_only": True},
}


def simulated(rows, seed):
    rng, row = np.random.default_rng(seed), np.arange(rows)
    x, z, noise = rng.normal(size=(3, rows)).round(3)
    columns = {
        "y": (1 + 0.5 * x + np.linspace(-0.5, 0.5, 6)[row % 6] + 0.7 * noise).round(3),
        "x": x,
        "z": z,
        "share": rng.beta(4, 4, rows).round(3),
        "yes": rng.integers(0, 2, rows),
        "k": rng.binomial(6, 0.35, rows),
        "n": rng.integers(6, 12, rows),
        "r": rng.integers(1, 5, rows),
        "m": rng.integers(0, 4, rows),
        "c": rng.choice(["red", "grün", "blue"], rows),
        "f": rng.choice(["a", "b", "c"], rows),
        "h": rng.choice(["no", "yes"], rows),
        "g": [f"s{at % 6}" for at in row],
        "g2": [f"s{at // 2 % 6}" for at in row],
        "side": ["left" if at % 6 < 3 else "right" for at in row],
        "sure": rng.choice(["TRUE", "FALSE"], rows),
        "patchy": ["NA" if at % 7 == 0 else at % 5 for at in row],
    }
    text = io.StringIO()
    csv.writer(text).writerows([columns, *zip(*columns.values(), strict=True)])
    return text.getvalue()


class Recorder:
    def __init__(self, client):
        self.client, self.answers, self.waiting = client, [], []

    def send(self, path, body=None, **options):
        method = "GET" if body is None and "content" not in options else "POST"
        response = self.client.request(method, f"/v1{path}", json=body, **options)
        assert response.is_success, (path, response.text)
        return response

    def ask(self, path, body=None):
        response = self.send(path, body)
        while response.status_code == 202:
            response = self.client.get(response.headers["Location"]).raise_for_status()
        is_json = response.headers["Content-Type"] == "application/json"
        answer = response.json() if is_json else list(csv.reader(io.StringIO(response.text)))
        self.answers.append({"path": f"/v1{path}", "body": body, "answer": answer})

    def ended(self, path):
        while (state := self.send(path).json())["finished_at"] is None:
            pass
        assert state["status"] == "succeeded", state
        return state

    def fit(self, name, model, sampler=BRIEF, **more):
        order = {"dataset": "trials", "version": 1, "model": model, "sampler": sampler, "name": name} | more
        fit = self.ended(f"/fits/{self.send('/fits', order).json()['id']}")["id"]
        print(name, flush=True)
        return f"/fits/{fit}"

    def leave_waiting(self, name, path, body=None):
        response = self.send(path, body, headers={"Prefer": "wait=0"})
        assert response.status_code == 202, (path, response.text)
        self.waiting.append({"name": name, "id": response.json()["id"]})


def store_and_ask(lab):
    lab.send("/datasets", content=simulated(48, 1), params={"filename": "trials.csv", "name": "trials"})
    ordered = json.dumps({"f": {"type": "ordered", "levels": ["c", "b", "a"]}})
    options = {"filename": "pilot.csv", "name": "pilot", "columns": ordered}
    lab.send("/datasets", content=simulated(12, 2), params=options)
    replacing = {"filename": "again.csv", "change": "replace"}
    lab.send("/datasets/pilot/versions", content=simulated(18, 3), params=replacing)

    plain = {"formula": "y ~ x + h + (1 | g)", "priors": on_b("normal(0, 2)")}
    model = lab.send("/models", plain).json()["id"]
    watched = {
        "dataset": "trials",
        "model": model,
        "sampler": BRIEF,
        "effects": {"h": {"variables": ["h"], "contrasts": "pairwise"}},
        "watch": [{"hypothesis": "x > 0", "threshold": 0.9}],
    }
    schedule = f"/schedules/{lab.send('/schedules', watched | {'name': 'on new data'}).json()['id']}"
    weekly = f"/schedules/{lab.send('/schedules', watched | {'cron': '0 6 * * mon'}).json()['id']}"
    lab.ended(f"{weekly}/runs/1")
    lab.send(f"{weekly}/pause", {})
    appending = {"filename": "more.csv", "change": "append"}
    lab.send("/datasets/trials/versions", content=simulated(12, 4), params=appending)
    lab.ended(f"{schedule}/runs/2")
    for path in (schedule, weekly, f"{schedule}/runs", f"{schedule}/history", f"/models/{model}"):
        lab.ask(path)
    for name in ("trials", "pilot"):
        lab.ask(f"/datasets/{name}/versions")
        for number in (1, 2):
            for part in ("?", "/rows?limit=100&", "/export?"):
                lab.ask(f"/datasets/{name}{part}version={number}")

    rows = lab.send("/datasets/trials/rows?offset=1&limit=3").json()["rows"]
    rows = [row | {"n": 9} for row in rows]
    fits = {}
    for name, each in MODELS.items():
        fit = fits[name] = lab.fit(name, each)
        for path in ("", "/summary", "/summary?center=median"):
            lab.ask(fit + path)
        lab.ask(f"{fit}/predictions", {"rows": rows})
        if name not in ("weighted", "prior only"):
            lab.ask(f"{fit}/waic")
    lab.ask(f"{fits['crossed']}/draws?format=csv")

    fit = lab.fit("plain", model, {"chains": 2, "draws": 500, "seed": 2})
    lab.ask(f"{fit}/hypotheses", {"hypotheses": ["x > 0", "x + hyes < 1"]})
    lab.ask(f"{fit}/group-effects?scope=coef")
    lab.ask(f"{fit}/conditional-effects", {"points": 3})
    lab.ask(f"{fit}/marginal-means", {"variables": ["h"], "contrasts": "pairwise"})
    lab.ask(f"{fit}/loo")
    lab.ask(f"{fit}/r2", {})
    lab.ask(f"{fits['smooth']}/conditional-smooths", {"points": 3})
    folds = lab.send(f"{fit}/kfold", {"folds": 2}, headers={"Prefer": "wait=0"}).json()["id"]
    lab.ended(f"/jobs/{folds}")
    lab.ask(f"/jobs/{folds}/result")

    data = {"N": 48, "y": [row["y"] for row in lab.send("/datasets/trials/rows?limit=48").json()["rows"]]}
    own = lab.send("/stan-fits", {"program": PROGRAM, "data": data, "sampler": BRIEF}).json()["id"]
    lab.ended(own := f"/fits/{own}")
    for path in ("", "/summary", "/summary?center=median", "/loo", "/draws?format=csv"):
        lab.ask(own + path)
    lab.ask(f"{own}/program")
    lab.ask(f"{own}/program/data")
    lab.ask(f"{own}/hypotheses", {"hypotheses": ["mu > 0"]})

    small = {"formula": "y ~ x", "priors": on_b("normal(0, 2)")}
    order = {"dataset": "trials", "version": 1, "model": small, "sampler": {"draws": 250, "seed": 3}}
    batch = lab.send("/batches", {"fits": [order]}).json()
    other = lab.ended(f"/fits/{batch['fits'][0]['id']}")["id"]
    lab.ask(f"/batches/{batch['id']}")
    return fit, fits["poisson"], [fit.removeprefix("/fits/"), other]


def leave_jobs_waiting(lab, fit, counts, pair):
    lab.leave_waiting("fit", "/fits", {"dataset": "trials", "model": {"formula": "y ~ x + z"}})
    lab.leave_waiting("predictions", f"{fit}/predictions", {"dataset": "trials", "version": 2})
    lab.leave_waiting("residuals", f"{fit}/residuals", {"kind": "expected"})
    lab.leave_waiting("r2", f"{fit}/r2", {"center": "median"})
    lab.leave_waiting("loo", f"{fit}/loo?pointwise=true")
    lab.leave_waiting("waic", f"{fit}/waic")
    lab.leave_waiting("comparison", "/comparisons", {"fits": pair})
    lab.leave_waiting("bayes factors", "/bayes-factors", {"fits": pair})
    lab.leave_waiting("indices", f"{fit}/indices", {"parameters": ["b_hyes"], "rope": [-0.1, 0.1]})
    lab.leave_waiting("kfold", f"{fit}/kfold", {"folds": 2, "seed": 1})
    lab.leave_waiting("bars", f"{counts}/checks/bars", {})
    for check in ("density", "statistics", "loo-pit", "sensitivity"):
        lab.leave_waiting(check, f"{fit}/checks/{check}", {})
    with contextlib.suppress(httpx.ReadTimeout):  # a plot waits for its job, whatever `Prefer` says
        lab.send(f"{fit}/plots", {"plot": "loo_pit", "seed": 1}, timeout=3)


@contextlib.contextmanager
def serving(directory):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("BAYESD_")}
    environment |= {"BAYESD_DATA_DIR": str(directory), "BAYESD_LOG_LEVEL": "error"}
    command = [sys.executable, "-P", "-c", SERVE, "serve", "--port", "0"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as child:
        try:
            url = next(line for line in child.stdout if line.startswith("bayesd is at ")).split()[3]
            add_key(directory)
            headers = {"Authorization": f"Bearer {KEY}", "Prefer": "wait=60"}
            with httpx.Client(base_url=url.rstrip(","), headers=headers, timeout=90) as client:
                yield psutil.Process(child.pid), Recorder(client)
        finally:
            child.terminate()


def add_key(directory):
    from bayesd.platform import keys
    from bayesd.platform.services import Services
    from bayesd.platform.settings import Settings

    database = Services(Settings(data_dir=directory, database_url=None)).database
    keys.allow_stan(database, keys.add_key(database, "lab", KEY).id)


def main(live, kept):
    with serving(live) as (server, lab):
        subjects = store_and_ask(lab)
        workers = [each for each in server.children() if "bayesd_worker" in each.cmdline()]
        try:
            for worker in workers:
                worker.suspend()
            leave_jobs_waiting(lab, *subjects)
            shutil.copytree(live / "objects", kept / "data/objects")
            with contextlib.closing(sqlite3.connect(live / "bayesd.sqlite")) as database:
                database.execute("VACUUM INTO ?", [str(kept / "data/bayesd.sqlite")])
        finally:
            for worker in workers:
                worker.resume()
        for job in lab.waiting:
            lab.ended(f"/jobs/{job['id']}")
            job["answer"] = lab.send(f"/jobs/{job['id']}/result").json()
    record = {"key": KEY, "answers": lab.answers, "waiting": lab.waiting, "new_rows": simulated(12, 5)}
    (kept / "answers.json").write_text(json.dumps(record))
    with tarfile.open(Path(__file__).with_name(f"{version('bayesd')}.tar.xz"), "w:xz") as archive:
        for name in ("answers.json", "data"):
            archive.add(kept / name, name)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary, "live"), Path(temporary, "kept"))
