"""The process in which stanli runs, so that it can be stopped, limited and confined, and may crash.

It is a script that imports nothing of bayesd. It reads one request a line, as JSON, from a file descriptor.
Results go to files. After each request it prints END, and 0 or, after the error's text, 1.
"""

import functools
import json
import re
import sys
from pathlib import Path
from typing import Any

END = "\x04"


def serve(descriptor: int) -> None:
    import numpy as np
    import stanli

    translated = functools.lru_cache(maxsize=200)(stanli.stan_to_mir)
    loaded: list[Any] = []

    def translate(source: str) -> None:
        translated(source)

    def load(source: str, data: str, seed: int) -> None:
        loaded[:] = [stanli.Model(mir=translated(source), data=Path(data), seed=seed)]

    def log_density(points: str) -> None:
        def at(point: Any) -> float:
            try:
                return float(loaded[0].log_prob_grad(point)[0])
            except RuntimeError:
                return -np.inf

        np.save(points, list(map(at, np.load(points))))

    def sample(directory: str, **options: Any) -> None:
        with np.load(Path(directory, "start.npz")) as start:
            fit = loaded[0].sample(**options, **start)
        dotted = (re.sub(r"[\[,]", ".", name).replace("]", "") for name in fit.names)
        Path(directory, "columns.txt").write_text(" ".join(dotted))
        np.save(Path(directory, "statistics.npy"), fit.sampler_stats)
        np.save(Path(directory, "draws.npy"), fit.draws())

    actions: dict[str, Any] = {each.__name__: each for each in (translate, load, log_density, sample)}
    actions["unload"] = loaded.clear
    with open(descriptor, encoding="utf-8") as requests:
        for request in map(json.loads, requests):
            status = 0
            try:
                actions[request.pop("action")](**request)
            except Exception as error:
                status = 1
                print(f"\n{'bad_alloc' if isinstance(error, MemoryError) else error}")
            print(f"\n{END}{status}", flush=True)


if __name__ == "__main__":
    sys.path += sys.argv[2:]
    serve(int(sys.argv[1]))
