"""Times brms's own program on stanli, with Stan's defaults. It prints the same as brms.R.

The clock runs from loading the data to the summary. Writing the program and translating it are left out.
"""

import json
import re
import sys
import time
from pathlib import Path

import numpy as np
import stanli

# What brms's summary leaves out: single effects, latent values, factors of matrices and scales of shrinkage.
_UNREPORTED = re.compile(
    r"(z|r|s|L|Cor|Rescor|Xme|Xn|Ymi|Yl|zs|zb|zgp|zme|zerr|err|Lme|Corme|Lrescor|Lcortime|Cortime|hs|sdb|lprior)"
    r"(_|\[|$)|.*__$"
)


def main() -> None:
    path = Path(sys.argv[1])
    job, source = json.loads(path.read_text()), path.with_name("program.stan").read_text()
    translated = stanli.stan_to_mir(source)
    for seed in job["seeds"]:
        started = time.perf_counter()
        model = stanli.Model(mir=translated, data=path.with_name("standata.json"))
        fit = model.sample(seed=seed, parallel_chains=job["cores"], refresh=0)
        varying = np.ptp(fit.draws(), axis=(0, 1)) > 0
        summary = fit.summary(
            [
                name
                for name, moves in zip(fit.names, varying, strict=True)
                if moves and not _UNREPORTED.match(name)
            ]
        )
        found = {
            "seconds": time.perf_counter() - started,
            "ess": float(np.nanmin([summary.ess_bulk, summary.ess_tail])),
            "rhat": float(np.nanmax(summary.r_hat)),
            "divergences": int(sum(fit.divergences)),
        }
        print(json.dumps(found), flush=True)


if __name__ == "__main__":
    main()
