"""Sampling in the test's own process, with no service."""

import tempfile
import threading
from pathlib import Path

from bayesd.model.planning import plan_model
from bayesd.model.spec import ModelSpec
from bayesd.sampling.sampler import sample
from bayesd.sampling.settings import Sampler
from bayesd.toolchain.processes import usable_cores


def sample_of(plan, frame, **sampler):
    with tempfile.TemporaryDirectory() as scratch:
        return sample(
            plan,
            frame,
            Sampler(**{"seed": 1} | sampler),
            cores=usable_cores(),
            scratch=Path(scratch),
            on_progress=lambda _: None,
            stop=threading.Event(),
        )


def planned(table, formula, **spec):
    return plan_model(ModelSpec(formula=formula, **spec), table)
