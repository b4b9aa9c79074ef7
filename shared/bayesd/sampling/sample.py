"""What sampling gives."""

from collections.abc import Mapping
from dataclasses import dataclass

from bayesd.model.draws import Draws
from bayesd.records import Record
from bayesd.sampling.settings import EngineName, Tuning
from bayesd.sampling.verdict import Diagnostics, Mixing


class Attempt(Record):
    """One run of the chains. A fit's draws are those of its last."""

    tuning: Tuning
    diagnostics: Diagnostics
    seconds: float
    """From the start of the chains until their draws were read."""
    engine: EngineName = "cmdstan"  # the only one when fits began to be stored
    fallback: str | None = None
    """Why CmdStan ran in place of the interpreter."""


@dataclass(frozen=True)
class Sample:
    draws: Draws
    mixing: Mapping[str, Mixing]
    """For each of `draws.parameters`."""
    attempts: tuple[Attempt, ...]

    @property
    def diagnostics(self) -> Diagnostics:
        return self.attempts[-1].diagnostics

    @property
    def engine(self) -> EngineName:
        return self.attempts[-1].engine
