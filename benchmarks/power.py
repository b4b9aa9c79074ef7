"""Seconds for a power analysis of a reading-time experiment, over HTTP.

Run `python -m benchmarks.power` on a quiet machine. The aim is 1,000 simulations in 5 minutes on two cores.
"""

import argparse
import contextlib
import time

import psutil

from benchmarks.sampling import served

STUDY = {
    "design": {"groups": {"subject": 40, "item": 32}, "counterbalanced": {"x": [-0.5, 0.5]}},
    "model": {"formula": "rt ~ x + (x | subject) + (x | item)", "family": "lognormal"},
    "truth": {
        "b_Intercept": 6,
        "b_x": 0.05,
        "sd_subject__Intercept": 0.15,
        "sd_subject__x": 0.04,
        "cor_subject__Intercept__x": 0.3,
        "sd_item__Intercept": 0.06,
        "sd_item__x": 0.03,
        "cor_item__Intercept__x": 0,
        "sigma": 0.3,
    },
    "hypotheses": ["x > 0"],
    "seed": 1,
}


def cpu_seconds() -> float:
    """Of this process and all its descendants, living or ended."""
    total = 0.0
    for process in (own := psutil.Process(), *own.children(recursive=True)):
        with contextlib.suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simulations", type=int, default=1000)
    count = parser.parse_args().simulations
    with served() as client:
        started, used = time.monotonic(), cpu_seconds()
        response = client.post("/v1/power-analyses", json=STUDY | {"simulations": count})
        while response.status_code == 202:
            response = client.get(response.headers["Location"])
        seconds, used = time.monotonic() - started, cpu_seconds() - used
    if (found := response.raise_for_status().json())["error"]:
        raise SystemExit(found["error"]["detail"])
    (row,) = found["results"]
    print("| Simulations | Seconds | CPU seconds each | Power | Coverage of 90% intervals | Not converged |")
    print("|--:|--:|--:|--:|--:|--:|")
    print(
        f"| {count:,} | {seconds:.1f} | {used / count:.2f} | {row['power']:.3f} ± {row['power_error']:.3f} "
        f"| {row['coverage']:.3f} | {row['not_converged']:.3f} |"
    )


if __name__ == "__main__":
    main()
