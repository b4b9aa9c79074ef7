"""Sampling in the test's own process, with no service."""

import tempfile
import threading
from pathlib import Path

from bayesd.model.planning import plan_model
from bayesd.model.spec import ModelSpec
from bayesd.sampling.engines.engine import Resources
from bayesd.sampling.sampler import sample
from bayesd.sampling.settings import Sampler
from bayesd.toolchain.processes import usable_cores


def resources(scratch, **changes):
    usual = {"cores": usable_cores(), "on_progress": lambda _: None, "stop": threading.Event()}
    return Resources(scratch=Path(scratch), **usual | changes)


def sample_of(plan, frame, **sampler):
    with tempfile.TemporaryDirectory() as scratch:
        found = sample(plan, frame, Sampler(**{"seed": 1} | sampler), resources(scratch))
    assert found.attempts[-1].fallback is None
    return found


def planned(table, formula, **spec):
    return plan_model(ModelSpec(formula=formula, **spec), table)
