"""A Bayes factor with its error, or the reason why there is none."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from bayesd.errors import quoted
from bayesd.stats.integrals import LogEstimate

Bound = Literal["lower", "upper"]

ROUGH = "Few draws carry this Bayes factor, so it may be further off than its error says."

_LARGEST_LOG = 700  # of a number that JSON can hold


@dataclass(frozen=True)
class BayesFactor:
    """Against the null, unless it has been inverted."""

    log: float | None = None
    error: float | None = None  # the standard error of `log`
    bound: Bound | None = None  # "lower" says that the true factor is at least this
    reason: str | None = None

    @classmethod
    def of(cls, estimate: LogEstimate) -> Self:
        if not math.isfinite(estimate.log + estimate.error):
            return cls(reason="The data or the priors make the null too improbable, or too sure, to measure.")
        if abs(estimate.log) > _LARGEST_LOG:
            return cls(estimate.log, estimate.error, reason=_too_extreme(estimate.log))
        return cls(estimate.log, estimate.error, reason=None if estimate.reliable else ROUGH)

    @classmethod
    def bounded(cls, estimate: LogEstimate, bound: Bound, reason: str) -> Self:
        found = cls.of(estimate)
        return found if found.value is None else cls(found.log, bound=bound, reason=reason)

    @classmethod
    def improper(cls, names: Sequence[str]) -> Self:
        return cls(reason=f"There is no Bayes factor under the improper prior of {quoted(names)}.")

    @property
    def value(self) -> float | None:
        """None for a bound too, which must not pass for the factor."""
        log = self.known_log
        return None if log is None or abs(log) > _LARGEST_LOG else math.exp(log)

    @property
    def known_log(self) -> float | None:
        return None if self.bound else self.log

    @property
    def limit(self) -> float | None:
        """The number that `bound` is about."""
        return math.exp(self.log) if self.bound and self.log is not None else None

    def inverse(self) -> Self:
        if self.log is None:
            return self
        opposite: dict[Bound | None, Bound] = {"lower": "upper", "upper": "lower"}
        reason = _too_extreme(-self.log) if abs(self.log) > _LARGEST_LOG else self.reason
        return replace(self, log=-self.log, bound=opposite.get(self.bound), reason=reason)


def _too_extreme(log: float) -> str:
    return f"The Bayes factor is about 1e{log / math.log(10):.0f}, too extreme for a number."
