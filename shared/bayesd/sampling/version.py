"""Which code turns a model and a seed into draws."""

import hashlib
from pathlib import Path

import bayesd

_PACKAGES = (
    "design",
    "expr",
    "families",
    "model",
    "priors",
    "sampling",
    "stats",
    "terms",
    "toolchain",
    "user_programs",
)


def sampler_version(root: Path = Path(bayesd.__file__).parent) -> str:
    """A digest of that code. It is part of a fit's cache key, so no change can be missed."""
    files = (path for package in _PACKAGES for path in sorted((root / package).rglob("*")))
    code = (path.read_bytes() for path in files if path.suffix in (".py", ".stan", ".lark"))
    return hashlib.sha256(b"\0".join(code)).hexdigest()[:12]
